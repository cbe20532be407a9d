"""Read and apply a unified diff by the rules of jsdiff, the library that Gemini CLI uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

HUNK_HEADER = re.compile(r"@@ -(\d{1,15})(?:,(\d{1,15}))? \+(\d{1,15})(?:,(\d{1,15}))? @@")
_BODY_STARTS = re.compile(r"(---|\+\+\+|@@)\s")
_FILE_HEADER = re.compile(r"(---|\+\+\+)\s")
_NEXT_SECTION = re.compile(r"(Index:|diff|---|\+\+\+)\s|={67}")
_MOST_PADDING = 10_000
_LOST = "\r"  # Converting to CRLF, jsdiff loses a blank context line without its space, and still counts it.


class PatchError(ValueError):
    """The patch cannot be read or placed; the message says why."""


class Line(NamedTuple):
    sign: str  # " ", "-" or "+"; empty for a blank context line that lacks its space.
    text: str
    no_newline: bool = False


class Hunk(NamedTuple):
    start: int  # The line it claims to begin at, from 0.
    lines: tuple[Line, ...]


class Section(NamedTuple):
    old_name: str
    new_name: str
    hunks: tuple[Hunk, ...]


def parse_patch(text: str) -> list[Section]:
    lines = text.split("\n")
    sections: list[Section] = []
    at = 0
    while at < len(lines):
        while at < len(lines) and not _BODY_STARTS.match(lines[at]):
            at += 1
        names = {"---": "", "+++": ""}
        for _ in names:
            if at < len(lines) and _FILE_HEADER.match(lines[at]):
                names[lines[at][:3]] = header_name(lines[at])
                at += 1
        hunks: list[Hunk] = []
        while at < len(lines) and not _NEXT_SECTION.match(lines[at]):
            if lines[at].startswith("@@"):
                hunk, at = _read_hunk(lines, at)
                hunks.append(hunk)
            elif lines[at]:
                raise PatchError(
                    f"line {at + 1} is outside any hunk (a count is too low, or it is not part of the diff)"
                )
            else:
                at += 1
        if not hunks:
            raise PatchError("it has a file header with no hunk" if sections else "it has no hunks")
        if not all(names.values()):
            raise PatchError("a hunk has no --- and +++ lines that name its file")
        sections.append(Section(names["---"], names["+++"], tuple(hunks)))
    return sections


def header_name(line: str) -> str:
    name = line[3:].strip().split("\t")[0].replace("\\\\", "\\")
    if name.startswith('"') and name.endswith('"'):
        name = name[1:-1]
    return name[2:] if name.startswith(("a/", "b/")) else name


def _read_hunk(lines: Sequence[str], top: int) -> tuple[Hunk, int]:
    """The gate in front of unidiff, which alone would drop lines past a count that is too low."""
    header = HUNK_HEADER.search(lines[top])
    if not header:
        raise PatchError(f"the hunk header on line {top + 1} has no line numbers")
    stated = int(header[2] or 1), int(header[4] or 1)
    old = new = 0
    at = top + 1
    while at < len(lines) and (old < stated[0] or new < stated[1] or lines[at].startswith("\\")):
        sign = lines[at][:1] or (" " if at < len(lines) - 1 else "")
        if sign not in (" ", "-", "+", "\\"):
            raise PatchError(f"the hunk on line {top + 1} is shorter than its counts say")
        old += sign in " -"
        new += sign in " +"
        at += 1
    if any(
        counted != claimed and (counted, claimed) != (0, 1) for counted, claimed in zip((old, new), stated, strict=True)
    ):
        raise PatchError(f"the counts of the hunk on line {top + 1} are wrong")
    return Hunk(int(header[1]) - bool(stated[0]), _hunk_lines(lines[top + 1 : at], old, new)), at


def _hunk_lines(raw: Sequence[str], old: int, new: int) -> tuple[Line, ...]:
    from unidiff.patch import PatchSet

    body = [
        (line, after.startswith("\\")) for line, after in zip(raw, [*raw[1:], ""], strict=False) if line[:1] != "\\"
    ]
    if not body:
        return ()
    source = ["--- old\n", "+++ new\n", f"@@ -1,{old} +1,{new} @@\n", *(f"{line or ' '}\n" for line, _ in body)]
    return tuple(
        Line(read.line_type if line else "", read.value[:-1], marked)
        for read, (line, marked) in zip(PatchSet(source)[0][0], body, strict=True)
    )


def apply_hunks(text: str, hunks: Sequence[Hunk], as_seen: Callable[[str], str] = str) -> str:
    """Raises PatchError. The patch's lines are compared with `as_seen(text)`, and kept lines come from `text`."""
    seen = as_seen(text)
    hunks = _with_line_ends_of(seen, hunks)
    lines = text.split("\n")
    compared = list(lines) if seen == text else seen.split("\n")
    _settle_final_newline(hunks[-1], lines, compared)
    result: list[str] = []
    done = drift = 0
    for hunk in hunks:
        at = _locate(hunk, compared, hunk.start + drift, done)
        drift = at - hunk.start
        result += _padded(lines, done, at)
        last_change = max((number for number, line in enumerate(hunk.lines) if line.sign in ("+", "-")), default=-1)
        for line in (line for line in hunk.lines[: last_change + 1] if line.sign != _LOST):
            if line.sign != "-":
                result.append(line.text if line.sign == "+" else lines[at])
            at += line.sign != "+"
        done = at
    return "\n".join(result + _padded(lines, done, len(lines)))


def _padded(lines: list[str], start: int, end: int) -> list[str]:
    """jsdiff writes a blank line for each one that lies outside the file."""
    inside = lines[max(start, 0) : max(end, 0)]
    return [""] * (min(end, 0) - start) + inside + [""] * (end - max(start, len(lines)))


def _with_line_ends_of(text: str, hunks: Sequence[Hunk]) -> Sequence[Hunk]:
    every = [line for hunk in hunks for line in hunk.lines]
    has_cr = [line.text.endswith("\r") for line in every]
    if "\r\n" in text and text.count("\r\n") == text.count("\n") and not any(has_cr):
        return [Hunk(start, tuple(map(_with_crlf, lines))) for start, lines in hunks]
    all_crlf = any(has_cr) and all(cr or line.no_newline for cr, line in zip(has_cr, every, strict=True))
    if "\n" in text and "\r\n" not in text and all_crlf:
        return [
            Hunk(start, tuple(line._replace(text=line.text.removesuffix("\r")) for line in lines))
            for start, lines in hunks
        ]
    return hunks


def _with_crlf(line: Line) -> Line:
    return Line(line.sign or _LOST, line.text + "\r" * (not line.no_newline), line.no_newline)


def _settle_final_newline(last: Hunk, lines: list[str], compared: list[str]) -> None:
    marked = {line.sign for line in last.lines if line.no_newline} & {"+", "-"}
    if marked and (compared[-1] == "") == ("-" in marked):
        raise PatchError("it is wrong about whether the file ends in a newline")
    for side in (lines, compared):
        if marked == {"+"}:
            side.pop()
        elif marked == {"-"}:
            side.append("")


def _locate(hunk: Hunk, lines: list[str], stated: int, earliest: int) -> int:
    expected = [line.text for line in hunk.lines if line.sign not in ("+", _LOST)]
    if not expected and not -_MOST_PADDING < stated < len(lines) + _MOST_PADDING:
        raise PatchError("it adds lines far outside the file")
    if not expected or (stated >= 0 and lines[stated : stated + len(expected)] == expected):
        return stated
    latest = len(lines) - sum(line.sign != "+" for line in hunk.lines)
    places = [at for at in occurrences(expected, lines) if (at <= latest if at > stated else at >= earliest)]
    if not places:
        raise PatchError("the lines it expects are no longer in the file")
    return nearest(places, stated)


def occurrences(wanted: list[str], lines: list[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if line == wanted[0] and lines[at : at + len(wanted)] == wanted]


def nearest(places: Sequence[int], stated: int) -> int:
    return min(places, key=lambda at: (abs(at - stated), at < stated))
