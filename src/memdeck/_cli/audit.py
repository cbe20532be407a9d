"""`memdeck audit`."""

import click

from .._core.place import Place
from .._core.workspace import Workspace
from .._features.audit.doubts import ranked_by_doubt
from .._features.checks.check import check
from .._features.verify.keep import keep
from .._features.verify.standing import is_verified
from .._features.writing.copies import keys_for
from .._text.display import one_line
from .._text.errors import Refusal
from . import output
from .session import Group, json_option, report_problems, required_text, with_workspace
from .writing import dry_run_option, write


@click.group("audit", cls=Group)
def audit_command() -> None:
    """Go through the facts that are there already."""


@audit_command.command("list")
@json_option
@with_workspace
def list_command(workspace: Workspace, as_json: bool) -> None:
    """List the facts that nothing confirms, the most doubtful first."""
    snapshot = workspace.scan()
    ranked = ranked_by_doubt(snapshot, check(snapshot))
    if as_json:
        output.as_json(
            facts=[{**output.fact_fields(*located), "doubts": [d.words for d in doubts]} for located, doubts in ranked]
        )
    else:
        for located, doubts in ranked:
            output.fact_row(*located)
            for doubt in doubts:
                output.row("", doubt.words)
    report_problems(snapshot)


@audit_command.command("keep")
@click.argument("text", callback=required_text)
@dry_run_option
@with_workspace
def keep_command(workspace: Workspace, text: str) -> None:
    """Leave a fact out of audits and verdicts until it changes."""
    snapshot = workspace.scan()
    keys, files = keys_for(snapshot, text), filter(is_verified, snapshot.files)
    copies = [Place(file, fact) for file in files for fact in file.document.facts_with(keys)]
    if not copies:
        raise Refusal(f"No fact in the audit is the same as “{one_line(text, 200)}”.")
    write(workspace, snapshot, lambda action: keep(action, copies))
