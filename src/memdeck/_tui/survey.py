"""What the app finds out after its first paint: nested files, fact counts, git's view and the findings."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from .._agents.memory import Tier
from .._disk.tree import Tree
from .background import Job

if TYPE_CHECKING:
    from .app import Memdeck


def find_nested_files(app: Memdeck) -> None:
    workspace = app.state.workspace

    def found(tree: Tree) -> None:
        workspace.tree = tree
        app.rescan()

    app.background.start("walk", lambda job: job.post(found, workspace.walk(job.checkpoint)))


def survey(app: Memdeck) -> None:
    state = app.state
    snapshot = state.snapshot

    def work(job: Job) -> None:
        job.checkpoint()
        from .._checks import check
        from .._store.git import Git, GitFailed

        for file in snapshot.files:
            job.checkpoint()
            _ = file.document.by_key
        job.post(app.redraw)
        git = Git.at(snapshot.project, snapshot.env)
        in_project = [file.content for file in snapshot.files if file.tier is Tier.PROJECT and file.content.data]
        if git and in_project:
            with contextlib.suppress(GitFailed):
                job.post(setattr, state, "git_states", git.states(content.path for content in in_project))
                job.post(app.redraw)
        job.post(state.set_findings, check(snapshot, checkpoint=job.checkpoint))
        job.post(app.redraw)
        if git and in_project:
            blames = {}
            for content in in_project:
                job.checkpoint()
                blames[content] = state.blames.get(content, {})
                if content not in state.blames:
                    with contextlib.suppress(GitFailed):
                        blames[content] = git.blame(content.path)
            job.post(setattr, state, "blames", blames)
            job.post(app.redraw)

    app.background.start("survey", work)
