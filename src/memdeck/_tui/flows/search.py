"""Search every tier of every agent as you type, in this project or in all."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from ..._actions.action import find_again
from ..._model.memory import MemoryFile
from ..._workspace.projects import Projects
from ..._workspace.search import folded, matches
from ..._workspace.search import search as search_files
from ..._workspace.snapshot import Located, Waiting
from ..background import Job
from ..keys import Command
from ..screens import draw
from ..screens.pickers import Picker
from ..screens.view import Reaction
from ..shell import Shell
from ..widgets.bars import Hint
from ..widgets.lines import Line
from ..widgets.stylers import matching
from .delete import delete_facts


class Search(Picker[Located | Waiting]):
    KEYS: ClassVar[Mapping[str, Command]] = {**Picker.KEYS, "ctrl+d": Command.DELETE}

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "")
        self._shell = app
        self.elsewhere: dict[Path, tuple[Path, MemoryFile]] = {}  # Other projects' files, each with its project.
        self._covers_all = False
        self._label()

    def _label(self) -> None:
        self.field.set_heading("Search all projects" if self._covers_all else "Search this project")
        scope = Hint(Command.NEXT_PANE, "tab", "this project" if self._covers_all else "all projects")
        self.hints = [
            Hint(Command.OPEN, "enter", "go to"),
            Hint(Command.DELETE, "ctrl+d", "delete"),
            scope,
            *self.hints[-2:],
        ]

    def on_unmount(self) -> None:
        self.host.background.cancel("search")

    def found(self) -> Sequence[Located | Waiting]:
        snapshot, terms = self.host.state.snapshot, folded(self.field.value).split()
        self.empty = "No fact holds all of those words." if terms else "Type to search every tier, and the inbox."
        if not terms:
            return []
        others = [file for _, file in self.elsewhere.values()] if self._covers_all else []
        changes = [
            item for item in snapshot.waiting() if not item.proposal.has_happened and matches(item.change.added, terms)
        ]
        return [*search_files(snapshot.files, self.field.value), *changes, *search_files(others, self.field.value)]

    def line(self, item: Located | Waiting) -> Line:
        if isinstance(item, Waiting):
            text, where, glyph = item.change.title, "inbox", (item.change.kind.sign, "warning")
        else:
            file, text, glyph = item.file, item.fact.text, draw.GLYPHS[item.file.status]
            if file.path in self.elsewhere:
                where = f"{self.elsewhere[file.path][0].name} · {file.agent} {file.path.name}"
            else:
                where = draw.place_name(self.host.state.snapshot, file)
        # A long fact is shown from just before its first match. It is masked first, or a cut secret would show.
        text = " ".join(self.host.pen.literal(text).split())
        at = text.lower().find(self.field.value.lower().split()[0])
        text = f"…{text[at - 15 :]}" if at > max(self.host.size.width - len(where) - 24, 20) else text
        return Line(
            text, "text", [(f"{glyph[0]} ", glyph[1])], [(where, "muted")], matching(self.field.value), wraps=False
        )

    def handle(self, command: Command) -> Reaction:
        item = self.body.current
        if command is Command.NEXT_PANE:
            self._covers_all = not self._covers_all
            if not self.elsewhere:
                self.host.background.start("search", self._read_other_projects)
            self._label()
            self.redraw()
        elif command is Command.DELETE and isinstance(item, Located) and item.file.path not in self.elsewhere:
            return delete_facts(self._shell, [item])
        elif command is Command.DELETE and item:
            self.host.say("Go to it with enter first.")
        return super().handle(command)

    def _read_other_projects(self, job: Job) -> None:
        state = self.host.state
        projects = Projects(state.snapshot, state.workspace.agent)
        own = {file.path for file in state.snapshot.files}
        found: dict[Path, tuple[Path, MemoryFile]] = {}
        for number, project in enumerate(projects.all, 1):
            job.checkpoint()
            for file in projects.open(project).files:
                if file.path not in own and search_files([file], ""):
                    found.setdefault(file.path, (project.path, file))
            if number % 50 == 0 or number == len(projects.all):
                job.post(setattr, self, "elsewhere", dict(found))
                job.post(self.redraw)


async def search(app: Shell) -> None:
    dialog = Search(app)
    item = await app.ask(dialog)
    if isinstance(item, Waiting):
        app.main.go_to(item)
    elif item:
        if item.file.path in dialog.elsewhere:
            app.state.show_all_inboxes(False)
            await app.open_project(dialog.elsewhere[item.file.path][0], item.file.agent)
        file = app.state.snapshot.file_at(item.file.path) or item.file
        app.main.go_to(file, find_again(file, item.fact))
