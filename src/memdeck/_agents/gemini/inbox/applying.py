"""Apply hunks exactly as jsdiff does."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from unidiff.constants import LINE_TYPE_EMPTY, LINE_TYPE_NO_NEWLINE
from unidiff.patch import Hunk
from unidiff.patch import Line as HunkLine

from .grammar import PatchError

_MOST_PADDING = 10_000
_LOST = "\r"  # Converting to CRLF, jsdiff loses a blank context line without its space, and still counts it.


def apply_hunks(text: str, hunks: Sequence[Hunk], as_seen: Callable[[str], str] = str) -> str:
    """Raises PatchError. The patch's lines are compared with `as_seen(text)`, and kept lines come from `text`."""
    seen = as_seen(text)
    lines = text.split("\n")
    compared = list(lines) if seen == text else seen.split("\n")
    _settle_final_newline(hunks[-1], lines, compared)
    result: list[str] = []
    done = drift = 0
    for hunk, body in zip(hunks, _with_line_ends_of(seen, hunks), strict=True):
        stated = hunk.source_start - 1
        at = _locate(body, compared, stated + drift, done)
        drift = at - stated
        result += _padded(lines, done, at)
        last_change = max((number for number, line in enumerate(body) if line.line_type in ("+", "-")), default=-1)
        for line in body[: last_change + 1]:
            if line.is_added:
                result.append(line.value)
            elif line.line_type != _LOST:
                if not line.is_removed:
                    result.append(lines[at])
                at += 1
        done = at
    return "\n".join(result + _padded(lines, done, len(lines)))


def _padded(lines: list[str], start: int, end: int) -> list[str]:
    """jsdiff writes a blank line for each one that lies outside the file."""
    inside = lines[max(start, 0) : max(end, 0)]
    return [""] * (min(end, 0) - start) + inside + [""] * (end - max(start, len(lines)))


def _marked(hunk: Hunk) -> list[tuple[HunkLine, bool]]:
    """Each line of text, and whether a marker below it says that it has no line end."""
    pairs = pairwise([*hunk, HunkLine("", " ")])
    return [
        (line, below.line_type == LINE_TYPE_NO_NEWLINE)
        for line, below in pairs
        if line.line_type != LINE_TYPE_NO_NEWLINE
    ]


def _with_line_ends_of(text: str, hunks: Sequence[Hunk]) -> list[list[HunkLine]]:
    bodies = [_marked(hunk) for hunk in hunks]
    every = [pair for body in bodies for pair in body]
    has_cr = any(line.value.endswith("\r") for line, _ in every)
    has_crlf = "\r" in text and "\r\n" in text
    if not has_cr and has_crlf and text.count("\r\n") == text.count("\n"):
        return [[_with_crlf(*pair) for pair in body] for body in bodies]
    all_crlf = has_cr and all(line.value.endswith("\r") or is_open for line, is_open in every)
    if all_crlf and "\n" in text and not has_crlf:
        return [[HunkLine(line.value.removesuffix("\r"), line.line_type) for line, _ in body] for body in bodies]
    return [[line for line, _ in body] for body in bodies]


def _with_crlf(line: HunkLine, is_open: bool) -> HunkLine:
    sign = _LOST if line.line_type == LINE_TYPE_EMPTY else line.line_type
    return HunkLine(line.value if is_open else f"{line.value}\r", sign)


def _settle_final_newline(last: Hunk, lines: list[str], compared: list[str]) -> None:
    marked = {line.line_type for line, is_open in _marked(last) if is_open} & {"+", "-"}
    if marked and (compared[-1] == "") == ("-" in marked):
        raise PatchError("it is wrong about whether the file ends in a newline")
    for side in (lines, compared):
        if marked == {"+"}:
            side.pop()
        elif marked == {"-"}:
            side.append("")


def _locate(body: Sequence[HunkLine], lines: list[str], stated: int, earliest: int) -> int:
    expected = [line.value for line in body if line.line_type not in ("+", _LOST)]
    if not expected and not -_MOST_PADDING < stated < len(lines) + _MOST_PADDING:
        raise PatchError("it adds lines far outside the file")
    if not expected or (stated >= 0 and lines[stated : stated + len(expected)] == expected):
        return stated
    latest = len(lines) - sum(not line.is_added for line in body)
    places = [at for at in occurrences(expected, lines) if (at <= latest if at > stated else at >= earliest)]
    if not places:
        raise PatchError("the lines it expects are no longer in the file")
    return nearest(places, stated)


def occurrences(wanted: list[str], lines: list[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if line == wanted[0] and lines[at : at + len(wanted)] == wanted]


def nearest(places: Sequence[int], stated: int) -> int:
    return min(places, key=lambda at: (abs(at - stated), at < stated))
