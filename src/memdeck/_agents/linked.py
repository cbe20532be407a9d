"""The documents of a project that loaded memory names. The model may read them, but they are not its memory."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from .._disk.repository import top_of
from .._markdown.pointers import pointers
from .._system.environment import is_below
from .._text import limits
from .finder import Finder
from .memory import MemoryFile, Role, Status, Tier, Verdict


def linked_documents(finder: Finder, files: Sequence[MemoryFile]) -> Iterator[MemoryFile]:
    top = top_of(finder.project)
    known = {file.content.identity for file in files}
    for file in files:
        if file.is_sent and file.tier in (Tier.PROJECT, Tier.PRIVATE) and not file.content.problem:
            for path in _named_in(file, finder, top):
                content = finder.disk.read(path)
                if content.is_readable and content.identity not in known and is_below(content.path, top):
                    known.add(content.identity)
                    reason = f"{file.path.name} names this document, so the model may read it. It is not memory."
                    yield finder.file(Tier.PROJECT, path, Verdict(Status.ON_DEMAND, reason, "linked"), role=Role.LINKED)


def _named_in(file: MemoryFile, finder: Finder, top: Path) -> list[Path]:
    """The project's paths that a file names, as meant from its own folder or from where the agent works."""
    folder = file.source.parent
    found: dict[Path, None] = {}
    is_outside = not is_below(folder, top)
    for line in _naming_lines(file.content.text):
        if is_outside and line.count(".md") == line.count(str(folder)):
            continue  # An index's pointers to its own notes. Spares applying a change 8 ms of 42.
        for base in dict.fromkeys([folder, finder.project, top]):
            found |= dict.fromkeys(pointer.target for pointer in pointers(line, base, finder.env.home))
    return [path for path in found if is_below(path, top) and ".git" not in path.parts][: limits.LINKING_LINES]


@lru_cache(maxsize=4)  # A write asks before and after.
def _naming_lines(text: str) -> list[str]:
    lines: list[str] = []
    end = 0
    while len(lines) < limits.LINKING_LINES and (at := text.find(".md", end)) >= 0:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) + 1 or len(text)
        lines.append(text[start:end].removesuffix("\n")[: limits.SHOWN_CHARACTERS])
    return lines
