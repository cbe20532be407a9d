"""The right side: a change in its diff, or a file's facts."""

from __future__ import annotations

import time
from typing import Any

from ..._actions import review
from ..._agents.proposal import Readiness
from ..._model.display import age, count, size, tokens
from ..._model.document import Block, Kind
from ..._model.memory import MemoryFile, Role, Tier
from ..._model.text import chomp, split_lines
from ..._workspace.snapshot import Waiting
from ..keys import Command, Keymap
from ..state import AppState
from ..widgets.lines import Line
from ..widgets.rows import Rows
from ..widgets.stylers import markdown
from . import draw


class Detail:
    def __init__(self, rows: Rows[Any], state: AppState, keymap: Keymap) -> None:
        self._rows = rows
        self._state = state
        self._keymap = keymap
        self._subject: object = None
        self._file: MemoryFile | None = None

    @property
    def fact(self) -> Block | None:
        return self._rows.current if isinstance(self._rows.current, Block) else None

    def show_change(self, item: Waiting, is_here: bool) -> None:
        state, (proposal, change) = self._state, item
        lines = []
        if proposal.status is not Readiness.READY:
            label = f"{proposal.status}, repaired" if proposal.repair else proposal.status
            lines.append(
                Line(f"**{label.capitalize()}.** {proposal.reason} {proposal.repair}", "warning", styler=markdown)
            )
        elif proposal.has_happened or proposal.needs_tier:
            lines.append(Line(proposal.reason, "muted"))
        remarks = review.remarks(state.snapshot, item, state.quick_files()) if is_here else []
        lines += [Line(remark, "warning", [("• ", "warning")]) for remark in remarks]
        lines += map(draw.finding_line, state.findings_on(*item.key))
        lines += [Line()] * bool(lines)
        if proposal.is_unreadable:
            lines += [Line(chomp(line)) for line in split_lines(change.added)]
        else:
            nothing = [Line("Applying it writes nothing, and takes it out of the inbox.", "muted")]
            context = max(3, self._rows.app.size.height // 6)
            lines += draw.diff_lines(state.snapshot, review.preview(proposal, [change]), context) or nothing
        when = f"{'written' if proposal.has_happened else 'proposed'} {age(time.time() - proposal.proposed_at(change))}"
        kind = "skill" if proposal.is_skill else "unreviewed" if proposal.has_happened else proposal.tier
        self._show_lines(
            item.key, f"{kind} · {change.path.name} · {when}", lines, "" if proposal.has_happened else proposal.id
        )

    def show_empty_inbox(self) -> None:
        agent = self._state.agent
        switch = agent.switch()
        lines = [
            Line("Nothing is waiting.", "strong"),
            Line(),
            Line(
                f"What {agent.title} proposes, or writes to global and private memory unasked, shows up here.", "muted"
            ),
            Line(),
            Line(
                f"{switch.name} is {'on' if switch.is_on else 'off'}. {switch.reason}",
                "muted" if switch.is_on else "warning",
            ),
        ]
        self._show_lines(None, "inbox", lines)

    def show_empty_tier(self, tier: Tier) -> None:
        agent = self._state.agent
        lines = [
            Line(f"{agent.title} has no {tier} memory here.", "strong"),
            Line(),
            Line(agent.switch().reason, "muted"),
        ]
        self._show_lines(tier, tier, lines)

    def _show_lines(self, subject: object, heading: str, lines: list[Line], caption: str = "") -> None:
        rows = self._rows
        rows.heading, rows.caption, rows.pinned, self._file = heading, caption, (), None
        rows.show(lines, lambda line: line, from_top=subject != self._subject)
        self._subject = subject

    def show_file(self, file: MemoryFile, at: Block | None = None) -> None:
        state, rows = self._state, self._rows
        heading = f"{file.tier} · {draw.name_of(state.snapshot, file)}"
        if file.role is Role.DERIVED or not file.document.blocks:
            self._show_lines(file.path, heading, [*self._about(file), *self._instead_of_facts(file)])
            return
        is_same = self._subject == file.path
        blocks, wanted = file.document.blocks, at or (self.fact if is_same else None)
        cursor = rows.cursor if is_same else 0
        if wanted and (twins := [n for n, block in enumerate(blocks) if block.text == wanted.text and block.is_fact]):
            cursor = min(twins, key=lambda n: abs(blocks[n].start - wanted.start))
        self._subject, self._file = file.path, file
        rows.heading, rows.pinned = heading, self._about(file)
        rows.show(
            blocks,
            lambda block: self._block(file, block),
            _is_fact if file.document.facts else None,
            cursor,
            not is_same,
        )
        self.describe_fact()

    def _about(self, file: MemoryFile) -> list[Line]:
        state, content = self._state, file.content
        if not content.exists:
            return []
        glyph, role = draw.GLYPHS[file.status]
        figures = [size(content.size), tokens(content.tokens)]
        figures += (
            [] if file.role is Role.DERIVED or file.document.problem else [count(len(file.document.facts), "fact")]
        )
        figures += [content.encoding.name] * (content.encoding.codec != "utf-8")
        figures += [f"read-only: {file.locked}"] * bool(file.locked)
        indent = [("  ", "text")]
        lines = [
            Line(
                f"**{file.status.replace('-', ' ').capitalize()}.** {file.reason}",
                "text",
                [(f"{glyph} ", role)],
                styler=markdown,
            )
        ]
        if file.role is Role.NOTE and state.agent.notes and (description := state.agent.notes.describe(file)):
            lines.append(Line(description, "italic", indent))
        if (path := state.snapshot.short(file.path)) != draw.name_of(state.snapshot, file):
            lines.append(Line(path, "muted", indent, wraps=False, keeps_end=True))
        lines.append(Line(" · ".join(figures), "muted", indent))
        lines += [
            draw.finding_line(f)
            for f in state.findings_on(file.path, None)
            if f.rule not in ("shadowed", "orphan-note")
        ][:2]
        return [*lines, Line()]

    def _instead_of_facts(self, file: MemoryFile) -> list[Line]:
        if file.document.problem:
            return [Line(f"Its facts are not shown: {file.document.problem}.", "warning")]
        if file.role is Role.DERIVED:
            return [Line(chomp(line)) for line in split_lines(file.content.text)]
        first = (
            "It has no facts." if file.content.exists else f"There is no {self._state.snapshot.short(file.path)} yet."
        )
        return [
            Line(first, "strong"),
            Line(),
            Line(f"Press {self._keymap.first(Command.NEW)} to add the first fact.", "muted"),
        ]

    def _block(self, file: MemoryFile, block: Block) -> list[Line]:
        lines = [draw.block_line(self._state, file, block)]
        if block.is_fact and self._rows.is_active and block is self._rows.current:
            lines += map(draw.finding_line, self._state.findings_on(file.path, block)[:3])
        source = file.document.lines
        above = next((n for n in range(block.start - 1, -1, -1) if source[n].strip()), -1)
        if file.cut is not None and above < file.cut < block.end:
            lines.insert(0, Line(f"✂ {self._state.agent.title} reads no further " + "─" * 200, "alert", wraps=False))
        if 0 <= above < block.start - 1 or (above >= 0 and block.kind is Kind.HEADING):
            lines.insert(0, Line(is_gap=True))
        return lines

    def describe_fact(self) -> None:
        """The bottom border tells the line of the fact under the cursor, and who last changed it."""
        fact, file = self.fact, self._file
        if fact and file:
            lines = self._state.blames.get(file.content, {})
            blame = max(
                (lines[n] for n in range(fact.start, fact.end) if n in lines), key=lambda b: b.time, default=None
            )
            who = f"{blame.author}, {age(time.time() - blame.time)} · " if blame else ""
            self._rows.caption = f"{who}line {fact.start + 1}"
        elif file:
            self._rows.caption = ""


def _is_fact(block: Block) -> bool:
    return block.is_fact
