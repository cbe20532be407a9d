"""A file's facts and headings as a reader sees them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..._agents.memory import MemoryFile
from ..._markdown.document import Block, Document, Kind
from ..._markdown.matching import LIST_MARKER
from ..._text.patterns import on_first_use
from ..widgets.lines import INDENT, Line, Span
from ..widgets.stylers import markdown
from ..widgets.tables import natural_widths

_FENCED = on_first_use(r"\A(`{3,}|~{3,})[^\n]*(?:\n(.*?))??(?:\n[ \t]*\1[`~]*[ \t]*)?\Z", re.DOTALL)
# A line that was only wrapped by its author flows on; one that begins with a label keeps its break.
_SOFT_BREAK = on_first_use(r"(?<!  )\n(?!\s*\*\*)[ \t]*")


def block_lines(file: MemoryFile, block: Block, marks: Sequence[Span] = (), flags: Sequence[Span] = ()) -> list[Line]:
    """With the gap above it. `marks` stand before it, and `flags` at the right."""
    source = file.document.lines
    above = next((number for number in reversed(range(block.start)) if source[number].strip()), -1)
    has_gap = above >= 0 and (above < block.start - 1 or block.kind is Kind.HEADING)
    line = _line(file, block, marks, flags)
    return [Line(is_gap=True), line] if has_gap else [line]


def _line(file: MemoryFile, block: Block, marks: Sequence[Span], flags: Sequence[Span]) -> Line:
    if block.kind is Kind.HEADING:
        return Line(block.text, "heading", [*marks, ("#" * block.depth + " ", "muted")], flags, markdown)
    is_lost = file.is_cut_off(block)
    line = Line(block.text, "muted" if is_lost else "text", [*marks, ("  " * block.depth, "text")], flags, markdown)
    if is_lost:
        line = line._replace(right=[*flags, ("not loaded", "removed")])
    match block.kind:
        case Kind.CODE:
            return _code(line, is_lost)
        case Kind.TABLE_HEAD | Kind.ROW:
            return _row(line, file.document, block)
        case Kind.ITEM | Kind.PARAGRAPH:
            lead = _lead(file.document.lines[block.start], block)
            return line._replace(text=_SOFT_BREAK.sub(" ", block.text), gutter=[*line.gutter, (lead, "muted")])
        case _:
            return line._replace(role="muted", styler=None)


def _lead(source: str, block: Block) -> str:
    if block.kind is Kind.PARAGRAPH:
        return "│ " if source.lstrip().startswith(">") else ""
    marker = match[0].strip() if (match := LIST_MARKER.match(source)) else ""
    return f"{marker} " if marker[:1].isdigit() else "• "


def _code(line: Line, is_lost: bool) -> Line:
    fenced = _FENCED.match(line.text)
    text = (fenced[2] or "") if fenced else line.text
    role = "muted" if is_lost else "code"
    return line._replace(text=text, role=role, gutter=[*line.gutter, (" ", "text")], styler=None, fill="surface")


def _row(line: Line, document: Document, block: Block) -> Line:
    """A mark and a flag have their room in every row, so that the columns stay in line."""
    gutter = [("".join(text for text, _ in line.gutter).ljust(2 + 2 * block.depth), "heading")]
    line = line._replace(gutter=gutter, right=line.right or INDENT, columns=_table_widths(document)[block.start])
    if block.kind is Kind.ROW:
        return line
    return line._replace(text=_titles(block), role="strong")


def _titles(head: Block) -> str:
    return head.text.partition("\n")[0].lstrip("> ")


@lru_cache(maxsize=4)  # Each row needs them, and they take every row.
def _table_widths(document: Document) -> dict[int, tuple[int, ...]]:
    """By the first line of each head and each row."""
    tables: list[list[Block]] = []
    for block in document.blocks:
        if block.kind is Kind.TABLE_HEAD:
            tables.append([block])
        elif block.kind is Kind.ROW:
            tables[-1].append(block)
    found: dict[int, tuple[int, ...]] = {}
    for head, *rows in tables:
        widths = natural_widths(_titles(head), (row.text for row in rows))
        found |= {block.start: widths for block in (head, *rows)}
    return found
