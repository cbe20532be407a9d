"""Find the facts that say the same as a text, or the opposite, in other words."""

from __future__ import annotations

import copy
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..._agents.memory import MemoryFile
from ..._compare.ranking import Ranking
from ..._compare.terms import terms
from ..._compare.vectors import Likeness, Match
from ..._compare.words import words
from ..._core.place import FileFact, Place
from ..._markdown.document import Block, Document
from ..._markdown.matching import code_key, same_key
from ..meaning.known import Meaning, own_memory

_MOST_RELATED = 5
_LEAST_SCORE = 0.35
_WORDS_OF_A_LABEL = 2
# A file that has not changed keeps its document from one scan to the next. Spares each write 130 ms.
_TERMS: WeakKeyDictionary[Document, list[tuple[str, ...]]] = WeakKeyDictionary()


class Related(NamedTuple):
    located: FileFact
    score: float


class RelatedIndex:
    """Of this project's own memory among `files`, by words. It calls `checkpoint` often while it is built.

    `pairs` are the keys of facts that are known to be related, whatever their words.
    """

    def __init__(
        self,
        files: Iterable[MemoryFile],
        checkpoint: Callable[[], None] = lambda: None,
        pairs: Iterable[tuple[str, str]] = (),
    ) -> None:
        self._files = own_memory(files)
        self._first_numbers: list[int] = []
        texts: list[tuple[str, ...]] = []
        for file in self._files:
            checkpoint()
            self._first_numbers.append(len(texts))
            texts += _terms_of_facts(file.document, checkpoint)
        self._ranking = Ranking(texts, checkpoint)
        self._likeness = Likeness(self._ranking, _LEAST_SCORE)
        self.meaning = Meaning()
        self._partners = self._numbers_by_partner(pairs)

    def _numbers_by_partner(self, pairs: Iterable[tuple[str, str]]) -> dict[str, list[int]]:
        partners: dict[str, set[str]] = {}
        for one, other in pairs:
            partners.setdefault(one, set()).add(other)
            partners.setdefault(other, set()).add(one)
        found: dict[str, list[int]] = {}
        for number, fact in enumerate(self._facts() if partners else ()):
            for key in partners.get(fact.key, ()):
                found.setdefault(key, []).append(number)
        return found

    def _facts(self) -> Iterator[Block]:
        return (fact for file in self._files for fact in file.document.facts)

    def with_meaning(self, meaning: Meaning) -> RelatedIndex:
        index = copy.copy(self)
        index.meaning = meaning
        if meaning.vectors:
            vectors = [meaning.vectors.get(fact.key) for fact in self._facts()]
            index._likeness = Likeness(self._ranking, _LEAST_SCORE, vectors)
        return index

    def related(
        self, text: str, without: Collection[str] = (), only: Callable[[FileFact], bool] = lambda _: True
    ) -> list[Related]:
        """The best few, the best first. Never the same fact as `text`, nor one whose key is in `without`."""
        return [Related(self._located(match.number), match.score) for match in self._matches(text, without, only)]

    def close_in_meaning(self, text: str, without: Collection[str] = ()) -> list[FileFact]:
        """Those of the related facts that a model is surest of."""
        matches = self._matches(text, without, lambda _: True) if self.meaning.vectors or self._partners else []
        return [self._located(match.number) for match in matches if match.is_close]

    def _matches(self, text: str, without: Collection[str], only: Callable[[FileFact], bool]) -> list[Match]:
        keys = {same_key(text), code_key(text), *without}

        def admits(number: int) -> bool:
            located = self._located(number)
            return located.fact.key not in keys and not _is_bare_label(located.fact.text) and only(located)

        known = list(filter(admits, self._partners.get(same_key(text), ())))
        alike = self._likeness.closest(text, self.meaning.vectors.get(same_key(text)), admits)
        matches = [Match(number, 1.0, is_close=True) for number in known]
        return [*matches, *(match for match in alike if match.number not in known)][:_MOST_RELATED]

    def _located(self, number: int) -> FileFact:
        at = bisect_right(self._first_numbers, number) - 1
        file = self._files[at]
        return Place(file, file.document.facts[number - self._first_numbers[at]])


def _is_bare_label(text: str) -> bool:
    """`Testing:` only names a subject. `Use pnpm:` and `Never npm:` say something, by a word that is no term."""
    return text.rstrip("*_").endswith((":", "：")) and len(words(text)) <= min(len(terms(text)), _WORDS_OF_A_LABEL)


def _terms_of_facts(document: Document, checkpoint: Callable[[], None]) -> list[tuple[str, ...]]:
    if document not in _TERMS:
        found = []
        for fact in document.facts:
            checkpoint()
            found.append(terms(fact.text))
        _TERMS[document] = found
    return _TERMS[document]
