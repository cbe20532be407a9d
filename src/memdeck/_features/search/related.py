"""Find the facts that say the same as a text, or the opposite, in other words."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..._agents.memory import MemoryFile, Role
from ..._compare.ranking import Ranking
from ..._compare.terms import terms
from ..._core.place import FileFact, Place
from ..._markdown.document import Document
from ..._markdown.matching import code_key, same_key

_MOST_RELATED = 5
_LEAST_SCORE = 0.35
_ROLES = (Role.INSTRUCTIONS, Role.IMPORT, Role.INDEX, Role.NOTE, Role.DIGEST, Role.SHADOWED)
# A file that has not changed keeps its document from one scan to the next. Spares each write 130 ms.
_TERMS: WeakKeyDictionary[Document, list[tuple[str, ...]]] = WeakKeyDictionary()


class Related(NamedTuple):
    located: FileFact
    score: float


class RelatedIndex:
    """Of this project's own memory among `files`. It calls `checkpoint` often while it is built, and never after."""

    def __init__(self, files: Iterable[MemoryFile], checkpoint: Callable[[], None] = lambda: None) -> None:
        self._files = [file for file in files if file.role in _ROLES]
        self._first_numbers: list[int] = []
        texts: list[tuple[str, ...]] = []
        for file in self._files:
            checkpoint()
            self._first_numbers.append(len(texts))
            texts += _terms_of_facts(file.document, checkpoint)
        self._ranking = Ranking(texts, checkpoint)

    def related(
        self, text: str, without: Collection[str] = (), only: Callable[[FileFact], bool] = lambda _: True
    ) -> list[Related]:
        """The best few, the best first. Never the same fact as `text`, nor one whose key is in `without`."""
        keys = {same_key(text), code_key(text), *without}

        def admits(number: int) -> bool:
            located = self._located(number)
            return located.fact.key not in keys and only(located)

        closest = self._ranking.closest(terms(text), admits)
        return [
            Related(self._located(number), score) for number, score in closest[:_MOST_RELATED] if score >= _LEAST_SCORE
        ]

    def _located(self, number: int) -> FileFact:
        at = bisect_right(self._first_numbers, number) - 1
        file = self._files[at]
        return Place(file, file.document.facts[number - self._first_numbers[at]])


def _terms_of_facts(document: Document, checkpoint: Callable[[], None]) -> list[tuple[str, ...]]:
    if document not in _TERMS:
        found = []
        for fact in document.facts:
            checkpoint()
            found.append(terms(fact.text))
        _TERMS[document] = found
    return _TERMS[document]
