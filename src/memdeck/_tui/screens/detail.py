"""The right side: the evidence for a row of the inbox, or a file's facts and headings."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._agents.memory import MemoryFile, Role
from ..._core.finding_again import find_again
from ..._core.place import FileFact, Place, Waiting
from ..._core.snapshot import Snapshot
from ..._features.checks.finding import LAPSED, Finding
from ..._features.inbox import evidence
from ..._markdown.document import Block, Kind, parse
from ..._markdown.inline import link_targets
from ..._markdown.outline import Section, outline, section_at, section_begun_by, title_of
from ..._text.display import age, compact, count
from ..._text.tokens import estimate
from ..keys import Command, Keymap
from ..marks import mark_of
from ..queue.rows import Queued
from ..state import AppState
from ..widgets.lines import Line
from ..widgets.rows import Rows
from . import detail_lines, draw
from .blocks import block_lines
from .evidence import RELATED_SHOWN, about_fact, origin_lines, reach_lines, use_lines, verdict_lines

_FINDINGS_SHOWN = 3
_DRAFTED_AT_ONCE_BYTES = 50_000  # Leaving more to the background spares a key on the large home 65 ms of 66.


class Fix(NamedTuple):
    snapshot: Snapshot
    findings: Sequence[Finding]

    def lines(self) -> list[Line]:
        from .problem_lines import fix_lines

        return fix_lines(self.snapshot, self.findings)


class Detail:
    def __init__(self, rows: Rows[Any], state: AppState, keymap: Keymap) -> None:
        self._rows = rows
        self._state = state
        self._keymap = keymap
        self._subject: object = None
        self.drafted: tuple[Fix, list[Line]] | None = None  # So that a redraw drafts no fix again.
        self.undrafted: Fix | None = None  # In view, and too slow to draft between two keys.
        self.file: MemoryFile | None = None  # While its blocks are shown.
        self.related: list[FileFact] = []  # To the change that is shown.

    @property
    def located(self) -> FileFact | None:
        """The fact under the cursor, or the whole section of the heading."""
        block = self._rows.current
        if self.file is None or block is None:
            return None
        section = self._section_of(block)
        return Place(self.file, section.block if section else block)

    def _section_of(self, block: Block) -> Section | None:
        return section_begun_by(self.file.document, block) if self.file else None

    def show_row(self, row: Queued, is_here: bool) -> None:
        if row.change:
            self._show_change(row.change, row.findings, is_here)
            return
        from .problem_lines import problem_lines, where  # It drafts fixes, which the first paint does not need.

        state, place = self._state, row.place
        fixes = row.fixes
        fix = Fix(state.snapshot, fixes) if fixes and row.project == state.snapshot.project else None
        drafted = self._drafted_lines(fix, row) if fix else []
        located = state.fact_now(place) if is_here else None
        verdict = verdict_lines(state, located, in_full=True) if located else []
        told = {line.text for line in verdict if line.text}  # An audit's doubt may be this verdict.
        height = self._rows.app.size.height
        lines = [line for line in problem_lines(state.snapshot, row, height) if line.text not in told]
        lines += [*([Line("Drafting the fix…", "muted")] if drafted is None else drafted), *verdict]
        key = self._keymap.first(Command.DOWN if self._rows.is_active else Command.OPEN)
        caption = (
            f"{row.chosen + 1} of {len(row.places):,} places · {key} for the others" if len(row.places) > 1 else ""
        )
        self.show_lines((row.key, row.chosen), where(state.snapshot, place), lines, caption)
        self._rows.keeps_end, self.undrafted = True, fix if drafted is None else None
        if located:
            use = use_lines(state, located.file) if not row.findings else []
            self._rows.below = [*use, *about_fact(state, located, with_related=not row.has_rivals and not fixes)]

    def _drafted_lines(self, fix: Fix, row: Queued) -> list[Line] | None:
        if self.drafted is None or self.drafted[0] != fix:
            contents = {place.path: place.file.content for place in row.places}.values()
            if sum(len(content.data or b"") for content in contents) > _DRAFTED_AT_ONCE_BYTES:
                return None
            self.drafted = fix, fix.lines()
        return self.drafted[1]

    def _show_change(self, item: Waiting, findings: Sequence[Finding], is_here: bool) -> None:
        proposal, change = item
        context = max(3, self._rows.app.size.height // 6)
        lines = detail_lines.change_lines(self._state, item, findings, is_here, context)
        self.show_lines(
            item.key, detail_lines.change_heading(item), lines, "" if proposal.has_happened else proposal.id
        )
        if is_here and change.added and not proposal.grounds(change):  # A verdict says where its fix is from.
            self._rows.below = origin_lines(self._state, Place(item, None))
        if is_here and (present := _in_memory_now(item)):
            self._rows.below = [*self._rows.below, *reach_lines(self._state, present[0])]
        # Below a verdict's fix, related facts would push the cited code out of a small terminal.
        if is_here and change.facts and not change.is_file and not proposal.grounds(change):
            text = change.facts[0].text
            self.related = self._state.related(text, evidence.not_worth_relating(change), by_meaning=True)
            shown = (draw.related_line(self._state.snapshot, each, text) for each in self.related[:RELATED_SHOWN])
            self._rows.below = [*self._rows.below, *shown]

    def show_lines(self, subject: object, heading: str, lines: Sequence[Line], caption: str = "") -> None:
        rows = self._rows
        rows.heading, rows.caption, rows.pinned, rows.below, rows.keeps_end = heading, caption, (), (), False
        rows.show_lines(lines, from_top=subject != self._subject)
        self._subject, self.file, self.related, self.undrafted = subject, None, [], None

    def show_file(self, file: MemoryFile, at: Block | None = None) -> None:
        """The cursor goes to `at`; else it stays on its block; in a file that is new to it, on the first fact."""
        state, rows = self._state, self._rows
        about = detail_lines.about_file(state, file)
        if file.role is Role.DERIVED or not file.document.blocks:
            lines = [*about, *detail_lines.instead_of_facts(state, file, self._keymap)]
            self.show_lines(file.path, self._name(file), lines)
            return
        is_same = self._subject == file.path and self.file is not None
        blocks, wanted = self._unfolded_blocks(file), at or (rows.current if is_same else None)
        cursor = rows.cursor if is_same else next((n for n, block in enumerate(blocks) if block.is_fact), 0)
        if wanted and (found := find_again(file, wanted)):
            cursor = bisect_left(blocks, found.start + 1, key=lambda block: block.start) - 1
        self._subject, self.file, self.undrafted = file.path, file, None
        rows.pinned, rows.keeps_end = about, True
        rows.show(blocks, lambda block: self._lines(file, block), self._is_selectable, cursor, not is_same)
        self.describe()

    def _is_selectable(self, block: Block) -> bool:
        return block.is_fact or self._section_of(block) is not None

    def _unfolded_blocks(self, file: MemoryFile) -> Sequence[Block]:
        document, folded = file.document, self._state.folded
        if not any(path == file.path for path, _ in folded):
            return document.blocks
        sections = (section for section in outline(document) if mark_of(file, section.heading) in folded)
        hidden = {line for section in sections for line in range(section.heading.end, section.stop)}
        return [block for block in document.blocks if block.start not in hidden]

    def go_to_heading(self, is_next: bool) -> None:
        rows = self._rows
        candidates = range(rows.cursor + 1, len(rows.items)) if is_next else reversed(range(rows.cursor))
        if self.file and (at := next((n for n in candidates if self._section_of(rows.items[n])), None)) is not None:
            rows.go_to(at)
            rows.scroll_to_item(at)

    def _name(self, file: MemoryFile) -> str:
        return f"{file.tier} · {draw.name_of(self._state.snapshot, file)}"

    def _lines(self, file: MemoryFile, block: Block) -> list[Line]:
        state = self._state
        flags = [draw.FLAG] if block.is_fact and state.findings_on(file.path, block) else []
        if section := self._section_of(block):
            if state.folded and mark_of(file, block) in state.folded:
                facts = sum(child.is_fact for child in file.document.children(section.block))
                flags.append((f"▸ {count(facts, 'fact')} · ", "accent"))
            flags.append((compact(estimate("".join(file.document.lines[section.start : section.stop]))), "muted"))
        lines = block_lines(file, block, [draw.MARK] if state.is_marked(file, block) else [], flags)
        if file.cut is not None and file.cut < block.end and self._is_first_past_cut(file, block, file.cut):
            what = "reads no further" if file.cut_end is None else f"skips to line {file.cut_end + 1}"
            lines.insert(-1, Line(f"✂ {state.agent.title} {what} " + "─" * 200, "alert", wraps=False))
        return lines

    def _is_first_past_cut(self, file: MemoryFile, block: Block, cut: int) -> bool:
        return not any(line.strip() for line in file.document.lines[cut : block.start])

    def describe(self) -> None:
        """The title says where the cursor is, and the bottom what is known of the fact there."""
        rows, file, block = self._rows, self.file, self._rows.current
        if file is None:
            return
        rows.heading, rows.caption, rows.below = self._name(file), "", ()
        if block is not None:
            section = section_at(file.document, block.start)
            trail = section.trail[1 if title_of(file.document) else 0 :] if section else ()
            rows.heading = " › ".join([rows.heading, *trail])
            rows.caption = f"{self._blame(file, block)}line {block.start + 1}"
            if rows.is_active and block.is_fact:
                rows.below = self._about(file, block)
        rows.repaint()

    def _about(self, file: MemoryFile, fact: Block) -> list[Line]:
        findings = [each for each in self._state.findings_on(file.path, fact) if each.rule != LAPSED]
        lines = [*map(draw.finding_line, findings[:_FINDINGS_SHOWN]), *verdict_lines(self._state, Place(file, fact))]
        if fact.kind is not Kind.CODE and (targets := link_targets(fact.text)):
            lines.append(Line(" · ".join(targets), "muted", [("→ ", "accent")], most_rows=2))
        return lines + about_fact(self._state, Place(file, fact))

    def _blame(self, file: MemoryFile, block: Block) -> str:
        lines = self._state.blames.get(file.content, {})
        known = [lines[number] for number in range(block.start, block.end) if number in lines]
        if not known:
            return ""
        last = max(known, key=lambda blame: blame.time)
        return f"{last.author}, {age(time.time() - last.time)} · "


def _in_memory_now(item: Waiting) -> Sequence[Block]:
    """The facts that an unasked save wrote, or that a proposal would take away."""
    return item.change.facts if item.proposal.has_happened else parse(item.change.removed).facts
