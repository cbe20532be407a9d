"""The commands that only read."""

import time
from collections.abc import Sequence
from functools import partial

import click

from .._agents.memory import MemoryFile
from .._core.other_files import other_files
from .._core.place import FileFact
from .._core.projects import NONE_KNOWN, Projects
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._features.inbox.counting import fixes_waiting
from .._features.search.words import folded, matches, search
from .._text.display import age, count, iso_time
from .._text.secrets import MASK, masked
from . import output
from .session import Command, json_option, report_problems, with_workspace


@click.command("list", cls=Command)
@click.option("--usage", is_flag=True, help="Also how often each was read.")
@json_option
@with_workspace
def list_command(workspace: Workspace, usage: bool, as_json: bool) -> None:
    """List the memory files in the order of loading, with whether each loads and why."""
    snapshot = workspace.scan()
    files = [file for agent in snapshot.agents for file in agent.files]
    uses = _uses(snapshot, files) if usage else [({}, "")] * len(files)
    if as_json:
        output.as_json(files=[_described_file(file) | fields for file, (fields, _) in zip(files, uses, strict=True)])
    else:
        for file, (_, words) in zip(files, uses, strict=True):
            output.row(f"{file.agent:6}", f"{file.tier:9}", f"{file.status:10}", file.path, file.reason, words)
    report_problems(snapshot)


def _uses(snapshot: Snapshot, files: Sequence[MemoryFile]) -> list[tuple[dict[str, object], str]]:
    """For each file, its further fields and its further words."""
    # Late: these spare a plain `list` 48 ms of 120.
    from .._features.origins.usage import changed_since_last_chat, use_of
    from .origins import read_chats

    chats = read_chats(snapshot)
    for sentence in (each for agent in snapshot.agents for each in changed_since_last_chat(chats, agent).values()):
        output.note(sentence)
    found = []
    for file in files:
        use = use_of(chats, file)
        reads, last, since = use or (None, None, None)
        fields = {"reads": reads, "last_read": last and iso_time(last), "reads_since": since and iso_time(since)}
        found.append((dict[str, object](fields), str(use) if use and (use.reads or not file.is_sent) else ""))
    return found


def _described_file(file: MemoryFile) -> dict[str, object]:
    fields = {"agent": file.agent, "tier": file.tier, "path": str(file.path), "status": file.status}
    return {**fields, "reason": file.reason, "link_target": file.link_target and str(file.link_target)}


@click.command("show", cls=Command)
@with_workspace
def show_command(workspace: Workspace) -> None:
    """Print the text that the agent loads at startup.

    Without --agent, the first agent's. Exact in a pipe; a terminal shows control codes.
    """
    snapshot = workspace.scan(nested=False)
    output.raw(snapshot.agents[0].startup_text())
    report_problems(snapshot)


@click.command("facts", cls=Command)
@click.argument("words", nargs=-1)
@json_option
@with_workspace
def facts_command(workspace: Workspace, words: tuple[str, ...], as_json: bool) -> int:
    """List the facts, or those that hold all the WORDS."""
    snapshot, text = workspace.scan(), " ".join(words)
    others = [other.file for other in other_files(snapshot) if not other.doubt] if words else []
    facts = search([*snapshot.files, *others], text.replace(MASK, " "))
    if MASK in text:
        facts = [each for each in facts if matches(masked(each.fact.text), folded(text).split())]
    if as_json:
        output.as_json(facts=_with_verdicts(snapshot, facts))
    else:
        for located in facts:
            output.fact_row(*located)
    report_problems(snapshot)
    if text and not facts:
        output.note(f"No fact holds “{text}”.")
    return int(bool(text) and not facts)


def _with_verdicts(snapshot: Snapshot, facts: Sequence[FileFact]) -> list[dict[str, object]]:
    from .._features.verify.sentences import evidence_fields  # Late: these spare `list` 20 ms of 120.
    from .._features.verify.standing import Verdicts

    verdicts = Verdicts(snapshot)
    return [
        {
            **output.fact_fields(*place),
            "verdict": standing and standing.ruling,
            "evidence": [evidence_fields(verdicts.code.root, item) for item in standing.evidence] if standing else [],
        }
        for place, standing in zip(facts, verdicts.of_all(facts), strict=True)
    ]


@click.command("projects", cls=Command)
@json_option
@with_workspace
def projects_command(workspace: Workspace, as_json: bool) -> None:
    """List every project that any agent knows."""
    workspace.visit_all()
    projects = Projects(workspace.scan(nested=False), workspace.agent)
    summaries = [
        (project, projects.summarise(project, partial(fixes_waiting, agent=workspace.agent)))
        for project in projects.all
    ]
    if as_json:
        from .._features.projects import details_of  # Late: `list` needs none of the checks.

        output.as_json(
            projects=[
                {
                    "path": str(project.path),
                    "agents": list(project.stores),
                    "facts": summary.facts,
                    "waiting": summary.waiting,
                    "last_change": summary.last_change and iso_time(summary.last_change),
                    "missing": summary.is_missing,
                    "split_from": summary.split_from and str(summary.split_from),
                    **details_of(workspace, project)._asdict(),
                }
                for project, summary in summaries
            ]
        )
        return
    if not summaries:
        output.note(NONE_KNOWN)
    for project, summary in summaries:
        changed = age(time.time() - summary.last_change) if summary.last_change else ""
        output.row(
            project.path,
            ",".join(project.stores),
            count(summary.facts, "fact"),
            f"{summary.waiting} waiting",
            changed,
            summary.flag,
        )
