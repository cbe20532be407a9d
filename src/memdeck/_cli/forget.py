"""`memdeck forget`."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import click

from .._actions.action import Action
from .._actions.copies import Copy, keys_for, same_facts, similar_facts
from .._actions.forget import STILL_ELSEWHERE, forget, texts_of
from .._agents.memory import MemoryFile
from .._model.display import count, one_line
from .._model.errors import Refusal
from .._model.secrets import masked
from .._workspace.workspace import Workspace
from . import output
from .session import Command, carry_out, dry_run_option, preview, report_problems, with_workspace


@click.command("forget", cls=Command)
@click.argument("text")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--with-children", is_flag=True, help="Also delete what is nested below it.")
@click.option("--no-undo", is_flag=True, help="Keep no copy, and clear it from memdeck's history. For secrets.")
@dry_run_option
@with_workspace
def forget_command(
    workspace: Workspace, text: str, yes: bool, with_children: bool, no_undo: bool, dry_run: bool
) -> None:
    """Delete every fact that is the same as TEXT, and proposals to add it."""
    if not text.strip():
        raise click.UsageError("TEXT is empty.")
    snapshot = workspace.scan()
    keys = keys_for(snapshot, text)
    same = same_facts(snapshot, keys)
    doomed = [copy for copy in same if copy.is_selected]
    report_problems(snapshot)
    _name_what_stays([copy for copy in same if not copy.is_selected] + similar_facts(snapshot, text, keys))
    if not doomed:
        if no_undo and yes and not dry_run and (erased := workspace.erase_traces([text])):
            output.note(
                f"No memory file has it any more. Removed {count(erased, 'history record')} that did. {STILL_ELSEWHERE}"
            )
            return
        raise Refusal(f"No fact that memdeck may delete is the same as “{masked(text)}”.")
    parent = next((copy for copy in doomed if any(child.key not in keys for child in copy.children)), None)
    if parent and not with_children:
        children = count(len(parent.children), "child", "children")
        raise Refusal(f"In {_where(parent)} it has {children}, which would go too. Add --with-children to allow that.")
    plan = forget(Action(snapshot), doomed)
    if not yes and not dry_run:
        if not sys.stdin.isatty():
            raise Refusal("There is no terminal to ask on. Add --yes to delete, or --dry-run to look.")
        preview(plan, to_stderr=True)
        if not click.confirm("Delete" + " for good" * no_undo + "?", err=True):
            raise Refusal("Nothing was deleted.")
    carry_out(workspace, snapshot, plan, dry_run, recorded=not no_undo)
    if no_undo and not dry_run:
        erased = workspace.erase_traces(texts_of(doomed))
        output.note(f"No copy is kept; removed {count(erased, 'history record')} that held it. {STILL_ELSEWHERE}")


def _name_what_stays(copies: Sequence[Copy]) -> None:
    for copy in copies:
        text = one_line(masked(copy.fact.text), 80) if copy.fact else ""
        output.note(f"Left alone ({copy.doubt or copy.locked}): {_where(copy)}: {text}")


def _where(copy: Copy) -> str:
    return f"{copy.path}:{copy.fact.start + 1}" if copy.fact and isinstance(copy.holder, MemoryFile) else str(copy.path)
