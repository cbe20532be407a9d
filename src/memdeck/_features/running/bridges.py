"""How a running bridge and the rest of memdeck find each other: files in the state folder. Format 1.

A bridge holds a lock on `<pid>.json` while it lives. `<pid>.request` asks it to reload, and it removes that
file once its agent has answered.
"""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ..._core.store.files import private_folder
from ..._disk.view import Disk
from ..._system.files import patiently
from ..._system.programs import starter_pid

VERSION = 1
_ANSWER_SECONDS = 5.0


class Bridges:
    def __init__(self, state_folder: Path, project: Path) -> None:
        self._folder = state_folder / "bridges"
        self._project = str(project)

    @contextlib.contextmanager
    def registered(self) -> Iterator[Path]:
        """Announce this process as a bridge, and give the path at which requests will appear."""
        private_folder(self._folder.parent)
        note = private_folder(self._folder) / f"{os.getpid()}.json"
        for other in self._notes():
            if _read_if_held(other) is None and time.time() - _modified(other) > _ANSWER_SECONDS:
                _remove(other)
        try:
            with open(note, "w") as file:
                _lock(file, blocking=True)  # Someone may be testing whether it is held.
                json.dump({"version": VERSION, "project": self._project, "agent_pid": starter_pid()}, file)
                file.flush()
                yield note.with_suffix(".request")
        finally:
            _remove(note)

    def running(self) -> dict[int, Path]:
        """The process id of each agent that has a bridge for this project, and where to ask it."""
        notes = ((path, _read_if_held(path) or {}) for path in self._notes())
        return {
            int(str(note["agent_pid"])): path.with_suffix(".request")
            for path, note in notes
            if note.get("version") == VERSION and note.get("project") == self._project
        }

    def _notes(self) -> list[Path]:
        return [self._folder / name for name in Disk().names(self._folder) if name.endswith(".json")]

    def ask(self) -> dict[int, bool]:
        """For each of those agents, whether it answered the request to reload."""
        requests = self.running()
        for request in requests.values():
            request.touch(0o600)
        deadline = time.monotonic() + _ANSWER_SECONDS
        while any(map(os.path.exists, requests.values())) and time.monotonic() < deadline:
            time.sleep(0.02)
        alive = self.running()
        return {pid: pid in alive and not request.exists() for pid, request in requests.items()}

    def acknowledge(self, request: Path) -> None:
        patiently(lambda: request.unlink(missing_ok=True))


def _lock(file: IO[Any], blocking: bool) -> bool:
    """It holds until the file is closed or the process dies."""
    from filelock import lock_descriptor  # Late: it spares the first paint 17 ms of 335.

    return lock_descriptor(file.fileno(), blocking=blocking)


def _read_if_held(path: Path) -> dict[str, object] | None:
    try:
        with open(path, "rb", buffering=0) as file:
            if _lock(file, blocking=False):
                return None
            file.seek(1)  # On Windows the lock covers the opening brace.
            return dict(json.loads(b"{" + file.readall()))
    except (OSError, ValueError, TypeError):
        return None


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _remove(note: Path) -> None:
    patiently(lambda: note.unlink(missing_ok=True))
    note.with_suffix(".request").unlink(missing_ok=True)
