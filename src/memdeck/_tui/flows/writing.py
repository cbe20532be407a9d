"""How every flow writes: make the plan, preview it if there is reason to, commit it, and say so."""

from collections.abc import Sequence
from pathlib import Path

from ..._core.workspace import Workspace
from ..._disk.plan import Plan, Purpose
from ..._features.budget.parts import tokens_after
from ..._features.running.reload import advice
from ..._features.writing.action import Operation, planned
from ..._text.display import compact, count, percent, tokens
from ..._text.errors import CannotEncode, Outdated
from ..keys import Command
from ..screens.dialogs import Confirm
from ..screens.diffs import plan_lines
from ..shell import Shell
from ..widgets.lines import Line

_DONE = {"do": "Done", "undo": "Undone", "redo": "Redone"}
_ABOUT_GUESSES = "Confirm only if the text reads right. If not, start memdeck with --encoding NAME."


async def write(
    app: Shell,
    operation: Operation,
    preview: Command | None = None,
    uses_marks: bool = False,
    summary: Sequence[Line] = (),
) -> bool:
    """Plan and commit it; False if the user said no. `preview` asks first, and its key also confirms."""
    workspace, snapshot = app.state.workspace, app.state.snapshot
    try:
        if preview is Command.FOR_GOOD:
            plan = await app.off_loop(lambda: planned(snapshot, operation), "Looking through the agents' chats…")
        else:
            plan = planned(snapshot, operation)
    except CannotEncode as error:
        plan = planned(snapshot, operation, convert=True)
        plan = plan._replace(warnings=(f"{error} Convert the file?", *plan.warnings))
    if preview or plan.cautions:
        question = f"{plan.label}?" if plan.is_recorded else f"Without undo: {plan.label}?"
        lines = [*summary, *_tokens_saved(app, plan), *plan_lines(snapshot, plan)]
        if plan.guesses:
            lines = [Line(_ABOUT_GUESSES, "strong"), *lines]
        if not await app.ask(Confirm(app, question, lines, preview, is_final=not plan.is_recorded)):
            return False
        plan = plan._replace(notices=())  # They have just been read.
    await carry_out(app, workspace, plan)
    if uses_marks:
        app.state.set_marks(())
    return True


def _tokens_saved(app: Shell, plan: Plan) -> list[Line]:
    agent = app.state.agent
    before, after = agent.startup_tokens, tokens_after(app.state.snapshot, plan, agent)
    if after >= before:
        return []
    is_noticeable = before - after >= before / 100 and compact(before) != compact(after)
    totals = f": {compact(before)} → {compact(after)}, {percent(1 - after / before)} less" if is_noticeable else ""
    return [Line(f"Saves {tokens(before - after)} at every start{totals}.", "strong"), Line()]


async def carry_out(app: Shell, workspace: Workspace, plan: Plan) -> None:
    before = app.state.snapshot
    try:
        written = await commit(app, workspace, plan)
    except Outdated as error:
        app.rescan()
        raise Outdated(" ".join([str(error), *workspace.take_notices()])) from None
    app.state.note_written(workspace, plan, written)
    app.inspect()
    where = "" if workspace is app.state.workspace else f" in {workspace.project.name}"
    app.messages.done(
        f"**{_DONE[plan.verb]}{where}:** {plan.label}.",
        _files_written(plan),
        _way_back(app, plan),
        [*filter(None, [plan.all_clear]), *advice(workspace, plan, before, app.state.snapshot)],
        [*workspace.take_notices(), *plan.notices, *plan.remains],
    )


async def commit(app: Shell, workspace: Workspace, plan: Plan) -> list[Path]:
    return await app.off_loop(lambda: workspace.commit(plan))


def _files_written(plan: Plan) -> str:
    paths = plan.memory_paths or [step.path for step in plan.steps if step.purpose is Purpose.BOOKKEEPING][:1]
    names = list(dict.fromkeys(path.name for path in paths))
    return ", ".join(names) if len(names) == len(paths) <= 3 else count(len(paths), "file")


def _way_back(app: Shell, plan: Plan) -> str:
    if not plan.is_recorded:
        return "no undo"
    command = Command.REDO if plan.verb == "undo" else Command.UNDO
    key = app.keymap.first(command)
    return f"{key} {command.label}es it" if key else f"{command.label} is in the palette"
