"""What the user deleted or discarded, kept until they clear it: one JSON file for each action. Format 1."""

import json
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path
from time import time_ns
from typing import Any, NamedTuple

from ..._agents.memory import MemoryFile
from ..._core.store.history import digest
from ..._disk.content import Content
from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Purpose
from ..._disk.repository import main_checkout
from ..._disk.view import Disk
from ..._markdown.matching import code_key, same_key
from ..._text.display import day
from ..._text.structured import json_object, string, strings

VERSION = 1
FORGOTTEN = "forgotten"
_GLOBAL = "global"


class How(StrEnum):
    DELETED = "deleted"
    DISCARDED = "discarded"
    SPARED = "spared"  # What was discarded is a proposal to remove this text.


class Forgotten(NamedTuple):
    text: str
    how: How
    time: float
    agents: tuple[str, ...] = ()  # None of their files had it afterwards, so if one has it now, it came back.
    is_global: bool = False
    project: str = ""  # Where it was decided. The list also serves the repository's other folders and worktrees,
    folders: tuple[str, ...] = ()  # but of their files, only those in these folders were known to be without it.

    @property
    def keys(self) -> tuple[str, str]:
        return same_key(self.text), code_key(self.text)

    def was_gone_from(self, file: MemoryFile, project: Path) -> bool:
        is_covered = self.is_global or str(project) == self.project or str(file.content.path.parent) in self.folders
        return is_covered and file.agent in self.agents

    def sentence(self, what: str = "this") -> str:
        return f"You {How.DELETED if self.how is How.DELETED else How.DISCARDED} {what} on {day(self.time)}."


class ForgottenList:
    def __init__(self, state_folder: Path, disk: Disk) -> None:
        self._folder = state_folder / FORGOTTEN
        self._disk = disk

    def _files(self, project: Path | None) -> list[Content]:
        """Without a project, those of all."""
        prefixes = (_prefix(project), _GLOBAL) if project else ""
        return [self._disk.read(self._folder / n) for n in self._disk.names(self._folder) if n.startswith(prefixes)]

    def entries(self, project: Path) -> tuple[Forgotten, ...]:
        """With those of global memory. The latest first."""
        entries = (entry for file in self._files(project) for entry in entries_in(file.text))
        return tuple(sorted(entries, key=lambda entry: -entry.time))

    def add(self, draft: Draft, project: Path | None, entries: Sequence[Forgotten]) -> None:
        """Without a project, to those of global memory."""
        path = self._folder / f"{_prefix(project)}-{time_ns()}.json"
        draft.write(path, _packed(entries), Purpose.OWN, PRIVATE_FILE)

    def drop(self, draft: Draft, project: Path | None, goes: Callable[[Forgotten], bool]) -> None:
        """Without a project, from every list."""
        for content in self._files(project):
            if (text := without_entries(content.text, goes)) != content.text:
                draft.write(content.path, text or None, Purpose.OWN)


def _prefix(project: Path | None) -> str:
    return digest(main_checkout(project)) if project else _GLOBAL


def _packed(entries: Sequence[Forgotten]) -> str:
    return json.dumps({"version": VERSION, "facts": [entry._asdict() for entry in entries]}, indent=1)


def without_entries(text: str, goes: Callable[[Forgotten], bool]) -> str:
    """The text of one of the list's files; empty if no entry is left."""
    entries = entries_in(text)
    kept = [entry for entry in entries if not goes(entry)]
    return text if kept == entries else _packed(kept) if kept else ""


def entries_in(text: str) -> list[Forgotten]:
    """None from a file that is damaged, or of a later format."""
    try:
        stored = json_object(text)
        return list(map(_entry, stored["facts"])) if stored["version"] == VERSION else []
    except (ValueError, KeyError, TypeError):
        return []


def _entry(stored: dict[str, Any]) -> Forgotten:
    return Forgotten(
        string(stored["text"]),
        How(stored["how"]),
        float(stored["time"]),
        tuple(strings(stored["agents"])),
        stored["is_global"],
        string(stored.get("project")),
        tuple(strings(stored.get("folders"))),
    )
