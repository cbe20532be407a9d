"""What differs in a set of files, as the changes that a person decides on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from .._markdown.document import Block
from .._markdown.pointers import names
from .._text.encoding import split_lines
from .._text.secrets import MASK, masked
from .delta import Delta, Edit


class ChangeKind(Enum):
    """The values are those of the JSON."""

    ADD = "add"
    REMOVE = "remove"
    REWORD = "change"
    UNREADABLE = "unreadable"  # A proposal that cannot be split.

    @property
    def sign(self) -> str:
        return {ChangeKind.ADD: "+", ChangeKind.REMOVE: "-", ChangeKind.REWORD: "~", ChangeKind.UNREADABLE: "!"}[self]

    @classmethod
    def of(cls, removes: bool, adds: bool) -> ChangeKind:
        if removes and adds:
            return cls.REWORD
        return cls.REMOVE if removes else cls.ADD


_FILE_TITLES = {ChangeKind.ADD: "new file", ChangeKind.REMOVE: "removed file", ChangeKind.REWORD: "changed file"}


class Change(NamedTuple):
    key: str  # Made of its text, so that it is the same change after the proposal is rewritten.
    kind: ChangeKind
    title: str
    path: Path
    removed: str = ""
    added: str = ""
    facts: tuple[Block, ...] = ()  # The added ones, with lines counted in `added`.
    is_file: bool = False
    pointer: str = ""  # The index lines that go with a new note.

    @property
    def is_lone_fact(self) -> bool:
        return len(self.facts) == 1 and not self.is_file

    def mentions(self, text: str) -> bool:
        wanted = " ".join(text.casefold().split())
        parts = [self.title, self.removed, self.added, self.pointer]
        if MASK in text:
            parts += [masked(part) for part in parts]
        return any(wanted in " ".join(part.casefold().split()) for part in parts)


class ChangeSet:
    """`index`, if given, is the file whose pointer to a new or removed note goes with that note."""

    def __init__(self, deltas: Mapping[Path, Delta], index: Path | None = None) -> None:
        self.deltas = deltas
        self._edits: dict[str, list[tuple[Path, int]]] = {}
        pointers = self._pointers(index) if index is not None and index in deltas else {}
        changes: list[Change] = []
        seen: Counter[str] = Counter()
        for path, delta in deltas.items():
            for number, edit in enumerate(delta.edits):
                if number in pointers and path == index:
                    continue
                change = _describe(path, delta, edit)
                seen[change.key] += 1
                if seen[change.key] > 1:
                    change = change._replace(key=f"{change.key}\0{seen[change.key]}")
                self._edits[change.key] = [(path, number)]
                if index is not None and change.is_file:
                    own = [edit for edit, note in pointers.items() if note == path]
                    self._edits[change.key] += [(index, edit) for edit in own]
                    change = change._replace(pointer="".join(p.text for n in own for p in deltas[index].edits[n].added))
                changes.append(change)
        self.changes = tuple(changes)

    def _pointers(self, index: Path) -> dict[int, Path]:
        found: dict[int, Path] = {}
        for path, delta in self.deltas.items():
            if path != index and delta.whole and None in (delta.old, delta.new):
                for number, edit in enumerate(self.deltas[index].edits):
                    pieces = edit.added if delta.old is None else edit.removed
                    if names("".join(piece.text for piece in pieces), path, index.parent):
                        found.setdefault(number, path)
        return found

    def texts(self, chosen: Collection[str], reworded: Mapping[str, str] | None = None) -> dict[Path, str | None]:
        """Every file with the changes whose keys are `chosen`."""
        edits: dict[Path, set[int]] = {path: set() for path in self.deltas}
        wordings: dict[Path, dict[int, str]] = {path: {} for path in self.deltas}
        for key in chosen:
            for path, number in self._edits.get(key, ()):
                edits[path].add(number)
            if reworded and key in reworded:
                path, number = self._edits[key][0]
                wordings[path][number] = reworded[key]
        return {path: delta.text(edits[path], wordings[path]) for path, delta in self.deltas.items()}

    def is_redundant(self, change: Change) -> bool:
        """Whether it only adds what the file has, and will still have after the other changes."""
        if change.kind is not ChangeKind.ADD or change.is_file or not change.facts:
            return False
        delta = self.deltas[change.path]
        old, new = delta.dialect.parse(delta.old or ""), delta.dialect.parse((delta.new or "")[len(delta.head) :])
        skipped = len(split_lines(delta.head))
        removed = {piece.block.start + skipped for edit in delta.edits for piece in edit.removed if piece.block}
        added = [piece.block for piece in delta.edits[self._edits[change.key][0][1]].added if piece.block]
        return all(
            any(
                twin.start not in removed and old.parent_key(twin) == new.parent_key(fact)
                for twin in old.by_key.get(fact.key, ())
            )
            for fact in added
        )


def _describe(path: Path, delta: Delta, edit: Edit) -> Change:
    removed, added = "".join([piece.text for piece in edit.removed]), "".join([piece.text for piece in edit.added])
    key = f"{path}\0{removed}\0{added}"
    if delta.whole:
        kind = ChangeKind.of(removes=delta.old is not None, adds=delta.new is not None)
        facts = tuple(delta.dialect.parse(added).facts) if delta.old is None else ()
        return Change(key, kind, f"{path.name} ({_FILE_TITLES[kind]})", path, removed, added, facts, is_file=True)
    first = (edit.added or edit.removed)[0]
    kind = ChangeKind.of(removes=bool(edit.removed), adds=bool(edit.added))
    found: list[Block] = []
    line = 0
    for piece in edit.added:
        if piece.block and piece.block.is_fact:
            found.append(piece.block.shifted(line - piece.block.start))
        line += piece.block.end - piece.block.start if piece.block else len(split_lines(piece.text))
    title = first.block.text if first.block and first.block.is_fact else first.text.strip()
    # A reworded parent keeps its children, and they are not part of this change.
    facts = tuple(fact._replace(stop=line) if fact.stop > line else fact for fact in found)
    return Change(key, kind, title, path, removed, added, facts)
