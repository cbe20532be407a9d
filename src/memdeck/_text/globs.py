"""Globs, and lines as in .gitignore. Anyone may have written them, and wcmatch is quick whatever they hold."""

import re
from collections.abc import Callable


def glob_matcher(pattern: str, braces: bool = False, groups: bool = False) -> Callable[[str], bool]:
    """For paths with forward slashes. `**` crosses folders, hidden ones too. Too many braces match nothing."""
    from wcmatch import _wcparse, glob  # Spares `list` 10 ms of 112, where no pattern is needed.

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX | (glob.BRACE if braces else 0)
    flags |= glob.EXTGLOB if groups else 0  # Such as @(a|b).
    try:
        return glob.compile(pattern, flags=flags).match
    except _wcparse.PatternLimitException:
        return lambda _: False


def name_matches(name: str, pattern: str) -> bool:
    """Here a slash is a character like any other."""
    from wcmatch import fnmatch

    return fnmatch.fnmatch(name, pattern, flags=fnmatch.DOTMATCH | fnmatch.FORCEUNIX)


class IgnoreLine:
    """A line as in .gitignore."""

    def __init__(self, line: str, braces: bool = False) -> None:
        """Raises ValueError if it could match nothing."""
        text = line.removeprefix("!").rstrip(" ")
        if text.endswith("\\") and line.endswith(" "):
            text += " "
        ranges = (pair for signs in re.findall(r"\[([^\[\]]*)\]", text) for pair in re.findall("(.)-(.)", signs))
        if (
            not text.strip("/")
            or line.startswith("#")
            or text.endswith("\\")
            or any(low > high for low, high in ranges)
        ):
            raise ValueError(line)
        self.is_negated = line.startswith("!")
        self._is_for_folders = text.endswith(("/", "/**"))
        anywhere = "" if "/" in text.rstrip("/") else "**/"
        inside = "/*" if text.split("/")[-2:] == ["**", ""] else ""
        self._matches = glob_matcher(f"{anywhere}{text.strip('/')}{inside}/**", braces)

    def matches(self, path: str, is_folder: bool = False) -> bool:
        """The path, or a folder above it. It is relative, with forward slashes."""
        return self._matches(path if self._is_for_folders and not is_folder else f"{path}/")
