"""The part of an agent that reads its chats. No format here is public, so what is not understood is skipped."""

import contextlib
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from enum import IntEnum
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from .._compare.line_keys import gained_and_lost, only_wrapped_anew
from .._disk.streaming import MatchingLines, lines_from
from .._text.structured import json_or_empty

Row = dict[str, Any]
_OPENING_LINES = 50
# What a row raises when it has another shape than the one that is known.
unless_malformed = contextlib.suppress(LookupError, TypeError, AttributeError, ValueError)


class EventKind(IntEnum):
    """What a chat did with a memory file. The values are stored in the cache."""

    ADDED = 1
    REMOVED = 2
    PROPOSED = 3
    READ = 4
    STARTED = 5  # A chat was given its memory. The target is the folder that it ran in.
    UNFINISHED = 6  # A call that has no result yet, so the next pass has to begin here.


class Write(NamedTuple):
    """The lines of a file, or of a part of it, before and after a call."""

    old: tuple[str, ...]
    new: tuple[str, ...]


class Event(NamedTuple):
    kind: EventKind
    position: int  # Where in its transcript the reader finds it again.
    time: float = 0.0
    target: str = ""
    call: str = ""  # Equal for the copies of one call.
    line: str = ""  # The key of the line that was added, removed or proposed.
    may_be_copy: bool = False
    write: Write | None = None  # On the first of the events of one write. It is never cached.


class Turn(NamedTuple):
    is_user: bool
    text: str


class Session(NamedTuple):
    id: str
    resume: str  # A shell command.


class Transcripts(ABC):
    """Reads one agent's chats. Whatever reads a file raises OSError."""

    @abstractmethod
    def every(self) -> Iterator[Path]:
        """The transcripts of all projects, since any chat can write to global memory."""

    @abstractmethod
    def is_chat_here(self, path: Path) -> bool:
        """Whether it is a chat in this project."""

    @abstractmethod
    def events(self, path: Path, lines: MatchingLines, endings: tuple[str, ...]) -> Iterator[Event]:
        """At least those about a file whose name has one of the endings. `lines` gives those that hold one."""

    @abstractmethod
    def session(self, path: Path, position: int) -> Session | None: ...

    @abstractmethod
    def turns_before(self, path: Path, position: int | None) -> Iterator[Turn]:
        """What the user and the model said, the last first. A subagent's user is that of its parent."""

    def chats_read_in(self, path: Path) -> list[Path]:
        """For a run that proposed something: the chats that it went by."""
        return []

    def memory_at_start(self, path: Path, positions: Sequence[int]) -> Mapping[Path, str]:
        """From a chat's STARTED events: the text that it had of each file."""
        return {}

    def began(self, path: Path) -> float | None:
        for _, line in islice(lines_from(path), _OPENING_LINES):
            with unless_malformed:
                return seconds(json_or_empty(line)["timestamp"])
        return None


def row_at(path: Path, offset: int) -> Row:
    return next((json_or_empty(line) for _, line in lines_from(path, offset)), {})


def rows_with(path: Path, needle: str) -> Iterator[tuple[int, Row]]:
    wanted = needle.encode()
    return ((offset, json_or_empty(line)) for offset, line in lines_from(path) if wanted in line)


def seconds(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def written(event: Event, old: Sequence[str], new: Sequence[str]) -> list[Event]:
    """`event` once for each line that the write added or removed."""
    gained, lost = gained_and_lost(old, new)
    if gained and lost:
        gained -= only_wrapped_anew(gained, lost, old, new)
    events = [
        *(event._replace(kind=EventKind.ADDED, line=key) for key in gained),
        *(event._replace(kind=EventKind.REMOVED, line=key) for key in lost),
    ]
    return [*(first._replace(write=Write(tuple(old), tuple(new))) for first in events[:1]), *events[1:]]


def located(name: str, folder: str) -> str:
    """The absolute path of a name in a folder; empty for a relative name in an unknown folder."""
    path = os.path.normpath(os.path.join(folder, name))
    return path if os.path.isabs(path) else ""
