"""What the right side says of a change, of a file as a whole, and of a pane with nothing in it."""

import time
from collections.abc import Sequence

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._agents.proposal import Readiness
from ..._core.place import Waiting
from ..._features.checks.finding import Finding
from ..._features.inbox import evidence
from ..._text.display import age, count, size, tokens
from ..._text.encoding import chomp, split_lines
from ..._text.errors import Refusal
from ..._text.tokens import estimate
from ..keys import Command, Keymap
from ..queue.rows import Group, group_of
from ..state import AppState
from ..widgets.lines import INDENT, Line
from ..widgets.stylers import first_sentence_strong, markdown
from . import draw
from .diffs import diff_lines
from .evidence import use_lines, verdict_lines


def change_heading(item: Waiting) -> str:
    proposal, change = item
    if proposal.has_happened:  # Its file's time is only that of the last write. Its origin says when it was saved.
        return f"unreviewed · {change.path.name}"
    when = age(time.time() - proposal.proposed_at(change))
    kind = "verdict" if proposal.grounds(change) else "skill" if proposal.is_skill else proposal.tier
    return f"{kind} · {change.path.name} · {when}"


def change_lines(
    state: AppState, item: Waiting, findings: Sequence[Finding], is_here: bool, context: int
) -> list[Line]:
    proposal, change = item
    lines = []
    if proposal.is_salvaged:
        about = "**Stale.** The patch no longer fits, so its facts are offered one by one, where they fit best."
        lines.append(Line(about, "warning", styler=markdown))
    elif proposal.status is not Readiness.READY:
        label = f"{proposal.status}, repaired" if proposal.repair else proposal.status
        lines.append(Line(f"**{label.capitalize()}.** {proposal.reason} {proposal.repair}", "warning", styler=markdown))
    elif proposal.has_happened or proposal.needs_tier:
        lines.append(Line(proposal.reason, "muted"))
    if is_here:
        lines += [Line(text, "warning", [draw.FLAG]) for text in state.remarks_on(item)]
    lines += map(draw.finding_line, findings)
    if lines:
        lines.append(Line())
    if proposal.is_unreadable:
        return lines + [Line(chomp(line)) for line in split_lines(change.added)]
    verdicts = verdict_lines(state, item) if is_here else []
    if group_of(item, ()) is Group.CONTRADICTS and not change.added:
        return [*lines, Line(change.title, styler=markdown), *verdicts]
    try:
        diff = diff_lines(state.snapshot, evidence.preview(proposal, [change]), 1 if verdicts else context)
    except Refusal as error:
        return [*lines, Line(str(error), "alert"), Line(), Line(change.added or change.removed)]
    return lines + (diff or [Line("Applying it writes nothing, and takes it out of the inbox.", "muted")]) + verdicts


def empty_tier(agent: Agent, tier: Tier) -> list[Line]:
    return [Line(f"{agent.title} has no {tier} memory here.", "strong"), Line(), Line(agent.switch().reason, "muted")]


def linked_documents(state: AppState, files: Sequence[MemoryFile]) -> list[Line]:
    about = "Loaded memory names these, so the model may read them. They are not memory, and cost nothing at startup."
    names = ((draw.name_of(state.snapshot, file), tokens(file.content.tokens)) for file in files)
    return [Line(about, "muted"), Line(), *(Line(name, right=[(cost, "muted")], wraps=False) for name, cost in names)]


def about_file(state: AppState, file: MemoryFile) -> list[Line]:
    content = file.content
    if not content.exists and not file.link_target:
        return []
    glyph, role = draw.GLYPHS[file.status]
    status = f"{file.status.replace('-', ' ').capitalize()}. {file.reason}"
    lines = [Line(status, "text", [(f"{glyph} ", role)], styler=first_sentence_strong)]
    notes = state.agent.notes_holding(file.path)
    if file.role is Role.NOTE and notes and (description := notes.describe(file)):
        lines.append(Line(description, "italic", INDENT, most_rows=2))
    if (path := state.snapshot.short(file.path)) != draw.name_of(state.snapshot, file):
        lines.append(Line(path, "muted", INDENT, wraps=False, keeps_end=True))
    lines.append(Line(" · ".join(_figures(file)), "muted", INDENT))
    lines += use_lines(state, file)
    if state.is_behind_on(file):
        lines.append(Line(f"It has changed since the running {state.agent.title} read it.", "warning", [draw.BEHIND]))
    if file.gauge:
        text, role = draw.gauge_span(file)
        lines.append(Line(f"{text}before {state.agent.title} cuts it", role, INDENT))
    findings = [each for each in state.findings_on(file.path, None) if not each.repeats_status]
    return [*lines, *map(draw.finding_line, findings[:2]), Line()]


def _figures(file: MemoryFile) -> list[str]:
    content = file.content
    figures = [size(content.size), tokens(content.tokens)]
    if file.description:
        figures.append(f"{tokens(estimate(file.description))} at startup")
    if file.role is not Role.DERIVED and not file.document.problem:
        figures.append(count(len(file.document.facts), "fact"))
    if content.encoding.codec != "utf-8":
        figures.append(content.encoding.name)
    if file.locked:
        figures.append(f"read-only: {file.locked}")
    return figures


def instead_of_facts(state: AppState, file: MemoryFile, keymap: Keymap) -> list[Line]:
    if file.document.problem:
        return [Line(f"Its facts are not shown: {file.document.problem}.", "warning")]
    if file.role is Role.DERIVED:
        return [Line(chomp(line)) for line in split_lines(file.content.text)]
    first = "It has no facts." if file.content.exists else f"There is no {state.snapshot.short(file.path)} yet."
    if file.locked:
        return [Line(first, "strong")]
    return [
        Line(first, "strong"),
        Line(),
        Line(f"{keymap.mention(Command.NEW)} adds the first fact.", "muted", styler=markdown),
    ]
