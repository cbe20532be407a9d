"""`memdeck forget`."""

import click

from .._core.workspace import Workspace
from .._features.prune.forget import erase_forgotten, forget, require_no_other_children
from .._features.writing.action import planned
from .._features.writing.copies import every_copy, keys_for, left_alone, related_facts
from .._text.errors import Refusal
from . import output
from .related import related_index
from .session import Command, report_problems, required_text, with_workspace
from .writing import carry_out, dry_run_option, yes_option


@click.command("forget", cls=Command)
@click.argument("text", callback=required_text)
@yes_option
@click.option("--with-children", is_flag=True, help="Also delete what is nested below it.")
@click.option("--no-undo", is_flag=True, help="Keep no copy, and clear it from memdeck's history. For secrets.")
@dry_run_option
@with_workspace
def forget_command(workspace: Workspace, text: str, with_children: bool, no_undo: bool) -> None:
    """Delete every copy of a fact and the proposals to add it, and name related facts."""
    snapshot = workspace.scan()
    keys = keys_for(snapshot, text)
    same = every_copy(snapshot, keys)
    doomed = [copy for copy in same if copy.is_selected]
    report_problems(snapshot)
    spots = {copy.place.spot for copy in same} | {
        (c.place.holder_key, child.start) for c in doomed for child in c.children
    }
    related = related_facts(snapshot, text, keys, related_index(snapshot, text))
    for line in left_alone([*same, *(copy for copy in related if copy.place.spot not in spots)]):
        output.note(line)
    if not with_children:
        require_no_other_children(doomed, keys)
    if doomed:
        plan = planned(snapshot, lambda action: forget(action, doomed, no_undo))
    else:
        plan = planned(snapshot, lambda action: erase_forgotten(action, text) if no_undo else "")
        if not (plan.steps or plan.erased or plan.caches):
            raise Refusal(f"No fact that memdeck may delete is the same as “{text}”.")
    carry_out(workspace, snapshot, plan, "Delete for good?" if no_undo else "Delete?")
