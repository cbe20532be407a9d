"""Search as you type, from one section to all projects, and act on the hits with the usual keys."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.events import Key

from ..._agents.memory import MemoryFile
from ..._core.finding_again import find_again
from ..._core.other_files import other_files
from ..._core.place import AnyPlace, Place
from ..._core.projects import Projects
from ..._features.edit.replace import Hit
from ..._features.search.words import matches
from ..._features.search.words import search as search_files
from ..._markdown.document import Block, Kind
from ..._markdown.inline import as_read
from ..._markdown.outline import section_at
from ..._text.errors import Refusal
from ..background import Job
from ..choices import Query
from ..keys import MOVES, Command
from ..marks import Mark, mark_of
from ..queue.inboxes import Shown
from ..screens import draw
from ..screens.blocks import block_lines
from ..screens.detail_lines import change_lines
from ..screens.pickers import Picker
from ..screens.view import Reaction, View
from ..search_scope import Scope, Start
from ..shell import Shell
from ..widgets.bars import Hint
from ..widgets.lines import Line
from ..widgets.rows import Rows
from ..widgets.stylers import matching
from .replace import replace_text
from .search_hits import act_on_hits, is_unlisted

_ON_MARKED = (Command.APPLY, Command.DELETE, Command.FOR_GOOD, Command.MOVE, Command.SHELVE)
_ON_ONE = (
    *(Command.EDIT, Command.EDIT_FILE, Command.NEW, Command.RENAME, Command.WHY),
    *(Command.MOVE_DOWN, Command.MOVE_UP, Command.PROMOTE, Command.SUPERSEDE),
)
_PROJECTS_PER_REDRAW = 50


class Search(Picker[AnyPlace]):
    """Keys are text while the field is active, and commands once the user has gone down to the hits."""

    offers_undo = True

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "", value=app.state.query.text)
        self._shell = app
        self.scope = Scope.ALL if app.state.query.covers_all_projects else Scope.PROJECT
        self.elsewhere: dict[Path, tuple[Path, MemoryFile]] = {}  # Other projects' files, each with its project.
        self._start = Start(app.main.file, app.main.block)
        self._marks: set[Mark] = set()
        self._range: tuple[int, set[Mark]] | None = None  # Where it began, and what was marked before.
        self._preview: Rows[Any] = Rows(app.pen, id="preview")
        self._preview.keeps_end = True
        self.body.is_active = False
        self._set_scope(self.scope)

    def parts(self) -> ComposeResult:
        yield from super().parts()
        yield self._preview

    # Where it looks

    def _set_scope(self, scope: Scope) -> None:
        self.scope = scope
        if scope is Scope.ALL and not self.elsewhere:
            self.start_job(self._read_other_projects)

    def _read_other_projects(self, job: Job) -> None:
        state = self.host.state
        projects = Projects(state.snapshot, state.workspace.agent)
        own = {file.path for file in (*state.snapshot.files, *(other.file for other in other_files(state.snapshot)))}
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
        limit = self._start.limit(self.scope, snapshot)
        self.field.set_heading(f"Search {limit.name if limit else self.scope.label}")
        invitation = f"Type to search {self.scope.label}." if limit else "Type to search every tier, and the inbox."
        self.empty = "Nothing holds all of those words." if terms else invitation
        if not terms:
            return []
        if limit:
            _, file, lines = limit
            return [hit for hit in search_files([file], query, with_headings=True) if hit.fact.start in lines]
        others = [file for _, file in self.elsewhere.values()] if self.scope is Scope.ALL else []
        proposed = (item for item in snapshot.waiting() if not item.proposal.has_happened)
        changes = [Place(item, None) for item in proposed if matches(item.change.added, terms)]
        return [
            *search_files(snapshot.files, query, with_headings=True),
            *changes,
            *search_files((other.file for other in other_files(snapshot)), query, with_headings=True),
            *search_files(others, query, with_headings=True),
        ]

    # Drawing

    def redraw(self) -> None:
        """The cursor follows a hit that has moved. If that is gone, it is on the next."""
        current, items, cursor = self.body.current, self.found(), self.body.cursor
        same = [
            at for at, hit in enumerate(items) if current and hit.title == current.title and hit.path == current.path
        ]
        self._fill(items, min(same, key=lambda at: abs(at - cursor), default=cursor))

    def _where(self, item: AnyPlace) -> str:
        if item.waiting:
            return "inbox"
        if item.file.path in self.elsewhere:
            return draw.place_in(self.elsewhere[item.file.path][0], item.file)
        return draw.place_name(self.host.state.snapshot, item.file)

    def line(self, item: AnyPlace) -> Line:
        where, role = self._where(item), "text"
        if self._marks and _mark(item) in self._marks:
            lead = draw.MARK
        elif item.waiting:
            lead = f"{item.waiting.change.kind.sign} ", "warning"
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
        """The hit in its section, or a change with what it would write."""
        item, preview = self.body.current, self._preview
        self.footer.show(self._hints())
        if self._marks:
            self.body.caption = f"{len(self._marked())} of {len(self.body.items):,} marked"
        preview.heading = self._where(item) if item else ""
        if item is None or item.fact is None:
            waiting = item.waiting if item else None
            preview.show_lines(change_lines(self.host.state, waiting, (), True, 1) if waiting else [])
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

    def _hints(self) -> list[Hint]:
        item, narrower = self.body.current, self._start.narrower(self.scope)
        scopes = [self.hint(Command.PREVIOUS_PANE, narrower.label)] if narrower else []
        scopes += [self.hint(Command.NEXT_PANE, self.scope.wider.label)] if narrower is not self.scope.wider else []
        is_out_of_reach = bool(item and item.fact and is_unlisted(self._shell, item.file))
        if self.field.is_active:
            go = [] if is_out_of_reach else [Hint(Command.OPEN, "enter", "go")]
            down = [Hint(Command.DOWN, "↓", "to the hits")] if item else []
            return [*down, *go, *scopes, Hint(Command.BACK, "esc", "close")]
        verbs = []
        if item and item.waiting:
            verbs = [self.hint(Command.APPLY), self.hint(Command.DELETE, "discard"), self.hint(Command.EDIT)]
        elif item and self._is_here(item) and not item.file.locked:
            verbs = [self.hint(Command.DELETE)]
            verbs += [self.hint(Command.EDIT)] if not is_out_of_reach or (item.fact and item.fact.is_fact) else []
            verbs += [] if is_out_of_reach else [self.hint(Command.MOVE)]
        hints = [*verbs, *([self.hint(Command.MARK)] if verbs else []), self.hint(Command.UNDO)]
        hints += [] if is_out_of_reach else [self.hint(Command.OPEN, "go")]
        hints += [self.hint(Command.SEARCH, "type"), self.hint(Command.REPLACE)]
        return [*hints, *scopes, self.hint(Command.BACK, "unmark" if self._marked() else "close")]

    # Keys and clicks

    def _activate(self, field: bool) -> None:
        self.field.is_active, self.body.is_active = field, not field
        self.set_focus(self.field if field else None)
        self.field.restyle()
        self.body.repaint()
        self.moved()

    def press(self, event: Key) -> Reaction:
        return super().press(event) if self.field.is_active else View.press(self, event)

    def paste(self, text: str) -> Reaction:
        self.handle(Command.SEARCH)
        return super().paste(text)

    def clicked(self, message: Rows.Clicked) -> None:
        self._range = None
        self._activate(field=False)
        super().clicked(message)

    def handle(self, command: Command) -> Reaction:
        item, was_ranging = self.body.current, self._range
        if command in MOVES:
            self._move(command)
            return None
        self._range = None
        if command is Command.SEARCH:
            self._activate(field=True)
        elif command in (Command.NEXT_PANE, Command.PREVIOUS_PANE):
            scope = self.scope.wider if command is Command.NEXT_PANE else self._start.narrower(self.scope)
            if scope is None:
                raise Refusal("To search one file or section, begin with the cursor in it.")
            self._set_scope(scope)
            self.update()
        elif command is Command.BACK and self.body.is_active and self._marked():
            self._set_marks(set())
        elif command is Command.REPLACE:
            return self._replace()
        elif command is Command.OPEN and item and item.fact and is_unlisted(self._shell, item.file):
            return self._act(command, [item])
        elif item is None or command not in (Command.MARK, Command.RANGE, *_ON_MARKED, *_ON_ONE):
            return super().handle(command)
        elif not self._is_here(item) and not (command in _ON_MARKED and self._marked()):
            raise Refusal(f"That is in another project. {self.host.keymap.mention(Command.OPEN)} goes there.")
        elif command is Command.MARK:
            self.body.move(Command.DOWN)
            self._set_marks(self._marks ^ {_mark(item)})
        elif command is Command.RANGE:
            self._range = None if was_ranging else (self.body.cursor, self._marks)
            self._extend_range()
        else:
            return self._act(command, (self._marked() if command in _ON_MARKED else []) or [item])
        return None

    def _move(self, command: Command) -> None:
        """The first step down only leaves the field, so that the first hit can be acted on."""
        if self.field.is_active and not self.body.items:
            return
        if not (self.field.is_active and command is Command.DOWN):
            self.body.move(command)
        self._activate(field=False)
        self._extend_range()

    def _extend_range(self) -> None:
        """A heading would stand for its whole section, most of which is not among the hits."""
        if self._range:
            anchor, before = self._range
            first, last = sorted((anchor, self.body.cursor))
            within = filter(self._is_here, self.body.items[first : last + 1])
            self._set_marks(before | {_mark(hit) for hit in within if hit.fact is None or hit.fact.is_fact})

    def _set_marks(self, marks: set[Mark]) -> None:
        self._marks = marks
        self.update()

    def _marked(self) -> list[AnyPlace]:
        """Only among the hits in view, so that nothing is acted on unseen."""
        return [hit for hit in self.body.items if _mark(hit) in self._marks] if self._marks else []

    def _is_here(self, item: AnyPlace) -> bool:
        return bool(item.waiting) or item.file.path not in self.elsewhere

    async def _act(self, command: Command, hits: Sequence[AnyPlace]) -> None:
        await act_on_hits(self._shell, command, hits)
        self._set_marks({_mark(hit) for hit in self._marked()})

    async def _replace(self) -> None:
        marked = {(hit.file.path, hit.fact.start) for hit in self._marked() if hit.fact}
        limit = self._start.limit(self.scope, self.host.state.snapshot)

        def is_meant(hit: Hit) -> bool:
            if marked:
                return (hit.file.path, hit.block.start) in marked
            return limit is None or (
                hit.file.content.identity == limit.file.content.identity and hit.line in limit.lines
            )

        if await replace_text(self._shell, self.field.value.strip(), self.scope is Scope.ALL and not marked, is_meant):
            self.elsewhere = {}
            self._set_scope(self.scope)
            self.update()


def _mark(hit: AnyPlace) -> Mark:
    return hit.waiting.key if hit.waiting else mark_of(hit.file, hit.fact)


async def search(app: Shell) -> None:
    dialog = Search(app)
    item = await app.ask(dialog)
    app.state.remember_query(Query(dialog.field.value, dialog.scope is Scope.ALL))
    if item and item.waiting:
        app.main.go_to(item.waiting)
    elif item and item.fact:
        if item.file.path in dialog.elsewhere:
            app.main.show_inbox(Shown.EVERYTHING)
            await app.open_project(dialog.elsewhere[item.file.path][0], item.file.agent)
        file = app.state.snapshot.file_at(item.file.path) or item.file
        app.main.go_to(file, find_again(file, item.fact))
