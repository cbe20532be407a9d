"""The left side: the inbox and a pane for each tier."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical

from ..._model.memory import MemoryFile, Tier
from ..._workspace.snapshot import Waiting
from ..keys import Command, Keymap
from ..state import AppState
from ..widgets.lines import Line, Pen
from ..widgets.rows import Rows
from . import draw

INBOX = "inbox"
_BORDER_ROWS = 2


class Queued(NamedTuple):
    project: Path
    item: Waiting


class Sidebar(Vertical):
    def __init__(self, pen: Pen, state: AppState, keymap: Keymap) -> None:
        super().__init__()
        self._state = state
        self._keymap = keymap
        self.panes: dict[str, Rows[Any]] = {name: Rows(pen) for name in (INBOX, *Tier)}
        self.chosen = INBOX

    def compose(self) -> ComposeResult:
        yield from self.panes.values()

    @property
    def pane(self) -> Rows[Any]:
        return self.panes[self.chosen]

    @property
    def shown(self) -> list[str]:
        return [name for name, pane in self.panes.items() if pane.display]

    def fill(self) -> None:
        state = self._state
        rows = self._inbox_rows()
        waiting = sum(isinstance(row, Queued) for row in rows)
        title = "Inbox" if state.inboxes is None else "All inboxes"
        self._show(
            INBOX, f"{title} ({waiting})" if waiting else title, rows, lambda row: draw.change_line(state, row.item)
        )
        self.panes[INBOX].caption = "extracting…" if state.inbox_activity else ""
        quick = {file.content.identity for file in state.quick_files()}
        for tier in Tier:
            files: list[Any] = [file for file in state.agent.files if file.tier is tier]
            if not files and tier is not Tier.EXTENSION:
                files = [state.agent.main_file(tier) or Line("Nothing here", "muted")]
            self._show(
                tier, tier.capitalize(), files, lambda file: draw.file_line(state, file, file.content.identity in quick)
            )
            self.panes[tier].display = bool(files)
        if self.chosen not in self.shown:
            self.chosen = INBOX

    def _inbox_rows(self) -> list[Queued | Line]:
        state = self._state
        inboxes = (
            state.inboxes
            if state.inboxes is not None
            else {state.workspace.project: state.snapshot.waiting(state.agent)}
        )
        rows: list[Queued | Line] = [Line(state.inbox_activity, "warning", wraps=False)] if state.inbox_activity else []
        for project, items in inboxes.items():
            group = None
            for item in items:
                if group != (group := (item.proposal.agent, item.proposal.has_happened)):
                    names = [f"{project.name} · {item.proposal.agent}"] * (state.inboxes is not None)
                    names += ["written without asking"] * item.proposal.has_happened
                    rows += [Line(" · ".join(names), "muted", [("── ", "border")], wraps=False)] * bool(names)
                rows.append(Queued(project, item))
        return rows if any(inboxes.values()) else [*rows, Line("Nothing is waiting", "muted", wraps=False)]

    def _show(self, name: str, title: str, rows: Sequence[Any], line: Any) -> None:
        pane = self.panes[name]
        key = _key(pane.current)
        cursor = next((at for at, row in enumerate(rows) if _key(row) == key), pane.cursor) if key else 0
        pane.heading = f"{self._keymap.first(Command[name.upper()])} {title}"
        pane.show(
            rows, lambda row: row if isinstance(row, Line) else line(row), lambda row: not isinstance(row, Line), cursor
        )

    def select(self, name: str, key: Hashable) -> None:
        self.chosen = name
        self.pane.go_to(next((at for at, row in enumerate(self.pane.items) if _key(row) == key), self.pane.cursor))

    def share_height(self, total: int) -> None:
        """Every title stays in view. The rest goes row by row to those that need it, the chosen pane twice as fast."""
        heights = dict.fromkeys(self.shown, _BORDER_ROWS + 1)
        spare = total - sum(heights.values())
        while spare > 0:
            needy = [
                name for name in (self.chosen, *heights) if heights[name] < len(self.panes[name].items) + _BORDER_ROWS
            ]
            for name in (needy or list(heights))[:spare]:
                heights[name] += 1
                spare -= 1
        for name, height in heights.items():
            self.panes[name].styles.height = height


def _key(row: object) -> Hashable:
    return row.item.key if isinstance(row, Queued) else row.path if isinstance(row, MemoryFile) else None
