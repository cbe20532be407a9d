"""`memdeck reload` and `memdeck bridge`."""

import base64
import sys

import click

from .._agents import AGENTS
from .._core.workspace import Workspace
from .._disk.view import Disk
from .._features.running.reload import bridges_of, reload_agents
from .._features.setup.parts import pieces, set_up, to_change
from .._system.programs import copy_to_clipboard
from .._text.display import where_copied
from .._text.errors import Refusal
from . import output
from .session import Command, report_problems, with_workspace
from .writing import dry_run_option, is_given, write


@click.command("reload", cls=Command)
@with_workspace
def reload_command(workspace: Workspace) -> int:
    """Say what loads, and reload a running agent. Exits 1 if one was found and not reloaded."""
    snapshot = workspace.scan(nested=False)
    results = reload_agents(workspace, snapshot)
    for result in results:
        (output.note if result.is_refusal else output.data)(result.message)
        if result.to_type:
            _copy(workspace, result.to_type)
    report_problems(snapshot)
    return int(any(result.is_refusal for result in results))


def _copy(workspace: Workspace, text: str) -> None:
    output.flush()
    if copy_to_clipboard(text, workspace.env.variables):
        output.note(where_copied("It", is_on_clipboard=True))
    elif sys.stderr.isatty():
        click.echo(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a", nl=False, err=True)
        output.note(where_copied("It", is_on_clipboard=False))


_BRIDGES = {name: agent.bridge for name, agent in AGENTS.items() if agent.bridge}


@click.command("bridge", cls=Command, help="\n\n".join(bridge.help for bridge in _BRIDGES.values()))
@click.option("--register", is_flag=True, help="Add it to the agent's settings instead of running it.")
@dry_run_option
@with_workspace
def bridge_command(workspace: Workspace, register: bool) -> None:
    first = next(iter(_BRIDGES))
    watched = Workspace(workspace.env, workspace.project, workspace.agent or first)
    if register:
        snapshot = watched.scan(nested=False)
        found = pieces(snapshot, ["bridge"], is_named=True)
        if not to_change(found, removes=False):
            state = "is registered already" if found else "does not exist"
            raise Refusal(f"The bridge for {snapshot.agents[0].title} {state}.")
        write(watched, snapshot, lambda action: set_up(action, found))
        return
    if is_given("dry_run"):
        raise click.UsageError("--dry-run goes with --register.")

    def look() -> tuple[str, Disk]:
        snapshot = watched.scan(nested=False)
        return snapshot.agents[0].startup_text(), snapshot.disk

    _BRIDGES.get(workspace.agent or first, _BRIDGES[first]).serve(look, bridges_of(watched))
