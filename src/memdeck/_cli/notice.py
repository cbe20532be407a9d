"""`memdeck notice`, which an agent runs at every start. It imports nothing that writes."""

import json

import click

from .._core.snapshot import Snapshot
from .._text.display import count
from . import output
from .session import Command, open_workspace


@click.command("notice", cls=Command)
@click.pass_context
def notice_command(context: click.Context) -> None:
    """For an agent's start-up hook: print one line of JSON for the user, if something waits."""
    try:
        if number := _waiting(open_workspace(context).scan(nested=False)):
            message = f"{count(number, 'change')} to memory {'waits' if number == 1 else 'wait'} for you. Run memdeck."
            # Any other text on standard output might be passed to the model.
            output.data(json.dumps({"systemMessage": message}))
            output.flush()
    except Exception as error:  # The agent has to start all the same. An error's own words may quote memory.
        output.note(f"memdeck could not look ({type(error).__name__}). `memdeck inbox list` says why.")


def _waiting(snapshot: Snapshot) -> int:
    return len(snapshot.waiting())
