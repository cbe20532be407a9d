"""`memdeck section` and `memdeck note`."""

import click

from .._core.place import FileFact, Place
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._features.edit.notes import merge_note, rename_note
from .._features.edit.sections import move_section, rename_section
from .._features.prune.forget import forget
from .._features.writing.copies import Copy
from .._features.writing.places import destination_named, file_named, note_named
from .._markdown.outline import section_named
from .._text.errors import LeftAlone
from .edit import to_option
from .session import Group, with_workspace
from .writing import convert_option, dry_run_option, write, yes_option


@click.group("section", cls=Group)
def section_command() -> None:
    """Move, delete or rename a section. HEADING is a heading in any letter case, or "Parent > Child"."""


@section_command.command("move")
@click.argument("file")
@click.argument("heading")
@to_option
@click.option("--under", metavar="HEADING", help="As the last subsection of this one.")
@convert_option
@dry_run_option
@with_workspace
def move_command(workspace: Workspace, file: str, heading: str, to: str, under: str | None) -> None:
    """Move a section whole. Where PLACE does not load at startup, a pointer stays."""
    snapshot = workspace.scan()
    section = _section(snapshot, file, heading)
    place = destination_named(snapshot, snapshot.agent(section.file.agent), to, under)
    write(workspace, snapshot, lambda action: move_section(action, *section, place))


@section_command.command("delete")
@click.argument("file")
@click.argument("heading")
@yes_option
@dry_run_option
@with_workspace
def delete_command(workspace: Workspace, file: str, heading: str) -> None:
    """Delete a section with its subsections."""
    snapshot = workspace.scan()
    section = _section(snapshot, file, heading)
    write(workspace, snapshot, lambda action: forget(action, [Copy(section)]), "Delete?")


@section_command.command("rename")
@click.argument("file")
@click.argument("heading")
@click.argument("new")
@convert_option
@dry_run_option
@with_workspace
def rename_command(workspace: Workspace, file: str, heading: str, new: str) -> None:
    """Give a section another heading."""
    snapshot = workspace.scan()
    section = _section(snapshot, file, heading)
    write(workspace, snapshot, lambda action: rename_section(action, *section, new))


def _section(snapshot: Snapshot, name: str, heading: str) -> FileFact:
    file = file_named(snapshot, name)
    if file.why_read_only:
        raise LeftAlone(file.path, file.why_read_only)
    return Place(file, section_named(file.document, heading, file.path.name).block)


@click.group("note", cls=Group)
def note_command() -> None:
    """Rename or merge private notes. A note may be given by its name alone."""


@note_command.command("rename")
@click.argument("file")
@click.argument("name")
@convert_option
@dry_run_option
@with_workspace
def rename_note_command(workspace: Workspace, file: str, name: str) -> None:
    """Rename a note. Its pointers and links follow."""
    snapshot = workspace.scan()
    note = note_named(snapshot, file)
    write(workspace, snapshot, lambda action: rename_note(action, note, name))


@note_command.command("merge")
@click.argument("file")
@click.argument("into")
@convert_option
@dry_run_option
@with_workspace
def merge_note_command(workspace: Workspace, file: str, into: str) -> None:
    """Merge a note into another, with no fact twice."""
    snapshot = workspace.scan()
    notes = note_named(snapshot, file), note_named(snapshot, into)
    write(workspace, snapshot, lambda action: merge_note(action, *notes))
