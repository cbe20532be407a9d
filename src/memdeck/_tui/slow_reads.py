"""What the app finds out after it has painted: fact counts, what is related, git's view and the findings."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from .._model.content import Content
from .._model.memory import Role, Tier
from .background import Job
from .state import AppState

if TYPE_CHECKING:
    from .._store.git import Blame, Git

_MANY_PROJECTS = 40  # More than can be searched between two keys.


def inspection(state: AppState, redraw: Callable[[], None]) -> Callable[[Job], None]:
    """The work for the snapshot that `state` has now."""
    snapshot, known_blames = state.snapshot, state.blames

    def work(job: Job) -> None:
        job.checkpoint()
        from .._checks import check
        from .._store.git import Git, GitFailed
        from .._workspace.related import RelatedIndex

        for file in snapshot.files:
            job.checkpoint()
            _ = file.document.by_key
        job.post(redraw)
        job.post(state.set_index, RelatedIndex(snapshot.files, job.checkpoint), snapshot)
        tracked = [file.content for file in snapshot.files if file.tier is Tier.PROJECT and file.content.data]
        linked = {file.content for file in snapshot.files if file.role is Role.LINKED}
        git = Git.at(snapshot.project, snapshot.env) if tracked else None
        if git:
            with contextlib.suppress(GitFailed):
                job.post(state.set_git_states, git.states(content.path for content in tracked))
        job.post(state.set_findings, check(snapshot, checkpoint=job.checkpoint))
        if git:
            job.post(state.set_blames, _blames(job, git, [c for c in tracked if c not in linked], known_blames))

    return work


def project_count(state: AppState) -> Callable[[Job], None]:
    snapshot = state.snapshot

    def work(job: Job) -> None:
        job.checkpoint()
        from .._workspace.projects import Projects

        job.post(state.note_many_projects, len(Projects(snapshot).all) > _MANY_PROJECTS)

    return work


def _blames(
    job: Job, git: Git, contents: Sequence[Content], known: Mapping[Content, Mapping[int, Blame]]
) -> dict[Content, Mapping[int, Blame]]:
    from .._store.git import GitFailed

    found = {content: known.get(content, {}) for content in contents}
    for content in contents:
        job.checkpoint()
        if content not in known:
            with contextlib.suppress(GitFailed):
                found[content] = git.blame(content.path)
    return found
