"""The one way that text reaches the screen: literal, with control codes made visible and secrets masked."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.segment import Segment

from ..._text import limits
from ..._text.display import count, visible
from ..._text.secrets import masked, start_of
from ..theme import Theme
from .tables import COLUMN_RULE, cells_of, column_widths

_SHORTEST_ASIDE = 14
_LINES_REMEMBERED = 512  # Most of a screen is the same after a key. Spares one in the facts 5 ms of 10.
_AS_EMOJI = "\ufe0f"  # Terminals disagree on whether it widens the sign before it, and the frame would shift.
Span = tuple[str, str]  # Text, and its role in the theme.
Styler = Callable[[str, str], list[Span]]
INDENT: Sequence[Span] = (("  ", "text"),)


class Line(NamedTuple):
    """One row of a list, which may wrap. The styler runs after masking, so it cannot split a secret."""

    text: str = ""
    role: str = "text"
    gutter: Sequence[Span] = ()
    right: Sequence[Span] = ()
    styler: Styler | None = None
    wraps: bool = True
    fill: str = "background"
    keeps_end: bool = False  # If it has to be cut, as a path may, cut its beginning.
    aside: Sequence[Span] = ()  # Before `right`, as far as the whole text leaves room. Later spans go whole.
    is_gap: bool = False  # Space above an item, which the cursor does not cover.
    most_rows: int = 0  # If it wraps: beyond so many rows it is cut.
    columns: tuple[int, ...] = ()  # For a table's row: the width that each column would like.
    outlasts_notice: bool = False  # At the bottom of a pane, where a notice takes the place of the others.


class Pen:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.reveals = False
        self._drawn = lru_cache(maxsize=_LINES_REMEMBERED)(self._draw)

    def forget(self) -> None:
        """Call it when the theme or the masking changes."""
        self._drawn.cache_clear()

    def literal(self, text: str) -> str:
        start = start_of(text, limits.SHOWN_CHARACTERS)
        hidden = len(text) - len(start)
        start = visible((start if self.reveals else masked(start)).replace("\r\n", "\n")).expandtabs(4)
        start = start.replace(_AS_EMOJI, "")
        return f"{start} … ({count(hidden, 'more character')})" if hidden > 0 else start

    def segments(self, spans: Sequence[Span], fill: str = "background") -> list[Segment]:
        return [Segment(self.literal(text).replace("\n", "␊"), self.theme.style(role, fill)) for text, role in spans]

    def stroke(self, marks: str, role: str) -> Segment:
        """Part of a frame. Not looking for secrets in these spares each drawing 1 ms."""
        return Segment(marks, self.theme.style(role, "background"))

    def fit(
        self, segments: list[Segment], width: int, fill: str = "background", keeps_end: bool = False
    ) -> list[Segment]:
        """Padded, or cut with an ellipsis."""
        length, style = Segment.get_line_length(segments), self.theme.style("muted", fill)
        if length <= width or width < 1:
            return Segment.adjust_line_length(segments, max(width, 0), style)
        if keeps_end:
            return [Segment("…", style), *list(Segment.divide(segments, [length - width + 1, length]))[1]]
        return [*Segment.adjust_line_length(segments, width - 1, style), Segment("…", style)]

    def draw(self, line: Line, width: int, fill: str = "") -> list[list[Segment]]:
        """The rows of the screen that `line` takes, each exactly `width` cells wide."""
        hashable = line._replace(gutter=tuple(line.gutter), right=tuple(line.right), aside=tuple(line.aside))
        return self._drawn(hashable, width, fill)

    def _draw(self, line: Line, width: int, fill: str) -> list[list[Segment]]:
        fill = fill or line.fill
        text = self.literal(line.text if line.wraps else line.text[: 2000 + width])
        text = text if line.wraps else re.sub(r"\s*\n\s*", " ", text)
        body = self._styled(text, line, fill)
        gutter = self.segments(line.gutter, fill)
        right = self.segments([(" ", "text"), *line.right], fill) if line.right else []
        spare = width - Segment.get_line_length([*gutter, *body, *right])
        aside = self.segments(line.aside, fill)
        while len(aside) > 1 and Segment.get_line_length(aside) > spare:
            aside.pop()
        if aside and spare >= min(_SHORTEST_ASIDE, length := Segment.get_line_length(aside)):
            right = [*self.fit(aside, min(spare, length), fill), *right]
        indent = min(Segment.get_line_length(gutter), width // 2)
        if Segment.get_line_length(gutter) > indent:
            gutter = self.fit(gutter, indent - 1, fill)  # So that a space parts it from the text.
        most_beside = max((width - indent) * 3 // 5, width - indent - Segment.get_line_length(body))
        beside = min(Segment.get_line_length(right), most_beside)
        gutter, right, room = self.fit(gutter, indent, fill), self.fit(right, beside, fill), width - indent - beside
        if line.columns and (widths := column_widths(line.columns, room)):
            rows = self._cells(text, line, widths, fill)
        elif line.wraps:
            rows = [row for part in Segment.split_lines(body) for row in _wrapped(part, room)]
        else:
            rows = [body]
        if 0 < line.most_rows < len(rows):
            last, following = rows[line.most_rows - 1 : line.most_rows + 1]
            gap = [] if last and last[-1].text.endswith(" ") else self.segments([(" ", "text")], fill)
            rows = [*rows[: line.most_rows - 1], [*last, *gap, *following]]
        return [
            [
                *(self.fit([], indent, fill) if number else gutter),
                *self.fit(row, room, fill, line.keeps_end),
                *(self.fit([], beside, fill) if number else right),
            ]
            for number, row in enumerate(rows or [[]])
        ]

    def _styled(self, text: str, line: Line, fill: str) -> list[Segment]:
        spans = line.styler(text, line.role) if line.styler else [(text, line.role)]
        return [Segment(part, self.theme.style(role, fill)) for part, role in spans]

    def _cells(self, text: str, line: Line, widths: Sequence[int], fill: str) -> list[list[Segment]]:
        cells = cells_of(text, len(widths))
        wrapped = [_wrapped(self._styled(cell, line, fill), width) for cell, width in zip(cells, widths, strict=True)]
        rule = self.segments([(COLUMN_RULE, "border")], fill)
        return [
            [
                segment
                for part, width in zip(parts, widths, strict=True)
                for segment in (*self.fit(part or [], width, fill), *rule)
            ][:-1]
            for parts in zip_longest(*wrapped)
        ]


def _wrapped(segments: list[Segment], width: int) -> Iterator[list[Segment]]:
    text = "".join(segment.text for segment in segments)
    if cell_len(text) <= width or width < 2:
        yield segments
        return
    cuts, start, at = [], 0, 0
    for word in re.findall(r"\s*\S+\s*", text):
        for piece in chop_cells(word, width) if cell_len(word.rstrip()) > width else [word]:
            if at > start and at - start + cell_len(piece.rstrip()) > width:
                cuts.append(start := at)
            at += cell_len(piece)
    for row in Segment.divide(segments, [*cuts, at]):
        yield Segment.adjust_line_length(row, width, pad=False)
