"""How every command writes: show the plan, or ask, commit it and say what was done."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

import click

from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._disk.plan import Plan, Purpose
from .._features.running.reload import advice
from .._features.writing.action import Operation, planned
from .._system.streams import drop_typed_ahead, is_terminal
from .._text.display import count
from .._text.errors import Refusal
from . import output
from .session import remember

# The flags that say how to write. They are read here, so the commands need not pass them on.
flag = partial(click.option, is_flag=True, expose_value=False, callback=remember)
yes_option = flag("--yes", "-y", help="Do not ask. Needed without a terminal; does not imply --force.")
convert_option = flag("--convert", help="Convert a file to UTF-8 if its encoding cannot hold the text.")


def dry_run_option(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `--dry-run` and `--force`, which every command that writes has."""
    force = flag("--force", help="Write in spite of a harm.")
    return flag("--dry-run", help="Print the diff and write nothing.")(force(command))


def is_given(name: str) -> bool:
    return f"memdeck.{name}" in click.get_current_context().meta


def write(
    workspace: Workspace, snapshot: Snapshot, operation: Operation, question: str = "", summary: Sequence[str] = ()
) -> None:
    """`summary` is shown below the diff, or else before the result."""
    carry_out(workspace, snapshot, planned(snapshot, operation, is_given("convert")), question, summary)


def carry_out(
    workspace: Workspace, snapshot: Snapshot, plan: Plan, question: str = "", summary: Sequence[str] = ()
) -> None:
    """Commit the plan and report it. With a `question`, show it first. One that does harm has to be forced."""
    if is_given("dry_run"):
        _preview(plan, summary)
        return
    if plan.harms and not is_given("force"):
        raise Refusal("\n".join([*plan.harms, "Nothing was written. --dry-run shows the diff, and --force writes it."]))
    if plan.guesses:
        question = _question_about_encodings(plan)
    elif is_given("yes"):
        question = ""
    if question:
        _confirm(plan, question, summary)
    workspace.commit(plan)
    for line in () if question else summary:
        output.note(line)
    _report(workspace, snapshot, plan._replace(harms=(), warnings=(), notices=()) if question else plan)


def _preview(plan: Plan, summary: Sequence[str], to_stderr: bool = False) -> None:
    diffs = plan.diffs(Purpose.MEMORY, Purpose.BOOKKEEPING, Purpose.DERIVED) or plan.diffs(Purpose.OWN)
    output.diffs(diffs, to_stderr)
    output.flush()
    for line in summary:
        output.note(line)
    for description in dict.fromkeys(record.description for record in plan.erased):
        output.note(f"Erases from the history: {description}")
    if plan.all_clear:
        output.note(plan.all_clear)
    for caution in (*plan.cautions, *plan.notices):
        output.warn(caution)


def _question_about_encodings(plan: Plan) -> str:
    """What to ask about its guesses. Refuses if nobody will see the text, since no flag can confirm a guess."""
    if not is_terminal(sys.stdin) or is_given("yes"):
        advice = "Nothing was written. Name the encoding with --encoding NAME, or confirm it at a prompt or in the app."
        raise Refusal("\n".join([*plan.guesses, advice]))
    return "Does the text read right? If not, name its encoding with --encoding NAME. Write?"


def _confirm(plan: Plan, question: str, summary: Sequence[str]) -> None:
    _require_terminal()
    _preview(plan, summary, to_stderr=True)
    require_yes(question, has_undo=plan.is_recorded)


def require_yes(question: str, otherwise: str = "Nothing was changed.", has_undo: bool = False) -> None:
    """Without undo, what was typed before the question is no answer to it."""
    _require_terminal()
    if not has_undo:
        drop_typed_ahead()
    if not click.confirm(question, err=True):
        raise Refusal(otherwise)


def _require_terminal() -> None:
    if not is_terminal(sys.stdin):
        raise Refusal("There is no terminal to ask on. Add --yes to go ahead, or --dry-run to look.")


def _report(workspace: Workspace, before: Snapshot, plan: Plan) -> None:
    for warning in (*plan.harms, *plan.warnings):
        output.warn(warning)
    if plan.verb != "do":
        output.note(f"{plan.verb.capitalize()}ne: {plan.label}.")
    elif plan.is_recorded:
        output.note(f"Done: {plan.label}. `memdeck undo` takes it back.")
    else:
        cleared = f", and it went from {count(len(plan.erased), 'history record')} too" if plan.erased else ""
        output.note(f"Done: {plan.label}. There is no undo{cleared}.")
    for path in plan.memory_paths:
        output.note(f"  {path}")
    if plan.all_clear:
        output.note(plan.all_clear)
    for line in (*plan.notices, *plan.remains, *advice(workspace, plan, before, workspace.scan(nested=False))):
        output.note(line)
