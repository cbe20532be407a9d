"""Files, facts, changes and diffs as lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ..._agents.proposal import Readiness
from ..._model.diff import hunks
from ..._model.display import count, short_path
from ..._model.document import Block, Kind
from ..._model.finding import Finding
from ..._model.matching import LIST_MARKER
from ..._model.memory import MemoryFile, Role, Status, Tier
from ..._model.plan import FileDiff, Plan, Purpose
from ..._model.text import chomp
from ..._workspace.snapshot import Snapshot, Waiting
from ..state import AppState
from ..widgets.lines import Line, Span
from ..widgets.stylers import changed_from, markdown

GLYPHS = {
    Status.LOADED: ("●", "added"),
    Status.IMPORTED: ("↳", "added"),
    Status.ON_DEMAND: ("◐", "accent"),
    Status.NOT_LOADED: ("○", "muted"),
}
_SIGN_ROLES = {"+": "added", "-": "removed", "~": "warning", "!": "alert"}
_MARK: Span = ("✓ ", "heading")
_FLAG: Span = ("▲ ", "warning")


def name_of(snapshot: Snapshot, file: MemoryFile) -> str:
    """As short as is clear within its tier."""
    if file.role is Role.SKILL or file.tier is Tier.EXTENSION:
        return f"{file.path.parent.name}/{file.path.name}"
    main = snapshot.agent(file.agent).main_path(file.tier) if file.tier is not Tier.PROJECT else None
    if file.tier is Tier.PROJECT and file.path.parent in snapshot.project.parents:
        return "../" * (len(snapshot.project.parts) - len(file.path.parent.parts)) + file.path.name
    return short_path(file.path, snapshot.env.home, *([main.parent] if main else []), snapshot.project)


def file_line(state: AppState, file: MemoryFile, with_counts: bool) -> Line:
    if not file.content.exists and file.brief == "new":
        return Line(f"No {file.path.name} yet", "muted", wraps=False)
    glyph, role = GLYPHS[file.status]
    facts = count(len(file.document.facts), "fact") if with_counts and file.role is not Role.DERIVED else ""
    right = [_MARK] * state.has_marks(file) + [_FLAG] * state.has_findings(file)
    right += [(f"{git} ", "warning")] if (git := state.git_states.get(file.content.path)) else []
    gutter = [("  " * file.depth + ("↳" if file.depth else glyph) + " ", role)]
    text_role = "muted" if file.status is Status.NOT_LOADED else "text"
    return Line(
        name_of(state.snapshot, file),
        text_role,
        gutter,
        right,
        wraps=False,
        keeps_end=True,
        aside=[(file.brief or facts, "muted")],
    )


def change_line(state: AppState, item: Waiting) -> Line:
    proposal, change = item
    gutter = [_MARK] * (item.key in state.marks) + [(f"{change.kind.sign} ", _SIGN_ROLES[change.kind.sign])]
    right = [_FLAG] if state.findings_on(*item.key) else []
    if proposal.status is not Readiness.READY:
        right.append(("repaired", "warning") if proposal.repair else (proposal.status, "alert"))
    elif proposal.tier is Tier.GLOBAL and not proposal.is_skill:
        right.append(("global", "muted"))
    return Line(change.title, "text", gutter, right, markdown, wraps=False)


def block_line(state: AppState, file: MemoryFile, block: Block) -> Line:
    if block.kind is Kind.HEADING:
        return Line(block.text, "heading", [("#" * block.depth + " ", "muted")], styler=markdown)
    flags = [_FLAG] if state.findings_on(file.path, block) else []
    gutter = [_MARK] * state.is_marked(file, block) + [("  " * block.depth, "text")]
    is_lost = file.cut is not None and block.end > file.cut
    role = "muted" if is_lost or not block.is_fact else "code" if block.kind is Kind.CODE else "text"
    right = [*flags, ("not loaded", "removed")] if is_lost else flags
    if block.kind not in (Kind.ITEM, Kind.PARAGRAPH):
        return Line(block.text, role, gutter, right, markdown if block.kind is Kind.ROW else None)
    source = file.document.lines[block.start]
    if block.kind is Kind.ITEM:
        marker = match[0].strip() if (match := LIST_MARKER.match(source)) else ""
        gutter.append((f"{marker if marker[:1].isdigit() else '•'} ", "muted"))
    elif source.lstrip().startswith(">"):
        gutter.append(("│ ", "muted"))
    # A line that was only wrapped by its author flows on; one that begins with a label keeps its break.
    return Line(re.sub(r"(?<!  )\n(?!\s*\*\*)[ \t]*", " ", block.text), role, gutter, right, markdown)


def finding_line(finding: Finding) -> Line:
    return Line(f"{finding.rule}: {finding.message}", "warning", [_FLAG])


def diff_lines(snapshot: Snapshot, diffs: Sequence[FileDiff], context: int = 3) -> list[Line]:
    lines: list[Line] = []
    for path, old, new in diffs:
        what = "new file" if old is None else "removed" if new is None else ""
        lines += [Line()] * bool(lines)
        lines.append(Line(snapshot.short(path), "strong", right=[(what, "muted")], wraps=False, keeps_end=True))
        for number, hunk in enumerate(hunks(old or "", new or "", context)):
            lines += [Line("⋯", "muted", [("  ", "text")])] * bool(number)
            lines += _hunk_lines([(line.line_type, line.value) for line in hunk if line.line_type in " +-"])
    return lines


def _hunk_lines(hunk: list[tuple[str, str]]) -> Iterator[Line]:
    for is_context, group in groupby(hunk, lambda line: line[0] == " "):
        run = [(sign, chomp(text)) for sign, text in group]
        if is_context:
            yield from (Line(text, "muted", [("  ", "text")], wraps=False) for _, text in run)
            continue
        sides = {sign: [text for own, text in run if own == sign] for sign in "-+"}
        for sign, other in (("-", "+"), ("+", "-")):
            role = _SIGN_ROLES[sign]
            for at, text in enumerate(sides[sign]):
                styler = changed_from(sides[other][at]) if at < len(sides[other]) else None
                yield Line(text, role, [(f"{sign} ", role)], styler=styler, fill=f"{role}_background")


def plan_lines(snapshot: Snapshot, plan: Plan) -> list[Line]:
    warnings = [Line(warning, "warning", [_FLAG]) for warning in plan.cautions]
    warnings += [
        Line(text, "text", [("Erases ", "removed")]) for text in dict.fromkeys(r.description for r in plan.erased)
    ]
    diffs = plan.diffs(Purpose.MEMORY) or plan.diffs(Purpose.BOOKKEEPING)
    return (
        warnings
        + [Line()] * bool(warnings)
        + (diff_lines(snapshot, diffs) or [Line("No memory file changes.", "muted")])
    )


def place_name(snapshot: Snapshot, file: MemoryFile) -> str:
    agent = f"{file.agent} " if len(snapshot.agents) > 1 else ""
    return f"{agent}{file.tier} {snapshot.short(file.path) if file.tier is Tier.PROJECT else file.path.name}"


def file_names(paths: Sequence[Path]) -> str:
    names = list(dict.fromkeys(path.name for path in paths))
    return ", ".join(names) if len(names) == len(paths) <= 3 else count(len(paths), "file")
