"""Every project that any agent knows."""

from __future__ import annotations

import os
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .._agents import AGENTS
from .._agents.memory import MemoryFile, Role, Tier
from .._compare.words import words
from .._disk.reading import read_content
from .._disk.repository import main_checkout
from .._disk.view import Disk
from .._markdown.dialect import MARKDOWN
from .._markdown.document import count_facts
from .offers import with_offers
from .snapshot import Snapshot

NONE_KNOWN = "This lists the projects that agents have run in. None is on record yet, not even this one."
_NOT_COUNTED = (Role.FOREIGN, Role.DERIVED)
# Projects that share a view, which keeps all their text in memory. Spares the project list 450 ms of 1,770.
_BATCH = 25
OwnChanges = Callable[[Snapshot], int]  # Counts what memdeck itself proposes in a project.


class Project(NamedTuple):
    path: Path
    stores: dict[str, list[Path]]  # By the agent's name.


class Summary(NamedTuple):
    facts: int
    waiting: int
    last_change: float | None
    is_missing: bool  # Its folder is gone, or nothing says which folder it was.
    split_from: Path | None  # The repository whose memory this would be, but for a launch in a subfolder.

    @property
    def flag(self) -> str:
        if self.is_missing:
            return "folder is gone"
        return f"split off from {self.split_from.name}" if self.split_from else ""


class Projects:
    """Lists and counts the projects, through disk views of its own, so that the app does not go on to watch them."""

    def __init__(self, snapshot: Snapshot, agent: str | None = None) -> None:
        self._own_disk, self._disk = snapshot.disk, Disk.of(snapshot.env)
        self._listing = self._batch = BatchDisk(snapshot.disk)
        self._glances = 0
        self._snapshot = snapshot.elsewhere(snapshot.project, [agent] if agent else list(AGENTS), self._listing)
        found: dict[Path, Project] = {}
        for each in self._snapshot.agents:
            for path, store in each.known_projects():
                stores = found.setdefault(path, Project(path, {})).stores.setdefault(each.name, [])
                if store:
                    stores.append(store)
        for path, name in with_offers(self._snapshot.view):
            if any(each.name == name for each in self._snapshot.agents):
                found.setdefault(path, Project(path, {})).stores.setdefault(name, [])
        self.all = sorted(found.values(), key=lambda project: str(project.path))

    def open(self, project: Project) -> Snapshot:
        # What has been parsed is not parsed again: this project's files, and those that all projects share.
        self._disk = Disk(self._own_disk if project.path == self._snapshot.project else self._disk)
        return self._snapshot.elsewhere(project.path, list(project.stores), self._disk)

    def never_visited(self) -> list[Project]:
        """Those with a store that has no baselines. No memory file is read."""
        has_visited, real = self._snapshot.baselines.has_visited, self._listing.real
        return [each for each in self.all if not all(has_visited(real(s)) for s in chain(*each.stores.values()))]

    def count_waiting(self, also_waiting: OwnChanges, checkpoint: Callable[[], None]) -> dict[Path, int]:
        """The `tally` of every project in one. Where no file differs from its baseline, only proposals are read."""
        baselines, real = self._snapshot.baselines, self._listing.real
        owners: dict[Path, set[Path]] = {}
        for project in self.all:
            for store in chain(*project.stores.values()):
                owners.setdefault(real(store), set()).add(project.path)
        paths, changed = {project.path for project in self.all}, set[Path]()
        for folder, seen in baselines.visited_folders().items():
            checkpoint()
            concerned = owners.get(folder) or paths.intersection(folder.parents)
            if concerned and not baselines.is_as_seen(folder, seen):
                changed |= concerned
        counts: dict[Path, int] = {}
        for project in self.all:
            checkpoint()
            snapshot = self.glance(project)
            proposed = (change for each in snapshot.proposals() for change in each.changes)
            counts |= tally(snapshot) if project.path in changed else {project.path: len(list(proposed))}
            counts[project.path] += also_waiting(snapshot)
        return counts

    def glance(self, project: Project) -> Snapshot:
        """Quicker than `open`, and only for reading."""
        if self._glances % _BATCH == 0:
            self._batch = self._listing.branch()
        self._glances += 1
        return self._snapshot.elsewhere(project.path, list(project.stores), self._batch)

    def mentioning(self, *texts: str) -> list[Project]:
        """The other projects whose private memory has the ASCII words of any text.

        This rules most out without parsing them: 100 ms for 500 projects, against 1,350.
        """
        wanted = [[word.encode() for word in words(text) if word.isascii() and word.isalnum()] for text in texts]

        def mentions(store: Path) -> bool:
            paths = (
                Path(folder, name)
                for folder, _, names in os.walk(store)
                for name in names
                if name.lower().endswith(".md")
            )
            contents = ((read_content(path).data or b"").replace(b"\0", b"").lower() for path in paths)
            return any(all(word in content for word in each) for content in contents for each in wanted)

        others = (project for project in self.all if project.path != self._snapshot.project)
        return [project for project in others if any(map(mentions, chain(*project.stores.values())))]

    def summarise(self, project: Project, also_waiting: OwnChanges) -> Summary:
        snapshot = self.glance(project)
        files = (file for agent in snapshot.agents for file in agent.memory_files if file.role not in _NOT_COUNTED)
        own = {file.content.identity: file for file in files if file.tier in (Tier.PROJECT, Tier.PRIVATE)}.values()
        stores = [store for stores in project.stores.values() for store in stores]
        waiting = snapshot.waiting_here()
        times = [file.content.modified for file in own] + [item.proposal.time for item in waiting]
        is_missing = not os.path.isdir(project.path) or any(project.path in (store, store.parent) for store in stores)
        root = main_checkout(project.path)
        has_own_memory = any(name.endswith(".md") for store in stores for name in snapshot.disk.names(store))
        is_split = has_own_memory and not is_missing and root not in (project.path, snapshot.env.home)
        facts = sum(map(_facts_in, own))
        return Summary(
            facts,
            len(waiting) + also_waiting(snapshot),
            max(times, default=None),
            is_missing,
            root if is_split else None,
        )


def tally(snapshot: Snapshot) -> dict[Path, int]:
    """Counts unasked saves by their file, which another project may share, and all else under the project's path."""
    counts = {snapshot.project: 0}
    for proposal, change in snapshot.waiting_here():
        source = change.path if proposal.has_happened else snapshot.project
        counts[source] = counts.get(source, 0) + 1
    return counts


def _facts_in(file: MemoryFile) -> int:
    is_plain = file.dialect is MARKDOWN and not file.content.problem and not file.content.is_parsed(MARKDOWN)
    return count_facts(file.content.text) if is_plain else len(file.document.facts)


class BatchDisk(Disk):
    """For a quick look at many projects. It notices no change, so never write by it."""

    is_watched = False

    def branch(self) -> BatchDisk:
        """A view that starts with the files that this one has read, and adds none to it."""
        disk = BatchDisk(self)
        disk._earlier, disk._reads = dict(self._earlier), dict(self._reads)
        return disk
