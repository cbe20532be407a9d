"""Find facts by the words in them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from .._model.memory import MemoryFile
from .snapshot import Located


@lru_cache(maxsize=1 << 16)
def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def matches(text: str, terms: list[str]) -> bool:
    text = folded(text)
    return all(term in text for term in terms)


def search(files: Iterable[MemoryFile], query: str) -> list[Located]:
    """The facts that hold every word of `query`, in any letter case."""
    first, *rest = folded(query).split() or [""]
    return [
        Located(file, fact)
        for file in files
        for fact in file.document.facts
        if first in folded(fact.text) and (not rest or matches(fact.text, rest))
    ]
