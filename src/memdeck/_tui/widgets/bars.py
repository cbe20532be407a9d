"""The one-line header and footer."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ..keys import Command
from .lines import Line, Pen, Span

_SHORTEST_REPORT = 32


class Hint(NamedTuple):
    command: Command | None  # What a click on it does.
    key: str
    label: str

    @property
    def width(self) -> int:
        return cell_len(f" {self.key} {self.label} ")


class Header(Widget):
    """Where there is no room for all, the figures on the right go one by one, from the first. News stays."""

    ALLOW_SELECT = False

    def __init__(self, pen: Pen) -> None:
        super().__init__()
        self._pen = pen
        self._left: Sequence[Span] = ()
        self._figures: Sequence[Span] = ()

    def show(self, left: Sequence[Span], figures: Sequence[Span]) -> None:
        if (left, figures) != (self._left, self._figures):
            self._left, self._figures = left, figures
            self.refresh()

    def render_line(self, y: int) -> Strip:
        pen, width = self._pen, self.size.width
        left, figures = pen.segments(self._left, "surface"), list(self._figures)
        room = width - Segment.get_line_length(left)
        while figures and sum(cell_len(text) + 3 for text, _ in figures) > room:
            if len(figures) == 1 and figures[0][1] != "muted":
                break
            del figures[0]
        right = pen.segments(
            [(" ", "text"), *[span for figure in figures for span in ((" · ", "muted"), figure)][1:], (" ", "text")],
            "surface",
        )
        return Strip([*pen.fit(left, width - Segment.get_line_length(right), "surface"), *right])


class Footer(Widget):
    """The last hint always shows; those before it go, from the end, as room runs out. A toast stands in for them.

    The hints for the `staying` commands remain beside a toast, as far as they fit: they say what the next key does.
    """

    ALLOW_SELECT = False

    class Pressed(Message):
        def __init__(self, command: Command) -> None:
            super().__init__()
            self.command = command

    def __init__(self, pen: Pen) -> None:
        super().__init__()
        self._pen = pen
        self.hints: Sequence[Hint] = ()
        self._staying: Collection[Command] = ()
        self._toast: Line | None = None

    def show(self, hints: Sequence[Hint], staying: Collection[Command] = ()) -> None:
        if (hints, staying) != (self.hints, self._staying):
            self.hints, self._staying = hints, staying
            self.refresh()

    def toast(self, line: Line | None) -> None:
        if line != self._toast:
            self._toast = line
            self.refresh()

    def _fitting(self) -> list[Hint]:
        if toast := self._toast:
            hints = [hint for hint in self.hints if hint.key and hint.command in self._staying]
            needed = _SHORTEST_REPORT if toast.right else cell_len(toast.text) + 2
            while hints and sum(hint.width for hint in hints) + needed > self.size.width:
                del hints[-1]
            return hints
        hints = [hint for hint in self.hints if hint.key]
        while len(hints) > 1 and sum(hint.width for hint in hints) > self.size.width:
            del hints[-2]
        return hints

    def render_line(self, y: int) -> Strip:
        spans = [
            span for hint in self._fitting() for span in ((f" {hint.key} ", "heading"), (f"{hint.label} ", "text"))
        ]
        if self._toast is None:
            return Strip(self._pen.fit(self._pen.segments(spans, "surface"), self.size.width, "surface"))
        left = self._pen.segments([*spans, ("│", "border")] if spans else [], "surface")
        return Strip(
            [*left, *self._pen.draw(self._toast, self.size.width - Segment.get_line_length(left), "surface")[0]]
        )

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for hint in self._fitting():
            edge += hint.width
            if event.x < edge:
                if hint.command and event.chain == 1:
                    self.post_message(self.Pressed(hint.command))
                return
        self.toast(None)
