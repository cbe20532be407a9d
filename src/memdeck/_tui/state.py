"""What the app knows at the moment. The screens draw it, and the flows change it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from .._agents.agent import Agent
from .._agents.memory import MemoryFile
from .._workspace.snapshot import Snapshot, Waiting
from .._workspace.workspace import Workspace

if TYPE_CHECKING:
    from .._disk.content import Content
    from .._model.document import Block
    from .._model.finding import Finding
    from .._store.git import Blame

_PARSED_AT_ONCE_BYTES = 100_000


def mark_of(file: MemoryFile, fact: Block) -> tuple[Path, str]:
    """By its text, so that the mark follows it when lines move; and which one, if the file repeats it."""
    twins = [twin.start for twin in file.document.by_key.get(fact.key, ()) if twin.text == fact.text]
    return file.path, f"{twins.index(fact.start) if fact.start in twins else -1} {fact.text}"


class State:
    def __init__(self, workspace: Workspace) -> None:
        self.marks: set[tuple[Path, str]] = set()
        self.agent_name = ""
        # While the inbox shows all projects: what waits in each, and where each decision was made.
        self.inboxes: dict[Path, list[Waiting]] | None = None
        self.decided_in: list[Path] = []
        self.undone_in: list[Path] = []
        self.open(workspace)

    def open(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.findings: list[Finding] | None = None
        self.git_states: dict[Path, str] = {}
        self.blames: dict[Content, dict[int, Blame]] = {}
        self.edited: list[Path] = []
        self._by_place: dict[tuple[Path, str | None], list[Finding]] = {}
        self._files: set[Path] = set()
        self.rescan()

    def rescan(self) -> None:
        self.snapshot = self.workspace.scan(nested=False)
        if self.agent_name not in (agent.name for agent in self.snapshot.agents):
            self.agent_name = self.snapshot.agents[0].name
        self.inbox_note = self.agent.inbox_note()
        if self.inboxes is not None:
            self.note_inbox(self.snapshot)

    def note_inbox(self, snapshot: Snapshot) -> None:
        """What was written to global memory is listed once, with the first project."""
        assert self.inboxes is not None
        is_first = snapshot.project == next(iter(self.inboxes), snapshot.project)
        self.inboxes[snapshot.project] = snapshot.waiting() if is_first else snapshot.waiting_here()

    @property
    def agent(self) -> Agent:
        return self.snapshot.agent(self.agent_name)

    def quick_files(self) -> list[MemoryFile]:
        """Those whose facts are at hand, or cheap to get. The rest are parsed in the background first."""
        unparsed = sum(len(f.content.data or b"") for f in self.snapshot.files if not f.content.is_parsed(f.dialect))
        return [f for f in self.snapshot.files if unparsed <= _PARSED_AT_ONCE_BYTES or f.content.is_parsed(f.dialect)]

    def has_marks(self, file: MemoryFile) -> bool:
        return any(path == file.path for path, _ in self.marks)

    def is_marked(self, file: MemoryFile, fact: Block) -> bool:
        return bool(self.marks) and mark_of(file, fact) in self.marks

    def set_findings(self, findings: list[Finding]) -> None:
        self.findings, self._by_place, self._files = findings, {}, set()
        for finding in findings:
            place = finding.place
            self._by_place.setdefault((place.path, place.change or (place.fact and place.fact.text)), []).append(
                finding
            )
            self._files.add(place.path)

    def findings_on(self, path: Path, what: Block | str | None) -> list[Finding]:
        """On a fact, on the change with this key, or on the file as a whole."""
        return self._by_place.get((path, what if what is None or isinstance(what, str) else what.text), [])

    def has_findings(self, file: MemoryFile) -> bool:
        return file.path in self._files
