"""The app: keys in order, dialogs that can be awaited, and a state that follows the disk."""

from __future__ import annotations

import asyncio
import importlib
import sys
import time
from collections.abc import Awaitable
from pathlib import Path
from typing import TypeVar

from textual import events
from textual.app import App
from textual.timer import Timer

from .._agents.memory import Role, Tier
from .._model.errors import Refusal
from .._workspace.workspace import Workspace
from .background import Background
from .config import Config
from .keys import COMMANDS
from .lines import Line, Pen
from .main_screen import MainScreen
from .state import State
from .stylers import markdown
from .survey import find_nested_files, survey
from .view import Dialog, Reaction, View

T = TypeVar("T")
_POLL_SECONDS = 1.0
_NOTICE_SECONDS = 6.0
_GLANCE_SECONDS = 2.0  # After this long, any key clears a toast.
_READING_CHARACTERS_PER_SECOND = 20


class Memdeck(App[None], inherit_bindings=False):
    TITLE = "memdeck"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Header, Footer { height: 1; }
    Footer { dock: bottom; }
    Sidebar { width: 36%; min-width: 32; max-width: 56; }
    Sidebar.enlarged { width: 100%; max-width: 100%; }
    #body, #listing, TextArea { width: 1fr; height: 1fr; }
    Dialog { align: center middle; }
    .small #box { width: 96; max-width: 98%; max-height: 92%; }
    .editor #body { height: 5; }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(ansi_color=True)
        self._notices = workspace.recover()
        self.config = Config(workspace.env)
        self.keymap = self.config.keymap
        self.pen = Pen(self.config.theme)
        self.state = State(workspace)
        self.background = Background(lambda error: self.say(f"A background task failed: {error!r}", "alert"))
        self.last_said = ""
        self.dialog_closed_at = 0.0
        self._busy = 1  # The flows that are running rather than waiting for the user. Starting up counts as one.
        self.ready = asyncio.Event()
        self._notice_timer: Timer | None = None
        self._notice_read_at = 0.0

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self)
        return self.main

    @property
    def view(self) -> View:
        assert isinstance(self.screen, View)
        return self.screen

    def _views(self) -> list[View]:
        return [view for view in self.screen_stack if isinstance(view, View)]

    def on_ready(self) -> None:
        self._pause()
        self.perform(self._after_first_paint())

    async def _after_first_paint(self) -> None:
        self.state.workspace.visit(self.state.snapshot)
        find_nested_files(self)
        self.set_interval(_POLL_SECONDS, self.follow_disk)
        if said := [*self._notices, *self.problems()]:
            self.say(" ".join(said), "warning")
        own = (
            f
            for f in self.state.snapshot.files
            if f.tier in (Tier.PROJECT, Tier.PRIVATE) and f.role is not Role.FOREIGN
        )
        if not any(own) and not self.state.snapshot.waiting():
            from .flows.projects import offer_projects

            await offer_projects(self)

    def problems(self) -> list[str]:
        return [*self.config.problems, *self.state.snapshot.problems()]

    async def on_event(self, event: events.Event) -> None:
        """A key waits for the one before it. With Textual's bindings, a quickly typed "/d" could delete a fact."""
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        await self.ready.wait()
        self.background.step_aside()
        if time.monotonic() > self._notice_read_at:
            self._clear_notice()
        if isinstance(event, events.Paste):
            self.view.paste(event.text)
        else:
            self.perform(self.view.press(event))

    def flow(self, command: str) -> Reaction:
        module, function = COMMANDS[command].flow.split(".")
        reaction: Reaction = getattr(importlib.import_module(f".flows.{module}", __package__), function)(self)
        return reaction

    def perform(self, reaction: Reaction) -> None:
        async def run(work: Awaitable[object]) -> None:
            try:
                await work
            except Refusal as error:
                self.say(str(error), "alert")
            finally:
                self._pause()

        if reaction is not None:
            self.resume()
            self.run_worker(run(reaction))

    def resume(self) -> None:
        self._busy += 1
        self.ready.clear()

    def _pause(self) -> None:
        self._busy -= 1
        self.background.step_aside()
        if not self._busy:
            self.ready.set()

    async def ask(self, dialog: Dialog[T]) -> T | None:
        self._clear_notice()
        await self.push_screen(dialog)
        self._pause()
        result = await dialog.result
        notice = dialog.body.notice
        await self.pop_screen()
        self.dialog_closed_at = time.monotonic()
        self.view.body.notice = notice
        self.view.redraw()
        self.view.body.repaint()
        return result

    def say(self, text: str, role: str = "text") -> None:
        """A toast, drawn inside the pane so that it costs no layout and covers no title."""
        self._clear_notice()
        self.last_said = text
        self._notice_read_at = time.monotonic() + _GLANCE_SECONDS
        self.view.body.notice = Line(text.replace(f"{self.state.snapshot.env.home}/", "~/"), role, styler=markdown)
        self.view.body.repaint()
        self._notice_timer = self.set_timer(
            _NOTICE_SECONDS + len(text) / _READING_CHARACTERS_PER_SECOND, self._clear_notice
        )

    def _clear_notice(self) -> None:
        if self._notice_timer:
            self._notice_timer.stop()
        for view in self._views():
            if view.body.notice:
                view.body.notice = None
                view.body.repaint()

    def redraw(self) -> None:
        for view in self._views():
            view.redraw()

    def restyle(self) -> None:
        for view in self._views():
            view.restyle()

    def rescan(self) -> None:
        self.state.rescan()
        self.redraw()
        if self.state.workspace.tree is not None:
            survey(self)

    def follow_disk(self) -> None:
        state = self.state
        if state.snapshot.disk.has_changed() or state.agent.inbox_note() != state.inbox_note:
            known = self.problems()
            notices = state.workspace.recover()
            self.rescan()
            if new := notices + [problem for problem in self.problems() if problem not in known]:
                self.say(" ".join(new), "warning")
        if state.workspace.tree and not self.background.is_running("walk") and state.workspace.tree.has_changed():
            find_nested_files(self)

    def open_project(self, project: Path) -> None:
        self.background.cancel("survey", "walk")
        self.state.open(Workspace(self.state.workspace.env, project, self.state.workspace.agent))
        self.state.workspace.visit(self.state.snapshot)
        self.redraw()
        find_nested_files(self)

    def on_unmount(self) -> None:
        self.background.cancel()


def run(workspace: Workspace) -> int:
    # A background thread then hands the interpreter back within a millisecond, not five.
    sys.setswitchinterval(0.001)
    app = Memdeck(workspace)
    app.run()
    return app.return_code or 0
