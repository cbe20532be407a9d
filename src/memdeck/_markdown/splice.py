"""An edit as a range of lines and what takes its place."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._text.diff import Span, differences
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
    """Another version of `lines`, with each of the splices whose own lines, or else words, it has unchanged."""
    other = split_lines(terminated(version))
    spans = differences(list(map(chomp, lines)), list(map(chomp, other)))
    shifted = []
    for start, stop, text in sorted(splices):
        text, span = terminated(text, newline_of(version)), _overlapping(spans, start, stop)
        if span is None:
            shifted.append(Splice(start + _shift(spans, start), stop + _shift(spans, start), text))
        elif span.old_start <= start and stop <= span.old_end:
            theirs = "".join(other[span.new_start : span.new_end])
            base = terminated("".join(lines[span.old_start : span.old_end]), newline_of(version))
            ours = spliced(split_lines(base), [Splice(start - span.old_start, stop - span.old_start, text)])
            earlier = shifted.pop().text if shifted and shifted[-1][:2] == span[2:] else theirs
            shifted.append(Splice(span.new_start, span.new_end, _with_words_of(ours, base, earlier)))
    result = spliced(other, shifted)
    return chomp(result) if is_open_ended(version) else result


def _with_words_of(ours: str, base: str, theirs: str) -> str:
    """`theirs` with what `ours` changes of `base`; as it is, if both change the same words."""
    old, mine, other = (re.findall(r"\w+|\W", text) for text in (base, ours, theirs))
    spans = differences(old, other)
    for start, stop, new_start, new_stop in reversed(differences(old, mine)):
        if _overlapping(spans, start, stop):
            return theirs
        shift = _shift(spans, start)
        other[start + shift : stop + shift] = mine[new_start:new_stop]
    return "".join(other)


def _overlapping(spans: Sequence[Span], start: int, stop: int) -> Span | None:
    return next((span for span in spans if span.old_start < stop and start < span.old_end), None)


def _shift(spans: Sequence[Span], at: int) -> int:
    return next((span.new_end - span.old_end for span in reversed(spans) if span.old_end <= at), 0)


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
