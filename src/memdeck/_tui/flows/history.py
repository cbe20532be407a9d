"""Undo, redo and the history."""

from __future__ import annotations

import time
from pathlib import Path

from ..._model.display import age
from ..._model.errors import Refusal
from ..._store.history import Entry
from ..._store.records import Verb
from ..._workspace.workspace import Workspace
from .. import draw
from ..app import Memdeck
from ..dialogs import Confirm, ListWithDetail
from ..lines import Line
from ..view import Reaction
from .writing import announce


class HistoryDialog(ListWithDetail[None]):
    def redraw(self) -> None:
        entries = self.deck.state.workspace.history.entries()
        self.listing.pinned = [] if entries else [Line("Nothing has been changed in this project yet.", "muted")]
        self.listing.show(entries, _line, lambda _: True, self.listing.cursor)
        self.moved()

    def moved(self) -> None:
        entry: Entry | None = self.listing.current
        state = self.deck.state
        try:
            lines = draw.plan_lines(state.snapshot, state.workspace.history.plan(entry.number)) if entry else []
        except Refusal as error:
            lines = [Line(str(error), "warning")]
        self.body.heading = "What it did"
        self.body.show(lines, lambda line: line, from_top=True)
        step = [self.hint("redo", "redo this") if entry.is_undone else self.hint("undo", "undo this")] if entry else []
        self.footer.show([*step, self.hint("next_pane"), self.hint("back", "close")])

    def obey(self, command: str) -> Reaction:
        if self.listing.current and command in ("undo", "redo"):
            return _replay(self.deck, "undo" if command == "undo" else "redo", self.listing.current.number)
        return super().obey(command)


def _line(entry: Entry) -> Line:
    gutter = [(f"{entry.number:4} ", "muted")]
    if entry.heading is None:
        return Line(entry.problem, "warning", gutter, wraps=False)
    right = [("undone  " * entry.is_undone, "warning"), (age(time.time() - entry.heading.time), "muted")]
    return Line(entry.heading.label, "muted" if entry.is_undone else "text", gutter, right, wraps=False)


async def history(app: Memdeck) -> None:
    await app.ask(HistoryDialog(app, "History"))


async def undo(app: Memdeck) -> None:
    await _step(app, "undo", app.state.decided_in, app.state.undone_in)


async def redo(app: Memdeck) -> None:
    await _step(app, "redo", app.state.undone_in, app.state.decided_in)


async def _step(app: Memdeck, verb: Verb, trail: list[Path], other_trail: list[Path]) -> None:
    """In the inbox of all projects the cursor may have moved on, so go back to where the decision was made."""
    state = app.state
    if state.inboxes is not None and trail and trail[-1] != state.workspace.project:
        workspace = Workspace(state.workspace.env, trail[-1], state.workspace.agent)
        plan = workspace.replay(verb)
        state.note_inbox(workspace.scan(nested=False))
        app.rescan()
        app.say(f"**{verb.capitalize()}ne** in {workspace.project.name}: {plan.label}.")
    else:
        await _replay(app, verb)
    other_trail += trail[-1:]
    del trail[-1:]


async def _replay(app: Memdeck, verb: Verb, entry: int | None = None) -> None:
    before = app.state.snapshot
    plan = app.state.workspace.replay(verb, entry)
    other = "redo" if verb == "undo" else "undo"
    announce(app, plan, before, f"{verb.capitalize()}ne", f"`{app.keymap.first(other)}` {other}es it.")


async def clear(app: Memdeck) -> None:
    if await app.ask(
        Confirm(app, "Empty the history?", [Line("Nothing done in this project so far can be undone after that.")])
    ):
        app.state.workspace.clear_history()
        app.say("This project's history is empty.")
