"""What every command shares: its options, its workspace and its way of writing."""

from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from .._agents import AGENTS
from .._disk.environment import Environment
from .._model.errors import CannotEncode, Refusal
from .._model.plan import Plan, Purpose
from .._workspace.snapshot import Snapshot
from .._workspace.workspace import Workspace
from . import output

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Print the diff and write nothing.")


def shared_options() -> list[click.Parameter]:
    """They work before or after the subcommand."""

    def remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
        if value is not None:
            context.meta[f"memdeck.{option.name}"] = value

    common: dict[str, Any] = {"expose_value": False, "callback": remember}
    return [
        click.Option(
            ["-C", "folder"], type=click.Path(file_okay=False), metavar="DIR", help="Work on this project.", **common
        ),
        click.Option(["--agent"], type=click.Choice(list(AGENTS)), help="Only this agent.", **common),
    ]


class Command(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += shared_options()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A fact may begin with a dash, as in "- Use pnpm". No option's name holds a space, so that is text."""
        takes_value = {name for p in self.params if isinstance(p, click.Option) and not p.is_flag for name in p.opts}
        texts = [
            at
            for at, argument in enumerate(args)
            if re.match(r"-[^=\s]*\s", argument)
            and not argument.startswith("-C/")
            and (not at or args[at - 1] not in takes_value)
        ]
        if texts and "--" not in args:
            args = [
                *(argument for at, argument in enumerate(args) if at not in texts),
                "--",
                *(args[at] for at in texts),
            ]
        return super().parse_args(ctx, args)


class Group(click.Group):
    command_class = Command
    group_class = type

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += shared_options()


def open_workspace(context: click.Context) -> Workspace:
    try:
        folder = Path(os.path.abspath(context.meta.get("memdeck.folder", ".")))
    except FileNotFoundError:
        raise click.UsageError("The current folder no longer exists.") from None
    workspace = Workspace(Environment.current(), folder, context.meta.get("memdeck.agent"))
    if not folder.is_dir():
        from .._workspace.projects import Projects

        # The memory of a project whose folder is gone can still be opened.
        if all(project.path != workspace.project for project in Projects(workspace.scan(nested=False)).all):
            raise click.UsageError(f"{folder} does not exist, and no agent knows it as a project.")
    return workspace


def with_workspace(function: Callable[..., int | None]) -> Callable[..., None]:
    """Pass the workspace first, recover from a crash, and turn a refusal into exit status 1."""

    @functools.wraps(function)
    def command(**options: Any) -> None:
        context = click.get_current_context()
        workspace = open_workspace(context)
        for notice in workspace.recover():
            output.note(notice)
        try:
            status = function(workspace, **options)
        except Refusal as error:
            can_convert = isinstance(error, CannotEncode) and "convert" in options
            output.note(f"memdeck: {error}" + " Add --convert to convert it to UTF-8." * can_convert)
            status = 1
        sys.stdout.flush()
        context.exit(status or 0)

    return command


def report_problems(snapshot: Snapshot) -> None:
    for problem in snapshot.problems():
        output.note(f"warning: {problem}")


def preview(plan: Plan, to_stderr: bool = False) -> None:
    diffs = plan.diffs(Purpose.MEMORY, Purpose.BOOKKEEPING, Purpose.DERIVED) or plan.diffs(Purpose.OWN)
    output.diffs(diffs, to_stderr)
    _warn(plan)


def carry_out(workspace: Workspace, snapshot: Snapshot, plan: Plan, dry_run: bool, recorded: bool = True) -> None:
    if dry_run:
        preview(plan)
        return
    workspace.commit(plan, recorded)
    _warn(plan)
    report(workspace, plan, f"Done: {plan.label}." + " `memdeck undo` takes it back." * recorded, snapshot)


def report(workspace: Workspace, plan: Plan, headline: str, *before: Snapshot) -> None:
    output.note(headline)
    for path in plan.memory_paths:
        output.note(f"  {path}")
    if advice := workspace.advice(plan, *before, workspace.scan(nested=False)):
        output.note(advice)


def _warn(plan: Plan) -> None:
    for warning in plan.warnings:
        output.note(f"warning: {warning}")
