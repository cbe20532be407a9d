"""Search all that a git store holds, whether a commit still leads to it or not."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from .._system.environment import Environment
from .._text import limits
from . import Git, GitFailed

_SEARCHED_BYTES = 256 << 20


def store_holds_any(store: Path, needles: Collection[bytes], env: Environment) -> bool:
    """Raises GitFailed unless it finds one, or has seen every file."""
    git = Git(store, env)
    git.variables["GIT_DIR"] = str(store)
    listed = map(str.split, git.run("cat-file", "--batch-all-objects", "--batch-check", "--unordered").splitlines())
    sizes = {name: int(rest[1]) for name, *rest in listed if rest[0] == "blob"}
    if sum(sizes.values()) <= _SEARCHED_BYTES:
        with git.blobs() as read:
            if any(needle in data for data in map(read, sizes) for needle in needles):
                return True
        if max(sizes.values(), default=0) <= limits.FILE_BYTES:
            return False
    raise GitFailed(f"{store} is too large to search.")
