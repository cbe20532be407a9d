"""Undo, redo and the history."""

import time

from textual.app import ComposeResult

from ..._core.finding_again import first_gained, refreshed
from ..._core.store.history import Entry
from ..._disk.plan import Verb
from ..._features.history.undo import clear_history, replay
from ..._text.display import age
from ..._text.errors import Refusal
from ..keys import MOVES, Command
from ..screens.dialogs import Confirm
from ..screens.diffs import plan_lines
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import Line
from ..widgets.rows import Rows
from .writing import carry_out, commit


class HistoryDialog(Dialog[None]):
    """The entries above, and what the current one did below."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "What it did")
        self._shell = app
        self.listing: Rows[Entry] = Rows(app.pen, id="listing")
        self.listing.heading = f"History of {app.state.workspace.project.name}"
        self.listing.is_active, self.body.is_active = True, False

    def parts(self) -> ComposeResult:
        yield self.listing
        yield self.body

    def redraw(self) -> None:
        entries = self.host.state.workspace.history.entries()
        self.listing.pinned = [] if entries else [Line("Nothing has been changed in this project yet.", "muted")]
        self.listing.show(entries, _line, lambda _: True, self.listing.cursor)
        self.moved()

    def moved(self) -> None:
        entry, state = self.listing.current, self.host.state
        try:
            lines = plan_lines(state.snapshot, state.workspace.history.plan(entry.number)) if entry else []
        except Refusal as error:
            lines = [Line(str(error), "warning")]
        self.body.show_lines(lines)
        step = (
            self.hint(Command.REDO, "redo this") if entry and entry.is_undone else self.hint(Command.UNDO, "undo this")
        )
        self.footer.show([step, self.hint(Command.NEXT_PANE), self.hint(Command.BACK, "close")])

    def handle(self, command: Command) -> Reaction:
        if self.listing.current and command in (Command.UNDO, Command.REDO):
            return _replay(self._shell, "undo" if command is Command.UNDO else "redo", self.listing.current.number)
        if command in (Command.NEXT_PANE, Command.PREVIOUS_PANE):
            for rows in (self.listing, self.body):
                rows.is_active = not rows.is_active
                rows.redraw()
        elif command not in MOVES:
            return super().handle(command)
        elif self.listing.is_active:
            self.listing.move(command)
            self.moved()
        else:
            self.body.move(command)
        return None


def _line(entry: Entry) -> Line:
    gutter = [(f"{entry.number:4} ", "muted")]
    if entry.heading is None:
        return Line(entry.problem, "warning", gutter, wraps=False)
    right = [("undone  " if entry.is_undone else "", "warning"), (age(time.time() - entry.heading.time), "muted")]
    return Line(entry.heading.label, "muted" if entry.is_undone else "text", gutter, right, wraps=False)


async def history(app: Shell) -> None:
    await app.ask(HistoryDialog(app))


async def undo(app: Shell) -> None:
    """The cursor goes to what came back, so that the next key is about that."""
    main, file = app.main, app.main.file
    known = {row.key for row in app.state.inboxes.rows}
    await _replay(app, "undo")
    if app.views()[-1] is not main:
        return
    if main.is_in_inbox:
        if back := next((row for row in app.state.inboxes.rows if row.key not in known), None):
            main.go_to_row(back)
    elif file and main.body.is_active and (block := first_gained(app.state.snapshot, file)):
        main.go_to(refreshed(app.state.snapshot, file), block)


async def redo(app: Shell) -> None:
    await _replay(app, "redo")


async def _replay(app: Shell, verb: Verb, entry: int | None = None) -> None:
    """In the inbox of all projects the cursor may have moved on, so this goes back to where the step was made."""
    workspace = app.state.workspace
    if entry is None and app.state.inboxes.covers_all:
        workspace = workspace.for_project(app.state.trail.next_project(verb) or workspace.project)
    await carry_out(app, workspace, replay(workspace, verb, entry))


async def clear(app: Shell) -> None:
    warning = Line("Nothing done in this project so far can be undone after that.")
    if await app.ask(Confirm(app, "Empty the history?", [warning], is_final=True)):
        if (plan := clear_history(app.state.workspace)).erased:
            await commit(app, app.state.workspace, plan)
        app.say("This project's history is empty.")
