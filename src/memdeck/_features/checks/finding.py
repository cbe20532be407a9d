"""Something that `check` thinks is wrong."""

from __future__ import annotations

from enum import Enum
from pathlib import Path
from typing import NamedTuple

from ..._core.place import AnyPlace, Place

UNCHECKED = "unchecked"
LAPSED = "lapsed"


class Remedy(Enum):
    DELETE = "delete this fact"
    FORGET = "delete it everywhere"
    KEEP_ONE = "keep this copy only"
    EDIT = "edit it"
    ADD_POINTER = "add a pointer"
    REMOVE_POINTER = "remove the pointer"
    BACKTICKS = "put backticks around it"
    ESCAPE = "escape the spaces"
    IMPORT = "import it for this agent too"
    ADD_RULE = "add a rule that imports it"
    NEW_PATH = "use the new path"
    NEW_VERSION = "use the manifest's version"
    NEW_NUMBER = "give the other places this number"
    DELETE_OPPOSITE = "delete what says the opposite"
    RENAME_KEY = "use the key that the agent reads"
    STRIP = "remove the hidden characters"
    CONVERT = "convert to UTF-8"
    DELETE_FILE = "delete the file"
    DISCARD = "discard the change"
    SHARE = "share one file among the agents"


_FLOWS = (Remedy.EDIT, Remedy.FORGET, Remedy.SHARE)  # These have questions of their own for the user.


class Finding(NamedTuple):
    rule: str
    place: AnyPlace
    message: str
    remedy: Remedy | None
    subject: str = ""  # What the remedy replaces, or what stands for the place if that is not a fact.
    replacement: str = ""  # For hidden text, the characters that go.
    others: tuple[AnyPlace, ...] = ()  # The evidence elsewhere. Places that are the same fact share one tuple.
    group: str = ""  # Equal for the places of one problem.
    needs_no_choice: bool = False  # The remedy is the only sensible one, so it may be applied with many others.
    loss: str = ""  # What the remedy costs, which the user must see first.
    is_among_twins: bool = False  # Each copy is in another of the files that `share` merges.
    repeats_status: bool = False  # The reason why its file is not loaded says the same.
    own_line: int | None = None  # If it is not the first line of its place.
    attachment: Path | None = None  # If it is in a file that comes with a proposal.

    @property
    def path(self) -> Path:
        return self.attachment or self.place.path

    @property
    def line(self) -> int | None:
        """Counted from 0, and None for a whole file."""
        return self.place.line if self.own_line is None else self.own_line

    @property
    def has_fix(self) -> bool:
        """Whether its remedy needs nothing more from the user."""
        return self.remedy is not None and self.remedy not in _FLOWS

    @property
    def change_key(self) -> str:
        return self.place.change_key

    @property
    def spot(self) -> tuple[Path, int | None, str]:
        return self.path, self.line, self.change_key

    def at(self, offset: int) -> Finding:
        """On the line that holds this character of its fact. A heading or the front matter does not count as one."""
        holder, block = self.place
        assert block is not None
        line = (self.place.line or 0) + block.text.count("\n", 0, offset)
        return self._replace(place=Place(holder, block if block.is_fact else None), own_line=line)

    def on_line(self, line: int) -> Finding:
        """On this line of its file, with the fact that stands there."""
        file = self.place.file
        return self._replace(place=Place(file, file.document.fact_at(line)), own_line=line)

    @property
    def identity(self) -> str:
        """Stays the same until the fact changes, wherever in its file it moves."""
        return identity_of(self.rule, self.path, self.place.fact.text if self.place.fact else self.subject)


def identity_of(rule: object, path: object, text: str) -> str:
    return f"{rule}\0{path}\0{text}"
