"""Masked text that a person or a script hands back."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from operator import eq

from ..._compare.words import words
from ..._markdown.matching import LIST_MARKER, same_key
from ..._text.display import one_line
from ..._text.errors import Refusal, UnclearMask
from ..._text.secrets import MASK, hidden_spans, masked

_PLACES_NAMED = 12
_WORDS_COMPARED = 8
_BULLETS = "•{3,}"


def the_one_masked(text: str, candidates: Iterable[tuple[str, str]]) -> str:
    """The candidate that is printed as `text`, or else `text`. Each is given as its place and its real text."""
    if MASK not in text:
        return text
    marker = LIST_MARKER.match(text)
    keys = {same_key(text), same_key(text[marker.end() :] if marker else text)}
    fitting = [(place, real) for place, real in candidates if same_key(masked(real)) in keys]
    return _the_one(text, fitting)


def the_part_masked(text: str, candidates: Iterable[tuple[str, str]]) -> str:
    """The same, for text that may be only a part of a candidate."""
    fitting = []
    for place, real in candidates:
        printed = masked(real)
        for match in re.finditer(re.escape(text), printed):
            fitting.append((place, _filled(text.split(MASK), _hidden(real)[printed.count(MASK, 0, match.start()) :])))
    return _the_one(text, fitting)


def _the_one(text: str, fitting: Sequence[tuple[str, str]]) -> str:
    if len({tuple(_hidden(real)) or real for _, real in fitting}) > 1:
        advice = "Give the one that you mean with its secret:"
        places = [f"  {place}" for place, _ in fitting[:_PLACES_NAMED]]
        raise UnclearMask("\n".join([f"“{one_line(text, 200)}” fits facts with different secrets. {advice}", *places]))
    return fitting[0][1] if fitting else text


def with_secrets(new: str, olds: Sequence[str]) -> str:
    """`new` is to replace each of `olds`. Every mask in it gives way to the secret that it stood for."""
    if "•" not in new:
        return new
    results = {_restored(new, old) for old in olds} or {new}
    if len(results) > 1:
        raise Refusal("The copies hold different secrets, so one mask cannot stand for them. Change them one by one.")
    return results.pop()


def _hidden(text: str) -> list[str]:
    """What each mask in the masked text stands for: itself, if the text was written with one."""
    values: list[str] = []
    at = 0
    for _, start, end in hidden_spans(text):
        values += [*[MASK] * text.count(MASK, at, start), text[start:end]]
        at = end
    return values + [MASK] * text.count(MASK, at)


def _restored(new: str, old: str) -> str:
    values = _hidden(old)
    if set(values) <= {MASK}:
        return new
    if set(re.findall(_BULLETS, new)) - {MASK, *re.findall(_BULLETS, old)}:
        raise Refusal("The new text has part of a mask. Keep the mask whole to keep its secret, or take all of it out.")
    pieces = new.split(MASK)
    if len(set(values)) == 1:
        return values[0].join(pieces)
    return _filled(pieces, [values[at] for at in _counterparts(pieces, masked(old).split(MASK))])


def _filled(pieces: Sequence[str], values: Sequence[str]) -> str:
    return "".join(piece + value for piece, value in zip(pieces[:-1], values, strict=False)) + pieces[-1]


def _counterparts(new: Sequence[str], old: Sequence[str]) -> list[int]:
    """For each mask between the new pieces, the old one that has most of the same words beside it."""
    chosen = []
    known = [_neighbours(*pair) for pair in pairwise(old)]
    for before, after in (_neighbours(*pair) for pair in pairwise(new)):
        scores = [_shared(before, left) + _shared(after, right) for left, right in known]
        best = scores.index(max(scores))
        if scores.count(scores[best]) > 1 or best in chosen:
            raise UnclearMask(
                "It holds several secrets, and it is unclear which one each mask stands for. "
                "Keep the words beside each mask, or give the secrets whole."
            )
        chosen.append(best)
    return chosen


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _neighbours(before: str, after: str) -> tuple[list[str], list[str]]:
    """The nearest word first."""
    return words(before)[::-1][:_WORDS_COMPARED], words(after)[:_WORDS_COMPARED]
