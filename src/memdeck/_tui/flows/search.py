"""Search every tier of every agent as you type, in this project or in all."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from textual.events import Key

from ..._actions.edit import find_again
from ..._agents.memory import MemoryFile
from ..._workspace.projects import Projects
from ..._workspace.search import Located, folded, matches
from ..._workspace.search import search as search_files
from ..._workspace.snapshot import Waiting
from .. import draw
from ..app import Memdeck
from ..background import Job
from ..bars import Hint
from ..dialogs import Picker
from ..lines import Line
from ..stylers import matching
from ..view import Reaction
from .delete import delete_facts


class Search(Picker[Located | Waiting]):
    def __init__(self, deck: Memdeck) -> None:
        super().__init__(deck, "")
        self.elsewhere: dict[Path, tuple[Path, MemoryFile]] = {}  # Other projects' files, each with its project.
        self._covers_all = False
        self._label()

    def _label(self) -> None:
        self.body.heading = "Search all projects" if self._covers_all else "Search this project"
        scope = Hint("next_pane", "tab", "this project" if self._covers_all else "all projects")
        self.hints = [Hint("open", "enter", "go to"), Hint("delete", "ctrl+d", "delete"), scope, *self.hints[-2:]]

    def on_unmount(self) -> None:
        self.deck.background.cancel("search")

    def found(self) -> Sequence[Located | Waiting]:
        snapshot, terms = self.deck.state.snapshot, folded(self.filter).split()
        self.empty = "No fact holds all of those words." if terms else "Type to search every tier, and the inbox."
        if not terms:
            return []
        others = [file for _, file in self.elsewhere.values()] if self._covers_all else []
        changes = [
            item for item in snapshot.waiting() if not item.proposal.has_happened and matches(item.change.added, terms)
        ]
        return [*search_files(snapshot.files, self.filter), *changes, *search_files(others, self.filter)]

    def line(self, item: Located | Waiting) -> Line:
        if isinstance(item, Waiting):
            text, where, glyph = item.change.title, "inbox", (item.change.sign, "warning")
        else:
            file, text, glyph = item.file, item.fact.text, draw.GLYPHS[item.file.status]
            if file.path in self.elsewhere:
                where = f"{self.elsewhere[file.path][0].name} · {file.agent} {file.path.name}"
            else:
                where = draw.place_name(self.deck.state.snapshot, file)
        # A long fact is shown from just before its first match. It is masked first, or a cut secret would show.
        text = " ".join(self.deck.pen.literal(text).split())
        at = text.lower().find(self.filter.lower().split()[0])
        text = f"…{text[at - 15 :]}" if at > max(self.deck.size.width - len(where) - 24, 20) else text
        return Line(text, "text", [(f"{glyph[0]} ", glyph[1])], [(where, "muted")], matching(self.filter), wraps=False)

    def press(self, event: Key) -> Reaction:
        return self.obey("delete") if event.key == "ctrl+d" else super().press(event)

    def obey(self, command: str) -> Reaction:
        item = self.body.current
        if command == "next_pane":
            self._covers_all = not self._covers_all
            if not self.elsewhere:
                self.deck.background.start("search", self._read_other_projects)
            self._label()
            self.redraw()
        elif command == "delete" and isinstance(item, Located) and item.file.path not in self.elsewhere:
            return delete_facts(self.deck, [item])
        elif command == "delete" and item:
            self.deck.say("Go to it with enter first.")
        return super().obey(command)

    def _read_other_projects(self, job: Job) -> None:
        state = self.deck.state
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


async def search(app: Memdeck) -> None:
    dialog = Search(app)
    item = await app.ask(dialog)
    if isinstance(item, Waiting):
        app.main.go_to(item)
    elif item:
        if item.file.path in dialog.elsewhere:
            app.state.inboxes = None
            app.open_project(dialog.elsewhere[item.file.path][0])
        file = app.state.snapshot.file_at(item.file.path) or item.file
        app.main.go_to(file, find_again(file, item.fact))
