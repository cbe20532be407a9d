"""Where the search looks: in all projects, in this one, or in the file or the section that the cursor was in."""

from enum import IntEnum
from typing import NamedTuple

from .._agents.memory import MemoryFile
from .._core.finding_again import refreshed
from .._core.place import FileFact
from .._core.snapshot import Snapshot
from .._markdown.outline import outline, section_at, title_of
from .marks import mark_of
from .screens import draw


class Scope(IntEnum):
    SECTION = 1
    FILE = 2
    PROJECT = 3
    ALL = 4

    @property
    def label(self) -> str:
        return "all projects" if self is Scope.ALL else f"this {self.name.lower()}"

    @property
    def wider(self) -> "Scope":
        """From the widest it goes back."""
        return Scope.ALL if self is Scope.PROJECT else Scope.PROJECT


class Limit(NamedTuple):
    name: str
    file: MemoryFile
    lines: range


class Start:
    """Where the cursor was when the search began."""

    def __init__(self, file: MemoryFile | None, block: FileFact | None) -> None:
        self._file = file
        self._section = None
        if block:
            section = section_at(block.file.document, block.fact.start)
            if section and section != title_of(block.file.document):
                self._section = mark_of(block.file, section.heading)

    def narrower(self, scope: Scope) -> Scope | None:
        """From the narrowest it goes back. None if the cursor was in no file."""
        if self._file is None:
            return None
        if scope >= Scope.PROJECT:
            return Scope.FILE
        return Scope.SECTION if scope is Scope.FILE and self._section else Scope.PROJECT

    def limit(self, scope: Scope, snapshot: Snapshot) -> Limit | None:
        """The file or the section as it is now. None for a wider scope."""
        if self._file is None or scope >= Scope.PROJECT:
            return None
        file = refreshed(snapshot, self._file)
        name = draw.place_name(snapshot, file)
        if scope is Scope.FILE:
            return Limit(name, file, range(len(file.document.lines)))
        for section in outline(file.document):
            if mark_of(file, section.heading) == self._section:
                return Limit(f"{name} › {section.title}", file, range(section.start, section.stop))
        return Limit(f"a section that {name} no longer has", file, range(0))
