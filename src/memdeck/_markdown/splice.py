"""An edit as a range of lines and what takes its place."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._text.diff import differences
from .._text.encoding import chomp, is_open_ended, newline_of, split_lines, terminated
from .document import Block


class Splice(NamedTuple):
    """`lines[start:stop]` become `text`."""

    start: int
    stop: int
    text: str = ""


def spliced(lines: Sequence[str], splices: Iterable[Splice]) -> str:
    """The splices must be in order, and not overlap."""
    parts: list[str] = []
    at = 0
    for start, stop, text in splices:
        parts += lines[at:start]
        if text and parts and is_open_ended(parts[-1]):
            parts.append(newline_of("".join(lines)))
        if text:
            parts.append(text)
        at = stop
    return "".join([*parts, *lines[at:]])


def carried_over(lines: Sequence[str], splices: Iterable[Splice], version: str) -> str:
    """Another version of `lines`, with each of the splices whose own lines it has unchanged."""
    other = split_lines(terminated(version))
    spans = differences(list(map(chomp, lines)), list(map(chomp, other)))
    shifted = []
    for start, stop, text in sorted(splices):
        if not any(span.old_start < stop and start < span.old_end for span in spans):
            shift = next((span.new_end - span.old_end for span in reversed(spans) if span.old_end <= start), 0)
            shifted.append(Splice(start + shift, stop + shift, terminated(text, newline_of(version))))
    result = spliced(other, shifted)
    return chomp(result) if is_open_ended(version) else result


def removals(lines: Sequence[str], blocks: Iterable[Block]) -> list[Splice]:
    """Each block goes with its children, and with the following blank line if it stood between two."""
    found: list[Splice] = []
    for block in sorted(blocks, key=lambda block: block.start):
        start, stop = block.start, block.stop
        if found and start <= found[-1].stop:
            start, stop = found[-1].start, max(stop, found.pop().stop)
        closes_gap = start > 0 and stop < len(lines) and not lines[start - 1].strip() and not lines[stop].strip()
        if block.is_section and stop == len(lines):  # The blank lines above it led only to it.
            while start > (found[-1].stop if found else 0) and not lines[start - 1].strip():
                start -= 1
        found.append(Splice(start, stop + 1 if closes_gap else stop))
    return found


def without(lines: Sequence[str], blocks: Iterable[Block]) -> str:
    return spliced(lines, removals(lines, blocks))
