"""What a model said of a fact, with the evidence that memdeck has checked."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..._core.place import AnyFact
from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._system.environment import is_below
from ..._text.display import count


class Ruling(StrEnum):
    """The values are those of the JSON."""

    HOLDS = "holds"
    STALE = "stale"
    NEEDLESS = "needless"
    REPEATS = "repeats"
    CONTRADICTS = "contradicts"
    NOT_CHECKABLE = "not-checkable"
    UNSURE = "unsure"
    LAPSED = "lapsed"
    KEPT = "kept"


ANSWERED = [ruling for ruling in Ruling if ruling not in (Ruling.LAPSED, Ruling.KEPT)]
NEED_EVIDENCE = (Ruling.HOLDS, Ruling.STALE, Ruling.NEEDLESS)
CALL_FOR_A_FIX = (Ruling.STALE, Ruling.CONTRADICTS, Ruling.REPEATS, Ruling.NEEDLESS)  # The most harmful first.
NEED_ANOTHER_FACT = (Ruling.REPEATS, Ruling.CONTRADICTS)


class Quote(NamedTuple):
    """Whole lines of a file, masked. `above` and `below` are the nearest lines with text."""

    path: str
    line: int  # Counted from 1.
    quote: str
    above: str = ""
    below: str = ""

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {' '.join(self.quote.split())}"


class Absent(NamedTuple):
    absent: str
    under: str = ""

    def __str__(self) -> str:
        return f"No file {f'under {self.under} ' if self.under else ''}has “{self.absent}”."


class Files(NamedTuple):
    files: str
    number: int

    def __str__(self) -> str:
        if self.number == 0:
            return f"Nothing matches {self.files}."
        return f"{count(self.number, 'path matches', 'paths match')} {self.files}."


Evidence = Quote | Absent | Files  # Its paths are relative to `code_folder`, with forward slashes.


class FactName(NamedTuple):
    """Stays the same until the fact changes, and does not give its text away."""

    file: str
    text_hash: str


class Verdict(NamedTuple):
    fact: FactName
    key_hash: str  # Equal for every spelling of the fact, so that deleting it for good finds this.
    ruling: Ruling
    reason: str
    evidence: tuple[Evidence, ...] = ()
    fix: str = ""
    other: FactName | None = None
    by: str = ""  # The agent's title. Empty for an answer that was handed in.
    time: float = 0.0
    commit: str = ""  # What git's renames are followed from.


def code_folder(snapshot: Snapshot) -> Path:
    """The repository, since its memory speaks of all of it. One that holds the home folder is not the project's."""
    return snapshot.project if is_below(snapshot.env.home, snapshot.top) else snapshot.top


def hashed_fact(text: str) -> str:
    return digest(" ".join(text.split()))


def file_name(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix() if is_below(path, root) else str(path)


def path_of(snapshot: Snapshot, place: AnyFact) -> Path:
    """A waiting fact counts as in the file that it is meant for, so that its verdict lasts when it is accepted."""
    return snapshot.disk.read(place.waiting.change.path).path if place.waiting else place.file.content.path
