"""Choose which copies of a fact an action takes in."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from textual.events import Key

from ..._agents.memory import Tier
from ..._features.meaning.known import Meaning
from ..._features.search.related import RelatedIndex
from ..._features.writing.copies import Copy
from ..._markdown.document import Block, Kind
from ..._text.display import count
from ..keys import Command
from ..widgets.bars import Hint
from ..widgets.lines import Line
from ..widgets.rows import Rows
from ..widgets.stylers import markdown, sharing_words_with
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
        self._copies = list(copies)
        self._verbs = verbs
        self._selected = {at for at, copy in enumerate(copies) if copy.is_selected}
        pinned = [Line(advice, "warning", styler=markdown), Line()] if advice else []
        super().__init__(host, heading, self._height(pinned))
        self.body.pinned = pinned
        self.is_searching = False
        self._find_by_meaning: Callable[[RelatedIndex], Sequence[Copy]] | None = None
        self._earlier_meaning = host.state.by_meaning

    def _height(self, pinned: Sequence[Line]) -> int:
        shown = range(min(len(self._copies), self.host.size.height))
        return height_of(self.host, [*pinned, *(line for at in shown for line in self._lines(at))])

    def add(self, copies: Sequence[Copy]) -> None:
        """Those in other projects, which took longer to find."""
        self.is_searching = False
        self._append(copies)
        self.update()

    def _append(self, copies: Sequence[Copy]) -> None:
        """They start unselected, so nothing is decided unseen."""
        listed = {copy.place.spot for copy in self._copies}
        self._copies += [copy for copy in copies if copy.place.spot not in listed]
        self._fit()

    def note_gap(self, meaning: Meaning) -> None:
        role = "warning" if meaning.gap and meaning.gap.is_a_fault else "muted"
        self._note([Line(meaning.caveat, role, styler=markdown)] if meaning.gap else [])

    def _note(self, lines: Sequence[Line]) -> None:
        self.body.below = lines
        self._fit()

    def _fit(self) -> None:
        rows, below = self._height(self.body.pinned), height_of(self.host, self.body.below)
        # The note has a rule above it, and gets at most a third of the box.
        self.set_rows(max(rows + below + 1, 3 * below - 2) if below else rows)

    def wait_for_meaning(self, find: Callable[[RelatedIndex], Sequence[Copy]]) -> None:
        self._find_by_meaning = find
        self._note([Line("Compared by words so far. There may be other wordings of it.", "warning")])

    def state_changed(self) -> None:
        known = self.host.state.by_meaning
        if self._find_by_meaning and known and known is not self._earlier_meaning:
            found, self._find_by_meaning = self._find_by_meaning(known.facts), None
            self.note_gap(known.facts.meaning)
            self._append([copy for copy in found if copy.related_to])
        super().state_changed()

    def redraw(self) -> None:
        self.body.caption = f"{len(self._selected)} of {len(self._copies)} selected"
        if self._find_by_meaning:
            self.body.caption += f" · {self.host.state.meaning_progress}"
        elif self.is_searching:
            self.body.caption += " · looking in other projects…"
        self.body.show(range(len(self._copies)), self._lines, lambda _: True, max(self.body.cursor, 0))
        (main, label), *others = self._verbs.items()
        main = main if self.host.keymap.first(main) else Command.CONFIRM
        key = "enter" if self._takes_enter else self.host.keymap.first(main)
        hints = [Hint(main, key, f"{label} {len(self._selected)}"), self.hint(Command.MARK, "select")]
        self.footer.show([*hints, *(self.hint(*verb) for verb in others), self.hint(Command.BACK, "cancel")])

    def _lines(self, at: int) -> list[Line]:
        copy, is_selected = self._copies[at], at in self._selected
        doubt = copy.doubt or ("only the words that repeat it" if copy.echoes else "")
        role = "text" if is_selected else "muted"
        lines = [draw.choice_line(self._where(copy), is_selected, copy.locked, doubt)]
        below = self._going_with(copy)
        facts = count(sum(block.is_fact for block in below), "fact")
        text = copy.text if copy.place.fact else f"The whole file, with {facts}"
        if copy.place.fact and copy.place.fact.kind is Kind.HEADING:
            text = f"The section “{text}”" if copy.doubt else f"The section “{text}”, with {facts}"
            below = [] if copy.doubt else below
        if not at or text != self._copies[at - 1].text:
            text = " ".join(self.host.pen.literal(text).split())
            text = text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN]}…"
            lines.append(
                Line(text, role, _INDENT, styler=sharing_words_with(copy.related_to) if copy.related_to else markdown)
            )
        lines += [Line(child.text, role, [("      • ", "muted")], wraps=False) for child in below[:_CHILDREN_SHOWN]]
        if len(below) > _CHILDREN_SHOWN:
            lines.append(Line(f"  and {len(below) - _CHILDREN_SHOWN} more", "muted", _INDENT))
        return lines

    def _going_with(self, copy: Copy) -> Sequence[Block]:
        if Command.DELETE not in self._verbs:
            return []
        return copy.children if copy.place.fact or copy.place.waiting else copy.place.file.document.facts

    def _where(self, copy: Copy) -> str:
        place = copy.place
        if place.waiting:
            return f"waiting in {place.waiting.proposal.id}"
        is_here = not copy.agent or copy.agent.project == self.host.state.snapshot.project
        if copy.agent and not (is_here and place.tier is Tier.PROJECT):
            return draw.place_in(copy.agent.project, place.file)
        return draw.place_name(self.host.state.snapshot, place.file) + (
            f":{place.fact.start + 1}" if place.fact else ""
        )

    @property
    def _takes_enter(self) -> bool:
        """Enter led here, from the editor or the palette, so it goes on. It deletes nothing."""
        return Command.DELETE not in self._verbs

    def press(self, event: Key) -> Reaction:
        return self.handle(Command.CONFIRM) if event.key == "enter" and self._takes_enter else super().press(event)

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
