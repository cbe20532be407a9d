"""What the app knows at the moment. Only its own methods change it, and each then has the screens drawn again."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .._agents.agent import Agent
from .._agents.memory import MemoryFile
from .._core.finding_again import find_again, refreshed
from .._core.place import AnyPlace, FileFact, Place, Waiting
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._disk.content import Content
from .._disk.plan import Plan
from .._disk.tree import Tree
from .._features.checks.finding import Finding
from .._features.history.undo import Trail
from .._features.inbox.evidence import remarks
from .._features.writing.places import agent_with_most_memory
from .._markdown.document import Block
from .._markdown.outline import outline
from .choices import Choices
from .marks import mark_of
from .queue.inboxes import Inboxes, Shown

if TYPE_CHECKING:
    from .._features.origins.chat_index import ChatIndex
    from .._features.origins.origin import Origin
    from .._features.origins.usage import Use
    from .._features.running.presence import LoadedSince, Presence, Presences
    from .._features.search.related import RelatedIndex
    from .._features.verify.asking import Run
    from .._features.verify.standing import Verdicts
    from .._features.writing.delivery import Deliveries
    from .._git import Blame

_PARSED_AT_ONCE_BYTES = 100_000  # Leaving more to the background spares the large home's first paint 200 ms of 600.
_ByPlace = dict[Path, dict[str | None, list[Finding]]]


class Chats(NamedTuple):
    """What the transcripts tell."""

    indexed: ChatIndex
    uses: Mapping[Path, Use]
    unlike_last_chat: Mapping[Path, str]
    loaded_since: LoadedSince


class ByMeaning(NamedTuple):
    snapshot: Snapshot
    facts: RelatedIndex


class Reach(NamedTuple):
    snapshot: Snapshot
    deliveries: Sequence[Deliveries]


class AppState(Choices):
    def __init__(self, workspace: Workspace, on_change: Callable[[], None]) -> None:
        super().__init__(on_change)
        self.agent_name = ""
        self.inboxes = Inboxes(on_change)
        self.trail = Trail()
        self.has_many_projects = False
        self.run: Run | None = None  # While an agent verifies.
        self.needs_meaning = False
        self.meaning_progress = ""
        self._visiting, self._has_visited_all = threading.Lock(), False
        self._enter(workspace)

    def _enter(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.inboxes.enter(workspace.project)
        self.team_mistakes: Sequence[str] = ()
        self.git_states: Mapping[Path, str] = {}
        self.blames: Mapping[Content, Mapping[int, Blame]] = {}
        self.presences: Mapping[str, Presence] = {}
        self._agent_watcher: Presences | None = None
        self.chats: Chats | None = None
        self.chats_read: float | None = None  # The share, while there is much to read.
        self._origins: dict[object, Origin] = {}
        self.reach: Reach | None = None
        self.edited: list[Path] = []
        self._index: RelatedIndex | None = None
        self._is_index_current = False
        self.by_meaning: ByMeaning | None = None
        self._further_remarks: Mapping[object, list[str]] = {}  # By the key of a waiting change.
        self._placed: tuple[Sequence[Finding], _ByPlace] = (), {}
        self._scan()

    def _scan(self, written: Sequence[Path] | None = None) -> None:
        self.snapshot = self.workspace.scan(nested=False, written=written)
        self._is_index_current = False
        self.inbox_activity = self._activity()
        self.inboxes.note_scan(self.snapshot, written)
        if self.agent_name not in (agent.name for agent in self.snapshot.agents):
            waiting = (row.place.agent for row in self.inboxes.rows if row.project == self.snapshot.project)
            self.agent_name = next(waiting, "") or agent_with_most_memory(self.snapshot).name

    def _activity(self) -> str:
        return next(filter(None, (agent.inbox.activity() for agent in self.snapshot.agents if agent.inbox)), "")

    # Changes

    def visit_all(self, checkpoint: Callable[[], None]) -> None:
        """For each thread that counts what waits elsewhere. The first does it, and the others wait for that."""
        with self._visiting:
            if not self._has_visited_all:
                self.workspace.visit_all(checkpoint)
                self._has_visited_all = True

    def open(self, project: Path, agent_name: str) -> None:
        self.agent_name = agent_name
        if project != self.workspace.project:
            if self.inboxes.covers_all:
                self.inboxes.set_warned({item.key for item in self.inboxes.here.changes if self.has_warning(item)})
            workspace = self.workspace.for_project(project)
            workspace.tree = inbox.tree if (inbox := self.inboxes.by_project.get(project)) else None
            self._enter(workspace)
        self._on_change()

    def rescan(self, tree: Tree | None = None) -> None:
        self.workspace.tree = tree or self.workspace.tree
        self._scan()
        self._on_change()

    def note_written(self, workspace: Workspace, plan: Plan, written: Sequence[Path]) -> None:
        self.trail.note(workspace.project, plan)
        self.inboxes.note_step(plan)
        if workspace is self.workspace:
            self.edited += plan.memory_paths
        else:
            self.inboxes.note_scan(workspace.scan(nested=False), written)
        self._scan(written)
        self._on_change()

    def note_committed(self, paths: Collection[Path]) -> None:
        self.edited = [path for path in self.edited if path not in paths]

    def note_many_projects(self, are_many: bool) -> None:
        self.has_many_projects = are_many

    def set_index(self, index: RelatedIndex, snapshot: Snapshot) -> None:
        self._index, self._is_index_current = index, snapshot is self.snapshot
        self._on_change()

    def current_index(self) -> RelatedIndex:
        """Built now if need be, for a step that cannot wait for the background."""
        if self._index is None or not self._is_index_current:
            from .._features.search.related import RelatedIndex
            from .._features.verify.pairs import verified_pairs

            self._index = RelatedIndex(self.snapshot.files, pairs=verified_pairs(self.snapshot))
            self._is_index_current = True
        return self._index

    def set_by_meaning(self, snapshot: Snapshot, index: RelatedIndex) -> None:
        self.by_meaning = ByMeaning(snapshot, index)
        self._on_change()

    def set_reach(self, reach: Reach) -> None:
        self.reach = reach
        self._on_change()

    def set_meaning_progress(self, text: str) -> None:
        self.meaning_progress = text
        self._on_change()

    def set_further_remarks(self, found: Mapping[object, list[str]]) -> None:
        if found != self._further_remarks:
            self._further_remarks = found
            self._on_change()

    def show_inbox(self, shown: Shown, covers_all: bool = False) -> None:
        is_narrowed = self.inboxes.covers_all and not covers_all
        self.inboxes.show(shown, covers_all)
        if is_narrowed:  # Global memory's changes may have been listed with another project.
            self.inboxes.set_waiting(self.snapshot.waiting())

    def set_run(self, run: Run | None) -> None:
        self.run = run
        self._on_change()

    def set_team_mistakes(self, mistakes: Sequence[str]) -> None:
        self.team_mistakes = mistakes
        self._on_change()

    def set_chats_read(self, share: float) -> None:
        self.chats_read = share
        self._on_change()

    def set_chats(self, chats: Chats) -> None:
        self.chats, self.chats_read, self._origins = chats, None, {}
        self._on_change()

    def set_origin(self, subject: AnyPlace, origin: Origin) -> None:
        self._origins[_origin_key(subject)] = origin
        self._on_change()

    def set_git_states(self, states: Mapping[Path, str]) -> None:
        self.git_states = states
        self._on_change()

    def agent_watcher(self) -> Presences:
        from .._features.running.presence import Presences
        from .._features.running.reload import bridges_of

        self._agent_watcher = self._agent_watcher or Presences(bridges_of(self.workspace))
        return self._agent_watcher

    def set_presences(self, presences: Mapping[str, Presence]) -> None:
        if presences != self.presences:
            self.presences = presences
            self._on_change()

    def set_blames(self, blames: Mapping[Content, Mapping[int, Blame]]) -> None:
        self.blames = blames
        self._on_change()

    # Questions

    @property
    def agent(self) -> Agent:
        return self.snapshot.agent(self.agent_name)

    @property
    def verdicts(self) -> Verdicts | None:
        """None until their evidence has been checked, and where there are none."""
        return fixes.verdicts if (fixes := self.inboxes.here.fixes) else None

    def is_out_of_date(self) -> bool:
        return self.snapshot.disk.has_changed() or self._activity() != self.inbox_activity

    def quick_files(self) -> list[MemoryFile]:
        """Those whose facts are at hand, or cheap to get. The rest are parsed in the background first."""
        files = self.snapshot.files
        unparsed = sum(len(file.content.data or b"") for file in files if not file.content.is_parsed(file.dialect))
        return [file for file in files if unparsed <= _PARSED_AT_ONCE_BYTES or file.content.is_parsed(file.dialect)]

    def related(self, text: str, without: Collection[str] = (), by_meaning: bool = False) -> list[FileFact]:
        """As far as is known. Until the index is built again after a write, it lacks the facts that are new."""
        known = self.by_meaning if by_meaning else None
        index = known.facts if known and known.facts.meaning.vectors else self._index
        if index is None:
            return []
        found = []
        for (file, fact), _ in index.related(text, without):
            now = refreshed(self.snapshot, file)
            if now.content.is_parsed(now.dialect) and (same := find_again(now, fact)):
                found.append(Place(now, same))
        return found

    def fact_now(self, place: AnyPlace) -> FileFact | None:
        """The fact at a place of an earlier scan, or the first that an unasked save wrote, if it is still there."""
        if item := place.waiting:
            saved = self.snapshot.file_at(item.change.path) if item.proposal.has_happened else None
            twins = saved.document.by_key.get(item.change.facts[0].key) if saved and item.change.facts else None
            return Place(saved, twins[-1]) if saved and twins else None
        if place.fact is None:
            return None
        file = refreshed(self.snapshot, place.file)
        fact = find_again(file, place.fact)
        return Place(file, fact) if fact else None

    def marked_blocks(self) -> list[FileFact]:
        """The facts and sections of the agent in view."""
        return [
            Place(file, block)
            for file in self.agent.files
            if self.has_marks(file)
            for block in sorted(
                [*file.document.facts, *(s.block for s in outline(file.document))], key=lambda b: b.start
            )
            if self.is_marked(file, block)
        ]

    def marked_files(self) -> list[MemoryFile]:
        return [file for file in self.agent.files if mark_of(file) in self.marks]

    def has_warning(self, item: Waiting) -> bool:
        is_refuted = self.verdicts and self.verdicts.refute(item)
        return bool(is_refuted or self.remarks_on(item))

    def remarks_on(self, item: Waiting) -> list[str]:
        return [*remarks(self.snapshot, item, self.quick_files()), *self._further_remarks.get(item.key, ())]

    def findings_on(self, path: Path, fact: Block | None) -> list[Finding]:
        """On a fact, or on the file as a whole."""
        return self._findings_by_place().get(path, {}).get(fact and fact.text, [])

    def _findings_by_place(self) -> _ByPlace:
        findings = self.inboxes.here.findings
        if findings is not self._placed[0]:
            self._placed = findings, {}
            for finding in findings:
                fact = finding.place.fact
                self._placed[1].setdefault(finding.path, {}).setdefault(fact and fact.text, []).append(finding)
        return self._placed[1]

    def is_behind_on(self, file: MemoryFile) -> bool:
        """Whether the file's agent is running with an older text of it."""
        return file.agent in self.presences and file.path in self.presences[file.agent].changed

    def origin_of(self, subject: AnyPlace) -> Origin | None:
        """None until it has been looked up."""
        return self._origins.get(_origin_key(subject))

    def has_findings(self, file: MemoryFile) -> bool:
        return file.path in self._findings_by_place()


def _origin_key(subject: AnyPlace) -> object:
    return subject.waiting.key if subject.waiting else (subject.file.content, subject.line)
