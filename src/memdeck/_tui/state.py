"""What the app knows at the moment. Only its own methods change it, and each then has the screens drawn again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._agents.agent import Agent
from .._disk.tree import Tree
from .._model.content import Content
from .._model.document import Block
from .._model.memory import MemoryFile
from .._model.plan import Plan
from .._workspace.snapshot import Snapshot, Waiting
from .._workspace.workspace import Workspace

if TYPE_CHECKING:
    from .._model.finding import Finding
    from .._store.git import Blame

from .._actions.history import Trail

Mark = tuple[Path, str]
_PARSED_AT_ONCE_BYTES = 100_000


def mark_of(file: MemoryFile, block: Block) -> Mark:
    """By its text, so that the mark follows it when lines move; and which one, if the file repeats it."""
    twins = [twin.start for twin in file.document.by_key.get(block.key, ()) if twin.text == block.text]
    return file.path, f"{twins.index(block.start) if block.start in twins else -1} {block.text}"


class AppState:
    def __init__(self, workspace: Workspace, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self.agent_name = ""
        self.marks: frozenset[Mark] = frozenset()
        self.inboxes: dict[Path, list[Waiting]] | None = None  # While the inbox shows all projects: each one's.
        self.trail = Trail()
        self._enter(workspace)

    def _enter(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.findings: Sequence[Finding] | None = None
        self.git_states: Mapping[Path, str] = {}
        self.blames: Mapping[Content, Mapping[int, Blame]] = {}
        self.edited: list[Path] = []
        self._findings_by_place: dict[tuple[Path, str | None], list[Finding]] = {}
        self._flagged: set[Path] = set()
        self._scan()

    def _scan(self, written: Sequence[Path] | None = None) -> None:
        self.snapshot = self.workspace.scan(nested=False, written=written)
        if self.agent_name not in (agent.name for agent in self.snapshot.agents):
            self.agent_name = self.snapshot.agents[0].name
        self.inbox_activity = self._activity()
        self._note_inbox(self.snapshot)

    def _activity(self) -> str:
        return self.agent.inbox.activity() if self.agent.inbox else ""

    def _note_inbox(self, snapshot: Snapshot) -> None:
        """What was written to global memory is listed once, with the first project."""
        if self.inboxes is not None:
            is_first = snapshot.project == next(iter(self.inboxes), snapshot.project)
            self.inboxes[snapshot.project] = snapshot.waiting() if is_first else snapshot.waiting_here()

    # Changes

    def open(self, project: Path, agent_name: str) -> None:
        self.agent_name = agent_name
        if project != self.workspace.project:
            self._enter(self.workspace.for_project(project))
        self.inbox_activity = self._activity()
        self._on_change()

    def rescan(self, tree: Tree | None = None) -> None:
        self.workspace.tree = tree or self.workspace.tree
        self._scan()
        self._on_change()

    def note_written(self, workspace: Workspace, plan: Plan, written: Sequence[Path]) -> None:
        self.trail.note(workspace.project, plan)
        if workspace is self.workspace:
            self.edited += plan.memory_paths
        else:
            self._note_inbox(workspace.scan(nested=False))
        self._scan(written)
        self._on_change()

    def set_marks(self, marks: Iterable[Mark]) -> None:
        if (marks := frozenset(marks)) != self.marks:
            self.marks = marks
            self._on_change()

    def show_all_inboxes(self, is_shown: bool) -> None:
        self.inboxes = {self.workspace.project: self.snapshot.waiting()} if is_shown else None
        self._on_change()

    def add_inboxes(self, found: Mapping[Path, list[Waiting]]) -> None:
        if self.inboxes is not None:
            self.inboxes = self.inboxes | {path: items for path, items in found.items() if path not in self.inboxes}
            self._on_change()

    def set_findings(self, findings: Sequence[Finding]) -> None:
        self.findings, self._findings_by_place = findings, {}
        for finding in findings:
            place = finding.place
            what = place.change or (place.fact and place.fact.text)
            self._findings_by_place.setdefault((place.path, what), []).append(finding)
        self._flagged = {path for path, _ in self._findings_by_place}
        self._on_change()

    def set_git_states(self, states: Mapping[Path, str]) -> None:
        self.git_states = states
        self._on_change()

    def set_blames(self, blames: Mapping[Content, Mapping[int, Blame]]) -> None:
        self.blames = blames
        self._on_change()

    # Questions

    @property
    def agent(self) -> Agent:
        return self.snapshot.agent(self.agent_name)

    def is_out_of_date(self) -> bool:
        return self.snapshot.disk.has_changed() or self._activity() != self.inbox_activity

    def quick_files(self) -> list[MemoryFile]:
        """Those whose facts are at hand, or cheap to get. The rest are parsed in the background first."""
        files = self.snapshot.files
        unparsed = sum(len(file.content.data or b"") for file in files if not file.content.is_parsed(file.dialect))
        return [file for file in files if unparsed <= _PARSED_AT_ONCE_BYTES or file.content.is_parsed(file.dialect)]

    def has_marks(self, file: MemoryFile) -> bool:
        return any(path == file.path for path, _ in self.marks)

    def is_marked(self, file: MemoryFile, block: Block) -> bool:
        return bool(self.marks) and mark_of(file, block) in self.marks

    def findings_on(self, path: Path, what: Block | str | None) -> list[Finding]:
        """On a fact, on the change with this key, or on the file as a whole."""
        return self._findings_by_place.get((path, what.text if isinstance(what, Block) else what), [])

    def has_findings(self, file: MemoryFile) -> bool:
        return file.path in self._flagged
