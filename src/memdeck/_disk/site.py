"""One project, as one scan sees it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from .._system.environment import Environment
from .imagined import ImaginedDisk
from .links import why_dead, why_foreign
from .tree import Tree
from .view import Disk


class Site(NamedTuple):
    env: Environment
    project: Path
    disk: Disk
    tree: Tree

    def imagining(self, files: Mapping[Path, bytes | None]) -> Site:
        """As it would be with these files written."""
        new = [path for path, data in files.items() if data is not None and not self.disk.read(path).exists]
        return self._replace(disk=ImaginedDisk(self.disk, files), tree=self.tree.with_files(self.project, new))

    def why_link_is_left_alone(self, path: Path) -> str:
        """Empty if no link leads to `path`, or if memdeck may write through it."""
        if self.disk.read(path).path == path:
            return ""
        return why_dead(path) or why_foreign(path, self.project, self.env.home)
