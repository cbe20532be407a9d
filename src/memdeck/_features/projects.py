"""What is slow to find out about a project of the list: its findings, its startup tokens and what git lacks."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from .._agents.memory import Role, Tier
from .._core.projects import Project
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._git import Git, GitFailed
from .checks.check import check
from .checks.scope import Selection
from .history.git_commit import committable
from .writing.places import agent_with_most_memory

_OWN = Selection(tiers=(Tier.PROJECT, Tier.PRIVATE))  # Every project would repeat the global ones.


class Details(NamedTuple):
    findings: int  # A problem in several places counts once.
    tokens: int  # Of the agent that has the most memory there.
    uncommitted: int | None  # Memory files. None if git could not say.


def details_of(workspace: Workspace, project: Project, checkpoint: Callable[[], None] = lambda: None) -> Details:
    there = Workspace(workspace.env, project.path, workspace.agent)
    there.tree = there.walk(checkpoint)
    snapshot = there.scan()
    problems = {finding.group for finding in check(snapshot, _OWN, checkpoint)}
    return Details(len(problems), agent_with_most_memory(snapshot).startup_tokens, _uncommitted(snapshot))


def _uncommitted(snapshot: Snapshot) -> int | None:
    files = (file for file in snapshot.files if file.tier is Tier.PROJECT and file.role is not Role.LINKED)
    paths = [file.content.path for file in files if file.content.exists]
    with contextlib.suppress(GitFailed):
        git = Git.at(snapshot.project, snapshot.env) if paths else None
        return len(committable(paths, git.states(paths))) if git else 0
    return None
