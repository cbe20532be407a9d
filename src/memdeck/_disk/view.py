"""The disk as one scan saw it."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .._system.environment import Environment, is_below
from .._system.files import changed_ns
from .._system.paths import real_path, respelled
from .._text.errors import cause
from .._text.structured import json_object, json_or_empty
from .content import Content
from .reading import is_absence, read_content

# A file written this recently may be written again within the same tick of the file system's clock.
_SETTLED_NS = 2_000_000_000
Signature = tuple[int, int, int, int] | None


class Entry(NamedTuple):
    name: str
    is_folder: bool  # With links followed.
    is_link: bool


class _Read(NamedTuple):
    content: Content
    signature: Signature
    is_settled: bool


class Disk:
    """Gives the same answer for a path however often it is asked, and can tell when that has stopped being true."""

    is_watched = True  # Whether `has_changed` is ever asked.

    def __init__(self, previous: Disk | None = None, codec: str = "", state_folder: Path | None = None) -> None:
        """What memdeck has stored in its `state_folder` is read whatever its size."""
        self.codec: str = previous.codec if previous else codec  # Of files that are not UTF-8, if it was named.
        self._state_folder: Path | None = previous._state_folder if previous else state_folder
        self._earlier = dict(previous._reads) if previous else {}
        self._reads: dict[Path, _Read] = {}
        self._listings: dict[Path, tuple[Signature, list[Entry]]] = {}
        self._existing: dict[Path, bool] = {}
        self._real_folders: dict[str, str] = {}
        self.unlisted: dict[Path, str] = {}  # Each folder that could not be listed, with the cause.

    @staticmethod
    def of(env: Environment) -> Disk:
        return Disk(codec=env.encoding, state_folder=env.state_folder)

    def after_writing(self, written: Collection[Path]) -> Disk:
        """A view that looks again only at these files. `has_changed` still notices what others did to the rest.

        It spares applying a change on the large home 4 to 20 ms of 50.
        """
        disk, stale = Disk(self), set(written)
        reads = list(self._reads.items())
        disk._reads = {path: read for path, read in reads if path not in stale and read.content.path not in stale}
        return disk

    def real(self, path: Path) -> Path:
        """Each folder on the way is resolved once."""
        resolved = self._resolve(written := str(path))
        return path if resolved == written else Path(resolved)

    def _resolve(self, path: str) -> str:
        folder, name = os.path.split(path)
        if name in ("", os.curdir, os.pardir):
            return real_path(path)
        if (real_folder := self._real_folders.get(folder)) is None:
            real_folder = self._real_folders[folder] = self._resolve(folder)
        inside = path if real_folder == folder else os.path.join(real_folder, name)
        return real_path(inside) if os.path.islink(inside) else respelled(inside)

    def read(self, path: Path) -> Content:
        return (self._reads.get(path) or self._reads.setdefault(path, self._read(path))).content

    def json(self, path: Path, comments: bool = False) -> dict[str, Any]:
        """The object in a file; empty if the file is absent. Raises ValueError with the cause."""
        content = self.read(path)
        if content.error:
            raise ValueError(content.error)
        return json_object(content.text, comments) if content.exists else {}

    def json_or_empty(self, path: Path) -> dict[str, Any]:
        return json_or_empty(self.read(path).text)

    def exists(self, path: Path) -> bool:
        if (exists := self._existing.get(path)) is None:
            exists = self._existing[path] = os.path.exists(path)
        return exists

    def entries(self, folder: Path) -> list[Entry]:
        """What a folder holds, in the file system's own order."""
        if (listing := self._listings.get(folder)) is None:
            listing = self._listings[folder] = _signature(folder) if self.is_watched else None, self._list(folder)
        return listing[1]

    def names(self, folder: Path) -> list[str]:
        return sorted(entry.name for entry in self.entries(folder))

    def files_below(self, folder: Path, follow_links: bool = False, _above: tuple[Path, ...] = ()) -> Iterator[Path]:
        """Depth first, in the file system's own order."""
        if len(_above) > 40 or (follow_links and self.real(folder) in _above):
            return
        for entry in self.entries(folder):
            if entry.is_folder and (follow_links or not entry.is_link):
                yield from self.files_below(folder / entry.name, follow_links, (*_above, self.real(folder)))
            else:
                yield folder / entry.name

    def has_changed(self) -> bool:
        if any(_signature(path) != read.signature for path, read in list(self._reads.items())):
            return True
        if any(os.path.exists(path) != existed for path, existed in list(self._existing.items())):
            return True
        if any(real_path(folder) != resolved for folder, resolved in list(self._real_folders.items())):
            return True
        for folder, (signature, entries) in list(self._listings.items()):
            if (now := _signature(folder)) != signature:
                if set(self._list(folder)) != set(entries):
                    return True
                self._listings[folder] = now, entries
        return False

    def _read(self, path: Path) -> _Read:
        """An unchanged file keeps its Content, and with it all that was worked out from it: 60 ms on the large home."""
        earlier = self._earlier.pop(path, None)
        signature = _signature(path) if earlier or self.is_watched else None
        if earlier and earlier.signature != signature:
            earlier = None
        if earlier and earlier.is_settled:
            return earlier
        content = read_content(self.real(path), self.codec)
        if content.code == errno.EFBIG and self._state_folder and is_below(path, self._state_folder):
            content = read_content(content.path, self.codec, is_limited=False)
        if earlier and content.data and (earlier.content.data, earlier.content.path) == (content.data, content.path):
            content = earlier.content
        return _Read(content, signature, signature is not None and time.time_ns() - signature[3] > _SETTLED_NS)

    def _list(self, folder: Path) -> list[Entry]:
        try:
            with os.scandir(folder) as found:
                return [
                    Entry(e.name, os.path.isdir(e.path) if e.is_symlink() else e.is_dir(), e.is_symlink())
                    for e in found
                ]
        except OSError as error:
            if not is_absence(error):
                self.unlisted[folder] = cause(error)
            return []


def _signature(path: Path) -> Signature:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, changed_ns(status)
