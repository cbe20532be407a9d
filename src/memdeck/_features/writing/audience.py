"""How far a copy of a fact reaches, so that the right one of several is kept."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..._agents.memory import MemoryFile, Role, Status, Tier, is_personal
from ..._core.place import AnyFact
from ..._core.snapshot import Snapshot
from ..._git import Git, GitFailed
from ..._system.environment import is_below
from .delivery import Deliveries

_TEAM, _PROJECTS, _AT_STARTUP = "your team", "your other projects", " at startup"


class Audiences:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.deliveries = [Deliveries(agent) for agent in snapshot.agents]

    def of(self, place: AnyFact) -> set[str]:
        """Who gets this copy, each in words."""
        found = set()
        for reader, file in self.readers_of(place.file):
            if reader.of_copy(file, place.fact).arrives:
                title = reader.agent.title
                found |= {title, title + _AT_STARTUP} if file.is_sent else {title}
                if file.tier is Tier.GLOBAL or (file.tier is Tier.PROJECT and file.path in self._above_the_project):
                    found.add(_PROJECTS)
        return found | {_TEAM} if place.file.content.path in self._in_git else found

    def compared(self, places: Sequence[AnyFact]) -> list[set[str]]:
        """Who gets each. One in a subfolder's file does not reach all that one in a folder above it does."""
        folders = [_folder_that_loads(place.file) for place in places]
        wider = {above for folder in set(folders) if folder for above in folder.parents}.intersection(folders)
        names = {folder: f"all of {self._snapshot.short(folder)}" for folder in wider}
        return [
            self.of(place) | {name for folder, name in names.items() if own is None or folder.is_relative_to(own)}
            for place, own in zip(places, folders, strict=True)
        ]

    def readers_of(self, file: MemoryFile) -> Sequence[tuple[Deliveries, MemoryFile]]:
        """The agents that may load it, each with the file as that agent sees it."""
        return self._readers.get(file.content.identity, ())

    def furthest_first(self, copies: Iterable[AnyFact]) -> list[AnyFact]:
        def rank(place: AnyFact) -> tuple[int, bool, int, int]:
            audience = self.of(place)
            at_startup = sum(name.endswith(_AT_STARTUP) for name in audience)
            return -at_startup, _PROJECTS not in audience, -len(audience), len(place.path.parts)

        return sorted(copies, key=rank)

    @cached_property
    def _above_the_project(self) -> set[Path]:
        paths = (file.path for readers in self._readers.values() for _, file in readers)
        return {path for path in paths if is_below(self._snapshot.top.parent, path.parent)}

    @cached_property
    def _readers(self) -> dict[object, list[tuple[Deliveries, MemoryFile]]]:
        found: dict[object, list[tuple[Deliveries, MemoryFile]]] = {}
        for reader in self.deliveries:
            for file in reader.agent.files:
                if file.status is not Status.NOT_LOADED:
                    found.setdefault(file.content.identity, []).append((reader, file))
        return found

    @cached_property
    def _in_git(self) -> set[Path]:
        snapshot = self._snapshot
        git = Git.at(snapshot.project, snapshot.env)
        paths = {
            file.content.path for file in snapshot.files if file.tier is Tier.PROJECT and not is_personal(file.path)
        }
        with suppress(GitFailed):
            return git.shared(paths) if git else set()
        return paths


def _folder_that_loads(file: MemoryFile) -> Path | None:
    """None unless it loads only for work in one folder. A file in an agent's hidden folder is for the one above."""
    if file.status is not Status.ON_DEMAND or file.role is not Role.INSTRUCTIONS:
        return None
    folder = file.path.parent
    return folder.parent if folder.name.startswith(".") else folder


def loss(audience: Collection[str]) -> str:
    """The warning for a fix, where no copy reaches all that the others do."""
    implied = {name + _AT_STARTUP for name in audience}
    names = sorted(name for name in audience if name not in implied)
    return f"The copy that stays does not reach {' or '.join(names)}." if names else ""
