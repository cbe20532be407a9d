"""A range of rows that is being marked."""

from typing import Any

from ..._agents.memory import MemoryFile, Role
from ..._markdown.document import Block
from ..._markdown.outline import section_begun_by
from ..marks import Mark, mark_of
from ..queue.rows import Queued
from ..widgets.rows import Rows
from .sidebar_rows import Outlined


def mark_for(item: object, file: MemoryFile | None) -> Mark | None:
    """Of a row on either side; None if it cannot be marked. `file` is the one whose blocks are shown."""
    if isinstance(item, Queued):
        return item.key
    if isinstance(item, Outlined):
        return mark_of(*item.located)
    if isinstance(item, MemoryFile):
        return mark_of(item) if item.role is Role.NOTE else None
    return mark_of(file, item) if isinstance(item, Block) and file else None


class Range:
    """From where the cursor was when it began to where it is now, on top of what was marked before."""

    def __init__(self, rows: Rows[Any], before: frozenset[Mark]) -> None:
        self.rows = rows
        self._anchor = rows.cursor
        self._before = before

    def marks(self, file: MemoryFile | None) -> frozenset[Mark]:
        first, last = sorted((self._anchor, self.rows.cursor))
        below = self.rows.items[last + 1 : last + 2]
        items = (item for item in self.rows.items[first : last + 1] if _is_within(item, below, file))
        return self._before.union(filter(None, (mark_for(item, file) for item in items)))


def _is_within(item: object, below: Any, file: MemoryFile | None) -> bool:
    """A heading stands for its section, so it counts only if the range reaches that section's end."""
    if not isinstance(item, Block) or item.is_fact or file is None:
        return True
    section = section_begun_by(file.document, item)
    return section is not None and (not below or below[0].start >= section.stop)
