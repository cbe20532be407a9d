"""One thing that the user asked for, on its way to a plan."""

from __future__ import annotations

from collections import defaultdict

from .._agents.agent import Agent
from .._agents.memory import MemoryFile
from .._agents.proposal import Decision, Proposal
from .._disk.draft import Draft
from .._model.display import one_line
from .._model.document import Document
from .._model.errors import Outdated, Refusal
from .._model.plan import Plan
from .._model.secrets import masked
from .._workspace.snapshot import Snapshot


class Action:
    def __init__(self, snapshot: Snapshot, convert: bool = False) -> None:
        self.snapshot = snapshot
        self.draft = Draft(snapshot.disk, convert)
        self.decisions: defaultdict[Proposal, Decision] = defaultdict(Decision)
        self._agents = list(snapshot.agents)

    def involve(self, agent: Agent) -> None:
        """An agent of another project, whose rules then apply too."""
        if not any((other.name, other.project) == (agent.name, agent.project) for other in self._agents):
            self._agents.append(agent)

    def editable(self, file: MemoryFile) -> Document:
        """The file's document, if memdeck may edit it and its line numbers still hold."""
        require_writable(file)
        if (self.draft.text(file.source) or "") != file.content.text:
            raise Outdated(f"{file.path} has changed since, so nothing was written.")
        return file.document

    def plan(self, label: str) -> Plan:
        proposals = [proposal for agent in self._agents for proposal in agent.proposals]
        # What an agent wrote unasked goes first: reverting it edits files that the others have to fit.
        for proposal in sorted(dict.fromkeys([*self.decisions, *proposals]), key=lambda item: not item.has_happened):
            proposal.settle(self.draft, self.decisions[proposal])
        for agent in self._agents:
            agent.complete(self.draft)
        return self.draft.plan(label)


def require_writable(file: MemoryFile) -> None:
    if reason := file.locked or file.document.problem:
        raise Refusal(f"{file.path} is left alone: {reason}.")


def quoted(text: str) -> str:
    """A fact in a label, which the history keeps and prints."""
    return f"“{one_line(masked(text), 50)}”"
