"""`memdeck undo`, `redo` and `history`."""

from __future__ import annotations

import time

import click

from .._model.display import age, count, iso_time
from .._store.records import Verb
from .._workspace.workspace import Workspace
from . import output
from .session import Command, dry_run_option, json_option, preview, report, with_workspace

entry_argument = click.argument("entry", type=int, required=False)


@click.command("undo", cls=Command)
@entry_argument
@dry_run_option
@with_workspace
def undo_command(workspace: Workspace, entry: int | None, dry_run: bool) -> None:
    """Undo this project's last action, or the history's ENTRY."""
    _replay(workspace, "undo", entry, dry_run)


@click.command("redo", cls=Command)
@entry_argument
@dry_run_option
@with_workspace
def redo_command(workspace: Workspace, entry: int | None, dry_run: bool) -> None:
    """Redo what was last undone, or the history's ENTRY."""
    _replay(workspace, "redo", entry, dry_run)


def _replay(workspace: Workspace, verb: Verb, entry: int | None, dry_run: bool) -> None:
    if dry_run:
        preview(workspace.replaying(verb, entry)[1])
    else:
        plan = workspace.replay(verb, entry)
        report(workspace, plan, f"{verb.capitalize()}ne: {plan.label}.")


@click.command("history", cls=Command)
@click.option("--clear", is_flag=True, help="Empty this project's history. This cannot be undone.")
@dry_run_option
@json_option
@with_workspace
def history_command(workspace: Workspace, clear: bool, dry_run: bool, as_json: bool) -> None:
    """List this project's actions, the newest first."""
    entries = workspace.history.entries()
    if clear and not dry_run:
        workspace.clear_history()
        output.note(f"Cleared {count(len(entries), 'entry', 'entries')} from this project's history.")
    elif as_json:
        output.as_json(
            entries=[
                {
                    "id": number,
                    "time": heading and iso_time(heading.time),
                    "label": heading.label if heading else problem,
                    "state": "unreadable" if problem else "undone" if is_undone else "done",
                    "paths": heading.paths if heading else [],
                }
                for number, heading, is_undone, problem in entries
            ]
        )
    else:
        for number, heading, is_undone, problem in entries:
            when = age(time.time() - heading.time) if heading else ""
            output.row(f"{number:4}", f"{when:14}", heading.label if heading else problem, "(undone)" * is_undone)
