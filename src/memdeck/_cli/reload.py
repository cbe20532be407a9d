"""`memdeck reload` and `memdeck bridge`."""

from __future__ import annotations

import base64
import sys

import click

from .._workspace.workspace import Workspace
from . import output
from .session import Command, report_problems, with_workspace


@click.command("reload", cls=Command)
@with_workspace
def reload_command(workspace: Workspace) -> int:
    """Read everything again, say what loads, and reload a running agent."""
    snapshot = workspace.scan(nested=False)
    results = workspace.reload(snapshot)
    for result in results:
        (output.note if result.is_refusal else output.data)(result.message)
        if result.to_type:
            _copy(workspace, result.to_type)
    report_problems(snapshot)
    return int(any(result.is_refusal for result in results))


def _copy(workspace: Workspace, text: str) -> None:
    from .._workspace.clipboard import COPIED, SENT_TO_TERMINAL, copy_with_tool

    sys.stdout.flush()
    if copy_with_tool(text, workspace.env):
        output.note(COPIED)
    elif sys.stderr.isatty():
        click.echo(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a", nl=False, err=True)
        output.note(SENT_TO_TERMINAL)


@click.command("bridge", cls=Command)
@with_workspace
def bridge_command(workspace: Workspace) -> None:
    """Run the MCP server that makes Gemini CLI reload when its memory changes.

    Register it once: gemini mcp add --scope user memdeck memdeck bridge
    """
    from .bridge import Bridge

    Bridge(Workspace(workspace.env, workspace.project, workspace.agent or "gemini")).serve()
