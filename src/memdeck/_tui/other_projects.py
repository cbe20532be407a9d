"""What waits in the other projects, found in the background."""

import time
from functools import partial
from pathlib import Path

from .._core.projects import Projects
from .._features.inbox.counting import fixes_waiting
from .._features.inbox.evidence import remarks
from .background import Job
from .queue.inboxes import Inbox
from .state import AppState

_REDRAW_SECONDS = 0.2
_MANY_PROJECTS = 40  # More than can be searched between two keys.


def count_changes(job: Job, state: AppState) -> None:
    """Findings are not counted: to check every project at each launch would take minutes."""
    projects = Projects(state.snapshot, state.workspace.agent)
    job.post(state.note_many_projects, len(projects.all) > _MANY_PROJECTS)
    state.visit_all(job.checkpoint)
    fixes = partial(fixes_waiting, agent=state.workspace.agent)
    job.post(state.inboxes.set_counts, projects.count_waiting(fixes, job.checkpoint))


def gather(job: Job, state: AppState) -> None:
    """Every project's changes first, and then their findings, which take longer."""
    from .slow_reads import post_checks

    inboxes = state.inboxes
    if not inboxes.has_all:
        _list_changes(job, state)
    for project, inbox in list(inboxes.by_project.items()):
        if not inbox.is_checked and project != inboxes.project:
            workspace = state.workspace.for_project(project)
            workspace.tree = inbox.tree or workspace.walk(job.checkpoint)
            post_checks(job, state, workspace.scan())


def _list_changes(job: Job, state: AppState) -> None:
    state.visit_all(job.checkpoint)
    projects, inboxes = Projects(state.snapshot, state.workspace.agent), state.inboxes
    found: dict[Path, Inbox] = {}
    due = time.monotonic() + _REDRAW_SECONDS
    for project in projects.all:
        job.checkpoint()
        if project.path not in inboxes.by_project:
            snapshot = projects.open(project)
            waiting = snapshot.waiting_here()
            found[project.path] = Inbox(waiting, {item.key for item in waiting if remarks(snapshot, item)})
        if time.monotonic() > due:
            job.post_between_keys(partial(inboxes.add_projects, found, is_last=False))
            found, due = {}, time.monotonic() + _REDRAW_SECONDS
    job.post_between_keys(partial(inboxes.add_projects, found, is_last=True))
