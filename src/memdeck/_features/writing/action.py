"""One thing that the user asked for, on its way to a plan."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile
from ..._agents.proposal import Decision, Proposal
from ..._core.finding_again import find_again, refreshed
from ..._core.snapshot import Snapshot
from ..._disk.draft import Draft
from ..._disk.plan import ActionKind, File, Plan, Purpose
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Document
from ..._markdown.outline import section_of
from ..._markdown.revision import Imports, Revision, revision_between
from ..._markdown.splice import Splice
from ..._text.display import quoted, said_once
from ..._text.errors import LeftAlone, Outdated
from ..forgotten.updating import TurnedDown, put_on_list, take_off_list
from .harms import judge
from .harms.edits import Asked, Edit
from .harms.other_tools import edit_sources


class Action:
    """Files and blocks are given as a snapshot has them, however the draft has changed them since."""

    def __init__(self, snapshot: Snapshot, convert: bool = False) -> None:
        self.snapshot = snapshot
        _ = snapshot.known_secrets  # Before a label or a message quotes one.
        self.draft = Draft(snapshot.disk, convert, snapshot.view.why_link_is_left_alone)
        self.decisions: defaultdict[Proposal, Decision] = defaultdict(Decision)
        # For facts that go for good: what takes them out of memdeck's own state too. Nothing then notes them down.
        self.erase: Callable[[Plan], Plan] | None = None
        self.turned_down: list[TurnedDown] = []
        self.asked = Asked()
        self.kind = ActionKind.OTHER
        self._harms: list[str] = []
        self._agents = list(snapshot.agents)
        self._revisions: dict[Path, Revision] = {}

    def involve(self, agent: Agent) -> None:
        """Bring in an agent of another project, whose rules then apply too."""
        if not any((other.name, other.project) == (agent.name, agent.project) for other in self._agents):
            self._agents.append(agent)

    def agent_of(self, file: MemoryFile) -> Agent:
        """In whichever project the file belongs to."""
        named = [agent for agent in self._agents if agent.name == file.agent]
        return next((agent for agent in named if any(own.path == file.path for own in agent.files)), named[0])

    def warn(self, warning: str) -> None:
        self.draft.warnings.append(warning)

    def harm(self, harm: str) -> None:
        """Note a harm that the files before and after do not show."""
        self._harms.append(harm)

    @property
    def readers(self) -> list[Agent]:
        """Every agent that may be affected."""
        return [*self._agents, *self.snapshot.unchosen_agents]

    def document(self, file: MemoryFile) -> Document:
        """As drafted so far. Refuses a file that memdeck may not edit."""
        if reason := refreshed(self.snapshot, file).why_read_only:
            raise LeftAlone(file.path, reason)
        return self._revision(file).document

    def find_all(self, file: MemoryFile, blocks: Sequence[Block]) -> list[Block | None]:
        """Where the blocks are in `document(file)`. `file` may be from an earlier snapshot."""
        self.document(file)
        now, revision = refreshed(self.snapshot, file), self._revision(file)
        on_disk = blocks if now.content is file.content else [find_again(now, block) for block in blocks]
        found = [block and revision.find(block) for block in on_disk]
        # A heading that was given with its section stands for all of that section as it is now.
        return [
            section_of(revision.document, new).block if new and old.is_section else new
            for old, new in zip(blocks, found, strict=True)
        ]

    def find(self, file: MemoryFile, block: Block) -> Block:
        found = self.find_all(file, [block])[0]
        if found is None:
            raise Outdated(f"{quoted(block.text)} is no longer in {file.path.name}.")
        return found

    def splice(self, file: MemoryFile, splices: Sequence[Splice]) -> None:
        """Draft these edits, whose lines are those of `document(file)`."""
        revision = self._revision(file)
        revision.splice(splices)
        self.draft.write(file.source, revision.document.text)

    def plan(self, label: str) -> Plan:
        if not self.asked.is_agents_own:
            self._harms += edit_sources(self.snapshot, self.draft, self._edits())
        proposals = [proposal for agent in self._agents for proposal in agent.proposals]
        for proposal in proposals:
            self._warn_of_overtaken(proposal)
        # What an agent wrote unasked goes first: reverting it edits files that the others have to fit.
        for proposal in sorted(dict.fromkeys([*self.decisions, *proposals]), key=lambda item: not item.has_happened):
            proposal.settle(self.draft, self.decisions[proposal])
        for agent in self._agents:
            agent.complete(self.draft)
        self._note_decisions()
        known = [*self._harms, *self._disturbances()]
        harms, warnings, notices = judge(self.snapshot, self.readers, self.draft, self._edits(), self.asked, known)
        self.draft.warnings += warnings
        plan = self.draft.plan(label)
        warnings = said_once(each for each in plan.warnings if each not in harms)
        plan = plan._replace(harms=said_once(harms), warnings=warnings, notices=said_once(notices), kind=self.kind)
        return self.erase(plan) if self.erase else plan

    def _warn_of_overtaken(self, proposal: Proposal) -> None:
        """A waiting change cannot remove a line that this action moves or writes over."""
        for change in self.decisions[proposal].waiting(proposal.changes):
            if change.removed and self.draft.touches(change.path):
                old = self.draft.reworded_alike(change.path, self.snapshot.disk.read(change.path).text)
                new = self.draft.text(self.draft.renamed.get(change.path, change.path)) or ""
                lost = [line for line in change.removed.splitlines() if line in old and line not in new]
                if lost and not any(each.text in change.removed for each in self.turned_down):
                    self.warn(f"The waiting change {quoted(change.title)} will no longer remove {quoted(lost[0])}.")

    def _note_decisions(self) -> None:
        if self.erase:
            return
        taken = (
            c for proposal, decision in self.decisions.items() for c in proposal.changes if c.key in decision.taken
        )
        take_off_list(self.snapshot, self.draft, {fact.key for change in taken for fact in change.facts})
        put_on_list(self.snapshot, self.draft, self._agents, self.turned_down)

    def _revision(self, file: MemoryFile) -> Revision:
        content = self.snapshot.disk.read(file.source)
        if content.path not in self._revisions:
            original = content.document(file.dialect) if content.exists else file.dialect.parse(file.first_text)
            self._revisions[content.path] = Revision(original, file.dialect, self._imports_in(file))
        revision = self._revisions[content.path]
        if (text := self.draft.text(file.source)) is not None:
            revision.become(text)
        return revision

    def _imports_in(self, file: MemoryFile) -> Imports:
        agent = next((agent for agent in self._agents if agent.name == file.agent), None)
        return lambda text: [(each.line, each.written) for each in agent.imports(text, file.path)] if agent else []

    def _edits(self) -> list[Edit]:
        edits = []
        for path, before, after, purpose in self.draft.steps:
            if purpose is Purpose.MEMORY and before != after and isinstance(before or after, File):
                known = (file.dialect for agent in self._agents for file in agent.files if file.content.path == path)
                dialect = self._revisions[path].dialect if path in self._revisions else next(known, MARKDOWN)
                edits.append(Edit(self.snapshot.disk.read(path), self.draft.text(path) or "", dialect))
        return edits

    def _disturbances(self) -> Iterator[str]:
        """Every write passes this, also one that put a whole text into the draft."""
        for step in self.draft.steps:
            if step.purpose is not Purpose.MEMORY or not isinstance(step.after, File):
                continue
            text = self.draft.text(step.path) or ""
            if revision := self._revisions.get(step.path):
                revision.become(text)
                yield from _described(step.path, revision)
            elif step.before and (file := self.snapshot.file_at(step.path)):
                yield from _described(
                    step.path, revision_between(file.content.text, text, file.dialect, self._imports_in(file))
                )


Operation = Callable[[Action], str]


def planned(snapshot: Snapshot, operation: Operation, convert: bool = False) -> Plan:
    action = Action(snapshot, convert)
    return action.plan(operation(action))


def _described(path: Path, revision: Revision) -> list[str]:
    if revision.document.problem and revision.disturbed:
        return [f"The facts of {path.name} would no longer be listed: {revision.document.problem}."]
    return [
        f"In {path.name}, {quoted(block.text)} would no longer read as it does, or stand under the same parent."
        for block in revision.disturbed
    ]
