"""Arrange the panes, keep them in step, and tell the flows what is selected."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Horizontal

from ..._actions.action import refreshed
from ..._model.diff import differences
from ..._model.display import count, short_path, tokens
from ..._model.document import Block
from ..._model.errors import Refusal
from ..._model.memory import MemoryFile, Role, Tier
from ..._workspace.snapshot import Located, Waiting
from ..keys import MOVES, Command
from ..state import mark_of
from ..widgets.bars import Header, Hint
from ..widgets.lines import Span
from ..widgets.rows import Rows
from .detail import Detail
from .sidebar import INBOX, Queued, Sidebar
from .view import Host, Reaction, View


class MainScreen(View):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.state = host.state
        self.sidebar = Sidebar(host.pen, host.state, host.keymap)
        self._header = Header(host.pen)
        self._detail = Detail(self.body, host.state, host.keymap)
        self._is_enlarged = False
        self.styles.background = host.pen.theme.textual_colour("background")
        self.start()

    def compose(self) -> ComposeResult:
        yield self._header
        yield Horizontal(self.sidebar, self.body)
        yield self.footer

    def start(self) -> None:
        """On the first waiting change, else on the project's facts."""
        self.sidebar.fill()
        for pane in self.sidebar.panes.values():
            pane.move(Command.TOP)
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
        return row.item if isinstance(row, Queued) and self._is_here(row) else None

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
        self.state.open(
            self.state.workspace.project, target.proposal.agent if isinstance(target, Waiting) else target.agent
        )
        self.sidebar.select(*((INBOX, target.key) if isinstance(target, Waiting) else (target.tier, target.path)))
        self._draw_header()
        self._show_selection(fact)
        self._activate(right=not is_change and fact is not None)

    def go_to_new(self, before: MemoryFile) -> None:
        """To the first fact that the file has gained since."""
        now = refreshed(self.state.snapshot, before)
        old, new = ([fact.text for fact in file.document.facts] for file in (before, now))
        gained = next((span.new_start for span in differences(old, new) if span.new_end > span.new_start), None)
        self.go_to(now, None if gained is None else now.document.facts[gained])

    def handle(self, command: Command) -> Reaction:
        sidebar = self.sidebar
        if command in MOVES:
            self._move(command)
        elif command in (Command.OPEN, Command.BACK):
            if command is Command.BACK and not self.body.is_active:
                self.state.set_marks(())
            self._activate(right=command is Command.OPEN)
        elif command in (Command.NEXT_PANE, Command.PREVIOUS_PANE):
            self._choose(_neighbour(sidebar.shown, sidebar.chosen, command is Command.NEXT_PANE))
        elif command.name.lower() in sidebar.shown:
            self._choose(command.name.lower())
        elif command in (Command.NEXT_AGENT, Command.PREVIOUS_AGENT):
            self._switch_agent(command is Command.NEXT_AGENT)
        elif command is Command.MARK:
            self._mark()
        elif command is Command.ENLARGE:
            self._is_enlarged = not self._is_enlarged
            self._arrange()
        else:
            return self.host.run_command(command)
        return self.follow_cursor()

    def follow_cursor(self) -> Reaction:
        """In the inbox of all projects, the rest of the screen goes where the cursor's change is."""
        row = self.sidebar.pane.current
        if isinstance(row, Queued) and not self._is_here(row):
            return self.host.open_project(row.project, row.item.proposal.agent)
        return None

    def _is_here(self, row: Queued) -> bool:
        state = self.state
        is_shown = any(agent.name == row.item.proposal.agent for agent in state.snapshot.agents)
        return row.project == state.workspace.project and (row.item.proposal.agent == state.agent_name or not is_shown)

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        name = next((name for name, pane in self.sidebar.panes.items() if pane is message.rows), None)
        if name:
            self._choose(name)
        self._detail.describe_fact()
        self._activate(right=name is None or message.is_double)
        self.host.perform(self.follow_cursor())

    def _move(self, command: Command) -> None:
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
            self.host.say(f"{self.state.agent.title} is the only agent here.")
        else:
            self.state.show_all_inboxes(False)
            self.state.open(self.state.workspace.project, _neighbour(names, self.state.agent_name, forward))
            self.start()

    def _mark(self) -> None:
        key = self.change.key if self.change else mark_of(self.file, self.fact) if self.file and self.fact else None
        if key is None:
            self.host.say("Changes and facts can be marked. Open a file to get to its facts.")
            return
        (self.sidebar.pane if self.change else self.body).move(Command.DOWN)
        self.state.set_marks(self.state.marks ^ {key})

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
        self.sidebar.share_height(self.host.size.height - 2)
        self.sidebar.display = not (self._is_enlarged and self.body.is_active)
        self.body.display = not self._is_enlarged or self.body.is_active
        self.sidebar.set_class(self._is_enlarged, "enlarged")

    def _show_selection(self, fact: Block | None = None) -> None:
        row = self.sidebar.pane.current
        if isinstance(row, Queued):
            self._detail.show_change(row.item, self._is_here(row))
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
            (tokens(agent.startup_tokens), "muted"),
        ]
        figures += [(f"{waiting} waiting", "accent")] if (waiting := len(snapshot.waiting(agent))) else []
        figures += [(count(len(problems), "problem"), "alert")] if (problems := self.host.problems()) else []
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
            hints = [
                hint(Command.APPLY, "keep"),
                hint(Command.DELETE, "revert"),
                hint(Command.EDIT, "reword"),
                hint(Command.MOVE),
            ]
        elif change and not change.proposal.can_apply:
            hints = [hint(Command.DELETE, "discard"), hint(Command.EDIT)]
        elif change:
            hints = [
                hint(Command.APPLY),
                hint(Command.DELETE, "discard"),
                hint(Command.APPLY_ALL, "all"),
                hint(Command.EDIT),
                hint(Command.MOVE),
            ]
        elif self.fact:
            hints = [hint(Command.DELETE), hint(Command.EDIT), hint(Command.NEW), hint(Command.MOVE)]
        elif self.file:
            deletes = [hint(Command.DELETE)] * (self.file.role in (Role.NOTE, Role.SHADOWED))
            hints = [
                *[hint(Command.OPEN, "facts")] * bool(self._detail.fact),
                hint(Command.NEW),
                hint(Command.EDIT_FILE),
                *deletes,
            ]
        else:
            hints = [hint(Command.NEXT_PANE), hint(Command.ALL_INBOXES)]
        others = [Command.UNDO, Command.SEARCH, Command.RELOAD, Command.FINDINGS, Command.STARTUP, Command.PROJECTS]
        others += [Command.NEXT_AGENT] * (len(self.state.snapshot.agents) > 1)
        self.hints = [*hints, *map(hint, others), hint(Command.HELP)]
        self.footer.show(self.hints)


def _neighbour(names: list[str], current: str, forward: bool) -> str:
    return names[(names.index(current) + (1 if forward else -1)) % len(names)]
