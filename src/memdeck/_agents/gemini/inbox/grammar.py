"""Let through to unidiff only the patches that jsdiff, the library that Gemini CLI uses, would read."""

from collections.abc import Sequence
from typing import NamedTuple

from unidiff.constants import LINE_TYPE_EMPTY, LINE_TYPE_NO_NEWLINE, LINE_VALUE_NO_NEWLINE
from unidiff.patch import Hunk, PatchSet

from ...._system.paths import is_absolute
from ...._text.patterns import on_first_use

HUNK_HEADER = on_first_use(r"@@ -(\d{1,15})(?:,(\d{1,15}))? \+(\d{1,15})(?:,(\d{1,15}))? @@")
_BODY_STARTS = on_first_use(r"(---|\+\+\+|@@)\s")
_FILE_HEADER = on_first_use(r"(---|\+\+\+)\s")
_NEXT_SECTION = on_first_use(r"(Index:|diff|---|\+\+\+)\s|={67}")


class PatchError(ValueError):
    """The patch cannot be read or placed; the message says why."""


class Section(NamedTuple):
    """Its hunks' lines have no line ends. As in jsdiff, `source_start` counts from 1 even for an empty range."""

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
    start = int(header[1]) if stated[0] else int(header[1]) + 1
    return _parsed(f"@@ -{start},{old} +{start},{new} @@", lines[top + 1 : at]), at


def _parsed(header: str, body: Sequence[str]) -> Hunk:
    # jsdiff takes a marker in any words, and passes over one that marks no line.
    body = [line for line, above in zip(body, ["\\", *body], strict=False) if line[:1] != "\\" or above[:1] != "\\"]
    marker = LINE_TYPE_NO_NEWLINE + LINE_VALUE_NO_NEWLINE
    source = [marker if line.startswith("\\") else line or " " for line in body]
    hunk: Hunk = PatchSet(["--- old", "+++ new", header, *source])[0][0]
    for line, written in zip(hunk, body, strict=True):
        if not written:
            line.line_type = LINE_TYPE_EMPTY  # A blank context line without its space, which CRLF makes matter.
    return hunk


def sides_of(text: str) -> list[str]:
    """What any patch quotes of its files, before and after, however broken it is."""
    lines = [line for line in text.split("\n") if not (line[:4] in ("--- ", "+++ ") and is_absolute(line[4:]))]
    return ["\n".join(line[1:] if line[:1] in signs else "" for line in lines) for signs in (" -", " +")]
