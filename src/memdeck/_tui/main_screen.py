"""Arrange the panes, keep them in step, and tell the flows what is selected."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal

from .._agents.memory import MemoryFile, Role, Tier
from .._model.display import count, short_path, tokens
from .._model.document import Block
from .._model.errors import Refusal
from .._workspace.search import Located
from .._workspace.snapshot import Waiting
from .bars import Header, Hint
from .detail import Detail
from .keys import COMMANDS
from .lines import Span
from .rows import MOVES, Rows
from .sidebar import INBOX, Queued, Sidebar
from .state import mark_of
from .view import Reaction, View, textual_colour

if TYPE_CHECKING:
    from .app import Memdeck


class MainScreen(View):
    def __init__(self, deck: Memdeck) -> None:
        super().__init__(deck)
        self.state = deck.state
        self.sidebar = Sidebar(deck.pen, deck.state, deck.keymap)
        self._header = Header(deck.pen)
        self._detail = Detail(self.body, deck.state, deck.keymap)
        self._is_enlarged = False
        self.styles.background = textual_colour(deck.pen.theme, "background")
        self.start()

    def compose(self) -> ComposeResult:
        yield self._header
        yield Horizontal(self.sidebar, self.body)
        yield self.footer

    def start(self) -> None:
        """On the first waiting change, else on the project's facts."""
        self.sidebar.fill()
        for pane in self.sidebar.panes.values():
            pane.move("top")
        has_changes = self.sidebar.panes[INBOX].current is not None
        tiers = {file.tier for file in self.state.agent.files}
        self.sidebar.chosen = (
            INBOX
            if has_changes
            else Tier.PRIVATE
            if tiers & {Tier.PROJECT, Tier.PRIVATE} == {Tier.PRIVATE}
            else Tier.PROJECT
        )
        self._draw_header()
        self._show_selection()
        self._activate(right=not has_changes and self._detail.fact is not None)

    def redraw(self) -> None:
        self.sidebar.fill()
        self._draw_header()
        self._show_selection()
        self._arrange()

    def on_resize(self) -> None:
        self._arrange()

    @property
    def change(self) -> Waiting | None:
        row = self.sidebar.pane.current
        return row.item if isinstance(row, Queued) else None

    @property
    def file(self) -> MemoryFile | None:
        row = self.sidebar.pane.current
        return row if isinstance(row, MemoryFile) else None

    @property
    def fact(self) -> Block | None:
        return self._detail.fact if self.body.is_active else None

    def chosen_changes(self) -> list[Waiting]:
        """The marked ones, else the one under the cursor."""
        if self.change is None:
            return []
        marked = [
            row for row in self.sidebar.pane.items if isinstance(row, Queued) and row.item.key in self.state.marks
        ]
        if any(row.project != self.state.workspace.project for row in marked):
            raise Refusal("Marked changes are decided one project at a time, with the cursor in that project.")
        return [row.item for row in marked] or [self.change]

    def chosen_facts(self) -> list[Located]:
        state = self.state
        facts = [
            Located(file, fact) for file in state.agent.files if state.has_marks(file) for fact in file.document.facts
        ]
        marked = [located for located in facts if state.is_marked(*located)]
        return marked or ([Located(self.file, self.fact)] if self.file and self.fact else [])

    def go_to(self, target: MemoryFile | Waiting, fact: Block | None = None) -> None:
        is_change = isinstance(target, Waiting)
        self.state.agent_name = target.proposal.agent if isinstance(target, Waiting) else target.agent
        self.sidebar.fill()
        self.sidebar.select(*((INBOX, target.key) if isinstance(target, Waiting) else (target.tier, target.path)))
        self._draw_header()
        self._show_selection(fact)
        self._activate(right=not is_change and fact is not None)

    def obey(self, command: str) -> Reaction:
        sidebar = self.sidebar
        if command in MOVES:
            self._move(command)
        elif command in ("open", "back"):
            if command == "back" and not self.body.is_active:
                self.state.marks.clear()
                self.redraw()
            self._activate(right=command == "open")
        elif command in ("next_pane", "previous_pane"):
            self._choose(_neighbour(sidebar.shown, sidebar.chosen, command == "next_pane"))
        elif command in sidebar.shown:
            self._choose(command)
        elif command in ("next_agent", "previous_agent"):
            self._switch_agent(command == "next_agent")
        elif command == "mark":
            self._mark()
        elif command == "enlarge":
            self._is_enlarged = not self._is_enlarged
            self._arrange()
        elif command == "quit":
            self.deck.exit()
        elif command and COMMANDS[command].flow:
            return self.deck.flow(command)
        return None

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        name = next((name for name, pane in self.sidebar.panes.items() if pane is message.rows), None)
        if name:
            self._choose(name)
        self._detail.describe_fact()
        self._activate(right=name is None or message.is_double)

    def _move(self, command: str) -> None:
        if self.body.is_active:
            self.body.move(command)
            self._detail.describe_fact()
        else:
            self.sidebar.pane.move(command)
            self._show_selection()

    def _choose(self, pane: str) -> None:
        self.sidebar.chosen = pane
        self._show_selection()
        self._activate(right=False)

    def _switch_agent(self, forward: bool) -> None:
        names = [agent.name for agent in self.state.snapshot.agents]
        if len(names) == 1:
            self.deck.say(f"{self.state.agent.title} is the only agent here.")
        else:
            self.state.agent_name, self.state.inboxes = _neighbour(names, self.state.agent_name, forward), None
            self.start()

    def _mark(self) -> None:
        key = self.change.key if self.change else mark_of(self.file, self.fact) if self.file and self.fact else None
        if key is None:
            self.deck.say("Changes and facts can be marked. Open a file to get to its facts.")
            return
        self.state.marks ^= {key}
        (self.sidebar.pane if self.change else self.body).move("down")
        self.redraw()

    def _activate(self, right: bool) -> None:
        for name, pane in self.sidebar.panes.items():
            pane.shows_cursor = name == self.sidebar.chosen
            pane.is_active = pane.shows_cursor and not right
            pane.repaint()
        self.body.is_active = self.body.shows_cursor = right
        self.body.redraw()
        self._arrange()
        self._draw_footer()

    def _arrange(self) -> None:
        self.sidebar.share_height(self.deck.size.height - 2)
        self.sidebar.display = not (self._is_enlarged and self.body.is_active)
        self.body.display = not self._is_enlarged or self.body.is_active
        self.sidebar.set_class(self._is_enlarged, "enlarged")

    def _show_selection(self, fact: Block | None = None) -> None:
        row, state = self.sidebar.pane.current, self.state
        if isinstance(row, Queued) and (row.project, row.item.proposal.agent) != (
            state.workspace.project,
            state.agent_name,
        ):
            # In the inbox of all projects, the rest of the screen follows the cursor.
            state.agent_name = row.item.proposal.agent
            self.deck.open_project(row.project) if row.project != state.workspace.project else self.redraw()
        elif isinstance(row, Queued):
            self._detail.show_change(row.item)
        elif isinstance(row, MemoryFile):
            self._detail.show_file(row, fact)
        elif self.sidebar.chosen == INBOX:
            self._detail.show_empty_inbox()
        else:
            self._detail.show_empty_tier(Tier(self.sidebar.chosen))
        self._draw_footer()

    def _draw_header(self) -> None:
        state = self.state
        snapshot, agent = state.snapshot, state.agent
        path = short_path(snapshot.project, snapshot.env.home)
        left: list[Span] = [
            (" memdeck ", "heading"),
            (f" {path if len(path) <= 28 else '…/' + snapshot.project.name} ", "text"),
        ]
        for each in snapshot.agents:
            waiting = len(snapshot.waiting(each)) if each is not agent else 0
            is_tab = each is agent and len(snapshot.agents) > 1
            left.append(
                (
                    f" [{each.title}]" if is_tab else f" {each.title}{f' ({waiting})' * bool(waiting)} ",
                    "strong" if each is agent else "muted",
                )
            )
        figures: list[Span] = [
            (f"{count(sum(file.is_sent for file in agent.files), 'file')} loaded", "muted"),
            (tokens(len(agent.startup_text())), "muted"),
        ]
        figures += [(f"{waiting} waiting", "accent")] if (waiting := len(snapshot.waiting(agent))) else []
        figures += [(count(len(problems), "problem"), "alert")] if (problems := self.deck.problems()) else []
        figures += [("folder is gone", "alert")] * (not snapshot.disk.exists(snapshot.project))
        findings = state.findings
        figures.append(
            ("checking…", "muted")
            if findings is None
            else (count(len(findings), "finding"), "warning" if findings else "muted")
        )
        figures += [(f"{len(state.marks)} marked", "accent")] * bool(state.marks)
        self._header.show(left, figures)

    def _draw_footer(self) -> None:
        change, hint = self.change, self.hint
        hints: list[Hint]
        if change and change.proposal.has_happened:
            hints = [hint("apply", "keep"), hint("delete", "revert"), hint("edit", "reword"), hint("move")]
        elif change and not change.proposal.can_apply:
            hints = [hint("delete", "discard"), hint("edit")]
        elif change:
            hints = [hint("apply"), hint("delete", "discard"), hint("apply_all", "all"), hint("edit"), hint("move")]
        elif self.fact:
            hints = [hint("delete"), hint("edit"), hint("new"), hint("move")]
        elif self.file:
            deletes = [hint("delete")] * (self.file.role in (Role.NOTE, Role.SHADOWED))
            hints = [*[hint("open", "facts")] * bool(self._detail.fact), hint("new"), hint("edit_file"), *deletes]
        else:
            hints = [hint("next_pane"), hint("all_inboxes")]
        others = ["undo", "search", "reload", "findings", "startup", "projects"]
        others += ["next_agent"] * (len(self.state.snapshot.agents) > 1)
        self.hints = [*hints, *map(hint, others), hint("help")]
        self.footer.show(self.hints)


def _neighbour(names: list[str], current: str, forward: bool) -> str:
    return names[(names.index(current) + (1 if forward else -1)) % len(names)]
