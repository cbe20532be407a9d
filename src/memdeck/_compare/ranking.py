"""Which of many texts are most like another: the cosine of their terms, each weighted by its rarity."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

# Rarity is reckoned as if there were this many texts more. Among three, a term that two share is not yet common.
_UNSEEN_TEXTS = 100
# These two bound the time of a query, however many texts there are.
_HOLDERS_VISITED = 800
_CANDIDATES = 30
_TEXTS_PER_CHECKPOINT = 500


class Ranking:
    """Each text is given as its terms, and known by its number. A repeated term counts by the root of its count."""

    def __init__(self, texts: Sequence[Sequence[str]], checkpoint: Callable[[], None] = lambda: None) -> None:
        self._texts = texts
        self._holders: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        for number, terms in _pausing(texts, checkpoint):
            for term in set(terms):
                self._holders[term].append(number)
        weights = {term: self._weight(term) for term in self._holders}
        lengths = (math.sqrt(sum(map(weights.__getitem__, terms))) for _, terms in _pausing(texts, checkpoint))
        self._lengths = array("d", lengths)

    def closest(self, terms: Sequence[str], admits: Callable[[int], bool]) -> list[tuple[int, float]]:
        """The numbers of the likeliest texts, with scores from 0 to 1, the best first."""
        counts = Counter(terms)
        weights = {term: self._weight(term) for term in counts}
        length = math.sqrt(sum(weights[term] for term in terms))
        scored = []
        for number in islice(filter(admits, self._candidates(weights)), _CANDIDATES):
            text = self._texts[number]
            products = (weights[term] * math.sqrt(counts[term] * text.count(term)) for term in counts.keys() & text)
            scored.append((number, math.fsum(products) / (length * self._lengths[number])))
        return sorted(scored, key=lambda pair: (-pair[1], pair[0]))

    def _weight(self, term: str) -> float:
        """Squared, as a dot product needs it."""
        return math.log((len(self._texts) + _UNSEEN_TEXTS) / (len(self._holders.get(term, ())) + 1)) ** 2

    def _candidates(self, weights: dict[str, float]) -> list[int]:
        """Ranked by the rarest terms alone. The common ones have most of the holders and little of the weight."""
        shared: defaultdict[int, float] = defaultdict(float)
        allowance = _HOLDERS_VISITED
        for term in sorted(weights, key=weights.__getitem__, reverse=True):
            holders, weight = self._holders.get(term, ())[:allowance], weights[term]
            allowance -= len(holders)
            for number in holders:
                shared[number] += weight
        return sorted(shared, key=lambda number: shared[number] / self._lengths[number], reverse=True)


def _pausing(texts: Sequence[Sequence[str]], checkpoint: Callable[[], None]) -> Iterator[tuple[int, Sequence[str]]]:
    for number, terms in enumerate(texts):
        if number % _TEXTS_PER_CHECKPOINT == 0:
            checkpoint()
        yield number, terms
