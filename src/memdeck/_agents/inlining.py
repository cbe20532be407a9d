"""For an agent that puts an imported file's text where the import stands."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, NamedTuple

from .._markdown.inline import replaced
from .._text import limits
from .._text.encoding import split_lines
from .finder import Finder, looks_accidental
from .memory import Fault, MemoryFile, Role, Status, Verdict, not_loaded


class Mention(NamedTuple):
    """An import, as it stands in a text."""

    line: int
    span: slice  # Within that line.
    written: str
    name: str


class Inlined(NamedTuple):
    files: list[MemoryFile]  # The file, then its imports, each as often as its text is put in.
    lines: list[str]  # For each line of the file: what is sent in its place.


class Inliner(ABC):
    hops: ClassVar[int]
    repeats: ClassVar[bool] = False  # Whether a file that one importer reaches twice is put in twice.

    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self._followed = 0

    @abstractmethod
    def mentions(self, text: str) -> Iterator[Mention]: ...

    @abstractmethod
    def placed(self, mention: Mention, target: Path, text: str) -> str:
        """What is sent for an import that works."""

    def obstacle(self, top: MemoryFile, mention: Mention, target: Path) -> str:
        """Why an existing file is not imported, as part of a sentence; empty if it is."""
        return ""

    def load(self, file: MemoryFile) -> Inlined:
        return self._load(file, file, {file.path})

    def _load(self, file: MemoryFile, top: MemoryFile, seen: set[Path]) -> Inlined:
        text = file.content.as_utf8.removeprefix("\ufeff")
        lines, imported, faults = split_lines(text), list[MemoryFile](), []
        splices: dict[int, list[tuple[slice, str]]] = {}
        for mention in self._within_limit(file, text):
            target = self._target(file, mention.name)
            exists = self.finder.disk.exists(target) and not os.path.isdir(target)
            obstacle = self.obstacle(top, mention, target) if exists else "there is no such file"
            if not obstacle and file.depth >= self.hops:
                obstacle = f"{self.finder.title} follows imports only {self.hops} deep"
            if obstacle and not looks_accidental(mention.name):
                faults.append(Fault(mention.line, mention.written, obstacle, is_accidental=False))
            if exists and (self.repeats or target not in seen):
                seen.update([] if obstacle else [target])
                inner = self._load(self._imported(file, target, obstacle), top, seen)
                imported += inner.files
                if inner.files[0].status is not Status.NOT_LOADED:
                    placed = self.placed(mention, target, "".join(inner.lines))
                    splices.setdefault(mention.line, []).append((mention.span, placed))
        sent = [replaced(line, splices[number]) if number in splices else line for number, line in enumerate(lines)]
        return Inlined([file._replace(faults=tuple(faults)), *imported], sent)

    def _within_limit(self, file: MemoryFile, text: str) -> list[Mention]:
        if "@" not in text or file.status is Status.NOT_LOADED or file.content.problem:
            return []
        mentions = list(self.mentions(text))
        if self._followed + len(mentions) > limits.IMPORTS:
            why = self.finder.imports_left[file.path] = f"there are more than {limits.IMPORTS:,}, memdeck's limit"
            self.finder.report(f"{file.path}: its imports are not followed here, because {why}.")
            return []
        self._followed += len(mentions)
        return mentions

    def _target(self, importer: MemoryFile, name: str) -> Path:
        folder = self.finder.env.home if name.startswith("~/") else importer.path.parent
        return Path(os.path.normpath(folder / name.removeprefix("~/")))

    def _imported(self, importer: MemoryFile, target: Path, obstacle: str) -> MemoryFile:
        status = Status.IMPORTED if importer.is_sent else importer.status
        verdict = Verdict(status, f"It is imported by {importer.path.name}.", importer.brief)
        locked = "" if target.suffix.lower() == ".md" else "it is not Markdown"
        if obstacle:
            verdict = not_loaded(f"{importer.path.name} imports it, but {obstacle}.", "not imported")
            locked = locked or "it is not imported"
        depth = importer.depth + 1
        return self.finder.file(importer.tier, target, verdict, role=Role.IMPORT, depth=depth, locked=locked)
