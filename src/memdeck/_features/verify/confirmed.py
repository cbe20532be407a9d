"""The facts that the user has kept: for each action, one JSON file with their hashes. Format 1."""

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from time import time_ns

from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Purpose
from ..._disk.repository import main_checkout
from ..._disk.view import Disk
from ..._text.structured import strings
from .verdict import hashed_fact

VERSION = 1
CONFIRMED = "confirmed"
_GLOBAL = "global"


class Confirmed:
    """The kept facts, by their text alone, so that one stays kept when it is moved, and not when it is changed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._folder = snapshot.env.state_folder / CONFIRMED
        self._prefixes = {False: digest(main_checkout(snapshot.project)), True: _GLOBAL}
        names = [name for name in snapshot.disk.names(self._folder) if name.startswith(tuple(self._prefixes.values()))]
        times = {name: int(digits[0]) for name in names if (digits := re.search(r"(?<=-)\d+", name))}
        by_time = sorted(times, key=times.__getitem__)
        self.since_ns = {each: times[name] for name in by_time for each in _hashes_in(self._folder / name)}

    def add(self, draft: Draft, texts: Iterable[str], is_global: bool, after_ns: int) -> None:
        """A global fact is kept for every project. It counts as later than `after_ns`, whatever the clock says."""
        stored = json.dumps({"version": VERSION, "facts": sorted(set(map(hashed_fact, texts)))})
        path = self._folder / f"{self._prefixes[is_global]}-{max(time_ns(), after_ns + 1)}.json"
        draft.write_bytes(path, stored.encode(), Purpose.OWN, PRIVATE_FILE)


@cache  # Spares 29 ms of 34 at each write, once 1,000 facts are kept.
def _hashes_in(path: Path) -> list[str]:
    """The hashes in one of the files, which never gains any."""
    stored = Disk(state_folder=path.parent).json_or_empty(path)
    return strings(stored.get("facts")) if stored.get("version") == VERSION else []
