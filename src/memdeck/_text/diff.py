"""Differences between two sequences, and between two texts as hunks."""

import io
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import AnyStr, NamedTuple

from unidiff.constants import LINE_TYPE_NO_NEWLINE, LINE_VALUE_NO_NEWLINE
from unidiff.patch import Hunk, PatchedFile
from unidiff.patch import Line as HunkLine

_JUNK_HEURISTIC_FROM = 1_000


class Span(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def differences(old: Sequence[str], new: Sequence[str]) -> list[Span]:
    head = _shared_length(iter(old), iter(new))
    tail = _shared_length(reversed(old[head:]), reversed(new[head:]))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if not old or not new:
        return [Span(head, head + len(old), head, head + len(new))] if old or new else []
    # Without the heuristic, thousands of equal lines take quadratic time; with it, a short diff is less exact.
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _JUNK_HEURISTIC_FROM)
    return [Span(head + a, head + b, head + c, head + d) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def _shared_length(one: Iterator[str], other: Iterator[str]) -> int:
    length = 0
    for mine, theirs in zip(one, other, strict=False):
        if mine != theirs:
            break
        length += 1
    return length


def shared_head(old: AnyStr, new: AnyStr, marker: AnyStr, spared: int) -> int:
    """How much of their start two texts share, cut back to the line that begins at the `spared`-th last marker.

    Memory grows at its end, so setting the start aside makes most work on a large file small.
    """
    at = 0
    for step in (4096, 64, 1):
        while at + step <= len(old) and new.startswith(old[at : at + step], at):
            at += step
    for _ in range(spared):
        at = old.rfind(marker, 0, max(at, 0))
    return at + 1


def hunks(old: str, new: str, context: int = 3) -> Iterator[Hunk]:
    """The hunks that lead from `old` to `new`. Only LF ends a line here, as in a patch."""
    head = shared_head(old, new, "\n", context + 1)  # Spares a key in the inbox 1 ms, on top of its 6.
    skipped = old.count("\n", 0, head)
    before, after = _lf_lines(old[head:]), _lf_lines(new[head:])
    for spans in _near_each_other(differences(before, after), 2 * context):
        first, last = spans[0], spans[-1]
        above, below = min(context, first.old_start), min(context, len(before) - last.old_end)
        hunk = Hunk(
            *_stated(skipped + first.old_start - above, skipped + last.old_end + below),
            *_stated(skipped + first.new_start - above, skipped + last.new_end + below),
        )
        at = first.old_start - above
        for span in spans:
            _extend(hunk, " ", before[at : span.old_start])
            _extend(hunk, "-", before[span.old_start : span.old_end])
            _extend(hunk, "+", after[span.new_start : span.new_end])
            at = span.old_end
        _extend(hunk, " ", before[at : at + below])
        yield hunk


def unified(old_name: str, new_name: str, old: str, new: str, as_seen: Callable[[str], str] = str) -> str:
    """A unified diff; empty if nothing differs. `as_seen` spells the lines that are quoted from `old`."""
    file = PatchedFile(source=old_name, target=new_name)
    file.extend(hunks(old, new))
    for hunk in file:
        for line in hunk.source_lines():
            line.value = as_seen(line.value)
    return str(file)


def _near_each_other(spans: Sequence[Span], gap: int) -> list[list[Span]]:
    groups: list[list[Span]] = []
    for span in spans:
        if groups and span.old_start - groups[-1][-1].old_end <= gap:
            groups[-1].append(span)
        else:
            groups.append([span])
    return groups


def _extend(hunk: Hunk, sign: str, lines: Sequence[str]) -> None:
    hunk.extend(HunkLine(line, sign) for line in lines)
    if lines and not lines[-1].endswith("\n"):
        hunk[-1].value += "\n"
        hunk.append(HunkLine(f"{LINE_VALUE_NO_NEWLINE}\n", LINE_TYPE_NO_NEWLINE))


def _lf_lines(text: str) -> list[str]:
    return io.StringIO(text, newline="\n").readlines()


def _stated(start: int, end: int) -> tuple[int, int]:
    """As a hunk's header has it: an empty range is named by the line above it."""
    return (start + 1 if end > start else start), end - start
