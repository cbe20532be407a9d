"""The commands that only read."""

from __future__ import annotations

import time

import click

from .._model.display import age, count, iso_time
from .._model.memory import MemoryFile
from .._workspace.workspace import Workspace
from . import output
from .session import Command, json_option, report_problems, with_workspace


@click.command("list", cls=Command)
@json_option
@with_workspace
def list_command(workspace: Workspace, as_json: bool) -> None:
    """List the memory files, with whether each loads and why."""
    snapshot = workspace.scan()
    files = [file for agent in snapshot.agents for file in agent.files]
    if as_json:
        output.as_json(files=[_described_file(file) for file in files])
    else:
        for file in files:
            output.row(f"{file.agent:6}", f"{file.tier:9}", f"{file.status:10}", file.path, file.reason)
    report_problems(snapshot)


def _described_file(file: MemoryFile) -> dict[str, object]:
    fields = {"agent": file.agent, "tier": file.tier, "path": str(file.path), "status": file.status}
    return {**fields, "reason": file.reason, "link_target": file.link_target and str(file.link_target)}


@click.command("show", cls=Command)
@with_workspace
def show_command(workspace: Workspace) -> None:
    """Print the text that the agent loads at startup."""
    snapshot = workspace.scan(nested=False)
    output.raw(snapshot.agents[0].startup_text())
    report_problems(snapshot)


@click.command("facts", cls=Command)
@click.argument("text", default="")
@json_option
@with_workspace
def facts_command(workspace: Workspace, text: str, as_json: bool) -> int:
    """List the facts, or those that hold every word of TEXT."""
    from .._workspace.search import search

    snapshot = workspace.scan()
    sources = {file.path: str(file.source) for file in snapshot.files}
    facts = [
        {
            "agent": f.agent,
            "tier": f.tier,
            "path": sources[f.path],
            "line": fact.start + 1,
            "end_line": fact.end,
            "text": fact.text,
        }
        for f, fact in search(snapshot.files, text)
    ]
    if as_json:
        output.as_json(facts=facts)
    else:
        for fact in facts:
            output.exact_row(f"{fact['path']}:{fact['line']}:", " ".join(str(fact["text"]).split()))
    report_problems(snapshot)
    if text and not facts:
        output.note(f"No fact holds “{text}”.")
    return int(bool(text) and not facts)


@click.command("projects", cls=Command)
@json_option
@with_workspace
def projects_command(workspace: Workspace, as_json: bool) -> None:
    """List every project that any agent knows."""
    from .._workspace.projects import Projects

    projects = Projects(workspace.scan(nested=False), workspace.agent)
    summaries = [(project, projects.summarise(project)) for project in projects.all]
    if as_json:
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
                }
                for project, summary in summaries
            ]
        )
        return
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
