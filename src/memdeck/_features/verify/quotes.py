"""Find quoted lines in a file, white space aside."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import accumulate

from ..._text.encoding import chomp, split_lines
from ..._text.secrets import MASK, masked, start_of
from .verdict import Quote

LONGEST_QUOTE = 4_000
_LONGEST_NEIGHBOUR = 200
_EDGE = 8  # The characters of a neighbouring line by which it is known again.


def squeezed(text: str) -> str:
    return "".join(text.split())


class Source:
    """A file's text. Lines count from 0 here, and ranges of them leave out their end."""

    def __init__(self, text: str) -> None:
        self.lines = [chomp(line) for line in split_lines(text.removeprefix("\ufeff"))]
        pieces = list(map(squeezed, self.lines))
        self._text = "".join(pieces)
        self._starts = [0, *accumulate(map(len, pieces))]

    def holding(self, words: str, near: int) -> range | None:
        """The whole lines that these words lie in; of several, the nearest."""
        found = (self._lines_of(*span) for span in self._spans(words))
        return min(found, key=lambda lines: abs(lines.start - near), default=None)

    def quote(self, path: str, lines: range) -> Quote:
        above = next((line for line in reversed(self.lines[: lines.start]) if line.strip()), "")
        below = next((line for line in self.lines[lines.stop :] if line.strip()), "")
        text = masked("\n".join(self.lines[lines.start : lines.stop]))
        neighbours = (masked(start_of(line, _LONGEST_NEIGHBOUR)) for line in (above, below))
        return Quote(path, lines.start + 1, text, *neighbours)

    def find_again(self, quote: Quote) -> range | None:
        """Where its lines are now. More text on them is a change, unless a formatter has joined their neighbours."""
        above, below = squeezed(quote.above)[-_EDGE:], squeezed(quote.below)[:_EDGE]
        found = [
            self._lines_of(start, end)
            for start, end in self._spans(quote.quote)
            if self._is_edge(start) or (above and self._text.endswith(above, 0, start))
            if self._is_edge(end) or (below and self._text.startswith(below, end)) or quote.quote.endswith(MASK)
        ]
        return min(found, key=lambda lines: abs(lines.start + 1 - quote.line), default=None)

    def has_with_neighbours(self, quote: Quote) -> bool:
        return any(self._spans(f"{quote.above}{quote.quote}{quote.below}"))

    def in_place_of(self, quote: Quote) -> range:
        """A guess at what lines that have changed have become: those most like them, else what is there now."""
        was = quote.quote.split("\n")
        first, lines = squeezed(was[0]), list(map(squeezed, self.lines))
        like = get_close_matches(first, lines, n=1, cutoff=0.6) if len(first) <= _LONGEST_NEIGHBOUR else []
        if like:
            start = min((at for at, line in enumerate(lines) if line == like[0]), key=lambda at: abs(at - quote.line))
        elif above := self.holding(quote.above, quote.line):
            start = above.stop
        else:
            start = quote.line - 1
        start = max(min(start, len(lines) - 1), 0)
        return range(start, min(start + len(was), len(lines)))

    def _spans(self, words: str) -> Iterator[tuple[int, int]]:
        """A mask stands for whatever is in its place."""
        first, *rest = squeezed(words).split(MASK)
        after_masks = "".join(f"(?>.{{1,{LONGEST_QUOTE}}}?{re.escape(piece)})" for piece in rest)
        start = self._text.find(first) if first else -1
        while start >= 0:
            if not rest:
                yield start, start + len(first)
            elif match := re.compile(after_masks).match(self._text, start + len(first)):
                yield start, match.end()
            start = self._text.find(first, start + 1)

    def _lines_of(self, start: int, end: int) -> range:
        return range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1))

    def _is_edge(self, at: int) -> bool:
        return self._starts[bisect_right(self._starts, at) - 1] == at
