"""A Markdown table's rows as columns."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from ..._markdown.inline import as_read
from ..._markdown.matching import CELL_BORDER

COLUMN_RULE = " │ "
_NARROWEST = 6


def cells_of(row: str, columns: int = 0) -> list[str]:
    """Given a number of `columns`, exactly so many. Cells beyond the last stay in it, so that no text is hidden."""
    inner = re.sub(r"\A\s*\||(?<!\\)\|\s*\Z", "", row)
    cells = [inner] if columns == 1 else CELL_BORDER.split(inner, maxsplit=max(columns - 1, 0))
    return [cell.strip().replace("\\|", "|") for cell in cells] + [""] * (columns - len(cells))


def natural_widths(head: str, rows: Iterable[str]) -> tuple[int, ...]:
    columns = len(cells_of(head))
    table = [cells_of(row[:2000], columns) for row in (head, *rows)]
    return tuple(max(1, *(cell_len(as_read(cell)) for cell in column)) for column in zip(*table, strict=True))


def column_widths(natural: Sequence[int], room: int) -> list[int]:
    """The widest columns give way first. Empty if there are too many to be read side by side."""
    room -= len(COLUMN_RULE) * (len(natural) - 1)
    for number, width in enumerate(sorted(natural)):
        share = room // (len(natural) - number)
        if width > share:
            return [min(each, share) for each in natural] if share >= _NARROWEST else []
        room -= width
    return list(natural)
