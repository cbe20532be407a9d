"""What the main screen and every dialog have in common."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.events import Key
from textual.geometry import Size
from textual.screen import Screen

from ..._core.place import AnyPlace
from ..._text.errors import Refusal, in_words
from ..background import Background, Job
from ..keys import MOVES, Command, Keymap
from ..state import AppState
from ..widgets.bars import Footer, Hint
from ..widgets.lines import Line, Pen
from ..widgets.rows import Rows

_DOUBLE_CLICK_SECONDS = 0.6
T = TypeVar("T")
Reaction = Awaitable[object] | None  # What is left to do for a key, if that may open a dialog.


class Host(Protocol):
    """What a screen needs of the app."""

    pen: Pen
    keymap: Keymap
    state: AppState
    background: Background
    ready: asyncio.Event
    dialog_closed_at: float
    no_color: bool

    @property
    def size(self) -> Size: ...
    def problems(self) -> list[str]: ...
    def say(self, text: str, role: str = "text") -> None: ...
    def run_command(self, command: Command) -> Reaction: ...
    def perform(self, reaction: Reaction) -> None: ...
    def hold_keys(self) -> None: ...
    def follow_view(self) -> None: ...
    async def ask(self, dialog: Dialog[T]) -> T | None: ...
    async def open_project(self, project: Path, agent_name: str) -> None: ...


class View(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.body: Rows[Any] = Rows(host.pen, id="body")
        self.footer = Footer(host.pen)

    @property
    def subject(self) -> AnyPlace | None:
        """The fact or the change whose origin it shows."""
        return None

    def press(self, event: Key) -> Reaction:
        command = self.host.keymap.command(event)
        return self.handle(command) if command else None

    def paste(self, text: str) -> Reaction:
        """Ignore it, unless the screen takes text. Pasted text is never taken for keys."""
        return None

    def handle(self, command: Command) -> Reaction:
        raise NotImplementedError

    def redraw(self) -> None:
        """Show the state as it is now, change none of it, and start no work."""

    def state_changed(self) -> None:
        self.update()

    def update(self) -> None:
        """Redraw. What cannot be read is said in its place."""
        try:
            self.redraw()
        except (Refusal, OSError) as error:
            self.body.show_lines([Line(in_words(error), "alert")])

    def restyle(self) -> None:
        """The theme has changed, or whether secrets are masked."""
        self.styles.background = self.host.pen.theme.textual_colour("background")
        for widget in self.query("*"):
            if isinstance(widget, Rows):
                widget.redraw()
            else:
                widget.refresh()

    def hint(self, command: Command, label: str = "") -> Hint:
        return Hint(command, self.host.keymap.first(command), label or command.label)

    def click_for(self, command: Command) -> None:
        """Do what its key would, unless a flow is running."""

        async def handled() -> None:
            if reaction := self.handle(command):
                await reaction

        if self.host.ready.is_set():
            self.host.perform(handled())

    def on_footer_pressed(self, message: Footer.Pressed) -> None:
        # The second half of a double click that closed a dialog would land on whatever key is there now.
        if time.monotonic() - self.host.dialog_closed_at > _DOUBLE_CLICK_SECONDS:
            self.click_for(message.command)


class Dialog(View, Generic[T]):
    """Fills the screen, unless `rows` gives the height that it needs."""

    offers_undo = False  # For one that stays open while the user acts.
    is_final = False  # A yes cannot be taken back, so keys typed before it was on screen do not count.

    def __init__(self, host: Host, heading: str, rows: int = 0) -> None:
        super().__init__(host)
        self.result: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        self.body.heading, self.body.is_active = heading, True
        self._box = Vertical(id="box")
        self._job_name = f"dialog {id(self)}"
        if rows:
            self.add_class("small")
            self.set_rows(rows)

    def set_rows(self, rows: int) -> None:
        self._box.styles.height = rows + 2

    def compose(self) -> ComposeResult:
        with self._box:
            yield from self.parts()
        yield self.footer

    def parts(self) -> ComposeResult:
        yield self.body

    def on_mount(self) -> None:
        self.restyle()
        self.update()

    def start_job(self, work: Callable[[Job], None], is_awaited: bool = False) -> None:
        """In place of this dialog's last one. It ends when the dialog closes."""
        self.host.background.start(self._job_name, work, is_awaited)

    def on_unmount(self) -> None:
        self.host.background.cancel(self._job_name)

    def restyle(self) -> None:
        super().restyle()
        colour = self.styles.background
        # What lies behind is dimmed; where that cannot be done, it is hidden.
        if self.has_class("small") and colour.ansi is None and not self.host.no_color:
            self.styles.background = colour.with_alpha(0.6)

    def close(self, result: T | None = None) -> None:
        if not self.result.done():
            self.host.hold_keys()
            self.result.set_result(result)

    def handle(self, command: Command) -> Reaction:
        if command in MOVES:
            self.body.move(command)
            self.moved()
        elif command in (Command.BACK, Command.QUIT):
            self.close()
        elif self._passes_on(command):
            return self.host.run_command(command)
        return None

    def _passes_on(self, command: Command) -> bool:
        if command in (Command.UNDO, Command.REDO):
            return self.offers_undo
        return command is Command.REVEAL or (command is Command.HELP and not self.has_class("small"))

    def moved(self) -> None:
        """The cursor is on another item."""

    def clicked(self, message: Rows.Clicked) -> None:
        self.moved()
        if message.is_double:
            self.click_for(Command.OPEN)

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        if message.is_on_item:
            self.clicked(message)
