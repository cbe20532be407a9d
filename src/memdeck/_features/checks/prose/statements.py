"""The facts that one agent reads, prepared for comparing with each other."""

from __future__ import annotations

import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby
from operator import attrgetter

from ...._agents.memory import Role, Status, Tier
from ...._compare.words import HAN, KATAKANA, UNSPACED, overlapping_words, stem, words
from ...._core.place import AnyFact
from ...._markdown.document import Kind
from ...._markdown.pointers import names
from ...._text import limits
from ..scope import Scope
from .context import is_record
from .negation import subject_and_negation, without_negations
from .wording import any_of, listed

_LABEL = re.compile(
    r"(\*\*|__)[^*_]{1,40}(\*\*|__):?|.{1,60}:(\*\*|__)?|\W*|@\S+|(?i:none|n/a|tbd|todo|yes|no|done)\.?"
)
FIELD = re.compile(r"([\w*]+(?: [\w*]+)?):\**\s+\S+")
_OF_THIS_FILE = re.compile(r"(?i)this (?:file|document) ")
SEE_ALSO = re.compile(r"(?i)\W{0,5}(?:(?:\w{1,10}\W{1,4}){0,2}(?:\[\[|\[[^\]]{0,200}\]\()|see also|related:)")
_PATH_OR_DATE = re.compile(r"(?<![\w./~-])[\w.~-]*/[\w./-]+|\d{4}-\d\d-\d\d(?:[t ]\d\d:[\d:.+-]*\d)?")
# A number that names a thing ("step 2", "#14") makes two facts about two things.
_NUMBER = re.compile(
    r"(\b(?:step|phase|stage|part|rule|case|option|example|issue|pr|tier|level) #?\d+|#\d+)"
    r"|(?<![^\W\d])v?\d+(?:[.,]\d+)*(?:\.x)?"
)
_NO_DIGITS = str.maketrans("0123456789", "abcdefghij")
_DIGIT = re.compile(r"\d")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_OPPOSITES = [pair.split() for pair in listed("opposites")]
_FILLER = any_of("filler")


def _as_word(text: str) -> str:
    return re.sub(r"\W", "_", text if "/" in text else text.translate(_NO_DIGITS))


def _prepared(place: AnyFact) -> str:
    """A path or a date becomes one word, and so a date is not a number that two facts disagree on."""
    key = "" if place.fact.kind is Kind.CODE else place.fact.key.lower().replace("’", "'")
    return _PATH_OR_DATE.sub(lambda match: _as_word(match[0]), key) if "/" in key or "-" in key else key


class Statement:
    """Every place of one fact."""

    __slots__ = ("first", "is_negated", "is_unspaced", "length", "numbers", "peers", "places", "subject", "words")

    def __init__(self, first: AnyFact) -> None:
        self.places = [first]
        self.first = first
        self.peers = (0, 0)  # The numbers of the groups that are in its file alone. Those are never similar.
        key = _prepared(first)
        terms = words(key)
        self.length = len(terms)
        self.is_unspaced = not key.isascii() and bool(_UNSPACED.search(key))
        compared = overlapping_words(key) if self.is_unspaced else terms
        self.words = tuple(map(sys.intern, set(compared)))  # Spares 8 MB of 57 with 10,000 facts.
        numbers: tuple[str, ...] = ()
        if _DIGIT.search(key):
            numbers = tuple(match[0].lstrip("v") for match in _NUMBER.finditer(key) if not match[1])
        if numbers:
            key = _NUMBER.sub(lambda match: match[1] or " 0 ", key)
        self.subject, self.is_negated = subject_and_negation(key, words(key) if numbers else terms)
        self.numbers = numbers

    @property
    def phrase(self) -> str:
        """Its words in order, spaced so that `in` matches whole ones."""
        return f" {' '.join((overlapping_words if self.is_unspaced else words)(_prepared(self.first)))} "

    def is_part_of(self, other: Statement) -> bool:
        return all(map(other.words.__contains__, self.words)) and self.phrase in other.phrase

    @property
    def only_file(self) -> str:
        """Empty if it is in several."""
        path = self.first.path
        return str(path) if len(self.places) == 1 or path == self.places[-1].path else ""

    @property
    def claim(self) -> tuple[tuple[str, ...], bool]:
        return self.numbers, self.is_negated

    def contradicts(self, other: Statement) -> bool:
        return self.subject == other.subject and self.claim != other.claim

    def outside(self, numbers: list[int]) -> list[int]:
        """Of these ascending group numbers, the nearest that are not in its own file."""
        start, end = bisect_left(numbers, self.peers[0]), bisect_left(numbers, self.peers[1])
        reach = limits.COMPARISONS_PER_WORD // 2
        return numbers[max(start - reach, 0) : start] + numbers[end : end + reach]


def statements(scope: Scope, facts: Iterable[AnyFact]) -> list[Statement]:
    groups: dict[str, Statement] = {}
    for place in facts:
        scope.checkpoint()
        if _LABEL.fullmatch(place.fact.text) or _is_about_its_own_file(place):
            continue
        if place.fact.key in groups:
            groups[place.fact.key].places.append(place)
        else:
            groups[place.fact.key] = Statement(place)
    ordered: list[Statement] = []
    for file, members in groupby(sorted(groups.values(), key=attrgetter("only_file")), attrgetter("only_file")):
        start = len(ordered)
        ordered += members
        in_its_file = start, len(ordered)
        for number in range(*in_its_file):
            ordered[number].peers = in_its_file if file else (number, number + 1)
    return ordered


def _is_about_its_own_file(place: AnyFact) -> bool:
    """As `This file guides…` is, and in a note `Status: done` and a see-also link."""
    text = place.fact.text
    is_in_a_note = place.role is Role.NOTE
    return bool(_OF_THIS_FILE.match(text) or (is_in_a_note and (FIELD.fullmatch(text) or SEE_ALSO.match(text))))


def postings(keys_of_each: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """For each key, the numbers of the groups that have it."""
    found: defaultdict[str, list[int]] = defaultdict(list)
    for number, keys in enumerate(keys_of_each):
        for key in keys:
            found[key].append(number)
    return found


def partner(scope: Scope, place: AnyFact, statement: Statement) -> AnyFact | None:
    """A place of the statement, in another file, that `place` can be held against."""
    for other in (statement.first, statement.places[-1]):
        if other.path != place.path and _are_comparable(scope, place, other):
            return other
    return None


def _are_comparable(scope: Scope, one: AnyFact, other: AnyFact) -> bool:
    if is_skill(one) or is_skill(other):
        return Tier.PRIVATE in (one.tier, other.tier)
    if any(is_record(place.file, scope.top) for place in (one, other)):
        return False
    return not is_index_line_and_note(one, other) and not are_siblings(one, other)


def is_skill(place: AnyFact) -> bool:
    return place.role is Role.SKILL


def is_index_line_and_note(one: AnyFact, other: AnyFact) -> bool:
    return any(
        line.role is Role.INDEX and names(line.fact.text, note.file.path, line.file.path.parent)
        for line, note in ((one, other), (other, one))
    )


def are_siblings(one: AnyFact, other: AnyFact) -> bool:
    """Whether the two load for different parts of the project.

    `web/` and `api/` each have their own port, and rules for different paths their own indentation.
    """
    if len({s.file.subagent for s in (one, other) if s.file.subagent}) == 2:
        return True
    if not all(s.file.role is not Role.NOTE and s.file.status is Status.ON_DEMAND for s in (one, other)):
        return False
    here, there = one.path.parent, other.path.parent
    is_scoped_apart = here == there and (one.role is not other.role or one.file.patterns != other.file.patterns)
    return is_scoped_apart or (not here.is_relative_to(there) and not there.is_relative_to(here))


def say_different_things(one: Statement, other: Statement) -> bool:
    """Whether two facts with most of their words in common differ in the words that matter.

    One is negated, they have opposites, or one word stands in the place of another: pnpm for yarn.
    """
    ours, theirs = set(one.words).difference(other.words), set(other.words).difference(one.words)
    if one.is_negated != other.is_negated:
        return True
    if any((a in ours and b in theirs) or (b in ours and a in theirs) for a, b in _OPPOSITES):
        return True
    if one.is_unspaced and _has_other_characters(one.first.fact.key, other.first.fact.key):
        return True
    return not _slots(one, ours, theirs).isdisjoint(_slots(other, theirs, ours))


def _has_other_characters(one: str, other: str) -> bool:
    """In Chinese or Japanese, a word in the place of another. Hiragana is mostly grammar."""
    ours, theirs = (re.findall(f"[{HAN}{KATAKANA}]", without_negations(text[:1000])[0]) for text in (one, other))
    return any(tag == "replace" for tag, *_ in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes())


def _slots(statement: Statement, own: set[str], others: set[str]) -> set[tuple[str, str]]:
    """The neighbours of each word that only it has, unless that is a filler or a form of the other's word."""
    stems = {stem(word) for word in others if word.isalpha()}
    telling = {word for word in own if not re.fullmatch(_FILLER, word) and not (word.isalpha() and stem(word) in stems)}
    padded = ["", *statement.phrase.split(), ""]
    return {(padded[at - 1], padded[at + 1]) for at, word in enumerate(padded) if word in telling}
