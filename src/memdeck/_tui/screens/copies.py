"""Choose which copies of a fact an action takes in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..._actions.copies import Copy
from ..._model.display import count
from ..._model.document import Block
from ..._workspace.snapshot import Waiting
from ..keys import Command
from ..widgets.lines import Line, Span
from ..widgets.rows import Rows
from ..widgets.stylers import markdown
from . import draw
from .dialogs import height_of
from .view import Dialog, Host, Reaction

_CHILDREN_SHOWN = 3
_CHARACTERS_SHOWN = 300
_INDENT = [("    ", "text")]


class Chosen(NamedTuple):
    copies: list[Copy]
    command: Command


class CopiesDialog(Dialog[Chosen]):
    """`verbs` are the commands that confirm it, with their labels. The first is also what a plain yes means."""

    def __init__(
        self, host: Host, heading: str, copies: Sequence[Copy], verbs: Mapping[Command, str], advice: str = ""
    ) -> None:
        self.host = host
        self._copies = copies
        self._verbs = verbs
        self._selected = {at for at, copy in enumerate(copies) if copy.is_selected}
        pinned = [Line(advice, "warning", styler=markdown), Line()] if advice else []
        lines = [*pinned, *(line for at in range(min(len(copies), 30)) for line in self._lines(at))]
        super().__init__(host, heading, height_of(host, lines))
        self.body.pinned = pinned

    def redraw(self) -> None:
        self.body.caption = f"{len(self._selected)} of {len(self._copies)} selected"
        self.body.show(range(len(self._copies)), self._lines, lambda _: True, max(self.body.cursor, 0))
        (main, label), *others = self._verbs.items()
        hints = [self.hint(main, f"{label} {len(self._selected)}"), self.hint(Command.MARK, "select")]
        self.footer.show([*hints, *(self.hint(*verb) for verb in others), self.hint(Command.BACK, "cancel")])

    def _lines(self, at: int) -> list[Line]:
        copy, is_selected = self._copies[at], at in self._selected
        why = f"left alone: {copy.locked}" if copy.locked else copy.doubt
        if copy.echoes and not why:
            why = "only the words that repeat it"
        role = "text" if is_selected else "muted"
        heading = Line(
            self._where(copy), "strong" if is_selected else "muted", [self._checkbox(at)], [(why, "warning")]
        )
        lines = [heading._replace(wraps=False, keeps_end=True)]
        below = self._going_with(copy)
        text = copy.text if copy.fact else f"The whole file, with {count(len(below), 'fact')}"
        if not at or text != self._copies[0].text:
            text = " ".join(self.host.pen.literal(text).split())
            text = text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN]}…"
            lines.append(Line(text, role, _INDENT, styler=markdown))
        lines += [Line(child.text, role, [("      • ", "muted")], wraps=False) for child in below[:_CHILDREN_SHOWN]]
        if len(below) > _CHILDREN_SHOWN:
            lines.append(Line(f"  and {len(below) - _CHILDREN_SHOWN} more", "muted", _INDENT))
        return lines

    def _going_with(self, copy: Copy) -> Sequence[Block]:
        if Command.DELETE not in self._verbs:
            return []
        return copy.children if copy.fact or isinstance(copy.holder, Waiting) else copy.holder.document.facts

    def _checkbox(self, at: int) -> Span:
        if self._copies[at].locked:
            return " -  ", "muted"
        return ("[x] ", "alert") if at in self._selected else ("[ ] ", "muted")

    def _where(self, copy: Copy) -> str:
        holder = copy.holder
        if isinstance(holder, Waiting):
            return f"waiting in {holder.proposal.id}"
        if copy.agent:
            return f"{copy.agent.project.name} · {holder.agent} {holder.path.name}"
        return draw.place_name(self.host.state.snapshot, holder) + (f":{copy.fact.start + 1}" if copy.fact else "")

    def handle(self, command: Command) -> Reaction:
        if command is Command.CONFIRM:
            command = next(iter(self._verbs))
        if command is Command.MARK and not self._copies[self.body.cursor].locked:
            self._selected ^= {self.body.cursor}
            self.redraw()
        elif command in self._verbs and self._selected:
            self.close(Chosen([self._copies[at] for at in sorted(self._selected)], command))
        return super().handle(command)

    def clicked(self, message: Rows.Clicked) -> None:
        self.handle(Command.MARK)
