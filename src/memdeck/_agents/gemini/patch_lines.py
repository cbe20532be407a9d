"""Take lines out of a patch, as if its files had never had them."""

import re
from collections.abc import Callable

from .inbox.grammar import HUNK_HEADER

_SECTION = re.compile(r"(?m)^(?=--- .*\n\+\+\+ .*\n@@)")
_HUNK = re.compile(r"(?m)^(?=@@ )")


def without_lines(patch: str, unwanted_in: Callable[[str], set[int]]) -> str:
    """The patch without the lines that `unwanted_in` numbers in a text; empty if it then changes nothing."""
    opening, *sections = _SECTION.split(patch)
    kept = []
    for section in sections:
        names, *hunks = _HUNK.split(section)
        if left := "".join(_hunk_without(hunk, unwanted_in) for hunk in hunks):
            kept.append(names + left)
    return "".join([opening, *kept]) if kept or not sections else ""


def _hunk_without(hunk: str, unwanted_in: Callable[[str], set[int]]) -> str:
    top, *body = re.findall(r".*\n|.+", hunk)
    gone: set[int] = set()
    for signs in (" -\r\n", " +\r\n"):
        side = [number for number, line in enumerate(body) if line[0] in signs]
        gone |= {side[at] for at in unwanted_in("".join(body[number][1:] or "\n" for number in side)) if at < len(side)}
    header = HUNK_HEADER.match(top)
    if not gone or not header:
        return hunk
    ranges = []
    for start, length, other_sign in ((header[1], header[2], "+"), (header[3], header[4], "-")):
        had = int(length or 1)
        left = had - sum(body[number][0] != other_sign for number in gone)
        ranges.append(f"{int(start) - (had > 0 >= left)},{max(left, 0)}")  # An empty range names the line before it.
    # The marker of a missing line end goes with the line above it.
    lines = [line for at, line in enumerate(body) if at not in gone and not (line[0] == "\\" and at - 1 in gone)]
    changes = any(line[0] in "+-" for line in lines)
    return "".join([f"@@ -{ranges[0]} +{ranges[1]} @@", top[header.end() :], *lines]) if changes else ""
