"""`memdeck check`."""

from __future__ import annotations

import click

from .._checks import check
from .._workspace.workspace import Workspace
from . import output
from .session import Command, json_option, report_problems, with_workspace


@click.command("check", cls=Command)
@click.option("--all", "with_dismissed", is_flag=True, help="Include dismissed findings.")
@json_option
@with_workspace
def check_command(workspace: Workspace, with_dismissed: bool, as_json: bool) -> int:
    """Find stale, repeated and unsafe facts. Exits 1 if there are any."""
    snapshot = workspace.scan()
    findings = [
        {
            "rule": f.rule,
            "path": str(f.place.path),
            "line": None if f.place.line is None else f.place.line + 1,
            "message": f.message,
        }
        for f in check(snapshot, with_dismissed)
    ]
    if as_json:
        output.as_json(findings=findings)
    else:
        for finding in findings:
            place = f"{finding['path']}:{finding['line']}" if finding["line"] else finding["path"]
            output.row(f"{place}: {finding['rule']} {finding['message']}")
    report_problems(snapshot)
    return int(bool(findings))
