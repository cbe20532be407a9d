"""Find facts and headings by the words in them."""

import unicodedata
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from ..._agents.memory import MemoryFile
from ..._core.place import FileFact, Place
from ..._markdown.document import Block, Document, Kind
from ..._markdown.inline import as_read

# Spares a search key 35 ms, on top of its 13.
_searchable: WeakKeyDictionary[Document, list[tuple[str, Block]]] = WeakKeyDictionary()


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def matches(text: str, terms: list[str]) -> bool:
    text = _spellings(text)
    return all(term in text for term in terms)


def search(files: Iterable[MemoryFile], query: str, with_headings: bool = False) -> list[FileFact]:
    """Those that hold every word of `query`, in any letter case, as they are written or as they read on screen."""
    first, *rest = folded(query).split() or [""]  # Testing one word first spares a search key 3 ms.
    return [
        Place(file, block)
        for file in files
        for text, block in _blocks(file.document)
        if first in text and (not rest or all(term in text for term in rest))
        if with_headings or block.kind is not Kind.HEADING
    ]


def _blocks(document: Document) -> list[tuple[str, Block]]:
    if document not in _searchable:
        blocks = (block for block in document.blocks if block.is_fact or block.kind is Kind.HEADING)
        _searchable[document] = [(_spellings(block.text), block) for block in blocks]
    return _searchable[document]


def _spellings(text: str) -> str:
    read = as_read(text)
    return folded(text if read == text else f"{text}\n{read}")
