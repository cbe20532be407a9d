"""Work through the findings: fix, dismiss, edit or delete."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from ..._core.place import AnyPlace, Place
from ..._features.checks.finding import Finding, Remedy
from ..._features.checks.fixes import fix as fixing
from ..._features.checks.problems import Problem
from ..._features.writing.action import Action
from ..._text.display import count
from ..._text.errors import Refusal
from ..keys import Command
from ..screens.findings import Findings
from ..screens.pickers import choose
from ..shell import Shell
from ..widgets.lines import Line
from . import inbox
from .edit import edit_fact, edit_inside, reword_change
from .prune import delete_facts, delete_file
from .writing import write


async def findings(app: Shell) -> None:
    if place := await app.ask(Findings(app, partial(_act, app))):
        app.main.go_to(*fixing.found_again(app.state.snapshot, place))


async def _act(app: Shell, screen: Findings, command: Command) -> None:
    assert screen.current is not None
    if command is Command.SEARCH:
        await _filter(app, screen)
        return
    chosen = screen.chosen_in(screen.current)
    if command in (Command.DISMISS, Command.FOR_GOOD):
        settled = await _dismiss(app, screen.marked or [screen.current], command)
    elif command is Command.APPLY_ALL:
        settled = await _fix_all(app, screen.shown)
    elif command is Command.FIX and screen.marked:
        settled = await _fix_marked(app, screen)
    else:
        settled = await _settle_one(app, screen.current, chosen, command)
    if settled:
        screen.marks -= {finding.group for finding in settled}
        app.state.set_findings(fixing.still_open(app.state.findings or (), settled))
        app.inspect()


async def _filter(app: Shell, screen: Findings) -> None:
    rules = Counter(problem.rule.name for problem in screen.all)
    choices = [(Line(rule, right=[(f"{number:,}", "muted")]), rule) for rule, number in rules.items()]
    everything = Line("every rule", right=[(f"{len(screen.all):,}", "muted")])
    rule = await choose(app, "Show only", [(everything, ""), *choices])
    if rule is not None:
        screen.rule = rule
        screen.marks &= {problem.group for problem in screen.shown}
        screen.update()


async def _dismiss(app: Shell, problems: Sequence[Problem], command: Command) -> list[Finding]:
    found = [finding for problem in problems for finding in problem.findings]
    dismiss = fixing.dismiss if command is Command.DISMISS else fixing.dismiss_for_everyone
    preview = Command.FOR_GOOD if command is Command.FOR_GOOD else None
    return found if await write(app, lambda action: dismiss(action, found), preview) else []


async def _fix_all(app: Shell, problems: Sequence[Problem]) -> list[Finding]:
    found = [finding for problem in problems for finding in problem.findings if finding.needs_no_choice]
    if not found:
        raise Refusal("Each of these needs a choice. Fix them one by one, or mark several.")
    return found if await write(app, lambda action: fixing.fix(action, found), Command.APPLY_ALL) else []


async def _fix_marked(app: Shell, screen: Findings) -> list[Finding]:
    fixes = [problem.fixes(screen.chosen_in(problem)) for problem in screen.marked]
    found = [finding for findings in fixes for finding in findings]
    if not found:
        raise Refusal("None of the marked findings has an automatic fix.")

    def fix(action: Action) -> str:
        if left := fixes.count([]):
            action.warn(f"Left as it is, without an automatic fix: {count(left, 'marked finding')}.")
        return fixing.fix(action, found)

    return found if await write(app, fix, Command.FIX) else []


async def _settle_one(app: Shell, problem: Problem, chosen: Finding, command: Command) -> list[Finding]:
    snapshot = app.state.snapshot
    remedy = {Command.EDIT: Remedy.EDIT, Command.DELETE: Remedy.FORGET}.get(command, chosen.remedy)
    if remedy is Remedy.EDIT:
        is_done = await _edit(app, fixing.found_again(snapshot, chosen.place))
    elif remedy is Remedy.FORGET:
        is_done = await _delete(app, fixing.deletable(snapshot, chosen))
    else:
        # "Delete this fact" is about one place. A new path or backticks are for every mention.
        found = problem.fixes(chosen) if chosen.needs_no_choice else [chosen]
        is_done = await write(app, lambda action: fixing.fix(action, found), Command.FIX if len(found) > 1 else None)
    return [chosen] if is_done else []


async def _edit(app: Shell, place: AnyPlace) -> bool:
    if place.waiting:
        return await reword_change(app, place.waiting)
    return await (edit_fact(app, place.file, place.fact) if place.fact else edit_inside(app, place.file))


async def _delete(app: Shell, place: AnyPlace) -> bool:
    if place.waiting:
        return await inbox.discard(app, [place.waiting])
    return await (delete_facts(app, [Place(place.file, place.fact)]) if place.fact else delete_file(app, place.file))
