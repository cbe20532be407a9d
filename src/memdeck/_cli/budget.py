"""`memdeck budget`."""

import click

from .._agents.agent import Agent
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._features.budget.parts import Part, by_tier, file_parts, ranked, ranked_below, section_parts
from .._text.display import bar, compact, percent, tokens
from . import output
from .session import Command, json_option, report_problems, with_workspace

_BAR_CELLS = 12


@click.command("budget", cls=Command)
@json_option
@with_workspace
def budget_command(workspace: Workspace, as_json: bool) -> None:
    """Rank what is sent at startup by tier, file, section and description."""
    snapshot = workspace.scan(nested=False)
    if as_json:
        output.as_json(parts=[_described(part) for agent in snapshot.agents for part in _every_part(agent)])
    else:
        for agent in snapshot.agents:
            _print(snapshot, agent)
    report_problems(snapshot)


def _every_part(agent: Agent) -> list[Part]:
    files = file_parts(agent)
    sent = (whole.file for whole in files if whole.file.is_sent)
    sections = [part for file in sent for part in section_parts(agent, file) if part.characters]
    return ranked([*files, *sections])


def _described(part: Part) -> dict[str, object]:
    file, section = part.file, part.section
    return {
        "agent": file.agent,
        "tier": file.tier,
        "path": str(file.path),
        "kind": part.kind,
        "heading": section.title if section else None,
        "line": section.start + 1 if section else None,
        "characters": part.characters,
        "tokens": part.tokens,
    }


def _print(snapshot: Snapshot, agent: Agent) -> None:
    def row(size: int, name: str) -> None:
        share = size / max(agent.startup_tokens, 1)
        output.row(f"{compact(size):>7}", f"{percent(share):>4}", bar(share, _BAR_CELLS), name)

    output.row(f"{agent.title}: {tokens(agent.startup_tokens)} at startup")
    for tier, files in by_tier(file_parts(agent)).items():
        row(sum(part.tokens for part in files), tier)
        for whole in files:
            remark = (whole.file.gauge or "") if whole.file.is_sent else whole.kind
            row(whole.tokens, f"  {snapshot.short(whole.file.path)}  {remark}")
            for depth, part in ranked_below(agent, whole.file, lambda _: False):
                row(part.tokens, f"{'  ' * (depth + 2)}{part.title}")
