"""Where a repository begins, read from its files so that it needs no git."""

import os
from pathlib import Path

from .._system.environment import real
from .reading import read_content


def repository_root(folder: Path) -> Path | None:
    above = str(folder)  # As text, since the project list asks for each of hundreds of projects.
    while not os.path.lexists(os.path.join(above, ".git")):
        below, above = above, os.path.dirname(above)
        if above == below:
            return None
    return Path(above)


def top_of(folder: Path) -> Path:
    """The repository's root; outside git, `folder` itself."""
    return repository_root(folder) or folder


def linked_worktree_of(root: Path) -> Path | None:
    """The main checkout (or the bare repository) if `root` is a linked worktree that its repository still knows."""
    pointer = _first_line(root / ".git")
    if not pointer.startswith("gitdir:"):
        return None
    own = real(root / pointer.removeprefix("gitdir:").strip())
    common, back = _first_line(own / "commondir"), _first_line(own / "gitdir")
    if not common or not back or real(own / back) != real(root / ".git"):
        return None
    shared = real(own / common)
    return shared.parent if shared.name == ".git" else shared


def main_checkout(folder: Path) -> Path:
    """The folder that worktrees and subfolders have in common; outside git, `folder` itself."""
    root = repository_root(folder)
    return (linked_worktree_of(root) or root) if root else folder


def _first_line(path: Path) -> str:
    return read_content(path).text.partition("\n")[0].strip().replace("\0", "")
