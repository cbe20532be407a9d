"""What is selected on the main screen: all that the flows ask of it."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from ..._agents.memory import MemoryFile
from ..._core.finding_again import refreshed
from ..._core.place import AnyPlace, FileFact, Place, Waiting
from ..._text.errors import Refusal
from ..queue.rows import Queued
from .detail import Detail
from .sidebar import INBOX, Sidebar
from .sidebar_rows import Outlined, key_of
from .view import Host, View


class Selection(View):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.state = host.state
        self.sidebar = Sidebar(host.pen, host.state, host.keymap)
        self._detail = Detail(self.body, host.state, host.keymap)
        self._unseen_until = 0.0  # For a row that came under the cursor by itself.

    @property
    def is_in_inbox(self) -> bool:
        return self.sidebar.chosen == INBOX

    @property
    def row(self) -> Queued | None:
        row = self.sidebar.pane.current
        return row if isinstance(row, Queued) and self._is_here(row) else None

    @property
    def change(self) -> Waiting | None:
        return self.row.change if self.row else None

    @property
    def file(self) -> MemoryFile | None:
        row = self.sidebar.pane.current
        if self.row and not self.change:
            return refreshed(self.state.snapshot, self.row.place.file)
        if isinstance(row, Outlined):
            return row.file
        return row if isinstance(row, MemoryFile) else None

    @property
    def block(self) -> FileFact | None:
        """The fact or the section under the cursor, on either side."""
        row = self.sidebar.pane.current
        if self.row:
            return self.state.fact_now(self.row.place)
        if self.body.is_active:
            return self._detail.located
        return row.located if isinstance(row, Outlined) else None

    @property
    def line(self) -> int:
        """Where in `file` an editor should open."""
        if block := self.block:
            return block.fact.start
        return next((finding.line or 0 for finding in self.row.findings_here), 0) if self.row else 0

    @property
    def subject(self) -> AnyPlace | None:
        """The change or the fact under the cursor."""
        if change := self.change:
            return Place(change, None)
        block = self.block
        return block if block and block.fact.is_fact else None

    def chosen_rows(self, of_any_project: bool = False) -> list[Queued]:
        """The marked ones, else the one under the cursor. So it is with blocks and notes."""
        if self.row is None:
            return []
        if time.monotonic() < self._unseen_until:
            raise Refusal("The inbox has just changed, so that key did nothing.")
        marked = [row for row in self.state.inboxes.rows if row.key in self.state.marks]
        if not of_any_project and any(row.project != self.state.workspace.project for row in marked):
            raise Refusal("That works on the marked rows of one project, with the cursor in that project.")
        return marked or [self.row]

    def facts_of(self, rows: Sequence[Queued]) -> list[FileFact]:
        """Of rivals only the chosen one."""
        places = (place for row in rows for place in ([row.place] if row.has_rivals else row.places))
        facts = {fact.spot: fact for place in places if (fact := self.state.fact_now(place))}
        if rows and not facts:
            raise Refusal("That works on a fact, and there is none here.")
        return list(facts.values())

    def chosen_blocks(self) -> list[FileFact]:
        if self.row:
            return self.facts_of(self.chosen_rows())
        if self.state.marked_files():
            return []
        return self.state.marked_blocks() or ([self.block] if self.block else [])

    def chosen_files(self) -> list[MemoryFile]:
        if self.state.marked_files() and self.state.marked_blocks():
            raise Refusal("Both notes and facts are marked. They are moved or deleted one kind at a time.")
        return self.state.marked_files() or ([self.file] if self.file else [])

    def _is_here(self, row: Queued) -> bool:
        state, place = self.state, row.place
        if row.project != state.workspace.project:
            return False
        if place.agent == state.agent_name or all(agent.name != place.agent for agent in state.snapshot.agents):
            return True
        return not place.waiting and any(file.content.path == place.file.content.path for file in state.agent.files)

    @contextlib.contextmanager
    def changing_unasked(self) -> Iterator[None]:
        """If that puts another row under the cursor, a key that was already on its way must not decide it."""
        before = key_of(self.sidebar.pane.current)
        yield
        if self.is_in_inbox and key_of(self.sidebar.pane.current) != before:
            self._unseen_until = time.monotonic() + 2 * self.host.background.quiet_seconds
