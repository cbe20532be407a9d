"""Whether two facts with most of their words in common differ in the words that matter."""

from __future__ import annotations

import re

from ...._compare.words import stem
from .statements import Statement
from .wording import any_of, listed

_OPPOSITES = [pair.split() for pair in listed("opposites")]
_FILLER = any_of("filler")


def say_different_things(one: Statement, other: Statement) -> bool:
    """One is negated, they have opposites, or one word stands in the place of another: pnpm for yarn."""
    ours, theirs = set(one.words).difference(other.words), set(other.words).difference(one.words)
    if one.is_negated != other.is_negated:
        return True
    if any((a in ours and b in theirs) or (b in ours and a in theirs) for a, b in _OPPOSITES):
        return True
    return not _slots(one, ours, theirs).isdisjoint(_slots(other, theirs, ours))


def _slots(statement: Statement, own: set[str], others: set[str]) -> set[tuple[str, str]]:
    """The neighbours of each word that only it has, unless that is a filler or a form of the other's word."""
    stems = {stem(word) for word in others if word.isalpha()}
    telling = {word for word in own if not re.fullmatch(_FILLER, word) and not (word.isalpha() and stem(word) in stems)}
    words = ["", *statement.phrase.split(), ""]
    return {(words[at - 1], words[at + 1]) for at, word in enumerate(words) if word in telling}
