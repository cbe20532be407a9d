"""What every agent tells the rest of memdeck. What only some have is in `parts.py`."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from .._disk.draft import Draft
from .._disk.project_view import ProjectView
from .._disk.repository import top_of
from .._system.environment import is_below
from .._text.encoding import split_lines
from .._text.tokens import estimate
from .finder import Finder
from .linked import linked_documents
from .memory import MemoryFile, Role, Tier, not_loaded
from .parts import (
    Bridge,
    BridgeEntry,
    FactsToErase,
    Inbox,
    LeftBehind,
    Notes,
    OnDemandPlace,
    Running,
    StartHooks,
    Switch,
    Wire,
)
from .proposal import Proposal

if TYPE_CHECKING:
    from .headless import Headless
    from .transcripts import Transcripts


class KnownProject(NamedTuple):
    """A project that an agent has run in. If nothing says which folder a store is for, `path` is the store itself."""

    path: Path
    store: Path | None  # None if the agent keeps no memory for one project alone.


class Import(NamedTuple):
    line: int
    written: str
    garbles: bool = False  # It fails, and the model gets an error in its place.


class Agent(ABC):
    """One agent's memory of one project. Everything is read when first asked for, and then stays as it is.

    It needs `name`, `title`, `programs`, `config` and `find_files`. The rest suits one that only reads instructions.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    programs: ClassVar[tuple[str, ...]]  # What its process is known by: see `_system.processes.runs`.
    instruction_names: ClassVar[tuple[str, ...]] = ("AGENTS.md",)  # For `main_path`. A new file gets the first.
    project_names: ClassVar[tuple[str, ...]] = ()  # Of the files and folders in which a project keeps memory for it.
    twin_names: ClassVar[tuple[str, ...]] = ("AGENTS.md",)  # Of the files that people write for it at a project's top.
    drops_comments = False  # Its model gets no HTML comment that is a block of an instruction file.
    startup_frames: ClassVar[tuple[str, ...]] = ("Instructions from ",)  # How the lines around a file's text begin.
    startup_errors: ClassVar[tuple[str, ...]] = ()  # What it writes into that text where something failed.
    why_no_private_memory: ClassVar[str] = "It keeps none for one project alone."
    bridge: ClassVar[Bridge | None] = None
    uses_powershell: ClassVar[bool] = True  # For hooks and commands on Windows. If not, it uses Git's bash.

    def __init__(self, view: ProjectView) -> None:
        self.view = view
        self.env, self.project, self.disk, _ = view
        self.finder = Finder(self.name, self.title, view)

    @cached_property
    @abstractmethod
    def config(self) -> Path:
        """The folder of the user's settings and global instructions."""

    @abstractmethod
    def find_files(self) -> Iterator[MemoryFile]:
        """Its files with their verdicts: the loaded ones in its own order, each import after its importer."""

    def is_present(self) -> bool:
        return self.disk.exists(self.config)

    def has_run(self) -> bool:
        """On this machine. It may be present without, by its files in a repository."""
        return any(map(self.disk.exists, self.own_folders()))

    def files_meant_for_it(self) -> set[Path]:
        """Its files in the repository, without what it borrows from other agents."""
        top = top_of(self.project)
        paths = (file.path for file in self.memory_files if is_below(file.path, top))
        return {path for path in paths if is_named(path.relative_to(top), self.project_names)}

    def own_folders(self) -> list[Path]:
        """Folders that hold every project's memory, and so are not part of a project that contains them."""
        return [self.config]

    def other_places(self) -> list[Path]:
        """The files and folders outside its own in which it may have left text. They need not exist."""
        return []

    def known_projects(self) -> Iterable[KnownProject]:
        return ()

    def find_skills(self) -> Iterable[MemoryFile]:
        """Those that `find_files` leaves out, to be listed last. 100 take 50 ms, and the project list needs none."""
        return ()

    def startup_text(self) -> str:
        return "\n\n".join(framed(file) for file in self.files if file.is_sent)

    def main_path(self, tier: Tier) -> Path | None:
        """Where a new fact of this tier goes; None if the agent has no such tier. The file need not exist."""
        folder = {Tier.GLOBAL: self.config, Tier.PROJECT: self.project}.get(tier)
        # A new file might hide the one that loads now.
        loading = (file.path for file in self.memory_files if file.tier is tier and file.is_sent)
        named = (path for path in loading if path.name in self.instruction_names)
        return folder and next(named, folder / self.instruction_names[0])

    def twin_paths(self, tier: Tier, top: Path) -> list[Path]:
        """Its instruction files for a whole project or for every project, which need not exist."""
        if tier is Tier.PROJECT:
            return [top / name for name in self.twin_names]
        return [self.config / Path(self.twin_names[0]).name] if self.main_path(tier) else []

    def wires(self, source: Path, tier: Tier, top: Path) -> Sequence[Wire]:
        """Ways that may make it load all of `source`, the best first. Each is tried on an imagined disk."""
        return [Wire(path) for path in self.twin_paths(tier, top)[:1] if tier is Tier.GLOBAL]

    def trusting_files(self) -> Mapping[Path, str]:
        """What a new user's home holds once they have told it to trust the project."""
        return {}

    def switch(self) -> Switch:
        return Switch("Memory", False, f"{self.title} gathers no memory of its own.")

    def running(self) -> Running:
        return Running(f"{self.title} reads its instructions when it starts.")

    @cached_property
    def notes(self) -> Notes | None:
        return None

    @property
    def notebooks(self) -> Sequence[Notes]:
        """`notes`, and those of anything else that keeps an index of its own, such as a subagent."""
        return [self.notes] if self.notes else []

    def subagent_notes(self, name: str) -> Notes | None:
        """Where a subagent of this name keeps its private memory of the project. That need not exist."""
        return None

    @cached_property
    def inbox(self) -> Inbox | None:
        return None

    def imports(self, text: str, path: Path) -> Sequence[Import]:
        """The imports that `text` would make in the file at `path`."""
        return ()

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        """For a file that loads at startup: what the model gets of each of its lines."""
        return split_lines(file.content.as_utf8)

    def times_sent(self, file: MemoryFile) -> int:
        """How often the model gets the file at startup: here, as often as `find_files` gives it as sent."""
        return sum(each.is_sent and each.path == file.path for each in self._listed) or int(file.is_sent)

    def written_folders(self) -> list[tuple[Tier, Path]]:
        """Where it may write memory without asking."""
        mains = ((tier, self.main_path(tier)) for tier in (Tier.GLOBAL, Tier.PRIVATE))
        return [(tier, main.parent) for tier, main in mains if main]

    def bridge_entry(self) -> BridgeEntry | None:
        return None

    def start_hooks(self) -> StartHooks | None:
        return None

    def skills_folder(self) -> Path | None:
        """Where the user's skills for every project go."""
        return None

    def transcripts(self) -> Transcripts | None:
        return None

    def headless(self) -> Headless | None:
        """The way to ask it a question, if it can be kept to reading."""
        return None

    def on_demand_places(self) -> Sequence[OnDemandPlace]:
        return ()

    def why_never_needed(self, file: MemoryFile) -> str:
        """For a file that loads on demand: why nothing in the project will call for it. Empty if something may."""
        folder = file.path.parent
        is_nested = file.role is Role.INSTRUCTIONS and is_below(folder, self.project) and folder != self.project
        return f"There is no folder {folder} yet." if is_nested and not os.path.isdir(folder) else ""

    def left_behind(self) -> Iterable[LeftBehind]:
        return ()

    def complete(self, draft: Draft) -> None:  # noqa: B027
        """Add what the agent's rules ask of an outside editor, and warn of what only it can know. May refuse."""

    @staticmethod
    def as_markdown(path: Path, text: str) -> Sequence[str]:
        """For a file in a format of the agent's own: the memory that it holds."""
        return ()

    @staticmethod
    def without(path: Path, text: str, unwanted: FactsToErase) -> str:
        """For a file in a format of the agent's own: its text without those facts."""
        return text

    @staticmethod
    def store_lock(path: Path, token: str, recovering: bool) -> AbstractContextManager[None] | None:
        """If `path` is a lock that `complete` asked for: the way to hold it."""
        return None

    @cached_property
    def memory_files(self) -> list[MemoryFile]:
        """`own_files` without the skills."""
        return [file for file in self._found if file.role is not Role.SKILL]

    @cached_property
    def own_files(self) -> list[MemoryFile]:
        return _each_once([*self._found, *map(self.finder.withholding, self.find_skills())])

    @cached_property
    def _listed(self) -> list[MemoryFile]:
        return list(map(self.finder.withholding, self.find_files()))

    @cached_property
    def _found(self) -> list[MemoryFile]:
        return _each_once(self._listed)

    @cached_property
    def files(self) -> list[MemoryFile]:
        return [*self.own_files, *linked_documents(self.finder, self.own_files)]

    @cached_property
    def startup_tokens(self) -> int:
        return estimate(self.startup_text())

    @cached_property
    def proposals(self) -> Sequence[Proposal]:
        return self.inbox.find_proposals() if self.inbox else ()

    @property
    def index(self) -> Path | None:
        return self.notes.index if self.notes else None

    def notes_holding(self, path: Path) -> Notes | None:
        return next((notes for notes in self.notebooks if is_below(path, notes.index.parent)), None)

    def files_of(self, notes: Notes, *roles: Role) -> list[MemoryFile]:
        return [file for file in self.files if file.role in roles and self.notes_holding(file.path) is notes]

    def index_file(self, notes: Notes) -> MemoryFile:
        return self._existing_or_new(notes.tier, notes.index)

    def main_file(self, tier: Tier) -> MemoryFile | None:
        path = self.main_path(tier)
        return self._existing_or_new(tier, path) if path else None

    def _existing_or_new(self, tier: Tier, path: Path) -> MemoryFile:
        existing = next((file for file in self.files if file.path == path and file.role is not Role.DERIVED), None)
        return existing or self.new_file(tier, path)

    def new_file(self, tier: Tier, path: Path) -> MemoryFile:
        """The file that a first write to `path` would create."""
        file = self.finder.file(tier, path, not_loaded("It does not exist yet.", "new"))
        notes = self.notes_holding(path)
        if notes and path == notes.index:
            return file._replace(role=Role.INDEX, first_text=notes.first_index())
        return file


def is_named(path: Path, names: Iterable[str]) -> bool:
    """Whether a part of the path has one of the names. A name with slashes stands for several parts in a row."""
    return any(f"/{name}/" in f"/{path.as_posix()}/" for name in names)


def framed(file: MemoryFile) -> str:
    return f"Instructions from {file.path}:\n\n{file.content.as_utf8.strip()}"


def _each_once(files: Iterable[MemoryFile]) -> list[MemoryFile]:
    first: dict[Path, MemoryFile] = {}
    for file in files:
        known = first.get(file.path)
        if known and file.is_sent and known.role is Role.IMPORT and file.role is Role.INSTRUCTIONS:
            first[file.path] = file
        elif not known or (file.is_sent and not known.is_sent) or (known.is_withheld and not file.is_withheld):
            first.pop(file.path, None)
            first[file.path] = file
    return list(first.values())
