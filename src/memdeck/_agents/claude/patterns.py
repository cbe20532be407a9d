"""The patterns that keep a file from loading: `claudeMdExcludes`, `Read(...)` in `permissions.deny`, and `paths:`."""

import contextlib
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from ..._system.environment import is_below, real
from ..._system.paths import is_absolute, slashed
from ..._text.globs import IgnoreLine, glob_matcher


class Exclusions:
    def __init__(self, patterns: Iterable[str]) -> None:
        self._globs = [
            (text, _picomatch(glob)) for text in map(slashed, patterns) for glob in {text, _through_links(text)}
        ]

    def matching(self, path: Path) -> str:
        return next((text for text, matches in self._globs if matches(slashed(path))), "")


class Denials:
    """The `Read(...)` rules of `permissions.deny`. Each is a `.gitignore` line in some folder, in any letter case."""

    def __init__(self, rules: Iterable[tuple[str, Path]], project: Path, home: Path) -> None:
        """A rule comes with the folder that a leading `/` stands for in its settings file."""
        self._rules: list[tuple[str, Path, IgnoreLine]] = []
        for rule, own in rules:
            if written := re.fullmatch(r"Read\((.+)\)", "Read(//**)" if rule in ("Read", "Read(*)") else rule):
                anchors = {"//": Path("/"), "~/": home, "/": own}
                anchor = next((anchor for anchor in anchors if written[1].startswith(anchor)), "")
                line = f"/{written[1].removeprefix(anchor)}" if anchor else written[1].removeprefix("./")
                folder = anchors.get(anchor, project)
                if anchor == "//" and project.drive:
                    folder, line = _on_a_drive(line, project)
                with contextlib.suppress(ValueError):
                    self._rules.append((rule, real(folder), IgnoreLine(line.removesuffix("/**").lower() or "**")))

    def matching(self, path: Path) -> str:
        """By its own name, or by where it leads."""
        return self._last_match(path) or self._last_match(real(path)) if self._rules else ""

    def _last_match(self, path: Path) -> str:
        for rule, folder, line in reversed(self._rules):
            if is_below(path, folder) and line.matches(slashed(path.relative_to(folder)).lower()):
                return "" if line.is_negated else rule
        return ""


def _picomatch(glob: str) -> Callable[[str], bool]:
    """A glob as the library picomatch reads it, which differs from a shell in each way below."""
    if glob.startswith("!") and not glob.startswith("!("):
        matches = _picomatch(glob[1:])
        return lambda path: not matches(path)
    glob = re.sub(r"^\*\*\.", "**/*.", glob)  # `**.md` is in any folder.
    glob = re.sub(r"(?<![@?*+!])(\([^()]*\))([?+]?)", lambda group: f"{group[2] or '@'}{group[1]}", glob)
    glob = glob.replace("[!", "[\\!")  # Only ^ negates a class.
    if glob.endswith("/**"):
        glob = f"{glob[:-3]}{{,/**}}"
    return glob_matcher(glob, braces=True, groups=True)


def _on_a_drive(line: str, project: Path) -> tuple[Path, str]:
    """The folder and the line for an absolute rule on Windows, where `//c/Users` stands for `C:\\Users`."""
    if drive := re.match(r"/([A-Za-z])(/.*)", line):
        return Path(f"{drive[1]}:/"), drive[2]
    return Path(project.anchor), line


def _through_links(glob: str) -> str:
    """The glob with the folder above its last fixed name resolved, as Claude Code does."""
    fixed = re.split(r"[*?{\[]", glob)[0]
    folder = os.path.dirname(fixed.rstrip("/"))
    is_below_root = is_absolute(glob) and os.path.splitdrive(folder)[1].strip("/")
    return slashed(real(folder)) + glob.removeprefix(folder) if is_below_root else glob
