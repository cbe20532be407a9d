"""The `memdeck` command, and the app when it is given no subcommand."""

import importlib
import sys
from typing import Any

import click

from .._system.streams import is_terminal
from .output import printable
from .session import Group, open_workspace

# Each module is imported only when one of its commands runs, which spares `list` 114 ms.
_MODULES = {
    "list": "looking",
    "show": "looking",
    "budget": "budget",
    "facts": "looking",
    "related": "related",
    "why": "origins",
    "traces": "origins",
    "verify": "verify",
    "audit": "audit",
    "forgotten": "forgotten",
    "check": "checks",
    "fix": "checks",
    "projects": "looking",
    "inbox": "inbox",
    "add": "edit",
    "edit": "edit",
    "move": "edit",
    "replace": "replace",
    "share": "share",
    "section": "sections",
    "note": "sections",
    "forget": "prune",
    "export": "transfer",
    "import": "transfer",
    "undo": "history",
    "redo": "history",
    "history": "history",
    "reload": "running",
    "bridge": "running",
    "setup": "setup",
    "notice": "notice",
}


class _Main(Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.exceptions.NoArgsIsHelpError:  # It is a group's help, which has its own usage line.
            raise
        except click.UsageError as error:  # It may quote a secret, or a file's name as the shell expanded it.
            raise click.UsageError(printable(error.format_message()), error.ctx) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(
            importlib.import_module(f".{_MODULES[cmd_name]}", __package__), f"{cmd_name}_command"
        )
        return command


@click.group(cls=_Main, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--demo", is_flag=True, help="Use a throwaway sample home. With a command, it implies --dry-run.")
@click.version_option(package_name="memdeck")
@click.pass_context
def main(context: click.Context, demo: bool) -> None:
    """Review, prune and reload what your coding agents remember. Without a command, open the app."""
    context.meta["memdeck.demo"] = demo
    if context.invoked_subcommand:
        if demo:  # Undo would go with the sample, and a command can name a real file.
            context.meta["memdeck.dry_run"] = True
        return
    if context.meta.get("memdeck.reveal"):
        raise click.UsageError("--reveal goes with a command. The app has a key for it, which its help names.")
    if not is_terminal(sys.stdin) or not is_terminal(sys.stdout):
        raise click.UsageError("The app needs a terminal. For scripts there are commands, such as `memdeck list`.")
    context.exit(context.obj(open_workspace(context)))
