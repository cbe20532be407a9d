"""Which of many texts mean most nearly the same as another, by the vectors that a model gave them.

It needs no numpy: the signs of the components choose a few candidates, and only those are multiplied out.
"""

import math
import struct
from array import array
from collections.abc import Callable, Sequence
from operator import mul
from typing import NamedTuple

from .ranking import Ranking
from .terms import terms

# The head, a bit for each component's sign, and a byte for each component.
Vector = bytes
_HEAD = struct.Struct("<fHH")  # The scale of the components, and the number of tokens and of words in the text.
_CANDIDATES = 100
# These were tuned with `bench/paraphrases.py`: see "Related facts" in docs/prune.md.
_LEAST_COSINE = 0.32
_CLEAR_MARGIN = 0.1
_PLAIN_TOKENS, _PER_TOKEN_MORE, _MOST_FOR_LENGTH = 10, 0.02, 0.15
_SPARE_TOKENS, _PLAIN_SPELLING, _FOR_SPELLING = 2, 1.1, 0.3
_SHARE_OF_WORDS, _SHARE_OF_STRANGENESS = 1 / 6, 0.25  # In the score, which orders the matches.


class Match(NamedTuple):
    number: int
    score: float  # From 0 to 1.
    shares_words: bool = True
    is_close: bool = False  # In meaning, and so clearly that it is worth saying unasked.


def packed(components: Sequence[float], tokens: int, words: int) -> Vector:
    """Raises ValueError if they have no direction."""
    largest = max(map(abs, components))
    if not largest > 0:
        raise ValueError("the model gave no vector")
    small = array("b", [round(127 * each / largest) for each in components] + [0] * (-len(components) % 8))
    signs = sum(1 << at for at, each in enumerate(small) if each > 0).to_bytes(len(small) // 8)
    return _HEAD.pack(1 / math.hypot(*small), tokens, words) + signs + small.tobytes()


def _components_start(vector: Vector) -> int:
    return _HEAD.size + (len(vector) - _HEAD.size) // 9


def _signs(vector: Vector) -> int:
    return int.from_bytes(vector[_HEAD.size : _components_start(vector)])


def cosine(one: Vector, other: Vector) -> float:
    ours, theirs = (memoryview(each)[_components_start(each) :].cast("b") for each in (one, other))
    return float(sum(map(mul, ours, theirs)) * _HEAD.unpack_from(one)[0] * _HEAD.unpack_from(other)[0])


def _strangeness(vector: Vector) -> float:
    """Long texts look alike to a model, and so do those that it has to spell out: code, or another language."""
    _, tokens, words = _HEAD.unpack_from(vector)
    for_length = min(_PER_TOKEN_MORE * max(tokens - _PLAIN_TOKENS, 0), _MOST_FOR_LENGTH)
    tokens_per_word = (tokens - _SPARE_TOKENS) / max(words, 1)
    return float(for_length + _FOR_SPELLING * max(tokens_per_word - _PLAIN_SPELLING, 0))


class Likeness:
    """Ranks texts by their words and, where both have a vector, by their meaning."""

    def __init__(self, ranking: Ranking, least_by_words: float, vectors: Sequence[Vector | None] = ()) -> None:
        self._ranking = ranking
        self._least_by_words = least_by_words
        self._vectors = vectors
        self._signs = [_signs(vector) if vector else 0 for vector in vectors]
        self._near: dict[Vector, list[int]] = {}

    def closest(self, text: str, vector: Vector | None, admits: Callable[[int], bool]) -> list[Match]:
        """Those that are alike enough, the best first."""
        by_words = dict(self._ranking.closest(terms(text), admits))
        if not vector or not self._vectors:
            return [Match(*pair) for pair in by_words.items() if pair[1] >= self._least_by_words]
        numbers = {number for number, score in by_words.items() if score >= self._least_by_words}
        numbers.update(filter(admits, self._near_in_meaning(vector)))
        matches = (self._match(number, by_words.get(number, 0.0), vector) for number in numbers)
        return sorted(filter(None, matches), key=lambda match: (-match.score, match.number))

    def _near_in_meaning(self, vector: Vector) -> list[int]:
        """Kept, since among 10,000 texts it takes as long as a key may."""
        if vector not in self._near:
            signs = _signs(vector)
            distances = [(signs ^ each).bit_count() for each in self._signs]
            nearest = sorted(range(len(distances)), key=distances.__getitem__)
            # Copies of the text itself must not crowd the others out.
            numbers = nearest[: distances.count(0) + _CANDIDATES]
            matches = filter(None, (self._match(number, 0.0, vector) for number in numbers))
            self._near[vector] = [match.number for match in matches]
        return self._near[vector]

    def _match(self, number: int, by_words: float, vector: Vector) -> Match | None:
        shares_words = by_words >= self._least_by_words
        if not (other := self._vectors[number]):
            return Match(number, by_words) if shares_words else None
        by_meaning, strangeness = cosine(vector, other), (_strangeness(vector) + _strangeness(other)) / 2
        margin = by_meaning - _LEAST_COSINE - strangeness
        # A few shared words are chance if the meaning does not bear them out.
        if margin < 0 and not (shares_words and by_words + by_meaning >= 1):
            return None
        score = by_meaning + _SHARE_OF_WORDS * (by_words - by_meaning) - _SHARE_OF_STRANGENESS * min(strangeness, 1)
        return Match(number, min(max(score, 0.0), 1.0), shares_words, margin >= _CLEAR_MARGIN)
