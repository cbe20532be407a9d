"""The documents of a project that loaded memory names. The model may read them, but they are not its memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from .._disk.repository import repository_root
from .._markdown.pointers import pointers
from .._system.environment import is_below
from .._text import limits
from .finder import Finder
from .memory import MemoryFile, Role, Status, Tier, Verdict


def linked_documents(finder: Finder, files: Sequence[MemoryFile]) -> Iterator[MemoryFile]:
    top = repository_root(finder.project) or finder.project
    known = {file.content.identity for file in files}
    for file in files:
        if file.is_sent and file.tier in (Tier.PROJECT, Tier.PRIVATE) and not file.content.problem:
            places = str(file.source.parent), str(finder.project), str(top), str(finder.env.home)
            for path in _named_in(_lines_naming_markdown(file.content.text), *places):
                content = finder.disk.read(path)
                if content.is_readable and content.identity not in known and is_below(content.path, top):
                    known.add(content.identity)
                    reason = f"{file.path.name} names this document, so the model may read it. It is not memory."
                    yield finder.file(Tier.PROJECT, path, Verdict(Status.ON_DEMAND, reason, "linked"), role=Role.LINKED)


def _lines_naming_markdown(text: str) -> tuple[str, ...]:
    lines: list[str] = []
    end = 0
    while len(lines) < limits.LINKING_LINES and (at := text.find(".md", end)) >= 0:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        end = len(text) if end < 0 else end
        lines.append(text[start:end][: limits.SHOWN_CHARACTERS])
    return tuple(lines)


@lru_cache(maxsize=32)
def _named_in(lines: tuple[str, ...], folder: str, project: str, top: str, home: str) -> list[Path]:
    """A name may be meant from the file's own folder, or from where the agent works."""
    found: dict[Path, None] = {}
    for line in lines:
        if line.count(".md") == line.count(folder) and not is_below(Path(folder), Path(top)):
            continue  # An index's pointers to its own notes.
        for base in dict.fromkeys([folder, project, top]):
            found |= dict.fromkeys(pointer.target for pointer in pointers(line, Path(base), Path(home)))
    return [path for path in found if is_below(path, Path(top)) and ".git" not in path.parts][: limits.LINKING_LINES]
