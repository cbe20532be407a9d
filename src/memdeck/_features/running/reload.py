"""Get a change to the agents that are running, or say what they need."""

from ..._agents.memory import Role
from ..._agents.parts import Reloaded
from ..._core.snapshot import Snapshot
from ..._core.workspace import Workspace
from ..._disk.plan import Plan
from ..._text.display import count, first_few, tokens
from .bridges import Bridges

_FILES_NAMED = 6


def bridges_of(workspace: Workspace) -> Bridges:
    return Bridges(workspace.env.state_folder, workspace.project)


def advice(workspace: Workspace, plan: Plan, *snapshots: Snapshot) -> list[str]:
    """What running agents need in order to see the plan. A file may be in the snapshot before or after it."""
    paths = set(plan.memory_paths)
    found = []
    for agent in (agent for snapshot in snapshots for agent in snapshot.agents):
        if files := [file for file in agent.files if file.content.path in paths and file.role is not Role.LINKED]:
            found.append(agent.running().after_write(files, bridges_of(workspace)))
    return list(dict.fromkeys(filter(None, found)))


def reload_agents(workspace: Workspace, snapshot: Snapshot, agent_name: str | None = None) -> list[Reloaded]:
    """Say what loads, and get it to each running agent. May take seconds."""
    results = []
    for agent in snapshot.agents:
        if agent_name in (None, agent.name):
            sent = [f"{file.tier} {file.path.name}" for file in agent.files if file.is_sent]
            loads = f"{agent.title} loads {count(len(sent), 'file')}, {tokens(agent.startup_tokens)}"
            message = f"{loads}: {first_few(sent, _FILES_NAMED)}." if sent else f"{agent.title} loads nothing here."
            results += [Reloaded(message), *agent.running().reload(bridges_of(workspace))]
    return results
