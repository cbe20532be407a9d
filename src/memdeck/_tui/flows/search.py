"""Search every tier of every agent as you type, in this project or in all, and act on the hits."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult

from ..._agents.memory import MemoryFile
from ..._core.finding_again import find_again
from ..._core.place import AnyPlace, FileFact, Place
from ..._core.projects import Projects
from ..._features.edit.replace import Hit
from ..._features.search.words import matches
from ..._features.search.words import search as search_files
from ..._markdown.document import Block, Kind
from ..._markdown.inline import as_read
from ..._markdown.outline import section_at, section_begun_by
from ..._text.errors import Refusal
from ..background import Job
from ..keys import Command
from ..marks import Mark, mark_of
from ..screens import draw
from ..screens.blocks import block_lines
from ..screens.pickers import Picker
from ..screens.view import Reaction
from ..shell import Shell
from ..state import Query
from ..widgets.bars import Hint
from ..widgets.lines import Line
from ..widgets.rows import Rows
from ..widgets.stylers import matching
from .move import move_blocks_somewhere
from .prune import delete_facts
from .replace import replace_text

_ACTIONS = {"ctrl+t": Command.MARK, "ctrl+d": Command.DELETE, "ctrl+o": Command.MOVE, "ctrl+r": Command.REPLACE}
_PROJECTS_PER_REDRAW = 50


class Search(Picker[AnyPlace]):
    KEYS: ClassVar[Mapping[str, Command]] = {**Picker.KEYS, **_ACTIONS, "ctrl+a": Command.RANGE}

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "", value=app.state.query.text)
        self._shell = app
        self.covers_all = app.state.query.covers_all_projects
        self.elsewhere: dict[Path, tuple[Path, MemoryFile]] = {}  # Other projects' files, each with its project.
        self._marks: set[Mark] = set()
        self._preview: Rows[Any] = Rows(app.pen, id="preview")
        self._preview.keeps_end = True
        self._set_scope()

    def parts(self) -> ComposeResult:
        yield from super().parts()
        yield self._preview

    def _set_scope(self) -> None:
        self.field.set_heading("Search all projects" if self.covers_all else "Search this project")
        actions = [Hint(command, key.replace("ctrl+", "^"), command.label) for key, command in _ACTIONS.items()]
        scope = Hint(Command.NEXT_PANE, "tab", "here" if self.covers_all else "everywhere")
        self.hints = [
            Hint(Command.OPEN, "enter", "go"),
            *actions,
            scope,
            Hint(Command.RANGE, "^a", "mark all"),
            self.hints[-1],
        ]
        if self.covers_all and not self.elsewhere:
            self.start_job(self._read_other_projects)

    def _read_other_projects(self, job: Job) -> None:
        state = self.host.state
        projects = Projects(state.snapshot, state.workspace.agent)
        own = {file.path for file in state.snapshot.files}
        found: dict[Path, tuple[Path, MemoryFile]] = {}
        for number, project in enumerate(projects.all, 1):
            job.checkpoint()
            for file in projects.open(project).files:
                if file.path not in own and search_files([file], "", with_headings=True):
                    found.setdefault(file.path, (project.path, file))
            if number % _PROJECTS_PER_REDRAW == 0 or number == len(projects.all):
                job.post(self._show_elsewhere, dict(found))

    def _show_elsewhere(self, found: dict[Path, tuple[Path, MemoryFile]]) -> None:
        self.elsewhere = found
        self.update()

    def found(self) -> Sequence[AnyPlace]:
        snapshot, query, terms = self.host.state.snapshot, self.field.value, self.terms
        self.empty = "Nothing holds all of those words." if terms else "Type to search every tier, and the inbox."
        if not terms:
            return []
        others = [file for _, file in self.elsewhere.values()] if self.covers_all else []
        proposed = (item for item in snapshot.waiting() if not item.proposal.has_happened)
        changes = [Place(item, None) for item in proposed if matches(item.change.added, terms)]
        return [
            *search_files(snapshot.files, query, with_headings=True),
            *changes,
            *search_files(others, query, with_headings=True),
        ]

    def _where(self, item: AnyPlace) -> str:
        if item.waiting:
            return "inbox"
        if item.file.path in self.elsewhere:
            return draw.place_in(self.elsewhere[item.file.path][0], item.file)
        return draw.place_name(self.host.state.snapshot, item.file)

    def line(self, item: AnyPlace) -> Line:
        where, role = self._where(item), "text"
        if item.waiting:
            lead = f"{item.waiting.change.kind.sign} ", "warning"
        elif self._marks and mark_of(item.file, item.fact) in self._marks:
            lead = draw.MARK
        elif item.fact and item.fact.kind is Kind.HEADING:
            lead, role = ("# ", "muted"), "heading"
        else:
            glyph, colour = draw.GLYPHS[item.file.status]
            lead = f"{glyph} ", colour
        # A long fact is shown from just before its first match. It is masked first, or a cut secret would show.
        text, first = " ".join(self.host.pen.literal(item.title).split()), self.field.value.lower().split()[0]
        text = as_read(text) if first in as_read(text).lower() else text
        if (at := text.lower().find(first)) > max(self.host.size.width - len(where) - 24, 20):
            text = f"…{text[at - 15 :]}"
        return Line(text, role, [lead], [(where, "muted")], matching(self.field.value), wraps=False)

    def moved(self) -> None:
        """The hit in its section."""
        item, preview = self.body.current, self._preview
        if self._marks:
            self.body.caption = f"{len(self._marked())} of {len(self.body.items):,} marked"
        preview.heading = self._where(item) if item else ""
        if item is None or item.fact is None:
            added = [item.waiting.change.added] if item and item.waiting else []
            preview.show_lines([Line(text, styler=matching(self.field.value)) for text in added])
            return
        file, hit = item.file, item.fact
        section = section_at(file.document, hit.start)
        preview.heading = " › ".join([preview.heading, *(section.trail if section else ())])
        at = bisect_left(file.document.blocks, hit.start, key=lambda block: block.start)
        preview.show(
            file.document.blocks, lambda block: self._previewed(item, block), lambda _: True, at, from_top=True
        )
        preview.scroll_to_item(at if hit.kind is Kind.HEADING else at - 1)

    def _previewed(self, item: AnyPlace, block: Block) -> list[Line]:
        *gap, line = block_lines(item.file, block)
        if block is item.fact:
            match, is_markdown = matching(self.field.value), line.styler is not None
            line = line._replace(styler=lambda text, role: match(as_read(text) if is_markdown else text, role))
        return [*gap, line]

    def _marked(self) -> list[FileFact]:
        """Only among the hits in view, so that nothing is acted on unseen."""
        return [hit for hit in self._here(self.body.items) if mark_of(*hit) in self._marks]

    def _here(self, items: Sequence[AnyPlace]) -> list[FileFact]:
        """Those that are in this project's files."""
        return [Place(item.file, item.fact) for item in items if item.fact and item.file.path not in self.elsewhere]

    def handle(self, command: Command) -> Reaction:
        item = self.body.current
        if command is Command.NEXT_PANE:
            self.covers_all = not self.covers_all
            self._set_scope()
            self.update()
        elif command is Command.RANGE:
            facts = {mark_of(*hit) for hit in self._here(self.body.items) if hit.fact.is_fact}
            self._marks = set() if facts <= self._marks else facts
            self.update()
        elif command is Command.REPLACE:
            return self._replace()
        elif command in _ACTIONS.values() and item:
            return self._act(command, item)
        return super().handle(command)

    async def _act(self, command: Command, item: AnyPlace) -> None:
        marked = [] if command is Command.MARK else self._marked()
        chosen = marked or self._here([item])
        if not chosen:
            raise Refusal("Go to it with enter first.")
        if command is Command.MARK:
            self._marks ^= {mark_of(*chosen[0])}
            self.body.move(Command.DOWN)
            self.update()
        elif command is Command.DELETE:
            await delete_facts(self._shell, [_whole(each) for each in chosen])
        else:
            await move_blocks_somewhere(self._shell, [_whole(each) for each in chosen])

    async def _replace(self) -> None:
        marked = {(file.path, block.start) for file, block in self._marked()}

        def is_marked(hit: Hit) -> bool:
            return (hit.file.path, hit.block.start) in marked

        old = self.field.value.strip()
        if await replace_text(self._shell, old, self.covers_all and not marked, is_marked if marked else None):
            self.elsewhere = {}
            self._set_scope()
            self.update()


def _whole(hit: FileFact) -> FileFact:
    """A heading stands for its section."""
    section = section_begun_by(hit.file.document, hit.fact)
    return Place(hit.file, section.block) if section else hit


async def search(app: Shell) -> None:
    dialog = Search(app)
    item = await app.ask(dialog)
    app.state.remember_query(Query(dialog.field.value, dialog.covers_all))
    if item and item.waiting:
        app.main.go_to(item.waiting)
    elif item and item.fact:
        if item.file.path in dialog.elsewhere:
            app.state.show_all_inboxes(False)
            await app.open_project(dialog.elsewhere[item.file.path][0], item.file.agent)
        file = app.state.snapshot.file_at(item.file.path) or item.file
        app.main.go_to(file, find_again(file, item.fact))
