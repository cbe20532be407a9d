"""The disk as it would be with some files written, so that an agent can say what it would then load."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from .content import Content
from .view import Disk, Entry


class ImaginedDisk(Disk):
    def __init__(self, base: Disk, files: Mapping[Path, bytes | None]) -> None:
        """`files` are by their real paths; None stands for one that is removed."""
        super().__init__(base)
        self._reads, self._listings, self._existing = dict(base._reads), dict(base._listings), dict(base._existing)
        self._contents = {path: Content(path, data, codec=self.codec) for path, data in files.items()}
        self._folders = {folder for path, data in files.items() if data is not None for folder in path.parents}

    def read(self, path: Path) -> Content:
        content = super().read(path)
        return self._contents.get(content.path, content)

    def exists(self, path: Path) -> bool:
        if path in self._contents:
            return self._contents[path].exists
        return path in self._folders or super().exists(path)

    def entries(self, folder: Path) -> list[Entry]:
        found = {entry.name: entry for entry in super().entries(folder)}
        for path in (*self._folders, *self._contents):
            if path.parent == folder and path != folder:
                found.setdefault(path.name, Entry(path.name, path in self._folders, is_link=False))
                if not self.exists(path):
                    del found[path.name]
        return list(found.values())
