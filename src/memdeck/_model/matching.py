"""When two facts are the same, and when they are only similar."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

SIMILAR_OVERLAP = 0.6
SIMILAR_WORDS = 5

# The bounds keep a megabyte of stray marks from taking quadratic time.
CODE_SPAN = re.compile(r"(?<!`)(`{1,5})(?!`)(.{1,2000}?)(?<!`)\1(?!`)", re.DOTALL)
LIST_MARKER = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])[ \t\xa0]+")
_EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*_/\\])(\*{1,3}|_{1,3})(?![\s*_./])((?:(?!\1).){1,500})(?<![\s/])\1(?![A-Za-z0-9]|\.\w)"
)
_SENTENCE_END = ".!?…。！？।؟ "
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_UNSPACED}]{{1,2}}|[^\W{_UNSPACED}]+(?:['’][a-z]{{1,2}}\b)?"  # Slow to compile, so not at import.


@lru_cache(maxsize=1 << 16)
def same_key(text: str) -> str:
    """Equal for facts that are the same: see "The same fact" in docs/jobs.md."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    spans: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        spans.append(match[2].strip())
        return "\0"

    if "`" in text:
        text = CODE_SPAN.sub(set_aside, text.replace("\0", ""))
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    text = text.lower().rstrip(_SENTENCE_END) or text
    if text.startswith("|"):
        text = " | ".join(cell.strip() for cell in text.split("|"))
    if not spans:
        return text
    return "".join(prose + span for prose, span in zip(text.split("\0"), [*spans, ""], strict=True))


def code_key(text: str) -> str:
    return "\0" + text


def words(text: str) -> list[str]:
    return re.findall(_WORD, unicodedata.normalize("NFC", text).lower())


def overlap(one: frozenset[str], other: Collection[str]) -> float:
    """The share of all their distinct words that both have."""
    shared = len(one.intersection(other))
    return shared / (len(one) + len(other) - shared) if shared else 0.0


def phrase(text: str) -> str:
    """The words alone, spaced so that `in` matches whole words."""
    return f" {' '.join(words(text))} "
