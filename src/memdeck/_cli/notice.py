"""`memdeck notice`, which an agent runs at every start."""

import json

import click

from .._core.workspace import Workspace
from .._features.inbox.counting import fixes_waiting
from .._text.display import count
from . import output
from .session import Command, open_workspace


@click.command("notice", cls=Command)
@click.pass_context
def notice_command(context: click.Context) -> None:
    """For an agent's start-up hook: print `{"systemMessage": ...}` if something waits. Always exits 0."""
    try:
        if number := _waiting(open_workspace(context)):
            message = f"{count(number, 'change')} to memory {'waits' if number == 1 else 'wait'} for you. Run memdeck."
            # Any other text on standard output might be passed to the model.
            output.data(json.dumps({"systemMessage": message}))
            output.flush()
    except Exception as error:  # The agent has to start all the same. An error's own words may quote memory.
        output.note(f"memdeck could not look ({type(error).__name__}). `memdeck inbox list` says why.")


def _waiting(workspace: Workspace) -> int:
    snapshot = workspace.scan(nested=False)
    if workspace.visit(snapshot):
        snapshot = workspace.scan(nested=False)
    return len(snapshot.waiting()) + fixes_waiting(snapshot, workspace.agent)
