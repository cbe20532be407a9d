"""What the main screen's header and footer say."""

from collections.abc import Sequence

from rich.cells import cell_len

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role
from ..._core.place import FileFact, Waiting
from ..._features.inbox import evidence
from ..._text.display import count, short_path, tokens
from ..keys import Command, Keymap
from ..queue import rows
from ..queue.inboxes import Shown
from ..state import AppState
from ..widgets.lines import Span

_LONGEST_PATH = 28
_ROOM_FOR_TITLES = 100
_DECISIONS = (Command.APPLY, Command.DELETE, Command.FOR_GOOD, Command.EDIT, Command.APPLY_ALL)
BESIDE_A_TOAST = (*_DECISIONS, Command.ALL_INBOXES, Command.QUIT)
Offer = tuple[Command, str]  # With its label here; empty for its usual one.


def header_tabs(state: AppState, width: int, figures: Sequence[Span]) -> list[Span]:
    """As room runs out, the other agents go by their short names, then by their number, and then not at all."""
    snapshot, agents = state.snapshot, state.snapshot.agents
    path = short_path(snapshot.project, snapshot.env.home)
    is_crowded = (len(agents) > 3 or state.inboxes.elsewhere > 0) and width < _ROOM_FOR_TITLES
    if len(path) > (_LONGEST_PATH // 2 if is_crowded else _LONGEST_PATH):
        path = f"…/{snapshot.project.name}"
        path = path if len(path) <= _LONGEST_PATH else f"{path[: _LONGEST_PATH - 1]}…"
    start = [(" memdeck ", "heading"), (f" {path} ", "text")]
    room = width - cell_len(figures[-1][0]) - 2  # The last figure is the one that stays.
    for is_short in (True,) if is_crowded else (False, True):
        spans = [*start, *(span for agent in agents for span in _tab(state, agent, is_short))]
        if len(agents) == 1 or sum(cell_len(text) for text, _ in spans) <= room:
            return spans
    spans, others = [*start, *_tab(state, state.agent)], f" +{count(len(agents) - 1, 'agent')}"
    if sum(cell_len(text) for text, _ in spans) + len(others) <= room:
        spans.append((others, "muted"))
    is_behind = any(presence.changed for name, presence in state.presences.items() if name != state.agent.name)
    return [*spans, (" ↻", "warning")] if is_behind else spans


def _tab(state: AppState, agent: Agent, is_short: bool = False) -> list[Span]:
    is_shown = agent is state.agent
    opening, closing = "[]" if is_shown and len(state.snapshot.agents) > 1 else ("", " ")
    role = "strong" if is_shown else "muted"
    spans = [(f" {opening}{agent.name if is_short and not is_shown else agent.title}", role)]
    if presence := state.presences.get(agent.name):
        spans.append((" ↻", "warning") if presence.changed else (" ●", "added"))
    return [*spans, (closing, role)]


def header_figures(state: AppState, keymap: Keymap, problems: int) -> list[Span]:
    snapshot, agent = state.snapshot, state.agent
    figures = [(f"{count(sum(file.is_sent for file in agent.files), 'file')} loaded", "muted")]
    figures.append((tokens(agent.startup_tokens), "muted"))
    if presence := state.presences.get(agent.name):
        figures = [*figures, ("memory changed", "warning")] if presence.changed else [("running", "muted"), *figures]
    if state.chats_read is not None:
        figures.append((f"reading chats {state.chats_read:.0%}", "muted"))
    if problems:
        figures.append((count(problems, "problem"), "alert"))
    if not snapshot.disk.exists(snapshot.project):
        figures.append(("folder is gone", "alert"))
    if elsewhere := state.inboxes.elsewhere:
        key = keymap.first(Command.ALL_INBOXES)
        # The plus stands for their findings, which are not counted.
        figures.append((f"{elsewhere:,}+ waiting elsewhere" + (f" ({key})" if key else ""), "accent"))
    if state.run:
        figures.append((f"verifying: {state.run.progress}", "accent"))
    if state.marks:
        figures.append((f"{len(state.marks)} marked", "accent"))
    return figures


def offers_for_row(state: AppState, row: rows.Queued, related: Sequence[FileFact], is_right: bool) -> list[Offer]:
    """The first two decide it."""
    offers = _offers_by_kind(state, row, related, is_right)
    if not row.needs_a_choice or _has_plain_row_in_group(state, row):
        return offers
    return [offer for offer in offers if offer[0] is not Command.APPLY_ALL]


def _has_plain_row_in_group(state: AppState, row: rows.Queued) -> bool:
    near = (other for other in state.inboxes.rows if other.group is row.group)
    return any(not other.needs_a_choice and other.is_grouped_with(row) for other in near)


def _offers_by_kind(state: AppState, row: rows.Queued, related: Sequence[FileFact], is_right: bool) -> list[Offer]:
    if row.change and row.change.proposal.grounds(row.change.change):
        is_choice = row.group is rows.Group.CONTRADICTS
        yes, no = ("choose", "keep both") if is_choice else ("accept", "keep fact")
        more = [] if is_choice else [(Command.APPLY_ALL, "accept group"), (Command.EDIT_FILE, "code")]
        return [(Command.APPLY, yes), (Command.DELETE, no), (Command.EDIT, ""), *more]
    if row.change:
        offers = _offers_for_change(state, row.change, related)
        is_saved_secret = row.group is rows.Group.UNSAFE and row.change.proposal.has_happened
        return [*offers[:2], (Command.FOR_GOOD, "erase"), *offers[2:]] if is_saved_secret else offers
    decisions = {rows.Offer.FIX: ("fix", "dismiss"), rows.Offer.FACT: ("keep", "delete")}
    yes, no = decisions.get(row.offer, ("keep as is", "dismiss"))
    if row.asks_which_is_right:
        yes, no = "this one wins", "keep all"
    elif row.group is rows.Group.REPEATED and row.offer is rows.Offer.FACT:
        no = "delete copy"
    offers = [(Command.APPLY, "share" if row.offers_to_share else yes), (Command.DELETE, no)]
    if is_right:
        offers += [*([(Command.DOWN, "next place")] if len(row.places) > 1 else []), (Command.OPEN, "go to it")]
    elif len(row.places) > 1:
        offers.append((Command.OPEN, "choose" if row.has_rivals else "places"))
    if row.group is rows.Group.LAPSED or not row.findings:
        offers.append((Command.VERIFY, ""))
    about_a_fact = [(Command.MOVE, ""), (Command.WHY, "")] if row.offer is rows.Offer.FACT else []
    return [
        *offers,
        (Command.EDIT, ""),
        (Command.APPLY_ALL, "fix group" if row.offer is rows.Offer.FIX else "keep group"),
        *about_a_fact,
    ]


def _offers_for_change(state: AppState, item: Waiting, related: Sequence[FileFact]) -> list[Offer]:
    fitting = [(Command.SUPERSEDE, "")] if _can_write_over(state, item, related) else []
    if evidence.is_repeat(state.snapshot, item):
        fitting = [(Command.DISCARD_REPEATS, "")]
    if item.proposal.has_happened:
        return [
            (Command.APPLY, "keep"),
            (Command.DELETE, "revert"),
            *fitting,
            (Command.EDIT, "reword"),
            (Command.APPLY_ALL, "keep group"),
            (Command.VERIFY, ""),
            (Command.MOVE, ""),
        ]
    if not item.proposal.can_apply:
        return [(Command.DELETE, "discard"), (Command.EDIT, "")]
    rest = [(Command.EDIT, ""), (Command.APPLY_ALL, "apply group"), (Command.VERIFY, ""), (Command.MOVE, "")]
    return [(Command.APPLY, ""), (Command.DELETE, "discard"), *fitting, *rest]


def _can_write_over(state: AppState, item: Waiting, related: Sequence[FileFact]) -> bool:
    if not related or evidence.why_cannot_supersede(item):
        return False
    index = state.by_meaning.facts if state.by_meaning else None
    return any(map(evidence.could_replace(state.snapshot, item, index), related))


def offers_for_block(located: FileFact) -> list[Offer]:
    if located.file.locked:
        return [(Command.WHY, "")] if located.fact.is_fact else [(Command.FOLD, "")]
    if located.fact.is_fact:
        link = [(Command.OPEN, "link")] if ".md" in located.fact.text or "[[" in located.fact.text else []
        return [
            (Command.DELETE, ""),
            (Command.EDIT, ""),
            (Command.VERIFY, ""),
            (Command.NEW, ""),
            (Command.MOVE, ""),
            *link,
            (Command.WHY, ""),
        ]
    shelving = [(Command.SHELVE, "")] if located.file.is_sent else []
    return [
        (Command.DELETE, ""),
        (Command.EDIT, "rename"),
        (Command.MOVE, ""),
        *shelving,
        (Command.VERIFY, ""),
        (Command.NEW, ""),
        (Command.FOLD, ""),
    ]


def offers_for_file(file: MemoryFile, has_facts: bool) -> list[Offer]:
    offers = [(Command.OPEN, "facts"), (Command.FOLD, "outline")] if has_facts else []
    if file.role is Role.NOTE:
        return [*offers[:1], (Command.DELETE, ""), (Command.MOVE, "merge"), (Command.RENAME, ""), (Command.SORT, "")]
    if not file.locked:
        offers += [*([(Command.VERIFY, "")] if has_facts else []), (Command.NEW, ""), (Command.EDIT_FILE, "")]
    return [*offers, (Command.DELETE, "")] if file.role is Role.SHADOWED else offers


def offers_for_the_inbox(state: AppState, is_in_it: bool) -> list[Offer]:
    """The way to it, or out of one of its views."""
    inboxes = state.inboxes
    if not is_in_it:
        return [(Command.INBOX, "")] if inboxes.rows else []
    if inboxes.shown is not Shown.EVERYTHING:
        return [(Command.BACK, "inbox")]
    if inboxes.rows:
        return []
    return [
        (Command.ALL_INBOXES, "this project" if inboxes.covers_all else ""),
        (Command.QUIT, ""),
        (Command.VERIFY, ""),
        (Command.NEXT_PANE, ""),
    ]


def offers_everywhere(state: AppState) -> list[Offer]:
    commands = [Command.UNDO, Command.SEARCH, Command.PALETTE, Command.RELOAD]
    commands += [Command.BUDGET, Command.AUDIT, Command.STARTUP, Command.PROJECTS]
    if len(state.snapshot.agents) > 1:
        commands.append(Command.NEXT_AGENT)
    return [(command, "") for command in (*commands, Command.HELP)]
