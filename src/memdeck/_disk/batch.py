"""One view for a batch of projects, which have most of their folders and many of their files in common."""

from __future__ import annotations

import os
from pathlib import Path

from .._system.paths import real_path, respelled
from .view import Disk


class BatchDisk(Disk):
    """Resolves each folder once. `has_changed` misses a link that is repointed after that, so never write by it."""

    def __init__(self, previous: Disk) -> None:
        super().__init__(previous)
        self._resolved: dict[str, str] = {}

    def real(self, path: Path | str) -> Path:
        resolved = self._resolve(str(path))
        return path if isinstance(path, Path) and resolved == str(path) else Path(resolved)

    def _resolve(self, path: str) -> str:
        if path not in self._resolved:
            folder, name = os.path.split(path)
            if name in ("", os.curdir, os.pardir):
                self._resolved[path] = real_path(path)
            else:
                inside = os.path.join(self._resolve(folder), name)
                self._resolved[path] = real_path(inside) if os.path.islink(inside) else respelled(inside)
        return self._resolved[path]
