"""One project, as one scan sees it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from .environment import Environment
from .links import why_dead, why_foreign
from .tree import Tree
from .view import Disk


class Site(NamedTuple):
    env: Environment
    project: Path
    disk: Disk
    tree: Tree

    def why_link_is_left_alone(self, path: Path) -> str:
        """Empty if no link leads to `path`, or if memdeck may write through it."""
        if self.disk.read(path).path == path:
            return ""
        return why_dead(path) or why_foreign(path, self.project, self.env.home)
