"""Go through the facts that are there already, the most doubtful first, each with all its evidence."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from textual.app import ComposeResult

from ..._core.finding_again import find_again, refreshed
from ..._core.place import FileFact, Place
from ..._features.audit.confirmed import Confirmed, unconfirmed
from ..._features.audit.doubts import Item, items_of, ranked_by_doubt
from ..._features.audit.keep import keep
from ..._features.checks.check import check
from ..._features.origins.chat_index import ChatIndex
from ..._markdown.document import Block
from ..._markdown.outline import section_at
from ..background import Job
from ..keys import Command
from ..screens import draw
from ..screens.blocks import block_lines
from ..screens.evidence import about_fact, use_lines
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import Line
from ..widgets.rows import Rows
from .edit import edit_at, edit_fact
from .move import move_blocks_somewhere, move_files_somewhere
from .origins import Why
from .prune import delete_facts, delete_file
from .writing import write

_DECISIONS = (Command.APPLY, Command.APPLY_ALL, Command.DELETE, Command.EDIT, Command.MOVE)


class Audit(Dialog[Item]):
    offers_undo = True

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "Evidence")
        self._shell = app
        self._text: Rows[Any] = Rows(app.pen, id="listing")
        self._text.is_active, self._text.keeps_end, self.body.is_active = True, True, False
        self._items: list[Item] | None = None
        self._share_ranked = 0.0
        self._at = 0
        self._decided: list[int] = []

    def parts(self) -> ComposeResult:
        yield self._text
        yield self.body

    def on_mount(self) -> None:
        self.start_job(self._rank, is_awaited=True)

    def _rank(self, job: Job) -> None:
        state = self.host.state
        snapshot, report = state.snapshot, job.reporter(self._show_progress)
        findings = check(snapshot, checkpoint=job.checkpoint)
        job.post(self._begin, items_of(ranked_by_doubt(snapshot, findings, ChatIndex(snapshot, report), report)))

    def _show_progress(self, share: float) -> None:
        self._share_ranked = share
        self.update()

    def _begin(self, items: list[Item]) -> None:
        self._items = items
        self.state_changed()
        self.host.look_up_origin()

    def _as_it_is(self, at: int) -> Item | None:
        """None once it is kept or gone."""
        snapshot, item = self.host.state.snapshot, (self._items or [])[at]
        file, confirmed = refreshed(snapshot, item.place.file), Confirmed(snapshot)
        fact = item.place.fact and find_again(file, item.place.fact)
        facts = filter(None, [fact]) if item.place.fact else file.document.facts
        return item._replace(place=Place(file, fact)) if any(each.text not in confirmed for each in facts) else None

    def _go_to_open(self, candidates: Sequence[int]) -> None:
        self._at = next((at for at in candidates if self._as_it_is(at)), self._at)

    @property
    def _current(self) -> Item | None:
        return self._as_it_is(self._at) if self._items else None

    @property
    def subject(self) -> FileFact | None:
        item = self._current
        return _first_fact(item) if item else None

    def state_changed(self) -> None:
        """Go on after a decision, and back after its undo."""
        if self._decided and self._as_it_is(self._decided[-1]):
            self._at = self._decided.pop()
        elif self._items and self._current is None:
            decided = self._at
            self._go_to_open([*range(decided, len(self._items)), *range(decided)])
            self._decided += [decided] if self._decided[-1:] != [decided] else []
        super().state_changed()

    def redraw(self) -> None:
        item, text = self._current, self._text
        closing = [self.hint(Command.UNDO), self.hint(Command.BACK, "close")]
        if item is None:
            is_done = self._items is not None
            words = "Every fact here is kept." if is_done else f"Weighing the evidence… {self._share_ranked:.0%}"
            text.heading, text.caption = "Audit", ""
            text.show_lines([Line(words, "muted")])
            self.body.show_lines([])
            self.footer.show(closing)
            return
        self._show_text(item)
        self.body.show_lines(self._evidence(item), from_top=False)
        hints = [self.hint(Command.APPLY, "keep"), self.hint(Command.DELETE), self.hint(Command.EDIT, "reword")]
        hints += [self.hint(Command.MOVE), self.hint(Command.DOWN, "skip")]
        hints += [self.hint(Command.APPLY_ALL, "keep section"), self.hint(Command.WHY)] if item.place.fact else []
        self.footer.show([*hints, *closing])

    def _show_text(self, item: Item) -> None:
        """A fact stands in its section."""
        (file, fact), text = item.place, self._text
        blocks = file.document.blocks
        section = section_at(file.document, fact.start) if fact else None
        text.heading = " › ".join(
            [draw.place_name(self.host.state.snapshot, file), *(section.trail if section else ())]
        )
        text.caption = (
            f"{'Audit' if fact else 'Audit, the whole note'} · {self._at + 1:,} of {len(self._items or []):,}"
        )
        at = bisect_left(blocks, fact.start, key=lambda block: block.start) if fact else 0
        is_new = text.items is not blocks or (fact is not None and text.cursor != at)
        text.show(blocks, lambda block: block_lines(file, block), (lambda _: True) if fact else None, at, is_new)
        if is_new:
            text.scroll_to_item(at - 2)

    def _evidence(self, item: Item) -> list[Line]:
        state = self.host.state
        lines = [Line(doubt.words, "warning", [draw.FLAG]) for doubt in item.doubts]
        lines = [*(lines or [Line("No reason for doubt was found.", "muted")]), *use_lines(state, item.place.file)]
        return [*lines, *about_fact(state, _first_fact(item), is_brief=False, with_related=bool(item.place.fact))]

    def handle(self, command: Command) -> Reaction:
        item = self._current
        if item is None:
            return super().handle(command)
        if command in (Command.DOWN, Command.UP):
            after, before = range(self._at + 1, len(self._items or [])), range(self._at - 1, -1, -1)
            self._go_to_open(after if command is Command.DOWN else before)
            self.body.show_lines([])
            self.update()
        elif command in (Command.PAGE_DOWN, Command.PAGE_UP):
            (self.body if item.place.fact else self._text).move(command)
        elif command is Command.OPEN:
            self.close(item)
        elif command is Command.WHY:
            return self.host.ask(Why(self._shell, _first_fact(item)))
        elif command in _DECISIONS:
            return self._decide(command, item)
        else:
            return super().handle(command)
        return None

    async def _decide(self, command: Command, item: Item) -> None:
        app, (file, fact) = self._shell, item.place
        if command in (Command.APPLY, Command.APPLY_ALL):
            facts = [Place(file, each) for each in _kept_by(command, item)]
            await write(app, lambda action: keep(action, facts))
        elif command is Command.DELETE:
            await (delete_facts(app, [Place(file, fact)]) if fact else delete_file(app, file))
        elif fact is None:
            await (edit_at(app, file, 0) if command is Command.EDIT else move_files_somewhere(app, [file]))
        else:
            await self._rework(command, Place(file, fact))

    async def _rework(self, command: Command, located: FileFact) -> None:
        """The fact stays in front in its new words or place, to be kept."""
        app, at = self._shell, self._at
        before = {(file.path, fact.text) for file, fact in unconfirmed(app.state.snapshot)}
        await (edit_fact(app, *located) if command is Command.EDIT else move_blocks_somewhere(app, [located]))
        gained = (each for each in unconfirmed(app.state.snapshot) if (each.file.path, each.fact.text) not in before)
        if self._items and (new := next(gained, None)):
            self._items.insert(at + 1, Item(new))
            self._at = at + 1
            self.state_changed()

    def clicked(self, message: Rows.Clicked) -> None:
        self.update()  # The cursor belongs on the fact that the keys act on.


def _first_fact(item: Item) -> FileFact:
    return Place(item.place.file, item.place.fact or item.place.file.document.facts[0])


def _kept_by(command: Command, item: Item) -> Sequence[Block]:
    file, fact = item.place
    if fact is None:
        return file.document.facts
    if command is Command.APPLY:
        return [fact]
    section = section_at(file.document, fact.start)
    return [each for each in file.document.facts if section_at(file.document, each.start) == section]


async def audit(app: Shell) -> None:
    app.require_nested_files()
    app.state.set_marks(())
    if item := await app.ask(Audit(app)):
        app.main.go_to(*item.place)
