"""A line as in .gitignore.

pathspec makes one regular expression of it, which takes minutes to fail on `*a*a*a*a*a*a*a*a*a*b`. fnmatch does not.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase


class PathPattern:
    def __init__(self, line: str) -> None:
        """Raises ValueError if it could match nothing."""
        text = re.sub(r"(?<!\\) +\Z", "", line.removeprefix("!"))
        ranges = (pair for signs in re.findall(r"\[([^\[\]]*)\]", text) for pair in re.findall("(.)-(.)", signs))
        if (
            not text.strip("/")
            or line.startswith("#")
            or text.endswith("\\")
            or any(low > high for low, high in ranges)
        ):
            raise ValueError(line)
        self.is_negated = line.startswith("!")
        self._is_for_folders = text.endswith("/")
        parts = [re.sub(r"\\(.)|\[\^", _for_fnmatch, part) for part in text.strip("/").split("/")]
        self._parts = parts if "/" in text.rstrip("/") else ["**", *parts]
        if self._parts[-1] == "**":
            self._parts.append("*")

    def matches(self, path: Sequence[str], is_folder: bool = False) -> bool:
        """The path with these parts, or a folder above it."""
        ends = {0}  # How many of its parts the pattern may have used up so far.
        for part in self._parts:
            if part == "**" and ends:
                ends = set(range(min(ends), len(path) + 1))
            else:
                ends = {end + 1 for end in ends if end < len(path) and fnmatchcase(path[end], part)}
        return any(end < len(path) or is_folder or not self._is_for_folders for end in ends)


def _for_fnmatch(match: re.Match[str]) -> str:
    return "[!" if match[1] is None else f"[{match[1]}]" if match[1] in "*?[" else match[1]
