"""A project's log of actions, undos and redos, and what can be undone or redone next."""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..._disk.plan import Erased, File, Plan
from ..._disk.reading import is_absence
from ..._text import limits
from ..._text.encoding import decode
from ..._text.errors import Refusal, cause
from . import files
from .records import Heading, TooNew, Unreadable, read_heading, read_record


def digest(text: object) -> str:
    """A file name for a path or a text, which does not give it away."""
    return hashlib.sha256(str(text).encode("utf-8", "surrogatepass")).hexdigest()[:24]


class Entry(NamedTuple):
    number: int
    heading: Heading | None
    is_undone: bool = False
    problem: str = ""


class History:
    def __init__(self, state_folder: Path, project: Path) -> None:
        self.folder = state_folder / "history" / digest(project)

    @classmethod
    def every(cls, state_folder: Path) -> Iterator[History]:
        for folder in project_folders(state_folder):
            history = cls(state_folder, folder)
            history.folder = folder
            yield history

    def path(self, number: int) -> Path:
        return self.folder / f"{number:08}.record"

    def next_number(self) -> int:
        return max(_numbers(self.folder), default=0) + 1

    def entries(self) -> list[Entry]:
        """One for each action, the newest first."""
        return sorted(self._replay()[0].values(), reverse=True)

    def to_undo(self) -> int:
        done = self._replay()[1]
        if not done:
            raise Refusal("Nothing to undo in this project.")
        return done[-1]

    def to_redo(self) -> int:
        undone = self._replay()[2]
        if not undone:
            raise Refusal("Nothing to redo in this project.")
        return undone[-1]

    def plan(self, number: int, is_undone: bool | None = None) -> Plan:
        """What the action did."""
        self.require(number, is_undone)
        return read_record(self.path(number))[1]

    def require(self, number: int, is_undone: bool | None) -> None:
        """Refuses unless the entry can be read, and is in the state that `is_undone` expects."""
        entry = self._replay()[0].get(number)
        if entry is None:
            raise Refusal(f"This project's history has no entry {number}.")
        if entry.problem:
            raise Refusal(f"{entry.problem} Other entries can be undone by their number.")
        if is_undone is not None and entry.is_undone != is_undone:
            raise Refusal(f"Entry {number} is {'undone already' if entry.is_undone else 'not undone'}.")

    def _replay(self) -> tuple[dict[int, Entry], list[int], list[int]]:
        entries: dict[int, Entry] = {}
        done: list[int] = []
        undone: list[int] = []
        for number in _numbers(self.folder):
            try:
                heading = read_heading(self.path(number))
            except Unreadable as error:
                # It may be the last action, so a plain undo must not reach past it unasked.
                entries[number] = Entry(number, None, problem=str(error))
                done.append(number)
                continue
            if heading.verb == "do":
                entries[number] = Entry(number, heading)
                done.append(number)
                undone.clear()
            elif heading.entry in entries:
                entries[heading.entry] = entries[heading.entry]._replace(is_undone=heading.verb == "undo")
                done = [other for other in done if other != heading.entry and not entries[other].problem]
                undone = [other for other in undone if other != heading.entry]
                (undone if heading.verb == "undo" else done).append(heading.entry)
        return entries, done, undone


def _names(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError as error:
        if is_absence(error):
            return []
        raise Refusal(f"Cannot read the history in {folder}: {cause(error)}.") from None


def _numbers(folder: Path) -> list[int]:
    return [int(name[:8]) for name in _names(folder) if name[8:] == ".record" and name[:8].isdecimal()]


def project_folders(state_folder: Path) -> list[Path]:
    return [state_folder / "history" / name for name in _names(state_folder / "history")]


def prune(folder: Path) -> None:
    """Drop the oldest records past the limits. The newest stays, however large, unless it is too old."""
    oldest = time.time() - limits.HISTORY_DAYS * 86400
    total = 0
    for kept, number in enumerate(reversed(_numbers(folder))):
        path = f"{folder}/{number:08}.record"
        status = os.stat(path)
        total += status.st_size
        if status.st_mtime < oldest or kept >= limits.HISTORY_RECORDS or (kept and total > limits.HISTORY_BYTES):
            _remove_unless_newer(Path(path))


def _remove_unless_newer(path: Path) -> None:
    try:
        read_heading(path)
    except TooNew:
        return
    except Unreadable:
        pass
    path.unlink()


def records_in(folder: Path) -> list[Path]:
    return [folder / name for name in _names(folder) if name.endswith(".record")]


def erase(records: Iterable[Erased]) -> None:
    for path, _, rest in records:
        if not rest:
            path.unlink(missing_ok=True)
        elif path.exists():  # It keeps its time, by which it is pruned.
            files.replace(path, File(rest, 0o600, path.stat().st_mtime))


class Record(NamedTuple):
    path: Path
    heading: Heading
    plan: Plan

    @property
    def name(self) -> str:
        return f"entry {self.heading.entry} of {self.heading.project}: {self.heading.label}"

    def texts(self) -> Iterator[tuple[Path, str]]:
        states = {(step.path, state.data) for step in self.plan.steps for state in step[1:3] if isinstance(state, File)}
        return ((path, decode(data)[0]) for path, data in states)


def read_history(state: Path) -> tuple[list[Record], list[Path]]:
    """Every project's records, the latest first; and those that cannot be read."""
    records, unreadable = [], []
    for folder in (*filter(os.path.isdir, project_folders(state)), state):
        for path in records_in(folder):
            try:
                records.append(Record(path, *read_record(path)))
            except Unreadable:
                unreadable.append(path)
    return sorted(records, key=lambda record: (record.heading.time, record.path), reverse=True), unreadable
