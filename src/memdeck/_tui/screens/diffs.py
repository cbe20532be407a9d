"""Diffs and plans as lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from unidiff.patch import Hunk

from ..._core.snapshot import Snapshot
from ..._disk.plan import FileDiff, Plan, Purpose
from ..._text.diff import hunks
from ..._text.encoding import chomp
from ..._text.secrets import remember_secrets
from ..widgets.lines import INDENT, Line
from ..widgets.stylers import changed_from
from .draw import FLAG, SIGN_ROLES


def diff_lines(snapshot: Snapshot, diffs: Sequence[FileDiff], context: int = 3) -> list[Line]:
    lines: list[Line] = []
    for path, old, new in diffs:
        what = {(True, False): "new file", (False, True): "removed"}.get((old is None, new is None), "")
        old, new = old or "", new or ""
        remember_secrets(old, new)
        if lines:
            lines.append(Line())
        lines.append(Line(snapshot.short(path), "strong", right=[(what, "muted")], wraps=False, keeps_end=True))
        for number, hunk in enumerate(hunks(old, new, context)):
            if number:
                lines.append(Line("⋯", "muted", INDENT))
            lines += _hunk_lines(hunk)
    return lines


def _hunk_lines(hunk: Hunk) -> Iterator[Line]:
    for is_context, group in groupby(hunk, lambda line: line.is_context):
        run = list(group)
        if is_context:
            yield from (Line(chomp(line.value), "muted", INDENT, wraps=False) for line in run)
        else:
            yield from changed_lines(
                [chomp(x.value) for x in run if x.is_removed], [chomp(x.value) for x in run if x.is_added]
            )


def changed_lines(removed: Sequence[str], added: Sequence[str]) -> Iterator[Line]:
    for sign, texts, others in (("-", removed, added), ("+", added, removed)):
        role = SIGN_ROLES[sign]
        for at, text in enumerate(texts):
            styler = changed_from(others[at]) if at < len(others) else None
            yield Line(text, role, [(f"{sign} ", role)], styler=styler, fill=f"{role}_background")


def plan_lines(snapshot: Snapshot, plan: Plan) -> list[Line]:
    lines = [Line(caution, "warning", [FLAG]) for caution in (*plan.cautions, *plan.notices)]
    lines += [Line(plan.all_clear, "muted")] if plan.all_clear else []
    erased = dict.fromkeys(record.description for record in plan.erased)
    lines += [Line(description, "text", [("Erases ", "removed")]) for description in erased]
    if lines:
        lines.append(Line())
    diffs = plan.diffs(Purpose.MEMORY) or plan.diffs(Purpose.BOOKKEEPING)
    return lines + (diff_lines(snapshot, diffs) or [Line("No memory file changes.", "muted")])
