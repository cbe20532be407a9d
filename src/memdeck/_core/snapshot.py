"""Every present agent's memory of one project, at one moment."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from .._agents import AGENTS
from .._agents.agent import Agent
from .._agents.known import KNOWN
from .._agents.memory import MemoryFile, Role, Tier
from .._agents.proposal import Proposal
from .._disk.plan import Imagined
from .._disk.project_view import ProjectView
from .._disk.repository import top_of
from .._disk.tree import Tree
from .._disk.view import Disk
from .._text import limits
from .._text.display import short_path
from .._text.secrets import remember_secrets
from .baselines import Baselines
from .offers import has_offers
from .place import Waiting
from .unreviewed import Unreviewed


class Snapshot:
    def __init__(self, view: ProjectView, names: Sequence[str] = ()) -> None:
        """Of the agents with these `names`, else of those that are present, else of the first."""
        self.view = view
        self.env, self.project, self.disk, _ = view
        self.baselines = Baselines(view.env.state_folder, view.disk)
        self.agents = [AGENTS[name](view) for name in names] or _present(view)
        self.is_narrowed = bool(names)
        self._proposals: dict[str, list[Proposal]] = {}
        self._inboxes: dict[str, list[Proposal]] = {}
        self._reported: list[str] = []

    def elsewhere(self, project: Path, names: Sequence[str], disk: Disk | None = None) -> Snapshot:
        """Another project, without its nested files."""
        return Snapshot(ProjectView(self.env, project, disk or self.disk, Tree()), names)

    def imagining(self, files: Imagined) -> Snapshot:
        """As it would be with these files written."""
        return Snapshot(self.view.imagining(files), [agent.name for agent in self.agents])

    @cached_property
    def top(self) -> Path:
        return top_of(self.project)

    @cached_property
    def unchosen_agents(self) -> list[Agent]:
        """Those that are present and were left out by name. A write affects them all the same."""
        if not self.is_narrowed:
            return []
        others = (kind(self.view) for name, kind in AGENTS.items() if all(name != own.name for own in self.agents))
        return [agent for agent in others if agent.is_present()]

    def agent(self, name: str) -> Agent:
        return next(agent for agent in self.agents if agent.name == name)

    @cached_property
    def files(self) -> list[MemoryFile]:
        """Those with facts of their own, and a file that two agents read once."""
        first: dict[object, MemoryFile] = {}
        every = (file for agent in self.agents for file in agent.files)
        for file in (file for file in every if file.role is not Role.DERIVED and not file.is_withheld):
            known = first.setdefault(file.content.identity, file)
            if (file.is_sent and not known.is_sent) or (known.role is Role.LINKED and file.role is not Role.LINKED):
                first[file.content.identity] = file
        return list(first.values())

    @cached_property
    def known_secrets(self) -> set[str]:
        """Those of every agent's files, which from then on are masked without their labels too."""
        agents = (*self.agents, *self.unchosen_agents)
        return remember_secrets(*{file.content.text for agent in agents for file in agent.files})

    def file_at(self, path: Path) -> MemoryFile | None:
        identity = self.disk.read(path).identity
        return next((file for file in self.files if file.path == path or file.content.identity == identity), None)

    def proposals(self, agent: Agent | None = None) -> list[Proposal]:
        """The agent's own, and what an import offers it. By default, every agent's."""
        if agent is None:
            return [proposal for each in self.agents for proposal in self.proposals(each)]
        if agent.name not in self._proposals:
            self._proposals[agent.name] = list(agent.proposals)
            if has_offers(self.view, agent.name):
                from .imported import Imported  # Late: it is no part of most first paints.

                self._proposals[agent.name] += [each for each in [Imported(agent)] if each.changes]
        return self._proposals[agent.name]

    def inbox(self, agent: Agent) -> list[Proposal]:
        """The agent's proposals, then what it wrote without asking. A file that two agents read goes to the first."""
        if agent.name not in self._inboxes:
            earlier = takewhile(lambda other: other.name != agent.name, self.agents)
            listed = {
                item.change.path for other in earlier for item in self.waiting(other) if item.proposal.has_happened
            }
            unreviewed = Unreviewed(agent, self.baselines, listed)
            self._inboxes[agent.name] = [*self.proposals(agent), *([unreviewed] if unreviewed.changes else [])]
        return self._inboxes[agent.name]

    def waiting(self, agent: Agent | None = None) -> list[Waiting]:
        agents = [agent] if agent else self.agents
        return [Waiting(item, change) for each in agents for item in self.inbox(each) for change in item.changes]

    def waiting_here(self) -> list[Waiting]:
        """Without what was written to global memory, which every project would repeat."""
        waiting = self.waiting()
        if not any(item.proposal.has_happened for item in waiting):
            return waiting
        shared = {file.content.path for agent in self.agents for file in agent.own_files if file.tier is Tier.GLOBAL}
        return [item for item in waiting if not (item.proposal.has_happened and item.change.path in shared)]

    def report(self, problem: str) -> None:
        """That one of memdeck's own files could not be read."""
        if problem not in self._reported:
            self._reported.append(problem)

    def problems(self) -> list[str]:
        """What could not be read, among the things that have been looked at."""
        found = [f"{file.path}: {file.content.problem}." for file in self.files if file.content.problem]
        found += [
            f"{file.path}: its facts are not listed, because {file.document.problem}."
            for file in self.files
            if file.content.is_parsed(file.dialect) and file.document.problem and not file.content.problem
        ]
        if not self.view.tree.is_complete:
            found.append(
                f"{self.project}: only its first {limits.WALKED_FOLDERS:,} folders were searched for nested files."
            )
        found += [f"{folder}: it cannot be listed: {why}." for folder, why in list(self.disk.unlisted.items())]
        state = self.env.state_folder
        if os.path.lexists(state) and not os.access(state, os.R_OK | os.X_OK):
            found.append(f"{state}: permission denied. Without it there is no history, and nothing can be changed.")
        return [problem for agent in self.agents for problem in agent.finder.problems] + found + self._reported

    def short(self, path: Path) -> str:
        return short_path(path, self.env.home, self.project)


def _present(view: ProjectView) -> list[Agent]:
    """Where no agent has ever run, as in CI, also each one without which some of the project's memory goes unseen."""
    offered, top = [name for name in AGENTS if has_offers(view, name)], top_of(view.project)
    likely = [AGENTS[name](view) for name in AGENTS if name in offered or KNOWN[name].has_left_a_sign(view, top)]
    present = [agent for agent in likely if agent.name in offered or agent.is_present()]
    if present and any(agent.has_run() for agent in likely):
        return present
    every = [kind(view) for kind in AGENTS.values()]
    if not any(agent.has_run() for agent in every):
        for agent in (agent for agent in every if all(agent.name != other.name for other in present)):
            if agent.files_meant_for_it() - {file.path for other in present for file in other.memory_files}:
                present.append(agent)
    return present or every[:1]
