"""`memdeck add`, `edit` and `move`."""

import click

from .._core.workspace import Workspace
from .._features.edit.add import add_fact
from .._features.edit.move import move_facts, the_one_to_move
from .._features.edit.reword import reword
from .._features.writing.copies import copies_named, every_copy, keys_for, left_alone
from .._features.writing.masks import unmasked
from .._features.writing.places import agent_for, destination_named, file_named
from . import output
from .session import Command, report_problems, with_workspace
from .writing import convert_option, dry_run_option, write

to_option = click.option(
    "--to", required=True, metavar="PLACE", help="global, project or private, for that tier's main file; or a FILE."
)
under_option = click.option("--under", metavar="HEADING", help="At the end of this heading's own text.")
in_option = click.option("--in", "within", metavar="FILE", help="Only the copy in this file.")


@click.command("add", cls=Command)
@click.argument("text")
@to_option
@under_option
@convert_option
@dry_run_option
@with_workspace
def add_command(workspace: Workspace, text: str, to: str, under: str | None) -> None:
    """Add a fact at the end of a file, but never under a ban.

    Refused if the file has it. Without --agent, a tier is the first agent's that has one.
    """
    snapshot = workspace.scan()
    report_problems(snapshot)
    text = unmasked(snapshot, text)
    place = destination_named(snapshot, agent_for(snapshot, to), to, under)
    write(workspace, snapshot, lambda action: add_fact(action, place, text))


@click.command("edit", cls=Command)
@click.argument("text")
@click.argument("new")
@in_option
@convert_option
@dry_run_option
@with_workspace
def edit_command(workspace: Workspace, text: str, new: str, within: str | None) -> None:
    """Reword every fact that is the same as TEXT."""
    snapshot = workspace.scan()
    report_problems(snapshot)
    copies = copies_named(snapshot, text, None if within is None else file_named(snapshot, within), every_copy)
    if within is None:
        for line in left_alone(every_copy(snapshot, keys_for(snapshot, text))):
            output.note(line)
    write(workspace, snapshot, lambda action: reword(action, copies, new))


@click.command("move", cls=Command)
@click.argument("text")
@to_option
@under_option
@in_option
@convert_option
@dry_run_option
@with_workspace
def move_command(workspace: Workspace, text: str, to: str, under: str | None, within: str | None) -> None:
    """Move a fact, with its children. Refused if it is unclear which copy is meant."""
    snapshot = workspace.scan()
    report_problems(snapshot)
    copies = copies_named(snapshot, text, None if within is None else file_named(snapshot, within))
    place = destination_named(snapshot, snapshot.agent(copies[0].place.agent), to, under)
    fact = the_one_to_move(snapshot, copies, place)
    write(workspace, snapshot, lambda action: move_facts(action, [fact], place))
