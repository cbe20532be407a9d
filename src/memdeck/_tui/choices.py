"""What the user has marked, folded, sorted and searched for. It outlasts a scan, and a change of project."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from .._agents.memory import MemoryFile
from .._markdown.document import Block
from .marks import Mark, mark_of


class NoteOrder(Enum):
    NAME = "name"
    SIZE = "size"
    AGE = "age"


class Query(NamedTuple):
    text: str = ""
    covers_all_projects: bool = False


class Choices:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self.marks: frozenset[Mark] = frozenset()
        self.unfolded: dict[Mark, bool] = {}  # In an outline, where the user has chosen.
        self.folded: frozenset[Mark] = frozenset()  # Sections whose text is hidden.
        self.note_order = NoteOrder.NAME
        self.query = Query()

    def set_marks(self, marks: Iterable[Mark]) -> None:
        if (marks := frozenset(marks)) != self.marks:
            self.marks = marks
            self._on_change()

    def set_unfolded(self, marks: Iterable[Mark], is_unfolded: bool) -> None:
        self.unfolded = self.unfolded | dict.fromkeys(marks, is_unfolded)
        self._on_change()

    def set_folded(self, marks: Iterable[Mark], is_folded: bool) -> None:
        self.folded = self.folded.union(marks) if is_folded else self.folded.difference(marks)
        self._on_change()

    def set_note_order(self, order: NoteOrder) -> None:
        self.note_order = order
        self._on_change()

    def remember_query(self, query: Query) -> None:
        self.query = query

    def has_marks(self, file: MemoryFile) -> bool:
        return any(path == file.path for path, _ in self.marks)

    def is_marked(self, file: MemoryFile, block: Block) -> bool:
        return bool(self.marks) and mark_of(file, block) in self.marks
