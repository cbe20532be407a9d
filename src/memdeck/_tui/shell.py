"""The app without its flows: keys in order, dialogs that can be awaited, and a state that follows the disk."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TypeVar

from textual import events
from textual.app import App

from .._core.workspace import Workspace
from .._disk.tree import Tree
from .._features.edit.unsaved import Typed
from .._text.errors import Refusal, in_words
from .background import Background, Job
from .config import Config
from .keys import Command
from .messages import Messages
from .screens.main import MainScreen
from .screens.view import Dialog, Reaction, View
from .state import AppState, Chats
from .widgets.lines import Pen

T = TypeVar("T")
_PATIENCE_SECONDS = 0.4


class Shell(App[None], inherit_bindings=False):
    TITLE = "memdeck"
    ENABLE_COMMAND_PALETTE = False
    CSS_PATH = Path(__file__).with_name("app.tcss")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(ansi_color=True)
        self.config = Config(workspace.env)
        self.keymap = self.config.keymap
        self.pen = Pen(self.config.theme)
        self.state = AppState(workspace, self._follow_state)
        self.background = Background(
            lambda error: self.say(f"A background task failed: {error!r}", "alert"), self._take_rows
        )
        self.messages = Messages(self.views, workspace.env.home)
        self.dialog_closed_at = 0.0
        self.ready = asyncio.Event()
        self.being_typed: list[Callable[[], Typed | None]] = []
        self._busy = 1  # The flows that are running rather than waiting for the user. Starting up counts as one.
        self._is_untouched = True
        self._queued: deque[events.Key | events.Paste] = deque()

    def run_command(self, command: Command) -> Reaction:
        """Start the flow of a command that no screen handles itself."""
        raise NotImplementedError

    def follow_meaning(self) -> None:
        raise NotImplementedError

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self)
        return self.main

    def views(self) -> list[View]:
        return [view for view in self.screen_stack if isinstance(view, View)]

    def problems(self) -> list[str]:
        verdicts = self.state.verdicts  # They are those of an earlier scan until the checks have run again.
        of_verdicts = verdicts.stored.problems if verdicts else ()
        return list(dict.fromkeys([*self.config.problems, *self.state.snapshot.problems(), *of_verdicts]))

    def say(self, text: str, role: str = "text") -> None:
        self.messages.say(text, role)

    def _follow_state(self) -> None:
        for view in self.views():
            with self._reporting():
                view.state_changed()
        self.follow_view()

    def restyle(self) -> None:
        self.pen.forget()
        for view in self.views():
            view.restyle()

    def on_unmount(self) -> None:
        self.background.cancel()

    # Keys, in order

    async def on_event(self, event: events.Event) -> None:
        """A key waits for the one before it. With Textual's bindings, a quickly typed "/d" could delete a fact."""
        self._is_untouched &= not isinstance(event, events.Key | events.MouseDown)
        if isinstance(event, events.Key | events.Paste):
            self._queued.append(event)
            self.background.step_aside()
            self._take_keys()
        else:
            await super().on_event(event)

    def _take_keys(self) -> None:
        while self._queued and not self._busy:
            event, view = self._queued.popleft(), self.views()[-1]
            self.messages.key_pressed()
            with self._reporting():
                self.perform(view.paste(event.text) if isinstance(event, events.Paste) else view.press(event))
        if not self._busy:
            self.follow_view()
            self.messages.show()
            self.ready.set()

    def perform(self, reaction: Reaction) -> None:
        async def run(work: Awaitable[object]) -> None:
            with self._reporting():
                await work
            self.perform(self.main.follow_cursor())
            self.background.step_aside()  # What it did is yet to be painted.
            self.release_keys()

        if reaction is not None:
            self.hold_keys()
            self.run_worker(run(reaction))

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (Refusal, OSError) as error:
            self.say(in_words(error), "alert")

    def _take_rows(self, add: Callable[[], object]) -> bool:
        if self._busy:
            return False
        with self.main.changing_unasked():
            add()
            if self._is_untouched and not self.main.is_in_inbox and self.state.inboxes.here.changes:
                self.main.start()  # It would have opened on these, had they been known.
        self.perform(self.main.follow_cursor())
        return True

    def hold_keys(self) -> None:
        self._busy += 1
        self.ready.clear()

    def release_keys(self) -> None:
        self._busy -= 1
        self._take_keys()

    async def ask(self, dialog: Dialog[T]) -> T | None:
        self.messages.clear()
        with self.batch_update():  # Else what lies behind it is dimmed and drawn twice.
            await self.push_screen(dialog)
        if dialog.is_final:
            await self._drop_early_keys(dialog)
        self.release_keys()
        result = await dialog.result
        await self.pop_screen()
        self.dialog_closed_at = time.monotonic()
        self.views()[-1].update()
        self.messages.show()
        return result

    async def _drop_early_keys(self, dialog: View) -> None:
        """Those typed before it is painted, up to one that cancels it."""
        painted = asyncio.Event()
        dialog.call_after_refresh(painted.set)
        await painted.wait()
        while self._queued:
            if isinstance(first := self._queued[0], events.Key) and self.keymap.command(first) is Command.BACK:
                break
            self._queued.popleft()

    async def off_loop(self, work: Callable[[], T], meanwhile: str = "Waiting to write…") -> T:
        """Run on a thread what may take long. The screen stays alive meanwhile, and keys wait their turn."""
        said = self.messages.last
        waiting = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self.say, meanwhile, "muted")
        try:
            return await asyncio.to_thread(work)
        finally:
            if time.monotonic() >= waiting.when():
                self.messages.clear()
                self.messages.last = said
            waiting.cancel()

    # Following the disk

    async def open_project(self, project: Path, agent_name: str) -> None:
        if project == self.state.workspace.project:
            self.state.open(project, agent_name)
            return
        self.background.cancel("inspect", "meaning", "walk", "presence", "chats", "origin", "audit")
        self.state.open(project, agent_name)
        self.look_elsewhere()
        await self.arrive()

    async def arrive(self) -> None:
        workspace, snapshot = self.state.workspace, self.state.snapshot
        if await self.off_loop(lambda: workspace.visit(snapshot)):
            self.state.rescan()
        self.find_nested_files()

    def rescan(self, tree: Tree | None = None) -> None:
        self.state.rescan(tree)
        self.inspect()

    def inspect(self) -> None:
        def work(job: Job) -> None:
            job.checkpoint()
            from .slow_reads import inspect  # Here and below, this spares the first paint 60 ms of 335.

            inspect(job, self.state)
            job.post(self.follow_meaning)

        self.look_elsewhere()
        if self.state.workspace.tree is not None:
            self.background.cancel("meaning")
            self.background.start("inspect", work)
            self.look_for_agents()
            if not self.background.is_running("chats"):
                self._read_chats()

    def look_elsewhere(self, is_awaited: bool = False) -> None:
        """Fill in the other projects' inboxes, if they are shown. What was read before a write is read again."""

        def work(job: Job) -> None:
            job.checkpoint()
            from .other_projects import gather

            gather(job, self.state)

        if self.state.inboxes.covers_all:
            self.background.start("elsewhere", work, is_awaited)

    def count_elsewhere(self) -> None:
        def work(job: Job) -> None:
            job.checkpoint()
            from .other_projects import count_changes

            count_changes(job, self.state)

        self.background.start("count", work)
        self.background.put_first("count")

    def _read_chats(self) -> None:
        """Read them, and again if the snapshot has moved on meanwhile. A write does not restart a long pass."""
        snapshot = self.state.snapshot

        def work(job: Job) -> None:
            job.checkpoint()
            from .slow_reads import read_chats

            job.post(done, read_chats(snapshot, job.reporter(self.state.set_chats_read)))

        def done(chats: Chats) -> None:
            self.state.set_chats(chats)
            if snapshot is not self.state.snapshot:
                self._read_chats()

        self.background.start("chats", work)

    def follow_view(self) -> None:
        """Start the slow work for what is under the cursor. Call it when the cursor or the state has changed."""
        if self.views():
            self.main.draft_fix()
        self._look_up_origin()

    def _look_up_origin(self) -> None:
        state, chats, subject = self.state, self.state.chats, None
        with self._reporting():
            subject = self.views()[-1].subject if self.views() else None
        if chats is None or subject is None or state.origin_of(subject):
            return

        def work(job: Job) -> None:
            job.checkpoint()
            from .slow_reads import find_origin

            origin = find_origin(state, chats, subject)
            job.checkpoint()
            job.post(state.set_origin, subject, origin)

        self.background.start("origin", work)

    def look_for_agents(self) -> None:
        snapshot, watcher, chats = self.state.snapshot, self.state.agent_watcher(), self.state.chats

        def work(job: Job) -> None:
            job.checkpoint()
            job.post(
                self.state.set_presences, watcher.look(snapshot, time.time(), chats.loaded_since if chats else None)
            )

        if not self.background.is_running("presence"):
            self.background.start("presence", work)

    def find_nested_files(self) -> None:
        workspace = self.state.workspace
        self.background.start("walk", lambda job: job.post(self.rescan, workspace.walk(job.checkpoint)))

    def require_nested_files(self) -> None:
        """Find them now, for a step that covers every file and cannot wait for the background."""
        if self.state.workspace.tree is None:
            self.rescan(self.state.workspace.walk())

    def follow_disk(self) -> None:
        if self._busy:  # A commit may be half way through.
            return
        if self.state.is_out_of_date():
            self.perform(self._catch_up())
        tree = self.state.workspace.tree
        if tree and not self.background.is_running("walk") and tree.has_changed():
            self.find_nested_files()

    async def _catch_up(self) -> None:
        known = self.problems()
        notices = await self.off_loop(self.state.workspace.recover)
        with self.main.changing_unasked():
            self.rescan()
        if new := notices + [problem for problem in self.problems() if problem not in known]:
            self.say(" ".join(new), "warning")
