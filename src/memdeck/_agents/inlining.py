"""For an agent that puts an imported file's text where the import stands."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, NamedTuple

from .._disk.repository import top_of
from .._markdown.inline import replaced
from .._system.environment import is_below, real
from .._text import limits
from .._text.encoding import split_lines
from .finder import Finder, looks_accidental
from .memory import Fault, MemoryFile, Role, Status, Tier, Verdict, not_loaded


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
    most_bytes: ClassVar[float] = math.inf  # Of a file with its imports. `cut` is set, and `lines` stay whole.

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

    def own_lines(self, file: MemoryFile) -> list[str]:
        """What is sent of each of the file's lines, before imports and limits."""
        return split_lines(file.content.as_utf8.removeprefix("\ufeff"))

    def load(self, file: MemoryFile) -> Inlined:
        return self._load(file, file, {file.path}, self.most_bytes)

    def _load(self, file: MemoryFile, top: MemoryFile, seen: set[Path], room: float) -> Inlined:
        lines, imported, faults, cut = self.own_lines(file), list[MemoryFile](), [], None
        by_line: dict[int, list[Mention]] = {}
        for mention in self._within_limit(file, lines):
            by_line.setdefault(mention.line, []).append(mention)
        for number, line in enumerate(lines):
            splices, left = list[tuple[slice, str]](), room
            for mention in by_line.get(number, ()):
                target = self.target(file.path, mention.name)
                if fault := self._fault(file, mention, target):
                    faults.append(fault)
                if self._is_file(target) and (self.repeats or target not in seen):
                    obstacle = self._too_deep(file) or self.obstacle(top, mention, target)
                    seen.update([] if obstacle else [target])
                    inner = self._load(self._imported(file, target, obstacle), top, seen, left - mention.span.start)
                    imported += inner.files
                    if inner.files[0].status is not Status.NOT_LOADED:
                        splices.append((mention.span, self.placed(mention, target, "".join(inner.lines))))
                        left -= len(splices[-1][1].encode())
            lines[number] = replaced(line, splices) if splices else line
            room -= len(lines[number].encode())
            if room < 0 and cut is None and line.strip() and file.status is not Status.NOT_LOADED:
                cut = number
        return Inlined([file._replace(faults=tuple(faults), cut=cut), *imported], lines)

    def _is_file(self, path: Path) -> bool:
        return self.finder.disk.exists(path) and not os.path.isdir(path)

    def _too_deep(self, file: MemoryFile) -> str:
        return f"{self.finder.title} follows imports only {self.hops} deep" if file.depth >= self.hops else ""

    def _fault(self, file: MemoryFile, mention: Mention, target: Path) -> Fault | None:
        """An `obstacle` is none, since the import may be there for another agent."""
        reason = self._too_deep(file) if self._is_file(target) else "there is no such file"
        is_meant = not looks_accidental(mention.name)
        return Fault(mention.line, mention.written, reason, is_accidental=False) if reason and is_meant else None

    def _within_limit(self, file: MemoryFile, lines: list[str]) -> list[Mention]:
        text = "".join(line or "\n" for line in lines)
        if "@" not in text or file.status is Status.NOT_LOADED or file.content.problem:
            return []
        mentions = list(self.mentions(text))
        if self._followed + len(mentions) > limits.IMPORTS:
            why = self.finder.imports_left[file.path] = f"there are more than {limits.IMPORTS:,}, memdeck's limit"
            self.finder.report(f"{file.path}: its imports are not followed here, because {why}.")
            return []
        self._followed += len(mentions)
        return mentions

    def target(self, importer: Path, name: str) -> Path:
        folder = self.finder.env.home if name.startswith("~/") else importer.parent
        return Path(os.path.normpath(folder / name.removeprefix("~/")))

    def _imported(self, importer: MemoryFile, target: Path, obstacle: str) -> MemoryFile:
        status = Status.IMPORTED if importer.is_sent else importer.status
        verdict = Verdict(status, f"It is imported by {importer.path.name}.", importer.brief)
        locked = "" if target.suffix.lower() == ".md" else "it is not Markdown"
        if obstacle:
            verdict = not_loaded(f"{importer.path.name} imports it, but {obstacle}.", "not imported")
            locked = locked or "it is not imported"
        if importer.tier is Tier.PROJECT and not is_below(real(target), top_of(self.finder.project)):
            locked = locked or "it is outside the project"
        depth = importer.depth + 1
        return self.finder.file(importer.tier, target, verdict, role=Role.IMPORT, depth=depth, locked=locked)
