"""Export private memory to a folder; offer what a folder or another agent has."""

from collections.abc import Sequence
from pathlib import Path

from ..._features.transfer.export import export
from ..._features.transfer.offering import offer, receivers, routes
from ..._features.transfer.pages import Source, private_files
from ..._features.transfer.sources import Reading
from ..._features.writing.action import planned
from ..._system.paths import slashed
from ..._text.display import count
from ..._text.errors import NeedsAgent, Refusal
from ..keys import Command
from ..screens.pickers import Prompt, choose
from ..shell import Shell
from ..widgets.lines import Line
from .writing import carry_out, write

_PATH = "A full path, or one from ~ or from the project."


async def export_memory(app: Shell) -> None:
    async def accept(typed: str) -> bool:
        folder = _folder(app, typed)
        return await write(app, lambda action: export(action, folder), Command.EXPORT)

    await app.ask(Prompt(app, "Export private memory to the folder", accept, f"{_PATH} A preview follows."))


async def import_memory(app: Shell) -> None:
    snapshot = app.state.snapshot

    async def accept(typed: str) -> bool:
        reading, folder = Reading(snapshot), _folder(app, typed)
        return await _offer(app, reading, await app.off_loop(lambda: reading.of_folder(folder)))

    choices = [(Line("A folder", right=[("an export, or a copied memory folder", "muted")]), "")]
    for agent in snapshot.agents:
        if (files := private_files(agent)) and receivers(snapshot, agent.name):
            choices.append((Line(agent.title, right=[(count(len(files), "file"), "muted")]), agent.name))
    giver = await choose(app, "Import from", choices) if len(choices) > 1 else ""
    if giver:
        reading = Reading(snapshot)
        await _offer(app, reading, reading.of_agent(giver), giver)
    elif giver is not None:
        await app.ask(Prompt(app, "Import from the folder", accept, f"{_PATH} What is new goes to the inbox."))


async def _offer(app: Shell, reading: Reading, sources: Sequence[Source], giver: str = "") -> bool:
    snapshot = app.state.snapshot
    try:
        found = routes(snapshot, sources, giver, app.state.workspace.agent or "")
    except NeedsAgent:
        if not (agents := receivers(snapshot, giver)):
            raise
        if not (chosen := await choose(app, "Offer it to", [(Line(each.title), each.name) for each in agents])):
            return False
        found = routes(snapshot, sources, giver, chosen)
    plan = await app.off_loop(lambda: planned(snapshot, lambda action: offer(action, sources, found, reading.warnings)))
    await carry_out(app, app.state.workspace, plan._replace(notices=plan.warnings))
    return True


def _folder(app: Shell, typed: str) -> Path:
    name, snapshot = slashed(typed.strip()), app.state.snapshot
    if not name or "\0" in name:
        raise Refusal("A folder's name cannot be empty.")
    return snapshot.env.home / name[2:] if f"{name}/".startswith("~/") else snapshot.project / name
