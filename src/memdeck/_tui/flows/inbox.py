"""Accept or turn down the rows of the inbox, of whatever kind."""

from collections.abc import Awaitable, Callable, Sequence

from ..._agents.memory import Tier
from ..._core.place import AnyPlace, FileFact, Place, Waiting
from ..._features.checks.finding import LAPSED, Finding, Remedy
from ..._features.checks.fixes import fix as fixing
from ..._features.checks.problems import problems
from ..._features.inbox import review
from ..._features.inbox.evidence import good_matches, why_cannot_supersede
from ..._features.inbox.supersede import supersede
from ..._features.prune.forget import forget
from ..._features.verify.fixes import Fixes
from ..._features.verify.keep import keep
from ..._features.verify.standing import verdicts_of
from ..._features.writing.action import Action, Operation
from ..._features.writing.copies import copies_for_dialog
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..keys import Command
from ..queue.rows import Group, Offer, Queued
from ..screens.draw import related_line
from ..screens.pickers import choose
from ..screens.problem_lines import where
from ..shell import Shell
from ..widgets.lines import Line
from ..widgets.stylers import markdown
from .prune import delete_chosen, delete_facts
from .related import related_index
from .share import share_tier
from .writing import write

_SKILL_PLACES = {Tier.GLOBAL: "for all your projects", Tier.PROJECT: "in this project's folder"}


async def accept(app: Shell) -> None:
    await _in_each_project(app, _accept_chosen)


async def _in_each_project(app: Shell, decide: Callable[[Shell, Sequence[Queued]], Awaitable[None]]) -> None:
    """Each project's marked rows are a step in its own history. At a no or a failure, the rest stay marked."""
    state, rows = app.state, _chosen(app, of_any_project=True)
    if all(row.project == state.workspace.project for row in rows):
        await decide(app, rows)
        return
    left = {row.key for row in rows}
    try:
        for project, last in {row.project: row for row in rows}.items():
            app.main.go_to_row(last)  # Or the screen would follow the cursor back while a preview is open.
            await app.open_project(project, last.place.agent)
            app.require_nested_files()
            if own := [row for row in state.inboxes.rows if row.project == project and row.key in left]:
                state.set_marks(row.key for row in own)
                await decide(app, own)
                if state.marks:  # A write clears them.
                    return
            left -= {row.key for row in rows if row.project == project}
    finally:
        state.set_marks(left)


async def _accept_chosen(app: Shell, rows: Sequence[Queued]) -> None:
    if len(rows) == 1 and (item := rows[0].change) and rows[0].group is Group.CONTRADICTS and not item.change.added:
        await _choose_between(app, item)
        return
    if len(rows) == 1 and rows[0].offers_to_share and rows[0].project == app.state.snapshot.project:
        await share_tier(app, rows[0].place.tier)
        return
    are_unseen = len(rows) > 1 and any(row.offer is Offer.FIX for row in rows)
    await _accept(app, rows, Command.APPLY if are_unseen else None)


async def _choose_between(app: Shell, item: Waiting) -> None:
    fixes, change = item
    assert isinstance(fixes, Fixes)
    fix = fixes.behind(change)
    sides = [
        (related_line(app.state.snapshot, place, ""), place is not fix.place)
        for place in (fix.place, fix.other)
        if place
    ]
    if (keeps_other := await choose(app, "Which is right? The other is deleted", sides)) is not None:
        await write(app, lambda action: fixes.choose(action, change, keeps_other), uses_marks=True)


async def accept_group(app: Shell) -> None:
    group = _group(app)
    rows = [row for row in group if not row.needs_a_choice] if len(group) > 1 else group
    if not rows:
        raise Refusal("Each of these needs a choice. Decide them one by one, or mark several.")
    await _accept(app, rows, Command.APPLY_ALL, len(group) - len(rows))


async def delete(app: Shell) -> None:
    await (_in_each_project(app, _turn_down) if app.main.row else delete_chosen(app))


async def turn_down_group(app: Shell) -> None:
    await _turn_down(app, _group(app), Command.DISCARD_ALL)


async def fix(app: Shell) -> None:
    if not (rows := [row for row in _chosen(app) if row.offer is Offer.FIX]):
        raise Refusal("There is no finding with an automatic fix here.")
    await _accept(app, rows, Command.FIX if len(rows) > 1 else None)


async def dismiss(app: Shell) -> None:
    findings = _chosen_findings(app)
    await _decide(app, [lambda action: fixing.dismiss(action, findings)], findings)


async def dismiss_for_everyone(app: Shell) -> None:
    findings = _chosen_findings(app)
    operations: list[Operation] = [lambda action: fixing.dismiss_for_everyone(action, findings)]
    await _decide(app, operations, findings, Command.DISMISS_FOR_EVERYONE)


async def discard_repeats(app: Shell) -> None:
    items = review.repeats(app.state.snapshot)
    await _decide(app, [lambda action: review.discard(action, items)], (), Command.DISCARD_REPEATS)


async def write_over(app: Shell) -> None:
    """The match is a guess, so it is always previewed. With several, the user first says which."""
    item = app.main.change
    if item is None:
        raise Refusal("Only a waiting change can be written over a fact.")
    if reason := why_cannot_supersede(item):
        raise Refusal(reason)
    app.require_nested_files()
    text = item.change.facts[0].text
    if (index := await related_index(app, [text])) is None:
        return
    related = good_matches(app.state.snapshot, index, item)
    if not related:
        raise Refusal(f"No fact of this agent is close enough to write over. {index.meaning.caveat}".rstrip())
    old: FileFact | None = related[0]
    if len(related) > 1:
        old = await choose(
            app,
            f"Put {quoted(text)} in place of",
            [(related_line(app.state.snapshot, each, text), each) for each in related],
        )
    if old:
        await write(app, lambda action: supersede(action, item, old), Command.SUPERSEDE)


async def _accept(app: Shell, rows: Sequence[Queued], preview: Command | None, left_out: int = 0) -> None:
    changes, tier = _changes(rows), None
    if any(item.proposal.needs_tier and item.proposal.can_apply for item in changes):
        if not all(row.change and row.change.proposal.needs_tier for row in rows):
            raise Refusal("A new skill needs a place of its own, so apply it apart from the other marked rows.")
        places = [(Line(tier, right=[(text, "muted")]), tier) for tier, text in _SKILL_PLACES.items()]
        if (tier := await choose(app, "Install the skill", places)) is None:
            return
    fixed = _offering(rows, Offer.FIX)
    if contradictions := [row for row in rows if row.asks_which_is_right]:
        preview = preview or Command.APPLY
        if not all(row.fixes for row in contradictions):
            raise Refusal(f"The other places cannot be corrected safely. {app.keymap.mention(Command.EDIT)} edits one.")
    fixes = [finding for row in fixed for finding in row.fixes]
    staying = _offering(rows, Offer.FACT, Offer.NOTICE)
    operations: list[Operation] = []
    if changes:
        operations.append(lambda action: review.apply(action, changes, tier))
    if fixes:
        operations.append(lambda action: _by_rows(fixing.fix(action, fixes), "Fix", fixed))
    if staying:
        operations.append(lambda action: _keep(action, staying))
    warning = f"Left for you to decide: {count(left_out, 'row')} with a choice to make." if left_out else ""
    await _decide(
        app,
        operations,
        [*fixes, *_findings(staying)],
        preview,
        warning,
        _listed([row for row in rows if _writes_nothing(row)])
        + [line for row in fixed if row.has_rivals for line in _what_stays(app, row)],
    )


def _writes_nothing(row: Queued) -> bool:
    return row.change.proposal.has_happened if row.change else row.offer is not Offer.FIX


def _listed(rows: Sequence[Queued]) -> list[Line]:
    """For a preview, whose diff does not show them."""
    return [Line(row.place.title, "text", [("Keeps ", "muted")], styler=markdown, most_rows=2) for row in rows]


def _what_stays(app: Shell, row: Queued) -> list[Line]:
    """The diff shows only the rivals that lose."""

    def line(lead: str, place: AnyPlace) -> Line:
        text = f"{where(app.state.snapshot, place)}: {row.code_at_issue(place) or place.title}"
        return Line(text, "text", [(lead, "muted")], styler=markdown, most_rows=2)

    fixes = row.fixes
    if not row.asks_which_is_right:
        return [line("Keeps ", fixes[0].others[0] if fixes[0].remedy is Remedy.DELETE else row.place)]
    decided = {row.place.spot, *(fix.place.spot for fix in fixes)}
    return [line("Keeps ", row.place), *(line("Can be true too: ", p) for p in row.places if p.spot not in decided)]


def _keep(action: Action, rows: Sequence[Queued]) -> str:
    """A fact that the user has kept in spite of a finding needs no audit either."""
    findings = [each for each in _findings(rows) if each.rule != LAPSED]  # A later verdict may lapse too.
    verdicts = verdicts_of(action.snapshot)
    places = (place for row in _offering(rows, Offer.FACT) for place in row.places)
    facts = [Place(place.file, place.fact) for place in places if place.fact]
    facts = [place for place in facts if not verdicts.is_kept(place)]
    label = fixing.dismiss(action, findings) if findings else ""
    label = keep(action, facts) if facts or not findings else label
    return label if len(facts) == len(rows) else _by_rows(label, "Keep the text of", rows)


def _by_rows(label: str, verb: str, rows: Sequence[Queued]) -> str:
    """A row may stand for several findings or facts, but what the user has counted is rows."""
    return f"{verb} {count(len(rows), 'finding')}" if len(rows) > 1 or len(problems(_findings(rows))) > 1 else label


async def _turn_down(app: Shell, rows: Sequence[Queued], preview: Command | None = None) -> None:
    dismissed = _offering(rows, Offer.FIX, Offer.NOTICE)
    changes, findings = _changes(rows), _findings(dismissed)
    facts = app.main.facts_of(_offering(rows, Offer.FACT))
    repeats = [row.place for row in _offering(rows, Offer.FACT) if row.group is Group.REPEATED]
    repeated = {place.fact.key for place in repeats if place.fact}
    if not changes and not findings:
        await delete_facts(app, facts, repeated=repeated)
        return
    operations: list[Operation] = []
    if changes:
        operations.append(lambda action: review.discard(action, changes))
    if findings:
        operations.append(lambda action: _by_rows(fixing.dismiss(action, findings), "Dismiss", dismissed))
    if facts:
        copies = copies_for_dialog(app.state.snapshot, facts, app.state.current_index(), repeated)
        operations.append(lambda action: forget(action, [copy for copy in copies if copy.is_selected]))
    await _decide(app, operations, findings, preview or (Command.DELETE if facts else None))


async def _decide(
    app: Shell,
    operations: Sequence[Operation],
    settled: Sequence[Finding],
    preview: Command | None = None,
    warning: str = "",
    summary: Sequence[Line] = (),
) -> None:
    def together(action: Action) -> str:
        first, *others = (operation(action) for operation in operations)
        if others:
            action.asked.is_agents_own = False  # So that what the others do is judged.
        if warning:
            action.warn(warning)
        return ", ".join([first, *(label[:1].lower() + label[1:] for label in others)])

    if await write(app, together, preview, uses_marks=True, summary=summary) and settled:
        app.state.inboxes.settle(settled)


def _chosen(app: Shell, of_any_project: bool = False) -> list[Queued]:
    if not (rows := app.main.chosen_rows(of_any_project)):
        raise Refusal("That works on a row of the inbox.")
    return rows


def _group(app: Shell) -> list[Queued]:
    current = app.main.row or _chosen(app)[0]
    return [row for row in app.state.inboxes.rows if row.is_grouped_with(current)]


def _chosen_findings(app: Shell) -> list[Finding]:
    if not (findings := _findings(_chosen(app))):
        raise Refusal("There is no finding here to dismiss.")
    return findings


def _offering(rows: Sequence[Queued], *offers: Offer) -> list[Queued]:
    return [row for row in rows if row.offer in offers]


def _changes(rows: Sequence[Queued]) -> list[Waiting]:
    return [row.change for row in rows if row.change]


def _findings(rows: Sequence[Queued]) -> list[Finding]:
    return [finding for row in rows for finding in row.findings]
