"""`memdeck related`."""

import click

from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._features.meaning.reading import meaning_of
from .._features.search.related import RelatedIndex
from .._features.verify.pairs import verified_pairs
from .._features.writing.copies import keys_for
from .._text.display import one_line
from . import output
from .session import Command, json_option, report_problems, required_text, with_workspace


@click.command("related", cls=Command)
@click.argument("text", callback=required_text)
@json_option
@with_workspace
def related_command(workspace: Workspace, text: str, as_json: bool) -> int:
    """List at most five facts, other than its copies, that may restate or contradict TEXT."""
    snapshot = workspace.scan()
    index = related_index(snapshot, text)
    found = index.related(text, keys_for(snapshot, text))
    if as_json:
        output.as_json(facts=[{**output.fact_fields(*located), "score": round(score, 3)} for located, score in found])
    else:
        for located, _ in found:
            output.fact_row(*located)
    report_problems(snapshot)
    if not found:
        output.note(f"No fact seems related to “{one_line(text, 200)}”.")
    if index.meaning.gap and not index.meaning.gap.is_a_fault:
        output.note(index.meaning.caveat)
    return int(not found)


def related_index(snapshot: Snapshot, *texts: str) -> RelatedIndex:
    """By meaning too, if the model is there. `texts` are those to be looked up that may not be in memory."""
    meaning = meaning_of(snapshot, texts, lambda share: output.progress(f"Reading for meaning… {share:.0%}"))
    if meaning.vectors:
        output.progress("")
    if meaning.gap and meaning.gap.is_a_fault:
        output.warn(meaning.caveat)
    return RelatedIndex(snapshot.files, pairs=verified_pairs(snapshot)).with_meaning(meaning)
