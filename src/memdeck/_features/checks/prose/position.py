"""Where a fact stands in its file: below which headings, after which lead-ins, and in which column."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache
from operator import attrgetter

from ...._markdown.document import Block, Document, Kind
from ...._markdown.outline import outline, section_at
from ..stated import Stated

_CELL_END = re.compile(r"(?<!\\)\|")


def surroundings(stated: Stated) -> object:
    """Equal for facts in one section of one file, under the same lead-in or in the same table."""
    assert stated.file is not None
    document, fact = stated.file.document, stated.fact
    sections = bisect_right(outline(document), fact.start, key=attrgetter("start"))
    lead_ins = [block.start for block in lead_ins_of(stated)]
    table = _table_number(document, fact) if fact.kind is Kind.ROW else 0
    return stated.place.path, sections, table, *lead_ins


def _table_number(document: Document, row: Block) -> int:
    return bisect_right(_table_heads(document), row.start, key=attrgetter("start"))


@lru_cache(maxsize=64)
def _table_heads(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.kind is Kind.TABLE_HEAD]


def column_of(stated: Stated, offset: int) -> str:
    """The head of the table's column in which this character of a row stands."""
    if stated.file is None or stated.fact.kind is not Kind.ROW:
        return ""
    document = stated.file.document
    head = _table_heads(document)[_table_number(document, stated.fact) - 1]
    column = len(_CELL_END.findall(stated.fact.text[:offset]))
    return "".join(_CELL_END.split(head.text.partition("\n")[0])[column : column + 1])


def heading_of(stated: Stated) -> str:
    return "".join(headings_above(stated)[-1:])


def introduction_of(stated: Stated) -> str:
    """The words that announce its list, if they end in a colon."""
    return next((block.key for block in lead_ins_of(stated) if block.is_lead_in), "")


def is_a_step(stated: Stated) -> bool:
    assert stated.file is not None
    return stated.file.document.is_numbered(stated.fact)


def headings_above(stated: Stated) -> tuple[str, ...]:
    section = section_at(stated.file.document, stated.fact.start) if stated.file else None
    return section.trail if section else ()


def lead_ins_of(stated: Stated) -> list[Block]:
    """The items that it is nested in, and the paragraph that introduces their list, table or code."""
    if stated.file is None:
        return []
    document, block = stated.file.document, stated.fact
    found = []
    while parent := document.by_start.get(block.parent):
        found.append(block := parent)
    if introduction := _introductions(document).get(block.start):
        found.append(introduction)
    return found


@lru_cache(maxsize=64)
def _introductions(document: Document) -> dict[int, Block]:
    found = {}
    paragraph = None
    for block in document.blocks:
        if block.kind is Kind.HEADING:
            paragraph = None
        elif block.kind is Kind.PARAGRAPH and block.parent < 0:
            paragraph = block
        elif paragraph:
            found[block.start] = paragraph
    return found
