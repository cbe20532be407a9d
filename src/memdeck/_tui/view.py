"""What the main screen and every dialog have in common."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from textual.app import ComposeResult
from textual.color import Color
from textual.containers import Vertical
from textual.events import Key
from textual.screen import Screen

from .bars import Footer, Hint
from .keys import COMMANDS
from .rows import MOVES, Rows
from .theme import Theme

if TYPE_CHECKING:
    from .app import Memdeck

_DOUBLE_CLICK_SECONDS = 0.6
T = TypeVar("T")
Reaction = Awaitable[object] | None  # What is left to do for a key, if that may open a dialog.


class View(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, deck: Memdeck) -> None:
        super().__init__()
        self.deck = deck
        self.body: Rows[Any] = Rows(deck.pen, id="body")
        self.footer = Footer(deck.pen)

    def press(self, event: Key) -> Reaction:
        return self.obey(self.deck.keymap.command(event))

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""

    def obey(self, command: str) -> Reaction:
        raise NotImplementedError

    def redraw(self) -> None:
        """The state has changed."""

    def restyle(self) -> None:
        """The theme has changed, or whether secrets are masked."""
        self.styles.background = textual_colour(self.deck.pen.theme, "background")
        for widget in self.query("*"):
            widget.redraw() if isinstance(widget, Rows) else widget.refresh()

    def hint(self, command: str, label: str = "") -> Hint:
        return Hint(command, self.deck.keymap.first(command), label or COMMANDS[command].label)

    def on_footer_pressed(self, message: Footer.Pressed) -> None:
        # The second half of a double click that closed a dialog would land on whatever key is there now.
        if time.monotonic() - self.deck.dialog_closed_at > _DOUBLE_CLICK_SECONDS and self.deck.ready.is_set():
            self.deck.perform(self.obey(message.command))


class Dialog(View, Generic[T]):
    """Fills the screen, unless `rows` gives the height that it needs."""

    def __init__(self, deck: Memdeck, heading: str, rows: int = 0) -> None:
        super().__init__(deck)
        self.result: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        self.body.heading, self.body.is_active = heading, True
        self._box = Vertical(id="box")
        if rows:
            self.add_class("small")
            self._box.styles.height = rows + 2

    def compose(self) -> ComposeResult:
        with self._box:
            yield from self.parts()
        yield self.footer

    def parts(self) -> ComposeResult:
        yield self.body

    def on_mount(self) -> None:
        self.restyle()
        self.redraw()

    def restyle(self) -> None:
        super().restyle()
        colour = self.styles.background
        # What lies behind is dimmed; where that cannot be done, it is hidden.
        if self.has_class("small") and colour.ansi is None and not self.deck.no_color:
            self.styles.background = colour.with_alpha(0.6)

    def close(self, result: T | None = None) -> None:
        if not self.result.done():
            self.deck.resume()
            self.result.set_result(result)

    def obey(self, command: str) -> Reaction:
        if command in MOVES:
            self.body.move(command)
            self.moved()
        elif command in ("back", "quit"):
            self.close()
        elif command == "reveal":
            return self.deck.flow(command)
        return None

    def moved(self) -> None:
        """The cursor is on another item."""

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        self.moved()
        if message.is_double:
            self.deck.perform(self.obey("open"))


def textual_colour(theme: Theme, name: str) -> Color:
    colour = theme.style("text", name).bgcolor
    assert colour is not None
    if colour.is_default or colour.is_system_defined:
        return Color(0, 0, 0, ansi=-1 if colour.is_default else colour.number)
    return Color(*colour.get_truecolor())
