"""The facts that an audit has kept: for each action, one JSON file with their hashes. Format 1."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from time import time_ns

from ..._core.store.history import digest
from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Purpose
from ..._disk.reading import read_content
from ..._disk.repository import main_checkout
from ..._disk.view import Disk
from ..._text.structured import json_object, strings

VERSION = 1
CONFIRMED = "confirmed"
_GLOBAL = "global"


class Confirmed:
    """By their text alone, so that a fact stays confirmed when it is moved, and not when it is changed."""

    def __init__(self, state_folder: Path, disk: Disk, project: Path) -> None:
        self._folder = state_folder / CONFIRMED
        self._prefixes = {False: digest(main_checkout(project)), True: _GLOBAL}
        names = [name for name in disk.names(self._folder) if name.startswith(tuple(self._prefixes.values()))]
        self._hashes = {each for name in names for each in _hashes_in(self._folder / name)}

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def __contains__(self, text: str) -> bool:
        return bool(self._hashes) and hashed_fact(text) in self._hashes

    def add(self, draft: Draft, texts: Iterable[str], is_global: bool) -> None:
        """A global fact is kept for every project."""
        stored = json.dumps({"version": VERSION, "facts": sorted(set(map(hashed_fact, texts)))})
        path = self._folder / f"{self._prefixes[is_global]}-{time_ns()}.json"
        draft.write_bytes(path, stored.encode(), Purpose.OWN, PRIVATE_FILE)


def hashed_fact(text: str) -> str:
    return digest(" ".join(text.split()))


@cache
def _hashes_in(path: Path) -> list[str]:
    """A file never gains one."""
    try:
        stored = json_object(read_content(path).text)
    except ValueError:
        return []
    return strings(stored.get("facts")) if stored.get("version") == VERSION else []
