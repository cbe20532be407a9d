"""What the app finds out after it has painted: fact counts, what is related, git, findings, chats and agents."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from .._agents.memory import Role, Tier
from .._core.place import AnyPlace
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._disk.content import Content
from .._disk.repository import repository_root
from .._features.running.presence import Presences
from .._features.running.reload import bridges_of
from .._system.environment import is_below
from .background import Job
from .state import AppState, Chats

if TYPE_CHECKING:
    from .._features.origins.chat_index import ChatIndex
    from .._git import Blame, Git

_MANY_PROJECTS = 40  # More than can be searched between two keys.


def inspection(state: AppState) -> Callable[[Job], None]:
    """The work for the snapshot that `state` has now."""
    snapshot, known_blames, edited = state.snapshot, state.blames, list(state.edited)

    def work(job: Job) -> None:
        job.checkpoint()
        from .._features.audit.unconfirmed import unconfirmed
        from .._features.checks.check import check
        from .._features.search.related import RelatedIndex
        from .._git import GitFailed

        for file in snapshot.files:
            job.checkpoint()
            _ = file.document.by_key
        job.post(state.set_to_audit, len(unconfirmed(snapshot)))  # This shows the fact counts too.
        job.post(state.set_index, RelatedIndex(snapshot.files, job.checkpoint), snapshot)
        tracked = [file.content for file in snapshot.files if file.tier is Tier.PROJECT and file.content.data]
        linked = {file.content for file in snapshot.files if file.role is Role.LINKED}
        repositories = _by_repository([*(content.path for content in tracked), *edited], snapshot)
        states: dict[Path, str] = {}
        for git, paths in repositories:
            with contextlib.suppress(GitFailed):
                states |= git.states(paths)
        job.post(state.set_git_states, states)
        job.post(state.set_findings, check(snapshot, checkpoint=job.checkpoint))
        blames: dict[Content, Mapping[int, Blame]] = {}
        for git, paths in repositories:
            contents = [content for content in tracked if content.path in paths and content not in linked]
            blames |= _blames(job, git, contents, known_blames)
        job.post(state.set_blames, blames)

    return work


def chat_reading(state: AppState, again: Callable[[], None]) -> Callable[[Job], None]:
    """A long pass is not begun anew at each write, so it asks for another if the snapshot has moved on meanwhile."""
    snapshot = state.snapshot

    def catch_up() -> None:
        if snapshot is not state.snapshot:
            again()

    def work(job: Job) -> None:
        job.checkpoint()
        from .._features.origins.chat_index import ChatIndex
        from .._features.origins.usage import changed_since_last_chat, is_read_on_demand, use_of

        index = ChatIndex(snapshot, job.reporter(state.set_chats_read))
        uses = {file.path: use for file in snapshot.files if is_read_on_demand(file) and (use := use_of(index, file))}
        unlike = {
            path: text for agent in snapshot.agents for path, text in changed_since_last_chat(index, agent).items()
        }
        job.post(state.set_chats, Chats(index, uses, unlike))
        job.post(catch_up)

    return work


def origin_search(state: AppState, index: ChatIndex, subject: AnyPlace) -> Callable[[Job], None]:
    snapshot, blames = state.snapshot, state.blames

    def work(job: Job) -> None:
        job.checkpoint()
        from .._features.origins.origin import Origins, blame_of

        origins = Origins(
            index, snapshot.env.state_folder, lambda file: blames.get(file.content) or blame_of(snapshot, file)
        )
        found = origins.of(snapshot, subject)
        job.checkpoint()
        job.post(state.set_origin, subject, found)

    return work


def presence(state: AppState) -> Callable[[Job], None]:
    snapshot, workspace = state.snapshot, state.workspace

    def work(job: Job) -> None:
        job.checkpoint()
        job.post(state.set_presences, _presences(workspace).look(snapshot, time.time()))

    return work


def project_count(state: AppState) -> Callable[[Job], None]:
    snapshot = state.snapshot

    def work(job: Job) -> None:
        job.checkpoint()
        from .._core.projects import Projects

        job.post(state.note_many_projects, len(Projects(snapshot).all) > _MANY_PROJECTS)

    return work


def _by_repository(paths: Sequence[Path], snapshot: Snapshot) -> list[tuple[Git, set[Path]]]:
    """A submodule answers for its own files. Those outside the project's repository are not asked about."""
    from .._git import Git

    found: dict[Path, set[Path]] = {}
    for path in paths:
        if is_below(path, snapshot.top) and (root := repository_root(path.parent)):
            found.setdefault(root, set()).add(path)
    return [(Git(root, snapshot.env), own) for root, own in found.items()]


def _blames(
    job: Job, git: Git, contents: Sequence[Content], known: Mapping[Content, Mapping[int, Blame]]
) -> dict[Content, Mapping[int, Blame]]:
    from .._git import GitFailed

    found = {content: known.get(content, {}) for content in contents}
    for content in contents:
        job.checkpoint()
        if content not in known:
            with contextlib.suppress(GitFailed):
                found[content] = git.blame(content.path)
    return found


@cache
def _presences(workspace: Workspace) -> Presences:
    """One for each project, since it remembers the files that it has seen."""
    return Presences(bridges_of(workspace))
