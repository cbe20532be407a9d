"""The files below a project, found without entering ignored folders and without git."""

from __future__ import annotations

import contextlib
import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from copy import copy
from pathlib import Path

from .._system.environment import Environment
from .._system.paths import slashed
from .._text import limits
from .._text.globs import IgnoreLine
from .reading import read_content
from .repository import linked_worktree_of, repository_root

Rules = tuple[tuple[str, IgnoreLine], ...]  # Each with the folder that it is written for.
_NEVER_ENTERED = {".git", "node_modules", "__pycache__"}
_FOLDERS_PER_POLL = 400


class Tree:
    def __init__(self) -> None:
        self.is_complete = True
        self._by_name: dict[str, list[tuple[str, str]]] = {}
        self._folders: deque[tuple[str, int]] = deque()

    @property
    def is_walked(self) -> bool:
        return bool(self._folders)

    def named(self, name: str) -> list[Path]:
        """The files and folders with this name, in any letter case."""
        return sorted(Path(*place) for place in self._by_name.get(name.lower(), ()))

    def ending_with(self, suffix: str) -> list[Path]:
        return [Path(*place) for name, places in self._by_name.items() if name.endswith(suffix) for place in places]

    def paths(self) -> Iterator[Path]:
        return (Path(*place) for places in self._by_name.values() for place in places)

    def with_files(self, top: Path, files: Collection[Path]) -> Tree:
        """As it would be once these exist."""
        tree = copy(self)
        tree._by_name = dict(self._by_name) if files else self._by_name
        for path in {path for file in files for path in (file, *file.parents) if top in path.parents}:
            name, place = path.name.lower(), (str(path.parent), path.name)
            tree._by_name[name] = list(dict.fromkeys([*tree._by_name.get(name, ()), place]))
        return tree

    def has_changed(self) -> bool:
        """Looks at the next few folders only, so that polling a large tree costs next to nothing."""
        for _ in range(min(_FOLDERS_PER_POLL, len(self._folders))):
            self._folders.rotate(-1)
            folder, modified = self._folders[-1]
            if _modified(folder) != modified:
                return True
        return False

    @classmethod
    def walk(
        cls,
        top: Path,
        env: Environment,
        skipped: Collection[Path],
        checkpoint: Callable[[], None],
        lists_ignored: bool = True,
    ) -> Tree:
        tree = cls()
        left_out = {str(folder) for folder in skipped}
        waiting = deque([(str(top), _inherited_rules(top, env))])
        while waiting and len(tree._folders) < limits.WALKED_FOLDERS:
            checkpoint()
            folder, rules = waiting.popleft()
            tree._folders.append((folder, _modified(folder)))
            try:
                with os.scandir(folder) as found:
                    entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}
            except OSError:
                continue
            if folder != str(top) and (
                "pyvenv.cfg" in entries or (".git" in entries and linked_worktree_of(Path(folder)))
            ):
                continue
            if ".gitignore" in entries:
                rules += _rules(Path(folder), Path(folder, ".gitignore"))
            for name, is_folder in entries.items():
                if lists_ignored or not _is_ignored(os.path.join(folder, name), rules, is_folder):
                    tree._by_name.setdefault(name.lower(), []).append((folder, name))
                if is_folder and name not in _NEVER_ENTERED:
                    path = os.path.join(folder, name)
                    if path not in left_out and not _is_ignored(path, rules):
                        waiting.append((path, rules))
        tree.is_complete = not waiting
        return tree


def _modified(folder: str) -> int:
    try:
        return os.stat(folder).st_mtime_ns
    except OSError:
        return 0


def _inherited_rules(top: Path, env: Environment) -> Rules:
    root = repository_root(top)
    if root is None:
        return ()
    rules = _rules(root, (env.path("XDG_CONFIG_HOME") or env.home / ".config") / "git/ignore")
    rules += _rules(root, root / ".git/info/exclude")
    for folder in reversed(top.parents[: len(top.parts) - len(root.parts)]):
        rules += _rules(folder, folder / ".gitignore")
    return rules


def _rules(folder: Path, file: Path) -> Rules:
    rules = []
    for line in read_content(file).text.splitlines():
        with contextlib.suppress(ValueError):  # A comment, or a pattern that git passes over too.
            rules.append((os.path.join(folder, ""), IgnoreLine(line)))
    return tuple(rules)


def _is_ignored(entry: str, rules: Rules, is_folder: bool = True) -> bool:
    path = slashed(entry)
    matching = (line for base, line in reversed(rules) if line.matches(path[len(base) :], is_folder))
    return next((not line.is_negated for line in matching), False)
