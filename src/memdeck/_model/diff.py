"""Differences between two sequences, and between two texts as hunks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_JUNK_HEURISTIC_FROM = 1_000


class Span(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class DiffHunk(NamedTuple):
    span: Span
    lines: list[tuple[str, str]]  # A sign (space, - or +) and the line with its end.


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


def shared_head(old: str, new: str, marker: str, spared: int) -> int:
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


def hunks(old: str, new: str, context: int = 3) -> Iterator[DiffHunk]:
    """Only LF ends a line here, as in a patch."""
    head = shared_head(old, new, "\n", context + 1)
    skipped = old.count("\n", 0, head)
    for span, lines in _hunks(_lf_lines(old[head:]), _lf_lines(new[head:]), context):
        yield DiffHunk(Span(*(number + skipped for number in span)), lines)


def _hunks(old: Sequence[str], new: Sequence[str], context: int) -> Iterator[DiffHunk]:
    groups: list[list[Span]] = []
    for span in differences(old, new):
        if groups and span.old_start - groups[-1][-1].old_end <= 2 * context:
            groups[-1].append(span)
        else:
            groups.append([span])
    for group in groups:
        first, last = group[0], group[-1]
        above, below = min(context, first.old_start), min(context, len(old) - last.old_end)
        lines: list[tuple[str, str]] = []
        at = first.old_start - above
        for span in group:
            lines += [(" ", line) for line in old[at : span.old_start]]
            lines += [("-", line) for line in old[span.old_start : span.old_end]]
            lines += [("+", line) for line in new[span.new_start : span.new_end]]
            at = span.old_end
        lines += [(" ", line) for line in old[at : at + below]]
        whole = Span(first.old_start - above, last.old_end + below, first.new_start - above, last.new_end + below)
        yield DiffHunk(whole, lines)


def unified(old_name: str, new_name: str, old: str, new: str, as_seen: Callable[[str], str] = str) -> str:
    """A unified diff. `as_seen` spells the lines that are quoted from `old`."""
    out = [f"--- {old_name}\n+++ {new_name}\n"]
    for span, lines in hunks(old, new):
        out.append(f"@@ -{_range(span.old_start, span.old_end)} +{_range(span.new_start, span.new_end)} @@\n")
        for sign, line in lines:
            out.append(sign + (line if sign == "+" else as_seen(line)))
            out.append("" if line.endswith("\n") else "\n\\ No newline at end of file\n")
    return "".join(out)


def _lf_lines(text: str) -> list[str]:
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def _range(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"
