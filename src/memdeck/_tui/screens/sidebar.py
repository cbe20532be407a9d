"""The left side: the inbox and a pane for each tier. The room goes to the pane in use."""

from collections.abc import Hashable, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical

from ..._agents.memory import MemoryFile, Tier
from ..choices import NoteOrder
from ..keys import Command, Keymap
from ..queue.rows import Queued
from ..state import AppState
from ..widgets.lines import Line, Pen
from ..widgets.rows import Rows
from . import queue_lines
from .sidebar_rows import (
    Linked,
    Outlined,
    Row,
    file_line,
    key_of,
    linked_line,
    outline_line,
    outline_rows,
    tier_files,
    with_linked_folded,
)

INBOX = "inbox"
_BORDER_ROWS = 2
_SHORT_BELOW = 30  # Rows. There, other panes fold to their titles as far as the inbox needs the room.
_ROWS_PER_CHANGE = 2, 5  # The fewest that a long one gets when many are waiting, and the most.


class Sidebar(Vertical):
    def __init__(self, pen: Pen, state: AppState, keymap: Keymap) -> None:
        super().__init__()
        self._state = state
        self._keymap = keymap
        self._height = 0
        self.panes: dict[str, Rows[Any]] = {name: Rows(pen) for name in (INBOX, *Tier)}
        self.chosen = INBOX

    def compose(self) -> ComposeResult:
        yield from self.panes.values()

    @property
    def pane(self) -> Rows[Any]:
        return self.panes[self.chosen]

    @property
    def shown(self) -> list[str]:
        return [name for name, pane in self.panes.items() if pane.items]

    def fill(self) -> None:
        state = self._state
        self._show(INBOX, queue_lines.title(state.inboxes), queue_lines.with_headings(state))
        caption = "checking…" if state.inboxes.rows and not state.inboxes.is_complete else ""
        self.panes[INBOX].caption = "extracting…" if state.inbox_activity else caption
        for tier in Tier:
            self._show(tier, tier.capitalize(), self._tier_rows(tier))
        self.panes[Tier.PRIVATE].caption = "" if state.note_order is NoteOrder.NAME else f"by {state.note_order.value}"
        if self.chosen not in self.shown:
            self.chosen = INBOX

    def _tier_rows(self, tier: Tier) -> Sequence[Row]:
        state = self._state
        files = with_linked_folded(state, tier_files(state, tier))
        if not files and tier is not Tier.EXTENSION:
            return [state.agent.main_file(tier) or Line("Nothing here", "muted")]
        if tier != self.chosen:
            return files
        rows: list[Row] = []
        for file in files:
            rows += [file] if isinstance(file, Linked) else [file, *outline_rows(state, file)]
        return rows

    def _show(self, name: str, title: str, rows: Sequence[Row]) -> None:
        """The cursor stays on its row; if that is folded away, on its file; if that is gone, on the next."""
        pane, current = self.panes[name], self.panes[name].current
        cursor, key = pane.cursor, key_of(current)
        if not 0 <= cursor < len(rows) or key_of(rows[cursor]) != key:
            places = {key_of(row): at for at, row in enumerate(rows)}
            unfolded = {row.file.path for row in rows if isinstance(row, Outlined)}
            if isinstance(current, Outlined) and current.file.path not in unfolded:
                key = key_of(current.file)
            if isinstance(current, Queued) and key not in places:
                cursor = _next_row(pane.items, cursor, rows)
            cursor = places.get(key, cursor) if key else 0
        pane.heading = f"{self._keymap.first(Command[name.upper()])} {title}".strip()
        pane.show(rows, self._line, lambda row: not isinstance(row, Line), cursor)

    def _line(self, row: Row) -> Line:
        state = self._state
        if isinstance(row, Queued):
            has_warning = row.key in state.inboxes.by_project[row.project].warned
            if row.change and row.project == state.workspace.project:
                has_warning = state.has_warning(row.change)
            return queue_lines.row_line(state, row, has_warning, self._rows_per_change())
        if isinstance(row, Linked):
            return linked_line(state, row)
        if isinstance(row, Outlined):
            return outline_line(state, row)
        return file_line(state, row) if isinstance(row, MemoryFile) else row

    def _rows_per_change(self) -> int:
        fewest, most = _ROWS_PER_CHANGE
        return max(fewest, min(self._height // 2 // len(self.panes[INBOX].items), most)) if self.chosen == INBOX else 1

    def select(self, key: Hashable) -> None:
        self.pane.go_to(next((at for at, row in enumerate(self.pane.items) if key_of(row) == key), self.pane.cursor))

    def point_at(self, file: MemoryFile, line: int) -> None:
        """The innermost section in view that holds this line of the file; else the file."""
        pane, found = self.pane, self.pane.cursor
        for at, row in enumerate(pane.items):
            if row is file or (
                isinstance(row, Outlined) and row.file is file and row.section.start <= line < row.section.stop
            ):
                found = at
        if found != pane.cursor:
            pane.go_to(found)

    def share_height(self, total: int) -> None:
        """Every pane shows a few rows. The one in use gets all that it needs, and whatever the others do not."""
        self._height = total
        needs = {name: len(self.panes[name].items) + _BORDER_ROWS for name in self.shown}
        if self.chosen == INBOX:
            needs[INBOX] += len(self._state.inboxes.rows) * (self._rows_per_change() - 1)
        heights = {name: min(need, _BORDER_ROWS + max(total // 12, 1)) for name, need in needs.items()}
        if sum(heights.values()) > total:
            heights = dict.fromkeys(needs, _BORDER_ROWS + 1)
        if self.chosen == INBOX and total < _SHORT_BELOW:
            for name in reversed(needs):
                if name != INBOX and sum(heights.values()) - heights[INBOX] + needs[INBOX] > total:
                    heights[name] = needs[name] = 1
        for name in (self.chosen, *needs):
            heights[name] += max(min(needs[name] - heights[name], total - sum(heights.values())), 0)
        heights[self.chosen] += max(total - sum(heights.values()), 0)
        for name, pane in self.panes.items():
            pane.display = name in heights
            pane.styles.height = heights.get(name, 0)  # Given None, Textual lays the screen out again each time.


def _next_row(old: Sequence[Row], cursor: int, new: Sequence[Row]) -> int:
    """Where the cursor goes once its row has gone: to what that row has become, else to the one that followed it."""
    gone, known = old[cursor], set(map(key_of, old))
    assert isinstance(gone, Queued)
    places = {row.key: at for at, row in enumerate(new) if isinstance(row, Queued)}
    above = next((places[row.key] for row in old[cursor::-1] if isinstance(row, Queued) and row.key in places), -1)
    below = ((at, row) for at, row in enumerate(new) if at > above and isinstance(row, Queued))
    fitting = (at for at, row in below if row.key in known or (row.project, row.group) == (gone.project, gone.group))
    return next(fitting, above + 1)
