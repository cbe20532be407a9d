"""What the user last saw of each global and private file. Format 1.

A file's baseline is one line of JSON, then its text as UTF-8. A folder's marker lists the files seen in it.
Baselines change through plans like any file, so they are atomic with the edit and follow an undo.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from .._disk.content import Content
from .._disk.draft import PRIVATE_FILE, Draft
from .._disk.view import Disk
from .._model.plan import File, Plan, Purpose, State
from .._model.structured import strings
from .._model.text import decode
from .._model.units import merge
from .history import digest

VERSION = 1
_CLOCK_TICK_SECONDS = 0.02  # A file's time may lag the clock by this much.
_path = lru_cache(maxsize=4096)(Path)  # Every scan asks for the same ones, and building a Path is slow.


class Baselines:
    def __init__(self, state_folder: Path, disk: Disk) -> None:
        self.folder = state_folder / "baselines"
        self.disk = disk

    def _entry(self, path: Path) -> Path:
        return _entry_in(self.folder, path)

    def _marker(self, folder: Path) -> Path:
        return self.folder / f"{digest(folder)}.json"

    def has(self, path: Path) -> bool:
        """Also for one that is damaged or from a newer memdeck, which is then left alone."""
        return self.disk.read(self._entry(path)).exists

    def text(self, path: Path) -> str | None:
        return _unpacked(self.disk.read(self._entry(path)))[1]

    def equals(self, content: Content) -> bool:
        """A shortcut past decoding, for the usual case."""
        stored = self.disk.read(self._entry(content.path)).data
        if stored is None or content.data is None:
            return False
        return len(stored) - stored.find(b"\n") - 1 == len(content.data) and stored.endswith(content.data)

    def known(self, folder: Path) -> list[Path] | None:
        """The files seen in `folder`; None if it has never been visited."""
        marker = self.disk.json_or_empty(self._marker(folder))
        return list(map(_path, strings(marker.get("files")))) if marker.get("version") == VERSION else None

    def since(self, folder: Path) -> float:
        """When the folder was first visited."""
        since = self.disk.json_or_empty(self._marker(folder)).get("since")
        return since if isinstance(since, float) else 0.0

    def set(self, draft: Draft, path: Path, text: str | None) -> None:
        if text is None:
            draft.remove(self._entry(path), Purpose.OWN)
        else:
            first = json.dumps({"version": VERSION, "path": str(path)})
            data = f"{first}\n{text}".encode("utf-8", "surrogatepass")
            draft.write_bytes(self._entry(path), data, Purpose.OWN, PRIVATE_FILE)

    def set_known(self, draft: Draft, folder: Path, files: Iterable[Path]) -> None:
        version = self.disk.json_or_empty(self._marker(folder)).get("version")
        if not isinstance(version, int) or version <= VERSION:
            since = self.since(folder) or time.time() - _CLOCK_TICK_SECONDS
            marker = {"version": VERSION, "folder": str(folder), "since": since, "files": sorted(map(str, files))}
            draft.write_bytes(self._marker(folder), json.dumps(marker).encode(), Purpose.OWN, PRIVATE_FILE)

    def every(self) -> Iterator[tuple[Path, str]]:
        for name in self.disk.names(self.folder):
            path, text = _unpacked(self.disk.read(self.folder / name))
            if path and text is not None:
                yield path, text

    def following(self, plan: Plan) -> Plan:
        """`plan`, making its own edits in the baselines too, so that they never show up as the agent's."""
        draft = Draft(self.disk)
        planned = {step.path for step in plan.steps}
        for path, before, after, purpose in plan.steps:
            if purpose is not Purpose.MEMORY or self._entry(path) in planned:
                continue
            seen, old, new = self.text(path), _text(before), _text(after)
            if seen is not None:
                self.set(draft, path, None if new is None else merge(old or "", seen, new))
            elif path.suffix.lower() == ".md" and not self.has(path) and self.known(path.parent) is not None:
                self.set(draft, path, None if new is None else merge(old or "", "", new))
        steps = [step for step in draft.plan("").steps if step.path not in planned]
        return plan._replace(steps=(*plan.steps, *steps))

    def listing_new_files(self, plan: Plan) -> Plan:
        """Add each file that `plan` gave its first baseline to its folder's marker, so that its removal shows."""
        draft = Draft(self.disk)
        added: dict[Path, set[Path]] = {}
        for step in plan.steps:
            if (
                step.before is None
                and step.path.suffix == ".seen"
                and (path := _unpacked(self.disk.read(step.path))[0])
            ):
                added.setdefault(path.parent, set()).add(path)
        for folder, paths in added.items():
            if (known := self.known(folder)) is not None and paths - set(known):
                self.set_known(draft, folder, paths | set(known))
        return draft.plan("Note new files")


@lru_cache(maxsize=4096)
def _entry_in(folder: Path, path: Path) -> Path:
    return folder / f"{digest(path)}.seen"


def _text(state: State) -> str | None:
    return decode(state.data)[0] if isinstance(state, File) else None


def _unpacked(content: Content) -> tuple[Path | None, str | None]:
    first, _, rest = (content.data or b"").partition(b"\n")
    try:
        heading = json.loads(first)
        if heading["version"] == VERSION:
            return Path(heading["path"]), rest.decode("utf-8", "surrogatepass")
    except (ValueError, KeyError, TypeError):
        pass
    return None, None
