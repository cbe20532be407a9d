"""The list of every project, and the inbox of all of them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from ..._disk.repository import main_checkout
from ..._model.display import age, count, short_path
from ..._workspace.projects import Project, Projects, Summary
from ..._workspace.search import folded, matches
from ..._workspace.snapshot import Waiting
from ..app import Memdeck
from ..background import Job
from ..bars import Hint
from ..dialogs import Picker
from ..lines import Line
from ..sidebar import INBOX
from ..stylers import matching
from ..view import Reaction

ALL_INBOXES = Project(Path(), {})
_REDRAW_SECONDS = 0.2


class ProjectPicker(Picker[Project]):
    """Paints at once with the names; the figures fill in behind."""

    def __init__(self, deck: Memdeck, heading: str, others_only: bool = False) -> None:
        super().__init__(deck, heading)
        workspace = deck.state.workspace
        self.projects = Projects(deck.state.snapshot, workspace.agent)
        self.listed = [
            project for project in self.projects.all if not (others_only and project.path == workspace.project)
        ]
        if others_only and (root := main_checkout(workspace.project)) not in (
            workspace.project,
            *(p.path for p in self.listed),
        ):
            self.listed.insert(0, Project(root, {deck.state.agent_name: []}))
        self._summaries: dict[Path, Summary] = {}
        self.empty = "No project matches." if self.listed else "No agent knows any other project yet."
        if not others_only:
            self.hints = [
                Hint("open", "enter", "open"),
                Hint("next_pane", "tab", "inbox of all projects"),
                *self.hints[1:],
            ]
        self._offers_inbox = not others_only

    def on_mount(self) -> None:
        self.deck.background.start("projects", self._summarise)

    def on_unmount(self) -> None:
        self.deck.background.cancel("projects")

    def _summarise(self, job: Job) -> None:
        due = 0.0
        for project in self.listed:
            job.checkpoint()
            self._summaries[project.path] = self.projects.summarise(project)
            if time.monotonic() > due:
                job.post(self.redraw)
                due = time.monotonic() + _REDRAW_SECONDS
        job.post(self.redraw)

    def _path_shown(self, project: Project) -> str:
        return short_path(project.path, self.deck.state.snapshot.env.home)

    def found(self) -> Sequence[Project]:
        terms = folded(self.filter).split()
        return [project for project in self.listed if matches(self._path_shown(project), terms)]

    def line(self, item: Project) -> list[Line]:
        summary = self._summaries.get(item.path)
        right = [(f"{' '.join(item.stores)} ", "muted")] * (self.deck.size.width >= 100)
        changed = age(time.time() - summary.last_change) if summary and summary.last_change else ""
        right.append((f"{count(summary.facts, 'fact') if summary else '…':>11}", "muted"))
        right.append((f"{f'{summary.waiting} waiting' if summary and summary.waiting else '':>12}", "accent"))
        right.append((f"{changed:>15}", "muted"))
        gutter = [("● " if item.path == self.deck.state.workspace.project else "  ", "accent")]
        line = Line(self._path_shown(item), "text", gutter, right, matching(self.filter), wraps=False, keeps_end=True)
        return [line, *([Line(summary.flag, "warning", [("  ▲ ", "warning")])] if summary and summary.flag else [])]

    def obey(self, command: str) -> Reaction:
        if command == "next_pane" and self._offers_inbox:
            self.close(ALL_INBOXES)
        return super().obey(command)


async def projects(app: Memdeck) -> None:
    await _open(app, ProjectPicker(app, "Projects"))


async def offer_projects(app: Memdeck) -> None:
    picker = ProjectPicker(app, "This folder has no memory of its own. Open a project, or esc to stay")
    if any(project.path != app.state.workspace.project for project in picker.listed):
        await _open(app, picker)


async def _open(app: Memdeck, picker: ProjectPicker) -> None:
    project = await app.ask(picker)
    if project is ALL_INBOXES:
        _gather_inboxes(app)
    elif project:
        app.state.inboxes, app.state.agent_name = None, next(iter(project.stores))
        app.open_project(project.path)
        app.main.start()


async def all_inboxes(app: Memdeck) -> None:
    if app.state.inboxes is None:
        _gather_inboxes(app)
    else:
        app.background.cancel("inboxes")
        app.state.inboxes = None
        app.redraw()


def _gather_inboxes(app: Memdeck) -> None:
    state = app.state
    projects = Projects(state.snapshot, state.workspace.agent)
    inboxes = state.inboxes = {state.workspace.project: state.snapshot.waiting()}

    def add(found: dict[Path, list[Waiting]]) -> None:
        for path, items in found.items():
            inboxes.setdefault(path, items)
        app.redraw()

    def work(job: Job) -> None:
        found: dict[Path, list[Waiting]] = {}
        due = 0.0
        for project in projects.all:
            job.checkpoint()
            if items := projects.open(project).waiting_here():
                found[project.path] = items
            if found and time.monotonic() > due:
                job.post(add, found)
                found, due = {}, time.monotonic() + _REDRAW_SECONDS
        job.post(add, found)

    app.background.start("inboxes", work)
    app.redraw()
    app.main.obey(INBOX)
