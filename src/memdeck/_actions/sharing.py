"""Say when a move, or deleting a copy, changes who can read a text."""

from __future__ import annotations

from .._disk.environment import is_below
from .._model.memory import MemoryFile, Tier
from .._store.git import Git, GitFailed
from .action import Action


def warn_of_git(action: Action, source: MemoryFile, target: MemoryFile) -> None:
    was, will_be = (_is_in_git(action, file) for file in (source, target))
    if was and not will_be:
        _warn_that_the_team_loses_it(action, target)
    elif will_be and not was:
        action.warn(f"Private text enters git: your team can read {action.snapshot.short(target.path)}.")


def warn_of_lesser_copy(action: Action, deleted: MemoryFile, kept: MemoryFile) -> None:
    """The copy that stays may not reach as far as the one that goes."""
    if deleted.content.identity == kept.content.identity:
        return
    where = action.snapshot.short(kept.path)
    for agent in action.snapshot.agents:
        sent = {file.content.identity for file in agent.files if file.is_sent}
        if deleted.content.identity in sent and kept.content.identity not in sent:
            action.warn(f"{agent.title} will no longer have this at startup, since it does not load {where} then.")
    if deleted.tier is Tier.GLOBAL and kept.tier is not Tier.GLOBAL:
        action.warn(f"Your other projects lose this text: {where} is for this one alone.")
    if _is_in_git(action, deleted) and not _is_in_git(action, kept):
        _warn_that_the_team_loses_it(action, kept)


def _warn_that_the_team_loses_it(action: Action, holder: MemoryFile) -> None:
    action.warn(f"Your team loses this text: git does not keep {action.snapshot.short(holder.path)}.")


def _is_in_git(action: Action, file: MemoryFile) -> bool:
    git = Git.at(action.snapshot.project, action.snapshot.env)
    if git is None or not is_below(file.content.path, git.root):
        return False
    try:
        return not git.ignored([file.content.path.relative_to(git.root).as_posix()])
    except GitFailed:
        return True
