"""Say when a move changes who can read a text."""

from __future__ import annotations

from .._disk.environment import is_below
from .._model.memory import MemoryFile
from .._store.git import Git, GitFailed
from .action import Action


def warn_of_git(action: Action, source: MemoryFile, target: MemoryFile) -> None:
    was, will_be = (_is_in_git(action, file) for file in (source, target))
    if was and not will_be:
        action.warn(f"Your team loses this text: git does not keep {action.snapshot.short(target.path)}.")
    elif will_be and not was:
        action.warn(f"Private text enters git: your team can read {action.snapshot.short(target.path)}.")


def _is_in_git(action: Action, file: MemoryFile) -> bool:
    git = Git.at(action.snapshot.project, action.snapshot.env)
    if git is None or not is_below(file.content.path, git.root):
        return False
    try:
        return not git.ignored([file.content.path.relative_to(git.root).as_posix()])
    except GitFailed:
        return True
