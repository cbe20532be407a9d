"""The list of every project."""

import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..._core.projects import NONE_KNOWN, Project, Projects, Summary
from ..._disk.repository import main_checkout
from ..._features.inbox.counting import fixes_waiting
from ..._features.projects import Details, details_of
from ..._features.search.words import matches
from ..._system.paths import slashed
from ..._text.display import compact, count, short_age, short_path
from ..background import Job
from ..keys import Command
from ..queue.inboxes import Shown
from ..screens.pickers import Picker
from ..screens.view import Host
from ..shell import Shell
from ..widgets.bars import Hint
from ..widgets.lines import Line
from ..widgets.stylers import matching

_REDRAW_SECONDS = 0.2
_WIDE_FROM = 110  # Columns.


class ProjectPicker(Picker[Project]):
    """Paints at once with the names; the counts fill in behind, and then the details of the rows in view."""

    def __init__(self, host: Host, heading: str, others_only: bool = False) -> None:
        super().__init__(host, heading)
        workspace = host.state.workspace
        self.projects = Projects(host.state.snapshot, workspace.agent)
        self.listed = [
            project for project in self.projects.all if not (others_only and project.path == workspace.project)
        ]
        if others_only and (root := main_checkout(workspace.project)) not in (
            workspace.project,
            *(p.path for p in self.listed),
        ):
            self.listed.insert(0, Project(root, {host.state.agent_name: []}))
        self._summaries: dict[Path, Summary] = {}
        self._details: dict[Path, Details | None] = {}
        self._is_counted = False
        none = "No agent knows any other project yet." if others_only else NONE_KNOWN
        self.empty = "No project matches." if self.listed else none
        if not others_only:
            self.hints = [Hint(Command.OPEN, "enter", "open"), *self.hints[1:]]
        self._offers_inbox = not others_only

    @property
    def _is_wide(self) -> bool:
        return self.host.size.width >= _WIDE_FROM

    def on_mount(self) -> None:
        self.start_job(self._summarise, is_awaited=True)
        self.set_interval(_REDRAW_SECONDS, self._follow_view)  # The wheel scrolls without a key.

    def _summarise(self, job: Job) -> None:
        """The rows in view come first, wherever the user has scrolled to. The others need no redraw."""
        self.host.state.visit_all(job.checkpoint)
        filled: Sequence[Project] = ()
        for project in self.listed:
            if (in_view := self.body.in_view) != filled:
                self._fill_in(job, in_view)
                filled = in_view
            self._add_summary(job, project)
        self._is_counted = True
        job.post(self.update)
        drawn = threading.Event()  # The details are hard work, which would hold up the drawing of the total.
        job.post(self.call_after_refresh, drawn.set)
        drawn.wait(_REDRAW_SECONDS)
        self._add_details(job)

    def _lacking_details(self) -> list[Project]:
        return [project for project in self.body.in_view if self._offers_inbox and project.path not in self._details]

    def _follow_view(self) -> None:
        if self._is_counted and self._lacking_details() and not self.host.background.is_running(self._job_name):
            self.start_job(self._add_details)

    def _add_details(self, job: Job) -> None:
        while lacking := self._lacking_details():
            job.checkpoint()
            self._details[lacking[0].path] = None  # So that a project that fails is not tried for ever.
            self._details[lacking[0].path] = details_of(self.host.state.workspace, lacking[0], job.checkpoint)
            job.post(self.update)

    def redraw(self) -> None:
        tokens = ("at start".rjust(14) if self._is_wide else " tokens") if self._offers_inbox else ""
        self.labels = [Line(right=[(f"memory{tokens} changed", "muted")])]
        super().redraw()
        if not self.listed:
            self.body.caption = ""
        elif self._is_counted:
            self.body.caption += f" · {count(sum(self._summaries[p.path].facts for p in self.found()), 'fact')} in all"

    def _fill_in(self, job: Job, in_view: Sequence[Project]) -> None:
        due = 0.0
        for project in in_view:
            self._add_summary(job, project)
            if project is in_view[-1] or time.monotonic() > due:
                job.post(self.update)
                due = time.monotonic() + _REDRAW_SECONDS

    def _add_summary(self, job: Job, project: Project) -> None:
        job.checkpoint()
        if project.path not in self._summaries:
            fixes = partial(fixes_waiting, agent=self.host.state.workspace.agent)
            self._summaries[project.path] = self.projects.summarise(project, fixes)

    def _path_shown(self, project: Project) -> str:
        return short_path(project.path, self.host.state.snapshot.env.home)

    def found(self) -> Sequence[Project]:
        terms = list(map(slashed, self.terms))
        return [project for project in self.listed if matches(slashed(self._path_shown(project)), terms)]

    def _figures(self, item: Project) -> list[tuple[str, str]]:
        """First what needs the user, where there is any. Then the columns."""
        summary, details = self._summaries.get(item.path), self._details.get(item.path)
        is_wide = self._is_wide
        found = [(f"{summary.waiting:,} waiting ", "accent")] if summary and summary.waiting else []
        if details and details.findings:
            found.append((f" {count(details.findings, 'finding')} " if is_wide else f"▲{details.findings} ", "warning"))
        if details and details.uncommitted != 0:
            found.append((" " * is_wide + ("uncommitted " if details.uncommitted else "git failed "), "warning"))
        if is_wide:
            found.append((f" {' '.join(item.stores)}", "muted"))
        found.append((f"{count(summary.facts, 'fact') if summary else '…':>11}", "muted"))
        if self._offers_inbox:
            tokens = f"~{compact(details.tokens)}{' tokens' * is_wide}" if details else "…"
            found.append((tokens.rjust(14 if is_wide else 7), "muted"))
        changed = short_age(time.time() - summary.last_change) if summary and summary.last_change else ""
        return [*found, (f"{changed:>8}", "muted")]

    def line(self, item: Project) -> list[Line]:
        summary, right = self._summaries.get(item.path), self._figures(item)
        gutter = [("● " if item.path == self.host.state.workspace.project else "  ", "accent")]
        line = Line(
            self._path_shown(item), "text", gutter, right, matching(self.field.value), wraps=False, keeps_end=True
        )
        return [line, *([Line(summary.flag, "warning", [("  ▲ ", "warning")])] if summary and summary.flag else [])]


async def projects(app: Shell) -> None:
    await _open(app, ProjectPicker(app, "Projects"))


async def offer_projects(app: Shell) -> None:
    picker = ProjectPicker(app, "This folder has no memory of its own. Open a project, or esc to stay")
    if any(project.path != app.state.workspace.project for project in picker.listed):
        await _open(app, picker)


async def _open(app: Shell, picker: ProjectPicker) -> None:
    if project := await app.ask(picker):
        app.main.show_inbox(Shown.EVERYTHING)
        # Without an agent's name, it opens on the one that has something waiting, or else the most memory.
        is_open = project.path == app.state.workspace.project
        await app.open_project(project.path, app.state.agent_name if is_open else "")
        app.main.start()
