"""`memdeck related`."""

from __future__ import annotations

import click

from .._actions.copies import keys_for
from .._model.display import one_line
from .._workspace.related import Related, RelatedIndex
from .._workspace.workspace import Workspace
from . import output
from .session import Command, json_option, report_problems, with_workspace


@click.command("related", cls=Command)
@click.argument("text")
@json_option
@with_workspace
def related_command(workspace: Workspace, text: str, as_json: bool) -> int:
    """List the facts that may restate TEXT, or contradict it."""
    if not text.strip():
        raise click.UsageError("TEXT is empty.")
    snapshot = workspace.scan()
    found = RelatedIndex(snapshot.files).related(text, keys_for(snapshot, text))
    if as_json:
        output.as_json(facts=[_described(related) for related in found])
    else:
        for (file, fact), _ in found:
            output.exact_row(f"{file.source}:{fact.start + 1}:", " ".join(fact.text.split()))
    report_problems(snapshot)
    if not found:
        output.note(f"No fact seems related to “{one_line(text, 200)}”.")
    return int(not found)


def _described(related: Related) -> dict[str, object]:
    file, fact = related.located
    return {
        "agent": file.agent,
        "tier": file.tier,
        "path": str(file.source),
        "line": fact.start + 1,
        "end_line": fact.end,
        "text": fact.text,
        "score": round(related.score, 3),
    }
