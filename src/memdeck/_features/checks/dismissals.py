"""Findings that the user has dismissed: one small file each, named by a hash of what was found. Format 1."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path

from ..._core.store.history import digest
from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Purpose
from ..._disk.view import Disk
from ..._text.structured import json_object
from .finding import identity_of

VERSION = 1
DISMISSED = "dismissed"


class Dismissals:
    def __init__(self, state_folder: Path, disk: Disk) -> None:
        self._folder = state_folder / DISMISSED
        self._names = {name.removesuffix(".json") for name in disk.names(self._folder)}

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, identity: str) -> bool:
        return digest(identity) in self._names

    def add(self, draft: Draft, identity: str, rule: str, path: Path) -> None:
        note = json.dumps({"version": VERSION, "rule": rule, "path": str(path)})
        draft.write_bytes(self._folder / f"{digest(identity)}.json", note.encode(), Purpose.OWN, PRIVATE_FILE)


def is_about(path: Path, note: str, facts: Iterable[str]) -> bool:
    """Whether the dismissal at `path` is of a finding in one of these facts."""
    try:
        fields = json_object(note)
    except ValueError:
        return False
    return any(path.stem == digest(identity_of(fields.get("rule"), fields.get("path"), fact)) for fact in facts)
