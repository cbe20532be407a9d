"""The instruction files that a snapshot does not list. A fact that changes everywhere else would live on in them."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from .._agents import AGENTS
from .._agents.agent import Agent
from .._agents.folders import markdown_below
from .._agents.memory import MemoryFile, Role, Tier, not_loaded
from .._agents.other_tools import RULES_OF_OTHER_TOOLS
from .._system.environment import is_below
from .snapshot import Snapshot


class OtherFile(NamedTuple):
    file: MemoryFile
    agent: Agent
    doubt: str = ""  # Why it is written only when the user selects it.


_found: WeakKeyDictionary[Snapshot, list[OtherFile]] = WeakKeyDictionary()  # A search asks at each key.


def other_files(snapshot: Snapshot) -> list[OtherFile]:
    if snapshot not in _found:
        _found[snapshot] = list(_each_once(snapshot))
    return _found[snapshot]


def _each_once(snapshot: Snapshot) -> Iterator[OtherFile]:
    known = {file.content.identity for file in snapshot.files}
    for other in (*_of_other_agents(snapshot), *_of_other_tools(snapshot)):
        file = other.file
        is_memory = file.role not in (Role.DERIVED, Role.FOREIGN) and not file.is_withheld
        if is_memory and file.content.identity not in known:
            known.add(file.content.identity)
            yield other


def _of_other_agents(snapshot: Snapshot) -> Iterator[OtherFile]:
    """Of one that is not on this machine, only what is in the repository, where it loads for the rest of the team."""
    for agent in snapshot.unchosen_agents:
        yield from (OtherFile(file, agent, f"for {agent.title}") for file in agent.memory_files)
    present = {agent.name for agent in (*snapshot.agents, *snapshot.unchosen_agents)}
    for agent in (kind(snapshot.view) for name, kind in AGENTS.items() if name not in present):
        for file in agent.memory_files:
            if file.tier is Tier.PROJECT and is_below(file.path, snapshot.top):
                doubt = "" if is_below(file.content.path, snapshot.top) else "a link out of the project"
                yield OtherFile(file, agent, f"for {agent.title}" if snapshot.is_narrowed else doubt)


def _of_other_tools(snapshot: Snapshot) -> Iterator[OtherFile]:
    agent, verdict = snapshot.agents[0], not_loaded("It is for a tool that memdeck does not know.", "another tool's")
    for folder in dict.fromkeys([snapshot.project, snapshot.top]):
        for name, tool in RULES_OF_OTHER_TOOLS.items():
            for path in sorted(markdown_below(snapshot.disk, folder / name)) or [folder / name]:
                for file in agent.finder.existing(Tier.PROJECT, path, verdict):
                    yield OtherFile(agent.finder.withholding(file), agent, f"for {tool}")
