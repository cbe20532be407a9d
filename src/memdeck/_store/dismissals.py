"""Findings that the user has dismissed: one small file each, named by a hash of what was found. Format 1."""

from __future__ import annotations

import json
from pathlib import Path

from .._disk.draft import PRIVATE_FILE, Draft
from .._disk.view import Disk
from .._model.plan import Purpose
from .history import digest

VERSION = 1


class Dismissals:
    def __init__(self, state_folder: Path, disk: Disk) -> None:
        self._folder = state_folder / "dismissed"
        self._names = {name.removesuffix(".json") for name in disk.names(self._folder)}

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, identity: str) -> bool:
        return digest(identity) in self._names

    def add(self, draft: Draft, identity: str, rule: str, path: Path) -> None:
        note = json.dumps({"version": VERSION, "rule": rule, "path": str(path)})
        draft.write_bytes(self._folder / f"{digest(identity)}.json", note.encode(), Purpose.OWN, PRIVATE_FILE)
