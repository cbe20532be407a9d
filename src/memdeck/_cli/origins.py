"""`memdeck why` and `memdeck traces`."""

from functools import cache

import click

from .._core.place import Place
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._disk.repository import repository_root
from .._features.origins.chat_index import ChatIndex
from .._features.origins.origin import Origin, Origins, Source, blame_of
from .._features.origins.sentences import described
from .._features.prune.traces import Traces
from .._features.writing.copies import keys_for
from .._features.writing.masks import unmasked_even_if_gone
from .._text.display import iso_time, one_line
from . import output
from .session import Command, json_option, report_problems, required_text, with_workspace


def read_chats(snapshot: Snapshot) -> ChatIndex:
    """Catch up with the transcripts, and show the progress on a terminal."""
    index = ChatIndex(snapshot, lambda share: output.progress(f"Reading transcripts… {share:.0%}"))
    click.get_current_context().call_on_close(index.cache.close)
    output.progress("")
    if index.why_not_read:
        output.note(index.why_not_read)
    return index


@click.command("why", cls=Command)
@click.argument("text", callback=required_text)
@json_option
@with_workspace
def why_command(workspace: Workspace, text: str, as_json: bool) -> int:
    """Say who saved or proposed each copy of a fact, when, and after which words."""
    snapshot = workspace.scan()
    keys = keys_for(snapshot, text)
    copies = [Place(file, fact) for file in snapshot.files for fact in file.document.facts_with(keys)]
    changes = [item for item in snapshot.waiting() if any(fact.key in keys for fact in item.change.facts)]
    changes = [item for item in changes if not item.proposal.has_happened]
    found: list[tuple[str, str, int | None, Origin]] = []
    if copies or changes:
        origins = Origins(read_chats(snapshot), snapshot.env.state_folder, cache(lambda file: blame_of(snapshot, file)))
        found += [(c.file.agent, str(c.file.source), c.fact.start + 1, origins.of_fact(c)) for c in copies]
        found += [(c.proposal.agent, str(c.proposal.path), None, origins.of_change(snapshot, c)) for c in changes]
    if as_json:
        output.as_json(origins=[_described(*each) for each in found])
    else:
        for _, path, line, origin in found:
            _print(f"{path}:{line}" if line else path, origin)
    report_problems(snapshot)
    if not found:
        output.note(f"No fact is the same as “{one_line(text, 200)}”. `memdeck facts WORDS` finds a fact's text.")
    return int(not found)


def _print(place: str, origin: Origin) -> None:
    output.row(place)
    for sentence in described(origin):
        output.row("", sentence)
    if origin.chat and origin.chat.session:
        output.row("", f"To resume that chat: {origin.chat.session.resume}")


def _described(agent: str, path: str, line: int | None, origin: Origin) -> dict[str, object]:
    chat, commit = origin.chat, origin.commit
    prompts, session = (chat.prompts[::-1], chat.session) if chat else ([], None)
    words = {
        "session": session and session.id,
        "prompt": prompts[0] if prompts else None,
        "earlier_prompt": prompts[1] if prompts[1:] else None,
        "resume": session and session.resume,
    }
    return {
        "agent": origin.agent or agent,
        "path": path,
        "line": line,
        "source": origin.source,
        "time": origin.time and iso_time(origin.time),
        **(words if origin.source is Source.SESSION else dict.fromkeys(words)),
        "guess": words if chat and origin.source is Source.PROPOSAL else None,
        "sessions_read": [each.id for each in origin.chats_read],
        "commit": commit and {"hash": commit.hash, "subject": commit.subject, "author": commit.author},
        "steps": [{"time": iso_time(step.time), "label": step.label} for step in origin.steps],
    }


@click.command("traces", cls=Command)
@click.argument("text", callback=required_text)
@json_option
@with_workspace
def traces_command(workspace: Workspace, text: str, as_json: bool) -> int:
    """List the files and git stores of the agents and of memdeck that still hold exactly this string."""
    snapshot = workspace.scan()
    text = unmasked_even_if_gone(snapshot, text)
    keys = keys_for(snapshot, text)  # A fact that is given on one line may be wrapped in its file.
    wrapped = (fact.text for file in snapshot.files for fact in file.document.facts_with(keys))
    traces = Traces(snapshot, [text, *(each for each in wrapped if "\n" in each)])
    found = dict.fromkeys([*traces.in_memory(), *traces.with_the_agents(), *traces.with_memdeck()])
    if as_json:
        output.as_json(files=[{"path": str(path)} for path in found])
    else:
        for path in found:
            output.row(path)
    report_problems(snapshot)
    for gap in traces.gaps():
        output.warn(gap)
    if repository := repository_root(snapshot.project):
        output.note(f"The git history of {repository} is not searched. `git log --all -S TEXT` does that.")
    if not found:
        output.note("No file that was looked at holds that text.")
    return int(not found)
