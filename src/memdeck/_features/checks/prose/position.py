"""Where a fact stands in its file: below which headings, after which lead-ins, and in which column."""

from bisect import bisect_right
from functools import lru_cache
from operator import attrgetter

from ...._core.place import AnyFact
from ...._markdown.document import Block, Document, Kind
from ...._markdown.matching import CELL_BORDER
from ...._markdown.outline import outline, section_at


def surroundings(place: AnyFact) -> object:
    """Equal for facts in one section of one file, under the same lead-in or in the same table."""
    document, fact = place.file.document, place.fact
    sections = bisect_right(outline(document), fact.start, key=attrgetter("start"))
    lead_ins = [block.start for block in lead_ins_of(place)]
    table = _table_number(document, fact) if fact.kind is Kind.ROW else 0
    return place.path, sections, table, *lead_ins


def _table_number(document: Document, row: Block) -> int:
    return bisect_right(_table_heads(document), row.start, key=attrgetter("start"))


@lru_cache(maxsize=64)  # Spares 0.3 s of 1.3 on a file of 2,200 facts with 100 tables.
def _table_heads(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.kind is Kind.TABLE_HEAD]


def column_of(place: AnyFact, offset: int) -> str:
    """The head of the table's column in which this character of a row stands."""
    if place.waiting or place.fact.kind is not Kind.ROW:
        return ""
    document = place.file.document
    head = _table_heads(document)[_table_number(document, place.fact) - 1]
    column = len(CELL_BORDER.findall(place.fact.text[:offset]))
    return "".join(CELL_BORDER.split(head.text.partition("\n")[0])[column : column + 1])


def heading_of(place: AnyFact) -> str:
    return "".join(headings_above(place)[-1:])


def introduction_of(place: AnyFact) -> str:
    """The words that announce its list, if they end in a colon."""
    return next((block.key for block in lead_ins_of(place) if block.is_lead_in), "")


def is_a_step(place: AnyFact) -> bool:
    return place.file.document.is_numbered(place.fact)


def headings_above(place: AnyFact) -> tuple[str, ...]:
    section = None if place.waiting else section_at(place.file.document, place.fact.start)
    return section.trail if section else ()


def lead_ins_of(place: AnyFact) -> list[Block]:
    """The items that it is nested in, and the paragraph that introduces their list, table or code."""
    if place.waiting:
        return []
    document, block = place.file.document, place.fact
    found = []
    while parent := document.by_start.get(block.parent):
        found.append(block := parent)
    if introduction := _introductions(document).get(block.start):
        found.append(introduction)
    return found


@lru_cache(maxsize=64)  # Spares 3.4 s of 4.4 on a file of 2,200 facts that name paths.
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
