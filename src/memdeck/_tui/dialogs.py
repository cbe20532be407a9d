"""The general dialogs: read something, confirm something, or pick from a list that filters as you type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from textual.app import ComposeResult
from textual.events import Key

from .._workspace.search import folded, matches
from .bars import Hint
from .lines import Line
from .rows import MOVES, Rows
from .view import Dialog, Reaction

if TYPE_CHECKING:
    from .app import Memdeck

T = TypeVar("T")
SMALL_WIDTH = 96


def height_of(deck: Memdeck, lines: Sequence[Line]) -> int:
    """The rows that these lines take in a small dialog, as far as that matters."""
    width = min(deck.size.width - 2, SMALL_WIDTH) - 4
    return sum(len(deck.pen.draw(line, width)) for line in lines[: deck.size.height])


class Reader(Dialog[None]):
    def __init__(
        self,
        deck: Memdeck,
        heading: str,
        items: Sequence[Any],
        draw: Callable[[Any], Line] = lambda line: line,
        rows: int = 0,
    ) -> None:
        super().__init__(deck, heading, rows)
        self.body.show(items, draw)
        self.footer.show([self.hint("down", "scroll"), self.hint("bottom"), self.hint("back", "close")])


class Confirm(Dialog[bool]):
    """`again` is the command that opened it, whose key confirms too."""

    def __init__(self, deck: Memdeck, heading: str, lines: Sequence[Line], again: str = "") -> None:
        super().__init__(deck, heading, max(height_of(deck, lines), 1))
        self._again = again
        self.body.show(lines, lambda line: line)
        self.body.caption = f"{deck.keymap.first('confirm')} yes · {deck.keymap.first('back')} cancel"
        self.footer.show([self.hint("confirm"), self.hint("down", "scroll"), self.hint("back", "cancel")])

    def press(self, event: Key) -> Reaction:
        return self.obey("back") if event.key == "n" else super().press(event)

    def obey(self, command: str) -> Reaction:
        if command and command in ("confirm", self._again):
            self.close(True)
        return super().obey(command)


class Picker(Dialog[T]):
    """Letters go into the filter, so no letter is a command here."""

    def __init__(self, deck: Memdeck, heading: str, rows: int = 0) -> None:
        super().__init__(deck, heading, rows and rows + 2)
        self.filter = ""
        self.empty = "Nothing matches."
        self.hints = [Hint("open", "enter", "choose"), Hint("down", "↑↓", "move"), Hint("back", "esc", "close")]

    def found(self) -> Sequence[T]:
        raise NotImplementedError

    def line(self, item: T) -> Line | list[Line]:
        raise NotImplementedError

    def redraw(self, from_top: bool = False) -> None:
        current, items = None if from_top else self.body.current, self.found()
        cursor = next((at for at, item in enumerate(items) if item == current), self.body.cursor) if current else 0
        prompt = Line(f"{self.filter}▏", "strong", [("› ", "heading")], wraps=False, keeps_end=True)
        self.body.pinned = [prompt, Line(), *([] if items else [Line(self.empty, "muted")])]
        self.body.caption = f"{len(items):,}"
        self.body.show(items, self.line, lambda _: True, cursor, from_top)
        self.footer.show(self.hints)
        self.moved()

    def press(self, event: Key) -> Reaction:
        edits = {"backspace": self.filter[:-1], "ctrl+u": "", "ctrl+w": self.filter.rstrip().rpartition(" ")[0]}
        if event.is_printable or event.key in edits:
            self.filter = edits.get(event.key, self.filter + (event.character or ""))
            self.redraw(from_top=True)
            return None
        if event.key in ("left", "right"):
            return None
        return self.obey(
            {"enter": "open", "escape": "back", "up": "up", "down": "down"}.get(event.key)
            or self.deck.keymap.command(event)
        )

    def paste(self, text: str) -> None:
        self.filter += " ".join(text.split())
        self.redraw(from_top=True)

    def obey(self, command: str) -> Reaction:
        if command == "open" and self.body.current is not None:
            self.close(self.body.current)
        return super().obey(command)


class Menu(Picker[int]):
    """Gives the index of the chosen line."""

    def __init__(self, deck: Memdeck, heading: str, lines: Sequence[Line]) -> None:
        super().__init__(deck, heading, max(len(lines), 1))
        self._lines = lines

    def found(self) -> Sequence[int]:
        terms = folded(self.filter).split()
        texts = (" ".join([line.text, *(text for text, _ in (*line.gutter, *line.right))]) for line in self._lines)
        return [at for at, text in enumerate(texts) if matches(text, terms)]

    def line(self, item: int) -> Line:
        return self._lines[item]._replace(wraps=False)


class ListWithDetail(Dialog[T]):
    """A list above, and what its current item is about below."""

    def __init__(self, deck: Memdeck, heading: str) -> None:
        super().__init__(deck, heading)
        self.listing: Rows[Any] = Rows(deck.pen, id="listing")
        self.listing.heading, self.listing.is_active = heading, True
        self.body.heading, self.body.is_active = "", False

    def parts(self) -> ComposeResult:
        yield self.listing
        yield self.body

    def obey(self, command: str) -> Reaction:
        if command in ("next_pane", "previous_pane"):
            for rows in (self.listing, self.body):
                rows.is_active = not rows.is_active
                rows.redraw()
        elif command not in MOVES:
            return super().obey(command)
        elif self.listing.is_active:
            self.listing.move(command)
            self.moved()
        else:
            self.body.move(command)
        return None
