"""How every command writes: show the plan, or ask, commit it and say what was done."""

from __future__ import annotations

import sys

import click

from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._disk.plan import Plan, Purpose
from .._features.running.reload import advice
from .._system.streams import is_terminal
from .._text.display import count
from .._text.errors import Refusal
from . import output
from .encoding import question_about_encodings
from .session import is_forced


def carry_out(workspace: Workspace, snapshot: Snapshot, plan: Plan, dry_run: bool, question: str = "") -> None:
    """Commit the plan and report it. With a `question`, show it first. One that does harm has to be forced."""
    if dry_run:
        _preview(plan)
        return
    if plan.harms and not is_forced():
        raise Refusal("\n".join([*plan.harms, "Nothing was written. --dry-run shows the diff, and --force writes it."]))
    if plan.guesses:
        question = question_about_encodings(plan)
    if question:
        _confirm(plan, question)
    workspace.commit(plan)
    _report(workspace, snapshot, plan)


def _preview(plan: Plan, to_stderr: bool = False) -> None:
    diffs = plan.diffs(Purpose.MEMORY, Purpose.BOOKKEEPING, Purpose.DERIVED) or plan.diffs(Purpose.OWN)
    output.diffs(diffs, to_stderr)
    for description in dict.fromkeys(record.description for record in plan.erased):
        output.note(f"Erases from the history: {description}")
    for caution in (*plan.cautions, *plan.notices):
        output.warn(caution)


def _confirm(plan: Plan, question: str) -> None:
    if not is_terminal(sys.stdin):
        raise Refusal("There is no terminal to ask on. Add --yes to go ahead, or --dry-run to look.")
    _preview(plan, to_stderr=True)
    if not click.confirm(question, err=True):
        raise Refusal("Nothing was changed.")


def _report(workspace: Workspace, before: Snapshot, plan: Plan) -> None:
    for warning in (*plan.harms, *plan.warnings):
        output.warn(warning)
    if plan.verb != "do":
        output.note(f"{plan.verb.capitalize()}ne: {plan.label}.")
    elif plan.is_recorded:
        output.note(f"Done: {plan.label}. `memdeck undo` takes it back.")
    else:
        cleared = count(len(plan.erased), "history record")
        output.note(f"Done: {plan.label}. There is no undo, and it went from {cleared} too.")
    for path in plan.memory_paths:
        output.note(f"  {path}")
    for line in (*plan.notices, *plan.remains, *advice(workspace, plan, before, workspace.scan(nested=False))):
        output.note(line)
