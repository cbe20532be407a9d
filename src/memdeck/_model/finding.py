"""Something that `check` thinks is wrong."""

from __future__ import annotations

from enum import Enum
from pathlib import Path
from typing import NamedTuple

from .document import Block

# Worst first.
RULES = (
    "secret",
    "hidden-text",
    "encoding",
    "over-limit",
    "broken-import",
    "conflict",
    "dead-path",
    "dead-command",
    "dead-pointer",
    "shadowed",
    "orphan-note",
    "duplicate",
)


class Remedy(Enum):
    DELETE = "delete this fact"
    FORGET = "delete it everywhere"
    KEEP_ONE = "keep this copy only"
    EDIT = "edit it"
    ADD_POINTER = "add a pointer"
    REMOVE_POINTER = "remove the pointer"
    BACKTICKS = "put backticks around it"
    NEW_PATH = "use the new path"
    STRIP = "remove the hidden characters"
    CONVERT = "convert to UTF-8"
    DELETE_FILE = "delete the file"
    DISCARD = "discard the change"


class Place(NamedTuple):
    """`line` counts from 0, and is None for a whole file. In a proposal, `change` is the key of the change."""

    agent: str
    path: Path
    line: int | None = None
    fact: Block | None = None
    change: str = ""


class Finding(NamedTuple):
    rule: str
    place: Place
    message: str
    remedy: Remedy | None
    subject: str = ""  # What the remedy replaces, or what stands for the place if that is not a fact.
    replacement: str = ""
    others: tuple[Place, ...] = ()  # The evidence elsewhere. Places that are the same fact share one tuple.

    @property
    def identity(self) -> str:
        """Stays the same until the fact changes, wherever in its file it moves."""
        return f"{self.rule}\0{self.place.path}\0{self.place.fact.text if self.place.fact else self.subject}"
