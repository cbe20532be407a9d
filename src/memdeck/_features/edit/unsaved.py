"""Text that was being typed when the app was ended. One JSON file each. Format 1."""

import json
import time
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ..._core.store import files
from ..._disk.plan import File
from ..._disk.view import Disk

VERSION = 1
UNSAVED = "unsaved"


class Subject(StrEnum):
    FACT = "fact"
    NEW_FACT = "new fact"
    FILE = "file"
    CHANGE = "change"
    HEADING = "heading"
    REPLACEMENT = "replacement"


class Typed(NamedTuple):
    project: Path
    subject: Subject
    path: Path  # The file that it is meant for.
    original: str  # What the editor started from; for a change, its key.
    text: str


def keep(state_folder: Path, typed: Typed) -> Path:
    """Store typed text at once.

    Not through a plan: there may be a moment left, and a commit may be holding the lock.
    """
    path = files.private_folder(files.private_folder(state_folder) / UNSAVED) / f"{time.time_ns()}.json"
    files.replace(path, File(packed(typed), 0o600))
    return path


def packed(typed: Typed) -> bytes:
    fields = {"version": VERSION, **{name: str(value) for name, value in typed._asdict().items()}}
    return json.dumps(fields, ensure_ascii=False).encode("utf-8", "backslashreplace")


def kept(state_folder: Path) -> Iterator[tuple[Path, Typed]]:
    """The oldest first. One that is damaged, or from a newer memdeck, is left where it is."""
    disk = Disk(state_folder=state_folder)
    for name in disk.names(state_folder / UNSAVED):
        fields = disk.json_or_empty(path := state_folder / UNSAVED / name)
        project, subject, file, original, text = (str(fields.get(field, "")) for field in Typed._fields)
        if fields.get("version") == VERSION and subject in set(Subject):
            yield path, Typed(Path(project), Subject(subject), Path(file), original, text)
