"""How every flow writes: build the plan, preview it if there is reason to, commit it, and say so."""

from __future__ import annotations

from collections.abc import Callable

from ..._actions.action import Action
from ..._model.errors import CannotEncode, Outdated
from ..._model.plan import Plan, Purpose
from ..._workspace.snapshot import Snapshot
from .. import draw
from ..app import Memdeck


async def write(app: Memdeck, build: Callable[[Action], Plan], preview: str = "", recorded: bool = True) -> bool:
    """False if the user said no. `preview` asks first, and names the command whose key also confirms."""
    state = app.state
    workspace, snapshot = state.workspace, state.snapshot
    try:
        plan = build(Action(snapshot))
    except CannotEncode as error:
        plan = build(Action(snapshot, convert=True))
        plan = plan._replace(warnings=(f"{error} Convert the file?", *plan.warnings))
    if preview or plan.warnings:
        from ..dialogs import Confirm

        if not await app.ask(Confirm(app, f"{plan.label}?", draw.plan_lines(snapshot, plan), preview)):
            return False
    try:
        workspace.commit(plan, recorded)
    except Outdated:
        app.rescan()
        raise
    if recorded:
        state.decided_in.append(workspace.project)
        state.undone_in.clear()
    announce(app, plan, snapshot, "Done", f"`{app.keymap.first('undo')}` undoes it." * recorded)
    return True


def announce(app: Memdeck, plan: Plan, before: Snapshot, verb: str, way_back: str) -> None:
    state = app.state
    paths = plan.memory_paths or [step.path for step in plan.steps if step.purpose is Purpose.BOOKKEEPING][:1]
    state.edited += plan.memory_paths
    workspace = state.workspace
    app.rescan()
    advice = workspace.advice(plan, before, state.snapshot)
    names = draw.file_names(paths)
    where = "" if names in plan.label else f" ({names})"
    app.say(" ".join(filter(None, [f"**{verb}:** {plan.label}{where}.", way_back, advice])))
