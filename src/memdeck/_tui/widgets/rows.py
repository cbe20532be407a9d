"""A framed list on Textual's Line API. Only what is in view is ever laid out, so its length costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, Generic, TypeVar

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ..._text.errors import Refusal, in_words
from ..keys import Command
from .lines import Line, Pen, Span

T = TypeVar("T")
Row = list[Segment]
_LIGHT, _HEAVY = "╭╮╰╯─│", "┏┓┗┛━┃"
_WHEEL_ROWS = 3


class Rows(Widget, Generic[T]):
    """Without `selectable` it has no cursor, and scrolls."""

    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, rows: Rows[Any], is_on_item: bool, is_double: bool) -> None:
            super().__init__()
            self.is_on_item = is_on_item
            self.rows = rows
            self.is_double = is_double

    def __init__(self, pen: Pen, id: str | None = None) -> None:
        super().__init__(id=id)
        self.pen = pen
        self.items: Sequence[T] = ()
        self.in_view: Sequence[T] = ()  # As last laid out.
        self.cursor = -1
        self.heading = ""
        self.keeps_end = False  # Whether a heading that is too long loses its beginning.
        self.caption = ""  # In the bottom border.
        self.pinned: Sequence[Line] = ()  # Above the items, and not scrolled.
        self.below: Sequence[Line] = ()  # Under a rule at the bottom: what is known of the current item.
        self.notice: Line | None = None  # In place of most of that.
        self.is_active = False
        self.shows_cursor = True
        self._draw: Callable[[T], Line | list[Line]] = lambda _: Line()
        self._selectable: Callable[[T], bool] | None = None
        self._top = (0, 0)  # An item, and how many of its rows are scrolled past.
        self._follows_cursor = True
        self._drawn: dict[tuple[int, str, int], list[Row]] = {}  # Spares a key in the facts 1.4 ms of 6.4.
        self._strips: list[Strip] = []
        self._is_stale = True
        self._width = self._height = 0  # As last painted. Asking Textual is slow.
        self._item_at: dict[int, int] = {}

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if 0 <= self.cursor < len(self.items) else None

    def show(
        self,
        items: Sequence[T],
        draw: Callable[[T], Line | list[Line]],
        selectable: Callable[[T], bool] | None = None,
        cursor: int = 0,
        from_top: bool = False,
    ) -> None:
        self.items, self._draw, self._selectable = items, draw, selectable
        if from_top or self._top[0] >= len(items):
            self._top = (0, 0)
        previous = -1 if from_top else self.cursor
        self.cursor = self._nearest(max(0, min(cursor, len(items) - 1)), 1)
        self._follows_cursor |= self.cursor != previous
        self.redraw()

    def show_lines(self: Rows[Any], lines: Sequence[Line], from_top: bool = True) -> None:
        self.show(lines, lambda line: line, from_top=from_top)

    def redraw(self) -> None:
        self._drawn.clear()
        self.repaint()

    def repaint(self) -> None:
        self._is_stale = True
        self.check_idle()

    def on_idle(self) -> None:
        """Paint only the rows that differ, which spares a key in the facts 1 ms of 6."""
        if self._is_stale and self._strips:
            before = self._strips
            self._lay_out()
            changed = [y for y, strip in enumerate(self._strips) if y >= len(before) or strip != before[y]]
            if changed:
                self.refresh(*(Region(0, y, self._width, 1) for y in changed))

    def move(self, command: Command) -> None:
        step = 1 if command in (Command.DOWN, Command.PAGE_DOWN, Command.BOTTOM) else -1
        page = max(self._room() - 1, 1)
        if command in (Command.TOP, Command.BOTTOM):
            self._top = (0, 0) if step < 0 else self._last_top()
            self.go_to(self._nearest(0 if step < 0 else len(self.items) - 1, -step))
        elif command in (Command.PAGE_DOWN, Command.PAGE_UP):
            before = self._top
            self._scroll(step * page)
            end = len(self.items) - 1 if step > 0 else 0
            whole = self._top[0] + 1 if self._top[1] and step > 0 else self._top[0]
            cursor = self._nearest(end if self._top == before else min(whole, len(self.items) - 1), step)
            if cursor >= 0 and cursor != self.cursor:
                self.go_to(cursor)
        elif self.cursor < 0 or self._has_more_of_cursor(step):
            self._scroll(step)
        else:
            self.go_to(self._nearest(max(0, min(self.cursor + step, len(self.items) - 1)), step))

    def go_to(self, index: int) -> None:
        self.cursor, self._follows_cursor = index, True
        self.repaint()

    def scroll_to_item(self, index: int) -> None:
        """Put it first in view."""
        self._top = (max(index, 0), 0)
        self.repaint()

    def _nearest(self, index: int, step: int) -> int:
        """The first selectable item from `index` in this direction, else in the other."""
        if self._selectable is None:
            return -1
        below, above = range(max(index, 0), len(self.items)), range(min(index, len(self.items) - 1), -1, -1)
        candidates = chain(below, above) if step > 0 else chain(above, below)
        return next((at for at in candidates if self._selectable(self.items[at])), -1)

    def _rows(self, index: int) -> list[Row]:
        fill = ""
        if index == self.cursor and self.shows_cursor:
            fill = "selection" if self.is_active else "surface"
        key = index, fill, self._width
        if key not in self._drawn:
            try:
                lines = self._draw(self.items[index])
            except (Refusal, OSError) as error:
                lines = Line(in_words(error), "alert")
            self._drawn[key] = [
                row for line in (lines if isinstance(lines, list) else [lines]) for row in self._framed(line, fill)
            ]
        return self._drawn[key]

    def _framed(self, line: Line, fill: str = "") -> list[Row]:
        fill = "" if line.is_gap else fill
        style = self.pen.theme.style("accent", fill or line.fill)
        left, right = Segment("▌" if fill else " ", style), Segment(" ", style)
        return [[left, *row, right] for row in self.pen.draw(line, max(self._width - 4, 1), fill)]

    def _pinned_rows(self) -> list[Row]:
        key = -1, "", self._width
        if key not in self._drawn:
            self._drawn[key] = [row for line in self.pinned for row in self._framed(line)]
        return self._drawn[key][: self._height // 2]

    def _bottom_rows(self) -> list[Row]:
        notice = [self.notice._replace(fill="surface")] if self.notice else []
        rows = self._ruled(notice, "accent", self._height - 4)
        below = [line for line in self.below if line.outlasts_notice or not notice]
        return rows + self._ruled(below, "border", min(self._height // 3, self._height - 4 - len(rows)))

    def _ruled(self, lines: Sequence[Line], role: str, most: int) -> list[Row]:
        rows = [row for line in lines for row in self._framed(line)][: max(most, 0)]
        return [[self.pen.stroke("─" * (self._width - 2), role)], *rows] if rows else []

    def _room(self) -> int:
        return max(self._height - 2 - len(self._pinned_rows()) - len(self._bottom_rows()), 1)

    def _above(self, index: int, rows: int) -> tuple[int, int]:
        """The position that is so many rows above the start of an item."""
        while rows > 0 and index > 0:
            index -= 1
            rows -= len(self._rows(index))
        return index, max(-rows, 0)

    def _last_top(self) -> tuple[int, int]:
        return self._above(len(self.items), self._room())

    def _scroll(self, rows: int) -> None:
        index, skipped = self._top
        skipped += rows
        while index < len(self.items) and skipped >= len(self._rows(index)):
            skipped -= len(self._rows(index))
            index += 1
        self._top = self._above(index, -skipped) if skipped < 0 else (index, skipped)
        self._follows_cursor = False
        self._stop_at_end()
        self.repaint()

    def _stop_at_end(self) -> None:
        if len(self.items) - self._top[0] <= self._room():
            self._top = min(self._top, self._last_top())

    def _has_more_of_cursor(self, step: int) -> bool:
        """An item taller than the pane is scrolled through before the cursor leaves it."""
        height, room = len(self._rows(self.cursor)), self._room()
        if height <= room or self._top[0] != self.cursor:
            return False
        return self._top[1] + room < height if step > 0 else self._top[1] > 0

    def _bring_cursor_into_view(self) -> None:
        height, room = len(self._rows(self.cursor)), self._room()
        # Headings above the cursor come into view with it.
        first = self.cursor
        while first > max(self.cursor - 3, 0) and self._selectable and not self._selectable(self.items[first - 1]):
            first -= 1
        highest = self._above(self.cursor, room - height) if height < room else (self.cursor, 0)
        self._top = max(min(self._top, (first, 0)), highest)

    def _lay_out(self) -> None:
        self._is_stale = False
        width, height = self._width, self._height
        if self._follows_cursor and self.cursor >= 0:
            self._bring_cursor_into_view()
        self._stop_at_end()
        rows, bottom = list(self._pinned_rows()), self._bottom_rows()
        last = max(min(len(rows) + self._room(), height - 2 - len(bottom)), 0)
        self._item_at.clear()
        index, skipped = self._top
        while index < len(self.items) and len(rows) < last:
            for row in self._rows(index)[skipped:]:
                if len(rows) < last:
                    self._item_at[len(rows) + 1] = index
                rows.append(row)
            index, skipped = index + 1, 0
        self.in_view = self.items[self._top[0] : index]
        first = len(self._pinned_rows())
        if self._top[0] == self.cursor and first < len(rows):  # An item that is scrolled through keeps its first row.
            lines = self._rows(self.cursor)
            start = next((at for at, row in enumerate(lines) if row[0].text.strip()), len(lines))
            if start < self._top[1]:
                rows[first] = lines[start]
        is_partial = self._top != (0, 0) or index < len(self.items) or len(rows) > last
        blank = self.pen.fit([], width - 2)
        rows = [*rows[:last], *[blank] * (last - len(rows)), *bottom][: max(height - 2, 0)]
        thumb = -1
        if is_partial:
            thumb = round((len(rows) - 1) * self._top[0] / max(len(self.items) - index + self._top[0], 1))
        marks, role = (_HEAVY, "accent") if self.is_active else (_LIGHT, "border")
        if height == 1:  # Folded to its title, it has no corners.
            marks = marks[4] * len(marks)
        side, knob = self.pen.stroke(marks[5], role), self.pen.stroke("█", role)
        self._strips = [
            self._border(
                marks[0] + marks[4] + marks[1], role, (self.heading, "heading" if self.is_active else "strong")
            ),
            *(Strip([side, *row, knob if y == thumb else side], width) for y, row in enumerate(rows)),
            self._border(marks[2] + marks[4] + marks[3], role, (self.caption, "muted"), at_end=True),
        ]

    def _border(self, marks: str, role: str, label: Span, at_end: bool = False) -> Strip:
        width = self._width
        words = self.pen.segments([(f" {label[0]} ", label[1])] if label[0] else [])
        words = self.pen.fit(
            words, min(Segment.get_line_length(words), width - 3), keeps_end=self.keeps_end and not at_end
        )
        rule = marks[1] * (width - 3 - Segment.get_line_length(words))
        before, after = (rule, marks[1]) if at_end else (marks[1], rule)
        left, right = self.pen.stroke(marks[0] + before, role), self.pen.stroke(after + marks[2], role)
        return Strip([left, *words, right], width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """In place of `render_line`, around which Textual would draw a border and padding that this does not have."""
        if not self._strips or self.size != (self._width, self._height):
            self._width, self._height = self.size
            self._lay_out()
        strips = [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]
        for each in self.get_line_filters():
            strips = [strip.apply_filter(each, self.pen.theme.textual_colour("background")) for strip in strips]
        return strips

    def on_click(self, event: events.Click) -> None:
        index = self._item_at.get(event.y) if 0 < event.x < self._width - 1 else None
        if index is None or index >= len(self.items) or not self._selectable or not self._selectable(self.items[index]):
            self.post_message(self.Clicked(self, is_on_item=False, is_double=False))
        else:
            self.go_to(index)
            self.post_message(self.Clicked(self, is_on_item=True, is_double=event.chain > 1))

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_WHEEL_ROWS)
