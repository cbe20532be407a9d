"""Arrange the panes, and keep them in step."""

from collections.abc import Hashable
from pathlib import Path

from textual.app import ComposeResult

from ..._agents.memory import MemoryFile, Role, Tier
from ..._core.finding_again import first_gained, refreshed
from ..._core.place import Holder, Waiting
from ..._markdown.document import Block
from ..._markdown.outline import outline
from ..background import Job
from ..keys import MOVES, Command
from ..marks import mark_of
from ..queue.inboxes import Shown
from ..queue.rows import Queued
from ..widgets.bars import Header
from ..widgets.lines import Line
from ..widgets.rows import Rows
from . import bars, detail_lines, queue_lines
from .ranges import Range, mark_for
from .selection import Selection
from .sidebar import INBOX
from .sidebar_rows import LINKED, Linked, Outlined, key_of
from .view import Host, Reaction


class MainScreen(Selection):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._header = Header(host.pen)
        self._is_enlarged = False
        self._range: Range | None = None
        self._entered_at: tuple[Hashable, str] = None, ""  # The inbox's row, and the agent in view until then.
        self._came_from = self._in_view()  # Where leaving the inbox of all projects leads.
        self.styles.background = host.pen.theme.textual_colour("background")
        self.start()

    def compose(self) -> ComposeResult:
        yield from (self._header, self.sidebar, self.body, self.footer)

    def on_resize(self) -> None:
        self._draw_header()
        self._arrange()

    # Going somewhere

    def start(self) -> None:
        """On the agent's first waiting change, else on the project's facts."""
        own = {file.tier for file in self.state.agent.files if file.role is not Role.LINKED}
        pane: str = Tier.PRIVATE if own & {Tier.PROJECT, Tier.PRIVATE} == {Tier.PRIVATE} else Tier.PROJECT
        first = next((row for row in self.state.inboxes.rows if row.change and self._is_here(row)), None)
        self.sidebar.chosen = INBOX if first else pane
        for rows in self.sidebar.panes.values():
            rows.show_lines([])
        self._activate(right=False)
        self.update()
        if first and first is not self.row:
            self.go_to_row(first)
        elif self._detail.file:
            self._activate(right=True)
            self.update()  # Now that the file is parsed, it has an outline.

    def show_inbox(self, shown: Shown, covers_all: bool = False) -> None:
        """From its top, except that a look at more projects leaves the cursor where it is."""
        self.host.background.cancel("audit", *([] if covers_all else ["elsewhere"]))
        if not self.state.inboxes.covers_all:
            self._came_from = self._in_view()
        if shown is not self.state.inboxes.shown:
            self.sidebar.panes[INBOX].show_lines([])
        self.sidebar.chosen, self._entered_at = INBOX, (None, "")
        self.state.show_inbox(shown, covers_all)
        self._activate(right=False)

    async def leave_all_inboxes(self) -> None:
        self.show_inbox(Shown.EVERYTHING)
        await self.host.open_project(*self._came_from)
        if self.row and self._is_here(self.row):
            return
        if own := next(filter(self._is_here, self.state.inboxes.rows), None):
            self.go_to_row(own)
        else:  # The screen would follow another agent's row, also one that is yet to be found.
            self.start()

    def _in_view(self) -> tuple[Path, str]:
        return self.state.workspace.project, self.state.agent.name

    def go_to_row(self, row: Queued) -> None:
        self.sidebar.select(row.key)
        self._activate(right=False)
        self._show_selection()

    def go_to(self, target: Holder, block: Block | None = None) -> None:
        state = self.state
        if isinstance(target, Waiting):
            self.show_inbox(Shown.EVERYTHING, state.inboxes.covers_all)
            agent, pane, key = target.proposal.agent, INBOX, target.key
        else:
            agent, pane, key = target.agent, target.tier, mark_of(target)
            if target.role is Role.LINKED:
                state.set_unfolded([LINKED], True)
            if block:
                around = (section for section in outline(target.document) if section.start < block.start < section.stop)
                state.set_folded([mark_of(target, section.heading) for section in around], False)
        self.sidebar.chosen = pane
        state.open(state.workspace.project, agent)
        self.sidebar.select(key)
        self._activate(right=block is not None)
        self._show_selection(block)
        self._follow_right_side()

    def go_to_new(self, before: MemoryFile) -> None:
        """To the first block that the file has gained since."""
        self.go_to(refreshed(self.state.snapshot, before), first_gained(self.state.snapshot, before))

    def follow_cursor(self) -> Reaction:
        """The rest of the screen goes to the project and the agent of the cursor's row."""
        row = self.sidebar.pane.current
        if isinstance(row, Queued) and not self._is_here(row):
            return self.host.open_project(row.project, row.place.agent)
        return None

    def draft_fix(self) -> None:
        """In the background, if the row's is slow to draft. Call it when the cursor or the state has changed."""
        if (fix := self._detail.undrafted) is None:
            return

        def work(job: Job) -> None:
            job.checkpoint()
            job.post(show, fix.lines())

        def show(lines: list[Line]) -> None:
            self._detail.drafted = fix, lines
            self.update()

        self.host.background.start("fix", work)

    # Keys and clicks

    def handle(self, command: Command) -> Reaction:
        sidebar, was_ranging = self.sidebar, self._range
        if command not in (*MOVES, Command.NEXT_HEADING, Command.PREVIOUS_HEADING):
            self._range = None
        row = self.row if self.body.is_active else None
        if row and len(row.places) > 1 and command in (Command.DOWN, Command.UP):
            self.state.inboxes.choose_place(row, 1 if command is Command.DOWN else -1)
        elif row and self.file and command is Command.OPEN:
            self.go_to(self.file, self.block.fact if self.block else None)
            self._came_from = self._in_view()
        elif isinstance(sidebar.pane.current, Linked) and command in (Command.OPEN, Command.FOLD):
            self.state.set_unfolded([LINKED], not self.state.unfolded.get(LINKED))
        elif command in MOVES:
            self._active.move(command)
            self._moved()
        elif command in (Command.NEXT_HEADING, Command.PREVIOUS_HEADING) and self._detail.file:
            self._activate(right=True)
            self._detail.go_to_heading(command is Command.NEXT_HEADING)
            self._moved()
        elif command is Command.OPEN and not self.body.is_active:
            self._activate(right=True)
        elif command is Command.ENLARGE or (command is Command.BACK and self._is_enlarged and not was_ranging):
            self._is_enlarged = not self._is_enlarged
            self._arrange()
            self._draw_footer()
        elif command is Command.BACK and self.body.is_active and not was_ranging:
            self._activate(right=False)
        elif command is Command.BACK and self.is_in_inbox and not self.state.marks:
            inboxes = self.state.inboxes
            if inboxes.covers_all and inboxes.shown is Shown.EVERYTHING:
                return self.leave_all_inboxes()
            self.show_inbox(Shown.EVERYTHING, inboxes.covers_all)
        elif command is Command.BACK:
            self.state.set_marks(())
        elif command in (Command.NEXT_PANE, Command.PREVIOUS_PANE):
            self._choose(_neighbour(sidebar.shown, sidebar.chosen, command is Command.NEXT_PANE))
        elif command.name.lower() in sidebar.shown:
            self._choose(command.name.lower())
        elif command in (Command.NEXT_AGENT, Command.PREVIOUS_AGENT):
            self._switch_agent(command is Command.NEXT_AGENT)
        elif command is Command.MARK:
            self._mark()
        elif command is Command.RANGE:
            self._range = None if was_ranging else Range(self._active, self.state.marks)
            self._extend_range()
        elif command is Command.QUIT:
            self.app.exit()
        else:
            return self.host.run_command(command)
        return self.follow_cursor()

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        name = next((name for name, pane in self.sidebar.panes.items() if pane is message.rows), None)
        self._range = None
        if name:
            self._choose(name)
        self._activate(right=name is None)
        self._moved()
        self.host.follow_view()
        if message.is_double:
            self.click_for(Command.OPEN)
        elif self.host.ready.is_set():
            self.host.perform(self.follow_cursor())

    @property
    def _active(self) -> Rows[object]:
        return self.body if self.body.is_active else self.sidebar.pane

    def _moved(self) -> None:
        if self.body.is_active:
            self._follow_right_side()
        elif isinstance(row := self.sidebar.pane.current, Outlined):
            self._show_selection(row.section.heading)
            self.body.scroll_to_item(self.body.cursor)
        else:
            self._show_selection(from_top=True)
        self._extend_range()

    def _follow_right_side(self) -> None:
        self._detail.describe()
        if self.body.is_active and self.file and (located := self._detail.located):
            self.sidebar.point_at(self.file, located.fact.start)
        self._draw_footer()

    def _choose(self, pane: str) -> None:
        """To pass through the inbox, whose row may be another agent's, leaves the user with the agent that they had."""
        state, (row, agent) = self.state, self._entered_at
        if not self.is_in_inbox:
            self._entered_at = key_of(self.sidebar.panes[INBOX].current), state.agent_name
        elif pane != INBOX and self.row and self.row.key == row and not state.inboxes.covers_all:
            self._entered_at = None, ""
            state.open(state.workspace.project, agent)
        self.sidebar.chosen = pane
        self._activate(right=False)
        self.update()

    def _switch_agent(self, forward: bool) -> None:
        state = self.state
        names = [agent.name for agent in state.snapshot.agents]
        if len(names) == 1:
            self.host.say(f"{state.agent.title} is the only agent here.")
            return
        self.show_inbox(Shown.EVERYTHING)
        state.open(state.workspace.project, _neighbour(names, state.agent_name, forward))
        self.start()

    def _mark(self) -> None:
        if self.row:
            self._activate(right=False)
        mark = mark_for(self._active.current, self._detail.file)
        if mark is None:
            self.host.say("Rows of the inbox, facts, sections and notes can be marked.")
            return
        self._active.move(Command.DOWN)
        self._moved()
        self.state.set_marks(self.state.marks ^ {mark})

    def _extend_range(self) -> None:
        if self._range and self._range.rows is self._active:
            self.state.set_marks(self._range.marks(self._detail.file))

    # Drawing

    def redraw(self) -> None:
        before = key_of(self.sidebar.pane.current)
        self.sidebar.fill()
        if self.is_in_inbox and self.body.is_active and key_of(self.sidebar.pane.current) != before:
            self._activate(right=False)
        self._draw_header()
        self._show_selection()
        self._arrange()
        self._follow_right_side()

    def _draw_header(self) -> None:
        figures = bars.header_figures(self.state, self.host.keymap, len(self.host.problems()))
        self._header.show(bars.header_tabs(self.state, self.host.size.width, figures), figures)

    def _activate(self, right: bool) -> None:
        for name, pane in self.sidebar.panes.items():
            pane.shows_cursor = name == self.sidebar.chosen
            pane.is_active = pane.shows_cursor and not right
            pane.repaint()
        self.body.is_active = self.body.shows_cursor = right
        self.body.repaint()
        self._detail.describe()
        self._arrange()
        self._draw_footer()

    def _arrange(self) -> None:
        sidebar = self.sidebar
        if sidebar.shown:
            sidebar.share_height(self.host.size.height - 2)
        sidebar.display = not (self._is_enlarged and self.body.is_active)
        self.body.display = not self._is_enlarged or self.body.is_active
        sidebar.set_class(self._is_enlarged, "enlarged")
        sidebar.set_class(isinstance(sidebar.pane.current, Queued), "reviewing")

    def _show_selection(self, at: Block | None = None, from_top: bool = False) -> None:
        row, agent, detail = self.sidebar.pane.current, self.state.agent, self._detail
        if isinstance(row, Queued):
            detail.show_row(row, self._is_here(row))
        elif isinstance(row, Outlined):
            detail.show_file(row.file, at)
            shown = detail.located
            if not self.body.is_active and not (shown and row.section.start <= shown.fact.start < row.section.stop):
                detail.show_file(row.file, row.section.heading)
        elif isinstance(row, MemoryFile):
            first = row.document.facts[:1] if from_top else []
            detail.show_file(row, first[0] if first else at)
        elif isinstance(row, Linked):
            detail.show_lines(LINKED, "linked documents", detail_lines.linked_documents(self.state, row.files))
        elif self.is_in_inbox:
            detail.show_lines(None, INBOX, queue_lines.when_empty(self.state, self.host.keymap))
        else:
            tier = Tier(self.sidebar.chosen)
            detail.show_lines(tier, tier, detail_lines.empty_tier(agent, tier))
        self._draw_footer()

    def _draw_footer(self) -> None:
        if row := self.row:
            offers = bars.offers_for_row(self.state, row, self._detail.related, self.body.is_active)
        elif block := self.block:
            offers = bars.offers_for_block(block)
        elif file := self.file:
            offers = bars.offers_for_file(file, self._detail.file is not None)
        elif isinstance(self.sidebar.pane.current, Linked):
            offers = [(Command.OPEN, "fold" if self.state.unfolded.get(LINKED) else "unfold")]
        else:
            offers = [] if self.is_in_inbox else [(Command.NEXT_PANE, "")]
        ways = bars.offers_for_the_inbox(self.state, self.is_in_inbox)
        if self._is_enlarged:
            ways = [(Command.ENLARGE, "shrink"), *(way for way in ways if way[0] is not Command.BACK)]
        offers = [*offers[:2], *ways, *offers[2:]] if row else [*ways, *offers]
        hints = [self.hint(*offer) for offer in (*offers, *bars.offers_everywhere(self.state))]
        self.footer.show(hints, staying=bars.BESIDE_A_TOAST if self.is_in_inbox else ())


def _neighbour(names: list[str], current: str, forward: bool) -> str:
    return names[(names.index(current) + (1 if forward else -1)) % len(names)]
