"""The parts of an agent, one for each job. An agent without notes, an inbox or a bridge leaves that one out."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from .._disk.draft import Draft
from .._disk.view import Disk
from .._markdown.front_matter import split_front_matter
from .._system.paths import slashed
from .memory import MemoryFile, Tier
from .proposal import Proposal


class FactsToErase(NamedTuple):
    """Facts that are to leave an earlier state of a file."""

    facts: Collection[str]
    lines_in: Callable[[str], set[int]]  # The numbers of the lines that they take up in a Markdown text.
    present: str  # What the file has now. Those that it still has stay.


class Notes(ABC):
    """Files that the model reads when it follows a pointer in the index beside them."""

    index: Path
    index_heading = ""
    tier = Tier.PRIVATE
    is_rebuilt = False  # The agent writes the index anew from the notes, so nothing but pointers lasts there.

    @abstractmethod
    def pointer(self, note: Path, text: str) -> str:
        """The index line for a note with this text."""

    @abstractmethod
    def new_note(self, name: str, body: str) -> str: ...

    def adopted(self, name: str, text: str) -> str:
        """Another agent's note, in the form of its own."""
        return text if split_front_matter(text)[0] else self.new_note(name, text)

    def first_index(self) -> str:
        """What the index starts as when memdeck creates it."""
        return self.index_heading

    def describe(self, note: MemoryFile) -> str:
        """What a note says about itself."""
        return ""

    def as_reviewed(self, seen: str | None, text: str | None) -> str | None:
        """The index that the user has `seen`, with whatever needs no review in the `text` that it has now."""
        return seen


class Inbox(ABC):
    """What the agent proposes, and waits for a person to decide."""

    @abstractmethod
    def find_proposals(self) -> Sequence[Proposal]: ...

    def activity(self) -> str:
        """Something that is going on in it now."""
        return ""


class Switch(NamedTuple):
    """Whether the agent gathers memory by itself. Without `flip`, memdeck cannot change that."""

    name: str
    is_on: bool
    reason: str
    flip: Callable[[Draft], None] | None = None


class StartHooks(NamedTuple):
    """The JSON file with the commands that it runs when it starts, under `hooks` and `SessionStart`."""

    path: Path
    group: Callable[[str], dict[str, object]]  # The entry for a command.
    has_comments: bool = False
    caveat: str = ""  # What may keep a hook from running.


def hook_after_a_start(command: str) -> dict[str, object]:
    """Not after a compaction, which comes in the middle of the work."""
    return {"matcher": "startup|resume|clear", "hooks": [{"type": "command", "command": command}]}


class BridgeEntry(NamedTuple):
    """The entry in its JSON settings that makes it start the bridge."""

    path: Path
    keys: tuple[str, ...]
    value: object
    is_there: bool


class Wire(NamedTuple):
    """A way to make an agent load a file. With neither `line` nor `edit`, `path` becomes a link to that file."""

    path: Path
    line: str = ""  # An import, for an instruction file.
    edit: Callable[[str], str] | None = None  # For a file of settings. It raises ValueError with the cause.


class OnDemandPlace(NamedTuple):
    """A kind of file in the project that the agent loads by itself, when the work calls for it."""

    title: str
    question: str  # What has to be known to place one.
    place: Callable[[str, str], tuple[str, str]]  # From the answer and a name: its path in the project, and its start.


def in_a_subfolder(file_name: str) -> OnDemandPlace:
    return OnDemandPlace(
        f"A {file_name} in a subfolder",
        "The folder whose files it is about",
        lambda folder, _: (f"{slashed(folder).strip().rstrip('/') or '.'}/{file_name}", ""),
    )


class LeftBehind(NamedTuple):
    """Memory that another agent loads, and that this one, its successor, passes over without a word."""

    file: MemoryFile
    message: str
    mended: str  # What takes the place of `written`, or else the text of `new_file`.
    line: int | None = None
    written: str = ""
    new_file: Path | None = None


class Reloaded(NamedTuple):
    message: str
    is_refusal: bool = False
    to_type: str = ""  # A command for the user to give the agent.


class BridgeLine(Protocol):
    """How a running bridge and the rest of memdeck reach each other."""

    def running(self) -> dict[int, Path]: ...
    def ask(self) -> dict[int, bool]: ...
    def registered(self) -> AbstractContextManager[Path]: ...
    def acknowledge(self, request: Path) -> None: ...


class Process(NamedTuple):
    """An agent that is running in the project."""

    pid: int
    started: float
    has_bridge: bool = False
    is_alone: bool = True  # So whatever the agent logged in this project, this process did.


class Running:
    """How a change reaches an agent that is running. This plain one can only say so."""

    def __init__(self, advice: str, is_automatic: bool = False) -> None:
        self._advice = advice
        self._is_automatic = is_automatic

    def after_write(self, files: Sequence[MemoryFile], bridges: BridgeLine) -> str:
        """What it needs in order to see a change to these files of its own."""
        return "" if self._is_automatic else self._advice

    def reload(self, bridges: BridgeLine) -> list[Reloaded]:
        return [Reloaded(self._advice)]

    def read_at(self, files: Sequence[MemoryFile], process: Process) -> list[float]:
        """For each file, the last time at which the process is known to have read it."""
        return [math.inf if self._is_automatic else self.started_afresh(process)] * len(files)

    def started_afresh(self, process: Process) -> float:
        """The last time at which it is known to have dropped all that it had loaded."""
        return process.started


StartupScan = Callable[[], tuple[str, Disk]]  # Gives the startup text, with the view that it was read through.


class Bridge(NamedTuple):
    """A server that the agent starts, and through which memdeck can make it reload."""

    help: str
    serve: Callable[[StartupScan, BridgeLine], None]
