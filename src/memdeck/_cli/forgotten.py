"""`memdeck forgotten`."""

import click

from .._core.workspace import Workspace
from .._features.prune.forgotten_list import listed, unlist
from .._features.writing.copies import keys_for
from .._features.writing.unmasking import the_one_masked
from .._text.display import iso_time
from .._text.errors import Refusal
from . import output
from .session import Group, json_option, with_workspace
from .writing import dry_run_option, write


@click.group("forgotten", cls=Group)
def forgotten_command() -> None:
    """What you deleted or discarded, which memdeck points out when it returns."""


@forgotten_command.command("list")
@json_option
@with_workspace
def list_command(workspace: Workspace, as_json: bool) -> None:
    """List what you deleted or discarded, the latest first."""
    entries = listed(workspace.scan(nested=False))
    if as_json:
        output.as_json(facts=[{"text": each.text, "how": each.how, "time": iso_time(each.time)} for each in entries])
    else:
        for entry in entries:
            output.row(iso_time(entry.time), f"{entry.how:9}", output.unwrapped(entry.text))


@forgotten_command.command("clear")
@click.argument("text", required=False)
@dry_run_option
@with_workspace
def clear_command(workspace: Workspace, text: str | None) -> None:
    """Take TEXT, or everything, off the forgotten list."""
    snapshot = workspace.scan(nested=False)
    entries = listed(snapshot)
    if text is not None:
        real = the_one_masked(text, [(f"Listed on {iso_time(each.time)}", each.text) for each in entries])
        keys = keys_for(snapshot, real)
        entries = [entry for entry in entries if entry.text == real or keys.intersection(entry.keys)]
        if not entries:
            raise Refusal(f"“{text}” is not on the list. `memdeck forgotten list` shows what is.")
    write(workspace, snapshot, lambda action: unlist(action, {entry.text for entry in entries}))
