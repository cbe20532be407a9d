"""`memdeck replace`."""

from itertools import chain

import click

from .._core.workspace import Workspace
from .._features.edit.replace import hits, hits_elsewhere, replace
from .._features.writing.masks import unmasked_replacement
from .._features.writing.places import file_named
from .._text.display import count, one_line
from .._text.errors import Refusal
from . import output
from .session import Command, report_problems, with_workspace
from .writing import convert_option, dry_run_option, write, yes_option


@click.command("replace", cls=Command)
@click.argument("old")
@click.argument("new")
@click.option("--in", "within", multiple=True, metavar="FILE", help="Only in this file. Repeatable.")
@click.option("--all-projects", is_flag=True, help="In every project that an agent knows.")
@click.option("--parts", is_flag=True, help="Also where OLD is a part of an address, date, version, key or name.")
@yes_option
@convert_option
@dry_run_option
@with_workspace
def replace_command(
    workspace: Workspace, old: str, new: str, within: tuple[str, ...], all_projects: bool, parts: bool
) -> None:
    """Replace whole words, in the same letter case, in every tier of every agent."""
    if within and all_projects:
        raise click.UsageError("--in names the files, so it does not go with --all-projects.")
    snapshot = workspace.scan()
    named = {file.content.identity: file for file in (file_named(snapshot, name) for name in within)}
    old, new = unmasked_replacement(snapshot, old, new, list(named.values()))
    found = hits(snapshot, old, new, list(named.values()))
    if all_projects:
        found += chain.from_iterable(hits_elsewhere(snapshot, old, new, workspace.agent))
    if parts:
        found = [hit._replace(doubt="", is_part=False) if hit.is_part else hit for hit in found]
    report_problems(snapshot)
    for hit in found:
        if not hit.is_selected:
            output.note(f"Left alone ({hit.file.locked or hit.doubt}): {hit.where}: {one_line(hit.old, 80)}")
    if left := sum(len(hit.spans) for hit in found if hit.is_part and not hit.file.locked):
        output.note(f"Left {count(left, 'place')} where it is only a part of something. --parts replaces those too.")
    chosen = [hit for hit in found if hit.is_selected]
    if not chosen:
        raise Refusal(f"No text that memdeck may change has “{old}” as a whole word, in that letter case.")
    write(workspace, snapshot, lambda action: replace(action, chosen, old, new), "Replace?")
