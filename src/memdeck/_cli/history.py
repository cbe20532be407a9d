"""`memdeck undo`, `redo` and `history`."""

import time

import click

from .._core.store.history import Entry
from .._core.workspace import Workspace
from .._features.history.undo import clear_history, replay
from .._text.display import age, count, iso_time
from . import output
from .session import Command, json_option, with_workspace
from .writing import carry_out, dry_run_option, is_given

entry_argument = click.argument("entry", type=int, required=False)


@click.command("undo", cls=Command)
@entry_argument
@dry_run_option
@with_workspace
def undo_command(workspace: Workspace, entry: int | None) -> None:
    """Undo this project's last action, or the history's ENTRY."""
    carry_out(workspace, workspace.scan(nested=False), replay(workspace, "undo", entry))


@click.command("redo", cls=Command)
@entry_argument
@dry_run_option
@with_workspace
def redo_command(workspace: Workspace, entry: int | None) -> None:
    """Redo what was last undone, or the history's ENTRY."""
    carry_out(workspace, workspace.scan(nested=False), replay(workspace, "redo", entry))


@click.command("history", cls=Command)
@click.option("--clear", is_flag=True, help="Empty this project's history. This cannot be undone.")
@dry_run_option
@json_option
@with_workspace
def history_command(workspace: Workspace, clear: bool, as_json: bool) -> None:
    """List this project's actions, the newest first."""
    entries = workspace.history.entries()
    if clear and not is_given("dry_run"):
        if (plan := clear_history(workspace)).erased or plan.steps:
            workspace.commit(plan)
        output.note(f"Cleared {count(len(entries), 'entry', 'entries')} from this project's history.")
    elif as_json:
        output.as_json(entries=[_described(entry) for entry in entries])
    else:
        for number, heading, is_undone, problem in entries:
            when, label = (age(time.time() - heading.time), heading.label) if heading else ("", problem)
            output.row(f"{number:4}", f"{when:14}", label, "(undone)" if is_undone else "")


def _described(entry: Entry) -> dict[str, object]:
    number, heading, is_undone, problem = entry
    if heading is None:
        return {"id": number, "time": None, "label": problem, "state": "unreadable", "paths": []}
    state = "undone" if is_undone else "done"
    return {
        "id": number,
        "time": iso_time(heading.time),
        "label": heading.label,
        "state": state,
        "paths": heading.paths,
    }
