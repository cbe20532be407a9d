"""`memdeck export` and `memdeck import`."""

import os
from pathlib import Path

import click

from .._agents import AGENTS
from .._core.imported import Imported
from .._core.workspace import Workspace
from .._disk.plan import files_after
from .._features.transfer.export import UpToDate, export
from .._features.transfer.offering import offer, routes
from .._features.transfer.sources import Reading
from .._features.writing.action import planned
from . import output
from .session import Command, required_text, with_workspace
from .writing import carry_out, dry_run_option, is_given, write


@click.command("export", cls=Command)
@click.argument("target", metavar="DIR", callback=required_text)
@dry_run_option
@with_workspace
def export_command(workspace: Workspace, target: str) -> None:
    """Copy this project's private memory to a folder, without its secrets. Exits 0 if that is up to date."""
    try:
        write(workspace, workspace.scan(nested=False), lambda action: export(action, Path(os.path.abspath(target))))
    except UpToDate as done:
        output.note(str(done))


@click.command("import", cls=Command)
@click.argument("source", metavar="FROM", callback=required_text)
@dry_run_option
@with_workspace
def import_command(workspace: Workspace, source: str) -> None:
    """Offer, in the inbox, what a folder or another agent has and --agent lacks. Exits 0 if nothing is new."""
    snapshot = workspace.scan()
    reading, giver = Reading(snapshot), source if source in AGENTS else ""
    sources = reading.of_agent(giver) if giver else reading.of_folder(Path(os.path.abspath(source)))
    found = routes(snapshot, sources, giver, workspace.agent or "")
    try:
        plan = planned(snapshot, lambda action: offer(action, sources, found, reading.warnings))
    except UpToDate as done:
        output.note(str(done))
        return
    after = snapshot.imagining(files_after(plan.steps))
    for name in found:
        for change in Imported(after.agent(name)).changes[len(Imported(snapshot.agent(name)).changes) :]:
            output.row(name, change.kind.sign, output.short(change.title, 100))
    output.flush()
    if is_given("dry_run"):
        for warning in plan.warnings:
            output.warn(warning)
    else:
        carry_out(workspace, snapshot, plan)
        output.note("No memory has changed. Decide in the app, or with `memdeck inbox apply import`.")
