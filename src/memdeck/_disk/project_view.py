"""One project, as one scan sees it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from .._system.environment import Environment
from .content import Content
from .links import why_dead, why_foreign
from .plan import Imagined
from .tree import Tree
from .view import Disk, Entry


class ProjectView(NamedTuple):
    env: Environment
    project: Path
    disk: Disk
    tree: Tree

    def imagining(self, files: Imagined) -> ProjectView:
        """As it would be with these files written."""
        new = [path for path, data in files.items() if data is not None and not self.disk.read(path).exists]
        return self._replace(disk=ImaginedDisk(self.disk, files), tree=self.tree.with_files(self.project, new))

    def why_link_is_left_alone(self, path: Path) -> str:
        """Empty if no link leads to `path`, or if memdeck may write through it."""
        if self.disk.read(path).path == path:
            return ""
        return why_dead(path) or why_foreign(path, self.project, self.env.home)


class ImaginedDisk(Disk):
    """The disk as it would be with some files written, so that an agent can say what it would then load."""

    def __init__(self, base: Disk, files: Imagined) -> None:
        """`files` are by their real paths, or by that of a link that they replace."""
        super().__init__(base)
        self._reads, self._listings, self._existing = dict(base._reads), dict(base._listings), dict(base._existing)
        self._contents = {
            path: Content(path, data, codec=self.codec) for path, data in files.items() if not isinstance(data, Path)
        }
        self._contents |= {path: self.read(target) for path, target in files.items() if isinstance(target, Path)}
        self._folders = {folder for path, data in files.items() if data is not None for folder in path.parents}
        self._inside: dict[Path, list[Path]] = {}
        for path in (*self._folders, *self._contents):
            if path.name:
                self._inside.setdefault(path.parent, []).append(path)

    def read(self, path: Path) -> Content:
        content = self._contents.get(path) or super().read(path)
        return self._contents.get(content.path, content)

    def exists(self, path: Path) -> bool:
        if path in self._contents:
            return self._contents[path].exists
        return path in self._folders or super().exists(path)

    def entries(self, folder: Path) -> list[Entry]:
        found = {entry.name: entry for entry in super().entries(folder)}
        for path in self._inside.get(folder, ()):
            found.setdefault(path.name, Entry(path.name, path in self._folders, is_link=False))
            if not self.exists(path):
                del found[path.name]
        return list(found.values())
