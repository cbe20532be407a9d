"""`memdeck related`."""

import click

from .._core.workspace import Workspace
from .._features.search.related import RelatedIndex
from .._features.writing.copies import keys_for
from .._text.display import one_line
from . import output
from .session import Command, json_option, report_problems, required_text, with_workspace


@click.command("related", cls=Command)
@click.argument("text", callback=required_text)
@json_option
@with_workspace
def related_command(workspace: Workspace, text: str, as_json: bool) -> int:
    """List the facts that may restate TEXT, or contradict it."""
    snapshot = workspace.scan()
    found = RelatedIndex(snapshot.files).related(text, keys_for(snapshot, text))
    if as_json:
        output.as_json(facts=[{**output.fact_fields(*located), "score": round(score, 3)} for located, score in found])
    else:
        for located, _ in found:
            output.fact_row(*located)
    report_problems(snapshot)
    if not found:
        output.note(f"No fact seems related to “{one_line(text, 200)}”.")
    return int(not found)
