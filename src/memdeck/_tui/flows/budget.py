"""Where the startup tokens go, by tier, file and section. Each row can be acted on, and the total follows."""

from typing import NamedTuple

from ..._core.place import Place
from ..._features.budget.parts import Part, by_tier, file_parts, ranked_below
from ..._markdown.outline import Section
from ..._text.display import bar, compact, percent, tokens
from ..._text.errors import Refusal
from ..keys import Command
from ..marks import Mark, mark_of
from ..screens import draw
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import Line, Span
from .edit import edit_at
from .move import move_blocks_somewhere
from .prune import delete_facts
from .sections import rename_heading, shelve_sections

_ON_SECTIONS = (Command.SHELVE, Command.DELETE, Command.MOVE, Command.EDIT)


class Ranked(NamedTuple):
    part: Part
    depth: int

    @property
    def mark(self) -> Mark:
        return mark_of(self.part.file, self.part.section.heading if self.part.section else None)


class Budget(Dialog[Part]):
    offers_undo = True

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "")
        self._shell = app
        self._at_first = app.state.agent.startup_tokens
        self._unfolded: set[Mark] = set()

    def redraw(self) -> None:
        agent, body = self.host.state.agent, self.body
        rows = self._ranking()
        marks = [row.mark if isinstance(row, Ranked) else None for row in rows]
        sections = (at for at, row in enumerate(rows) if isinstance(row, Ranked) and row.part.section)
        cursor = body.cursor if body.items else next(sections, 0)
        if body.current and body.current.mark in marks:
            cursor = marks.index(body.current.mark)
        body.heading = f"{agent.title} · {tokens(agent.startup_tokens)} at startup"
        if (saved := self._at_first - agent.startup_tokens) > 0:
            body.heading += f" · {compact(saved)} less ({percent(saved / self._at_first)})"
        body.pinned = [] if rows else [Line(f"{agent.title} loads nothing here.", "muted")]
        body.show(rows, self._line, lambda row: isinstance(row, Ranked), cursor)
        hints = [self.hint(command) for command in (Command.SHELVE, Command.DELETE, Command.MOVE, Command.MARK)]
        hints += [self.hint(Command.FOLD, "unfold"), self.hint(Command.UNDO), self.hint(Command.OPEN, "go to")]
        self.footer.show([*hints, self.hint(Command.BACK, "close")])

    def _ranking(self) -> list[Ranked | Line]:
        agent = self.host.state.agent
        rows: list[Ranked | Line] = []
        for tier, files in by_tier(file_parts(agent)).items():
            rows.append(
                Line(tier.capitalize(), "heading", right=self._bar(sum(part.tokens for part in files), "muted"))
            )
            for whole in files:

                def is_unfolded(section: Section, whole: Part = whole) -> bool:
                    return mark_of(whole.file, section.heading) in self._unfolded

                rows.append(Ranked(whole, 0))
                rows += [Ranked(part, depth + 1) for depth, part in ranked_below(agent, whole.file, is_unfolded)]
        return rows

    def _bar(self, size: int, role: str) -> list[Span]:
        share = size / max(self.host.state.agent.startup_tokens, 1)
        return [
            (bar(share, self.host.size.width // 4), role),
            (f"{compact(size):>7}", "text"),
            (f"{percent(share):>5}", "muted"),
        ]

    def _line(self, row: Ranked | Line) -> Line:
        if isinstance(row, Line):
            return row._replace(wraps=False)
        state, (file, section, _, size) = self.host.state, row.part
        indent: Span = ("  " * (row.depth + 1), "text")
        if section is None:
            aside = [draw.gauge_span(file)] if file.gauge else []
            if not file.is_sent:
                aside.append((" description", "muted"))
            name = draw.name_of(state.snapshot, file)
            return Line(name, "strong", [indent], self._bar(size, "muted"), wraps=False, keeps_end=True, aside=aside)
        lead = draw.section_lead(section, row.mark in state.marks, row.mark in self._unfolded)
        return Line(section.title, "text", [indent, lead], self._bar(size, "accent"), wraps=False)

    def handle(self, command: Command) -> Reaction:
        row: Ranked | None = self.body.current
        if row is None:
            return super().handle(command)
        file, section, _, _ = row.part
        if command is Command.OPEN:
            self.close(row.part)
        elif command is Command.FOLD:
            self._unfolded ^= {row.mark}
            self.update()
        elif command is Command.MARK and section:
            self.body.move(Command.DOWN)
            self.host.state.set_marks(self.host.state.marks ^ {row.mark})
        elif command is Command.EDIT_FILE:
            return edit_at(self._shell, file, section.start if section else 0)
        elif command in _ON_SECTIONS:
            return self._act(command, row.part)
        return super().handle(command)

    async def _act(self, command: Command, part: Part) -> None:
        app = self._shell
        current = [Place(part.file, part.section.block)] if part.section else []
        sections = current if command is Command.EDIT else app.state.marked_blocks() or current
        if not sections:
            raise Refusal(f"That works on a section. {app.keymap.mention(Command.OPEN)} goes to the file's facts.")
        if command is Command.EDIT:
            await rename_heading(app, sections[0])
        elif command is Command.SHELVE:
            await shelve_sections(app, sections)
        elif command is Command.MOVE:
            await move_blocks_somewhere(app, sections)
        else:
            await delete_facts(app, sections)


async def budget(app: Shell) -> None:
    app.state.set_marks(())  # Marks that are not on this screen must not be acted on from it.
    part = await app.ask(Budget(app))
    app.state.set_marks(())
    if part:
        app.main.go_to(part.file, part.section.heading if part.section else None)
