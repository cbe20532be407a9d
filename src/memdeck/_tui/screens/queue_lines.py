"""How the Inbox pane draws its rows, and what it says when there are none."""

from collections.abc import Sequence

from ..._agents.memory import Tier
from ..._agents.proposal import Readiness
from ..._core.place import Waiting
from ..._features.checks.finding import Remedy
from ..._markdown.matching import LIST_MARKER
from ..._text.display import compact, count
from ..._text.secrets import start_of
from ..._text.tokens import estimate
from ..keys import Command, Keymap
from ..queue.inboxes import Inboxes, Shown
from ..queue.rows import Group, Offer, Queued
from ..state import AppState
from ..widgets.lines import Line, Span
from ..widgets.stylers import markdown
from .draw import FLAG, MARK, SIGN_ROLES

_LONGEST_TITLE = 1000
_SIGNS = {Remedy.ADD_POINTER: "+", Remedy.ADD_RULE: "+"} | dict.fromkeys(
    (Remedy.DELETE, Remedy.KEEP_ONE, Remedy.REMOVE_POINTER, Remedy.DELETE_FILE), "-"
)


def title(inboxes: Inboxes) -> str:
    """An audit has no count: nobody is expected to get to its end."""
    name = inboxes.shown.value
    if inboxes.covers_all:
        name = "All inboxes" if inboxes.shown is Shown.EVERYTHING else "All findings"
    more = "+" if inboxes.is_gathering else ""
    return f"{name} ({len(inboxes.rows):,}{more})" if inboxes.rows and inboxes.shown is not Shown.AUDIT else name


def with_headings(state: AppState) -> list[Queued | Line]:
    inboxes = state.inboxes
    lines: list[Queued | Line] = [Line(text, "alert", most_rows=3) for text in state.team_mistakes[:2]]
    if state.inbox_activity:
        lines.append(Line(state.inbox_activity, "warning", wraps=False))
    above: Queued | None = None
    for row in inboxes.rows:
        if inboxes.covers_all and (above is None or row.project != above.project):
            lines.append(Line(row.project.name, "heading", wraps=False))
        if above is None or not row.is_grouped_with(above):
            role = "alert" if row.group in (Group.UNSAFE, Group.DAMAGED) else "muted"
            lines.append(Line(row.heading, role, [("── ", "border")], wraps=False))
        above = row
        lines.append(row)
    return lines if inboxes.rows else [*lines, Line(_why_empty(inboxes), "muted", wraps=False)]


def _why_empty(inboxes: Inboxes) -> str:
    if inboxes.shown is Shown.AUDIT:
        return "Every fact here holds or is kept" if inboxes.audit else "Checking…"
    if not inboxes.is_complete:
        return "Checking…"
    if inboxes.shown is Shown.FINDINGS:
        return "Nothing looks stale or unsafe"
    is_all = inboxes.covers_all or inboxes.is_the_only_project
    return "Nothing is waiting" if is_all else "Nothing in this project"


def when_empty(state: AppState, keymap: Keymap) -> list[Line]:
    inboxes, agent, switch = state.inboxes, state.agent, state.agent.switch()
    said = _why_empty(inboxes)
    lines = [Line(f"{said}." if inboxes.is_complete else said, "strong")]
    if not inboxes.is_complete or inboxes.shown is not Shown.EVERYTHING:
        return lines
    offers = [
        f"{keymap.mention(Command.VERIFY)} has your agent check the startup text against the code.",
        f"{keymap.mention(Command.AUDIT)} goes through the facts that are here, the most doubtful first.",
    ]
    if inboxes.elsewhere:
        waiting = count(inboxes.elsewhere, "change")
        offers.insert(
            0,
            f"{keymap.mention(Command.ALL_INBOXES)} goes to the {waiting} in your other projects, and checks them too.",
        )
    elif inboxes.counts and not inboxes.covers_all and not inboxes.is_the_only_project:
        offers.insert(0, f"{keymap.mention(Command.ALL_INBOXES)} checks your other projects too.")
    about = f"What {agent.title} proposes or saves unasked shows up here, with whatever looks stale or unsafe."
    state_of_switch = f"{switch.name} is {'on' if switch.is_on else 'off'}. {switch.reason}"
    return [
        *lines,
        *(Line(offer, styler=markdown) for offer in offers),
        Line(),
        Line(about, "muted"),
        Line(),
        Line(state_of_switch, "muted" if switch.is_on else "warning"),
    ]


def row_line(state: AppState, row: Queued, has_warning: bool, most_rows: int) -> Line:
    place, right = row.place, [(f"×{len(row.places):,}", "muted")] if len(row.places) > 1 else []
    if item := row.change:
        sign, text = item.change.kind.sign, item.change.title
        right = [*([FLAG] if has_warning or row.findings else []), *_status(item)]
        if item.proposal.grounds(item.change):  # Its group speaks of the fact as it is.
            text = item.change.removed[marker.end() if (marker := LIST_MARKER.match(item.change.removed)) else 0 :]
        if row.group is Group.NEEDLESS and not item.change.added:
            right.append((f"-{compact(estimate(item.change.removed))} tokens", "muted"))
        elif row.group is Group.CONTRADICTS and not item.change.added:
            sign = "?"
    else:
        sign, text = _sign(row), row.code_at_issue(place) or place.title
        if row.findings and (place.fact is None or row.offer is Offer.NOTICE or row.group is Group.UNSAFE):
            name, message = place.path.name, row.findings[0].message
            text = message if message.startswith(name) else f"{name}: {message}"
    gutter = [*([MARK] if row.key in state.marks else []), (f"{sign} ", SIGN_ROLES[sign])]
    return Line(" ".join(start_of(text, _LONGEST_TITLE).split()), "text", gutter, right, markdown, most_rows=most_rows)


def _sign(row: Queued) -> str:
    if row.asks_which_is_right:
        return "?"
    if fixes := row.fixes:
        return _SIGNS.get(fixes[0].remedy or Remedy.EDIT, "~")
    return "?" if row.offer is Offer.FACT else "!"


def _status(item: Waiting) -> Sequence[Span]:
    proposal = item.proposal
    if proposal.status is not Readiness.READY:
        return [("repaired", "warning") if proposal.repair else (proposal.status, "alert")]
    return [("global", "muted")] if proposal.tier is Tier.GLOBAL and not proposal.is_skill else []
