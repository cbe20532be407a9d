"""What an action will do. The preview, the commit and undo all use this one value."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, StrEnum
from pathlib import Path
from typing import Literal, NamedTuple

from .._system.attributes import Attributes
from .._text.encoding import decode_alike, is_binary


class File(NamedTuple):
    data: bytes
    mode: int
    modified: float = 0.0  # If set, the file is given this time in place of the present.
    attributes: Attributes | None = None  # For when there is no file at its path to take them from.


class Link(NamedTuple):
    target: str


class Folder(NamedTuple):
    mode: int
    attributes: Attributes | None = None


State = File | Link | Folder | None
Imagined = Mapping[Path, bytes | Path | None]  # For each file its bytes, the target of a link, or None if it is gone.


class Purpose(Enum):
    MEMORY = "memory"
    BOOKKEEPING = "bookkeeping"  # An agent's ledger, or what is left of a proposal.
    DERIVED = "derived"  # The agent rebuilds it, so a change to it never stops a commit or an undo.
    OWN = "own"  # In memdeck's own folders.


class Step(NamedTuple):
    path: Path
    before: State
    after: State
    purpose: Purpose = Purpose.MEMORY

    def reversed(self) -> Step:
        return Step(self.path, self.after, self.before, self.purpose)


class FileDiff(NamedTuple):
    path: Path
    old: str | None
    new: str | None


Verb = Literal["do", "undo", "redo"]


class ActionKind(StrEnum):
    """What a line that an action writes is to the line that it replaces."""

    REWORDING = "rewording"  # The same fact.
    REVIEW = "review"  # Another fact: a change in the inbox was decided.
    OTHER = "other"  # Either.


class Erased(NamedTuple):
    """A record of the history that goes for good, or loses some of its text."""

    path: Path
    description: str
    rest: bytes = b""  # What it is from then on, if it stays.


class Plan(NamedTuple):
    label: str
    steps: tuple[Step, ...]
    warnings: tuple[str, ...] = ()
    locks: tuple[Path, ...] = ()  # Of the agents' stores that it writes to.
    harms: tuple[str, ...] = ()  # What it does that nobody asked for. The user has to see that first.
    notices: tuple[str, ...] = ()  # Worth saying with the result, and no reason to ask.
    kind: ActionKind = ActionKind.OTHER
    verb: Verb = "do"
    entry: int = 0  # Of the history, for an undo or a redo.
    is_recorded: bool = True
    erased: tuple[Erased, ...] = ()
    caches: tuple[Erased, ...] = ()  # What is erased with them, and is not worth showing.
    remains: tuple[str, ...] = ()  # After deleting for good, each place that still holds the text.
    all_clear: str = ""  # After deleting for good, where the text was looked for and is not.
    guesses: tuple[str, ...] = ()  # Each encoding that it rests on, and that a person has to confirm.
    codec: str = ""  # Of files that are not UTF-8, if the user has named it.

    @property
    def cautions(self) -> tuple[str, ...]:
        """All that a person should read before it is carried out."""
        return (*self.guesses, *self.harms, *self.warnings, *self.remains)

    def reversed(self) -> Plan:
        return Plan(self.label, tuple(step.reversed() for step in self.steps), locks=self.locks, kind=self.kind)

    @property
    def memory_paths(self) -> list[Path]:
        return [step.path for step in self._steps(Purpose.MEMORY)]

    def diffs(self, *purposes: Purpose) -> list[FileDiff]:
        return [_diff(step, self.codec) for step in self._steps(*purposes)]

    def _steps(self, *purposes: Purpose) -> Iterator[Step]:
        for step in self.steps:
            if step.purpose in purposes and not isinstance(step.before or step.after, Folder):
                yield step


def files_after(steps: Iterable[Step]) -> Imagined:
    files = (step for step in steps if not isinstance(step.before or step.after, Folder))
    return {path: after.data if isinstance(after, File) else _target(path, after) for path, _, after, _ in files}


def _target(path: Path, state: State) -> Path | None:
    return Path(os.path.normpath(path.parent / state.target)) if isinstance(state, Link) else None


def same_content(one: State, other: State) -> bool:
    """A change of mode alone is not an edit."""
    if isinstance(one, File) and isinstance(other, File):
        return one.data == other.data
    return one == other or (isinstance(one, Folder) and isinstance(other, Folder))


def _diff(step: Step, codec: str) -> FileDiff:
    before, after = (state.data if isinstance(state, File) else b"" for state in (step.before, step.after))
    old, new, _ = decode_alike(before, after, codec)
    return FileDiff(step.path, _shown(step.before, old), _shown(step.after, new))


def _shown(state: State, text: str) -> str | None:
    if isinstance(state, Link):
        return f"(a link to {state.target})\n"
    if not isinstance(state, File):
        return None
    return f"(binary, {len(state.data):,} bytes)\n" if is_binary(text) else text
