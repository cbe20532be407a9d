"""The contract between an agent and the rest of memdeck."""

from __future__ import annotations

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from .._disk.draft import Draft
from .._disk.environment import Environment
from .._disk.tree import Tree
from .._disk.view import Disk
from .._model.errors import Refusal
from .memory import MemoryFile, Role, Status, Tier, Verdict, not_loaded
from .proposal import Proposal


class Site(NamedTuple):
    """One project, as one scan sees it."""

    env: Environment
    project: Path
    disk: Disk
    tree: Tree


class KnownProject(NamedTuple):
    """If nothing says which folder a store belongs to, `path` is the store itself."""

    path: Path
    store: Path


class Reloaded(NamedTuple):
    message: str
    is_refusal: bool = False
    to_type: str = ""  # A command for the user to give the agent.


class Switch(NamedTuple):
    """Whether the agent gathers memory by itself."""

    name: str
    is_on: bool
    reason: str
    can_flip: bool = False


class BridgeLine(Protocol):
    def running(self) -> dict[int, Path]: ...
    def ask(self) -> dict[int, bool]: ...


class Agent(ABC):
    """One agent's memory at one site. Everything is read when first asked for, and then stays as it is."""

    name: ClassVar[str]
    title: ClassVar[str]
    index_heading = ""  # What a new index begins with.

    def __init__(self, site: Site) -> None:
        self.site = site
        self.env, self.project, self.disk, _ = site
        self.problems: list[str] = []  # Each names a file and what is wrong with it.

    @property
    def weakly(self) -> Self:
        """For a helper that the agent keeps. A cycle would hold each old scan's texts until the next collection."""
        proxy: Self = weakref.proxy(self)
        return proxy

    @abstractmethod
    def is_present(self) -> bool: ...

    @abstractmethod
    def own_folders(self) -> list[Path]:
        """Folders that hold every project's memory, and so are not part of a project that contains them."""

    @abstractmethod
    def find_files(self) -> Iterator[MemoryFile]:
        """The loaded ones in the agent's own order, each import after its importer."""

    @abstractmethod
    def startup_text(self) -> str: ...

    @abstractmethod
    def main_path(self, tier: Tier) -> Path | None:
        """Where a new fact of this tier goes. The file need not exist."""

    @abstractmethod
    def known_projects(self) -> Iterator[KnownProject]: ...

    @abstractmethod
    def switch(self) -> Switch: ...

    @abstractmethod
    def after_write(self, paths: Sequence[Path], bridges: BridgeLine) -> str:
        """What a running agent needs in order to see a change to these files of its own."""

    def reload(self, bridges: BridgeLine) -> list[Reloaded]:
        return [Reloaded(self.after_write([], bridges))]

    def find_proposals(self) -> Iterator[Proposal]:
        return iter(())

    def inbox_note(self) -> str:
        """Something that is going on in the inbox now."""
        return ""

    def complete(self, draft: Draft) -> None:  # noqa: B027
        """Add what the agent's rules ask of an outside editor, and warn of side effects. May refuse."""

    def flip_switch(self, draft: Draft) -> None:
        raise Refusal(self.switch().reason)

    def import_risks(self, text: str, path: Path) -> list[str]:
        """The `@words` in `text` that would become errors in the file at `path`."""
        return []

    @property
    def index(self) -> Path | None:
        """The private file that points to the notes beside it, for an agent that has notes."""
        return None

    def pointer(self, note: Path, text: str) -> str:
        """The index line for a note with this text."""
        raise Refusal(f"{self.title} has no notes.")

    def new_note(self, name: str, body: str) -> str:
        return f"# {name.replace('-', ' ').replace('_', ' ').capitalize()}\n\n{body}"

    def describe(self, file: MemoryFile) -> str:
        """What the file says about itself."""
        return ""

    @cached_property
    def files(self) -> list[MemoryFile]:
        first: dict[Path, MemoryFile] = {}
        for file in self.find_files():
            if file.path not in first or (file.is_sent and not first[file.path].is_sent):
                first.pop(file.path, None)
                first[file.path] = file
        return list(first.values())

    @cached_property
    def proposals(self) -> list[Proposal]:
        return list(self.find_proposals())

    def main_file(self, tier: Tier) -> MemoryFile | None:
        path = self.main_path(tier)
        if path is None:
            return None
        existing = next((file for file in self.files if file.path == path and file.role is not Role.DERIVED), None)
        return existing or self.unborn_file(tier, path)

    def unborn_file(self, tier: Tier, path: Path) -> MemoryFile:
        role = Role.INDEX if path == self.index else Role.INSTRUCTIONS
        return self.file(tier, path, not_loaded("It does not exist yet.", "new"), role=role)

    def first_text(self, path: Path) -> str:
        """What a file starts as when memdeck creates it."""
        return self.index_heading if path == self.index else ""

    def file(self, tier: Tier, path: Path, verdict: Verdict, **more: Any) -> MemoryFile:
        content = more.pop("content", None) or self.disk.read(path)
        if content.error and not content.is_readable:
            verdict = not_loaded(f"It cannot be read: {content.error}.", "unreadable")
        elif content.error:
            verdict = verdict._replace(reason=f"{verdict.reason} It is not shown here: {content.error}.")
        return MemoryFile(self.name, tier, path, content, *verdict, **more)

    def existing(self, tier: Tier, path: Path, verdict: Verdict, **more: Any) -> Iterator[MemoryFile]:
        """The file, if there is anything by that name."""
        if self.disk.read(path).exists:
            yield self.file(tier, path, verdict, **more)
        elif any(entry.name == path.name and entry.is_link for entry in self.disk.entries(path.parent)):
            yield self.file(tier, path, not_loaded("It is a link to a file that does not exist.", "dead link"), **more)

    def wrong_case(self, tier: Tier, folder: Path, names: Sequence[str]) -> Iterator[MemoryFile]:
        for name in names:
            for other in self.disk.names(folder):
                if other not in names and other.lower() == name.lower():
                    path = folder / other
                    # Where the file system ignores case, or a link has the right name, it is read after all.
                    if self.disk.read(path).identity != self.disk.read(folder / name).identity:
                        reason = f"{self.title} looks for {name}, and the letter case must match."
                        yield self.file(tier, path, not_loaded(reason, "wrong case"), role=Role.SHADOWED)

    def skills(self, tier: Tier, folder: Path, unless: Verdict | None = None) -> Iterator[MemoryFile]:
        verdict = unless or Verdict(Status.ON_DEMAND, "A skill: the model reads it when it uses the skill.", "skill")
        for name in self.disk.names(folder):
            if self.disk.read(path := folder / name / "SKILL.md").exists:
                yield self.file(tier, path, verdict, role=Role.SKILL, locked="it is a skill")

    def read_json(
        self, path: Path, consequence: str, read: Callable[[Path], dict[str, Any]] | None = None
    ) -> dict[str, Any]:
        """A file that cannot be read counts as empty, and is reported."""
        try:
            return (read or self.disk.json)(path)
        except ValueError as error:
            self.report(f"{path}: {error}. {consequence}")
            return {}

    def report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
