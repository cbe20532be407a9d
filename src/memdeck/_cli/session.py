"""What every command shares: its options and its workspace."""

import functools
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from .._agents import AGENTS
from .._core.projects import Projects
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._system.environment import Environment
from .._system.paths import is_absolute
from .._text.encoding import named
from .._text.errors import (
    CannotEncode,
    HasChildren,
    NeedsAgent,
    NeedsTier,
    NotText,
    OnlyWaiting,
    Refusal,
    UnclearCopy,
    UnclearMask,
    in_words,
)
from . import output

# The flag that gets past a refusal. Actions say only what is wrong, since the app shows their words too.
_ADVICE: dict[type[Refusal], str] = {
    CannotEncode: "Add --convert to convert it to UTF-8, or name another encoding with --encoding NAME.",
    HasChildren: "Add --with-children to allow that.",
    NeedsAgent: "Name one with --agent.",
    NeedsTier: "Add --to global or --to project.",
    NotText: "Or name the file's encoding with --encoding NAME.",
    OnlyWaiting: "A waiting change is moved with `inbox apply --to`.",
    UnclearCopy: "Name its file with --in, or move it in the app.",
    UnclearMask: "--reveal prints secrets whole.",
}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def required_text(context: click.Context, argument: click.Parameter, text: str) -> str:
    if not text.strip():
        raise click.UsageError(f"{argument.human_readable_name} is empty.")
    return text


def _encoding_name(name: str) -> str:
    try:
        named(name).encode("a")
    except (LookupError, ValueError):
        examples = "cp1252, cp1251, shift_jis and gb18030"
        raise click.BadParameter(f"no encoding is named “{name}”. Some are {examples}.") from None
    return name


def remember(context: click.Context, option: click.Parameter, value: str | bool | None) -> None:
    """Keep an option's value in the context, for an option that is not passed to its command."""
    if value not in (None, False):
        context.meta[f"memdeck.{option.name}"] = value


def shared_options() -> list[click.Parameter]:
    """The options of every command. They work before or after the subcommand."""
    common: dict[str, Any] = {"expose_value": False, "callback": remember}
    return [
        click.Option(
            ["-C", "folder"],
            type=click.Path(file_okay=False, readable=False),
            metavar="DIR",
            help="Work on this project.",
            **common,
        ),
        click.Option(["--agent"], type=click.Choice(list(AGENTS)), help="Only this agent.", **common),
        click.Option(
            ["--encoding"],
            type=_encoding_name,
            metavar="NAME",
            help="Read files that are not UTF-8 in this encoding.",
            **common,
        ),
        click.Option(["--reveal"], is_flag=True, help="Print secrets whole.", **common),
    ]


class Command(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += shared_options()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A fact may begin with a dash, as in "- Use pnpm". No option's name holds a space, so that is text."""
        takes_value = {name for p in self.params if isinstance(p, click.Option) and not p.is_flag for name in p.opts}
        options: list[str] = []
        texts: list[str] = []
        for above, argument in zip(["", *args], args, strict=False):
            is_value = above in takes_value and options[-1:] == [above]
            is_folder = argument.startswith("-C") and is_absolute(argument[2:])
            is_dashed_text = re.match(r"-[^=\s]*\s", argument) and not is_folder
            is_option = argument.startswith("-") and argument != "-" and not is_dashed_text
            (options if is_value or is_option else texts).append(argument)
        if "--" not in args and any(text.startswith("-") for text in texts):
            args = [*options, "--", *texts]
        return super().parse_args(ctx, args)


class Group(click.Group):
    command_class = Command
    group_class = type

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += shared_options()


def open_workspace(context: click.Context) -> Workspace:
    if context.meta.get("memdeck.demo"):
        from .._demo import sample_workspace

        sample = context.with_resource(sample_workspace())
        return Workspace(sample.env, sample.project, context.meta.get("memdeck.agent"))
    try:
        folder = Path(os.path.abspath(context.meta.get("memdeck.folder", ".")))
    except FileNotFoundError:
        raise click.UsageError("The current folder no longer exists.") from None
    env = Environment.current()._replace(encoding=context.meta.get("memdeck.encoding", ""))
    workspace = Workspace(env, folder, context.meta.get("memdeck.agent"))
    if not os.path.isdir(folder):
        # The memory of a project whose folder is gone can still be opened.
        known = Projects(workspace.scan(nested=False)).all
        if all(project.path != workspace.project for project in known):
            raise click.UsageError(f"{folder} does not exist, and no agent knows it as a project.")
    return workspace


def with_workspace(function: Callable[..., int | None]) -> Callable[..., None]:
    """Pass the workspace first, recover from a crash, and turn a refusal into exit status 1."""

    @functools.wraps(function)
    def command(**options: Any) -> None:
        context = click.get_current_context()
        workspace = open_workspace(context)
        status, failure = 1, ""
        for notice in workspace.recover():
            output.note(notice)
        try:
            status = function(workspace, **options) or 0
            output.flush()
        except Refusal as error:
            failure = _with_advice(error, context.command)
        except BrokenPipeError:
            raise  # Whoever was reading has had enough, and click ends quietly.
        except OSError as error:
            status, failure = 1, in_words(error)
        for notice in workspace.take_notices():
            output.note(notice)
        if failure:
            output.note(f"memdeck: {failure}")
        context.exit(status)

    return command


def _with_advice(error: Refusal, command: click.Command) -> str:
    can_convert = any(option.name == "convert" for option in command.params)
    advice = _ADVICE.get(type(error))
    if advice is None or (isinstance(error, CannotEncode) and not can_convert):
        return str(error)
    return ("\n" if "\n" in str(error) else " ").join([str(error), advice])


def report_problems(snapshot: Snapshot) -> None:
    for problem in snapshot.problems():
        output.warn(problem)
