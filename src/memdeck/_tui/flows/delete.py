"""Delete a fact everywhere, or a note with its pointer."""

from __future__ import annotations

from collections.abc import Sequence

from ..._actions.copies import Copy, copies_for_dialog, pointers_to
from ..._actions.forget import STILL_ELSEWHERE, forget, texts_of
from ..._agents.memory import MemoryFile, Role
from ..._model.display import count, one_line
from ..._model.errors import Refusal
from ..._model.secrets import secrets
from ..._workspace.search import Located
from ..._workspace.snapshot import Waiting
from .. import draw
from ..app import Memdeck
from ..dialogs import Confirm, height_of
from ..lines import Line
from ..rows import Rows
from ..stylers import markdown
from ..view import Dialog, Reaction
from . import review
from .writing import write

_CHILDREN_SHOWN = 3


class DeleteDialog(Dialog[tuple[list[Copy], bool]]):
    """Gives the selected copies, and whether to keep no undo."""

    def __init__(self, deck: Memdeck, copies: Sequence[Copy]) -> None:
        self.deck = deck
        self._copies = copies
        self._selected = {at for at, copy in enumerate(copies) if copy.is_selected}
        advice = [
            Line(
                f"It holds a secret, which undo would keep. `{deck.keymap.first('for_good')}` keeps no copy.",
                "warning",
                styler=markdown,
            ),
            Line(),
        ]
        pinned = advice if _holds_secret(copies) else []
        lines = [*pinned, *(line for at in range(min(len(copies), 30)) for line in self._lines(at))]
        super().__init__(deck, "Delete", height_of(deck, lines))
        self.body.pinned = pinned

    def redraw(self) -> None:
        self.body.caption = f"{len(self._selected)} of {len(self._copies)} selected"
        self.body.show(range(len(self._copies)), self._lines, lambda _: True, max(self.body.cursor, 0))
        delete = self.hint("delete", f"delete {len(self._selected)}")
        self.footer.show(
            [
                delete,
                self.hint("mark", "select"),
                self.hint("for_good", "delete without undo"),
                self.hint("back", "cancel"),
            ]
        )

    def _lines(self, at: int) -> list[Line]:
        copy, snapshot = self._copies[at], self.deck.state.snapshot
        holder = copy.holder
        if isinstance(holder, Waiting):
            where = f"waiting in {holder.proposal.id}"
        elif copy.agent:
            where = f"{copy.agent.project.name} · {holder.agent} {holder.path.name}"
        else:
            where = draw.place_name(snapshot, holder) + (f":{copy.fact.start + 1}" if copy.fact else "")
        is_selected = at in self._selected
        box = (" -  ", "muted") if copy.locked else ("[x] ", "alert") if is_selected else ("[ ] ", "muted")
        why = f"left alone: {copy.locked}" if copy.locked else copy.doubt
        role, indent = "text" if is_selected else "muted", [("    ", "text")]
        lines = [
            Line(where, "strong" if is_selected else "muted", [box], [(why, "warning")], wraps=False, keeps_end=True)
        ]
        below = copy.children if copy.fact or isinstance(holder, Waiting) else holder.document.facts
        text = copy.fact.text if copy.fact else f"The whole file, with {count(len(below), 'fact')}"
        if not at or not (first := self._copies[0].fact) or text != first.text:
            lines.append(Line(one_line(self.deck.pen.literal(text), 300), role, indent, styler=markdown))
        lines += [Line(child.text, role, [("      • ", "muted")], wraps=False) for child in below[:_CHILDREN_SHOWN]]
        hidden = len(below) - _CHILDREN_SHOWN
        return lines + [Line(f"  and {hidden} more", "muted", indent)] * (hidden > 0)

    def obey(self, command: str) -> Reaction:
        if command == "mark" and not self._copies[self.body.cursor].locked:
            self._selected ^= {self.body.cursor}
            self.redraw()
        elif command in ("delete", "confirm", "for_good") and self._selected:
            self.close(([self._copies[at] for at in sorted(self._selected)], command == "for_good"))
        return super().obey(command)

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        self.obey("mark")


async def delete(app: Memdeck) -> None:
    if changes := app.main.chosen_changes():
        await review.discard(app, changes)
    elif facts := app.main.chosen_facts():
        await delete_facts(app, facts)
    elif (file := app.main.file) and file.role in (Role.NOTE, Role.SHADOWED):
        await delete_file(app, file)
    else:
        raise Refusal(f"Facts and notes can be deleted. `{app.keymap.first('open')}` goes to a file's facts.")


async def delete_facts(app: Memdeck, facts: Sequence[Located]) -> None:
    state = app.state
    if state.workspace.tree is None:  # The nested files have not been found yet, and they count.
        state.workspace.tree = state.workspace.walk()
        app.rescan()
    copies = copies_for_dialog(state.snapshot, facts)
    if all(copy.locked for copy in copies):
        raise Refusal(f"{facts[0].file.path.name} is left alone: {copies[0].locked}.")
    if len(copies) == 1 and not state.marks and not copies[0].children and not _holds_secret(copies):
        await _delete(app, copies, for_good=False)
    elif answer := await app.ask(DeleteDialog(app, copies)):
        await _delete(app, *answer)


async def delete_file(app: Memdeck, file: MemoryFile) -> None:
    pointers = pointers_to(app.state.snapshot.agent(file.agent), file)
    if answer := await app.ask(DeleteDialog(app, [Copy(file, None, locked=file.locked), *pointers])):
        await _delete(app, *answer)


async def _delete(app: Memdeck, copies: list[Copy], for_good: bool) -> None:
    warning = [
        Line("This cannot be undone. Every history entry that holds the text is removed too."),
        Line(),
        Line(STILL_ELSEWHERE, "warning"),
    ]
    if for_good and not await app.ask(Confirm(app, "Delete without undo?", warning, "for_good")):
        return
    if await write(app, lambda action: forget(action, copies), recorded=not for_good):
        review.unmark(app)
        if for_good:
            app.state.workspace.erase_traces(texts_of(copies))
            app.say(f"{app.last_said} No copy is kept. {STILL_ELSEWHERE}")


def _holds_secret(copies: Sequence[Copy]) -> bool:
    return any(any(secrets(text)) for text in texts_of(copies[:1]))
