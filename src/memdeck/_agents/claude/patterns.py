"""The patterns that keep a file from loading: `claudeMdExcludes`, `Read(...)` in `permissions.deny`, and `paths:`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..._disk.project_view import ProjectView
from ..._disk.tree import Tree
from ..._system.environment import is_below, real
from ..._system.paths import is_absolute, slashed


class Exclusions:
    def __init__(self, patterns: Iterable[str]) -> None:
        spelled = map(slashed, patterns)
        self._globs = [(text, _compiled(glob)) for text in spelled for glob in {text, _through_links(text)}]

    def matching(self, path: Path) -> str:
        return next((text for text, glob in self._globs if glob.fullmatch(slashed(path))), "")


class Denials:
    """Each is a line of a `.gitignore` in some folder, and letter case is ignored."""

    def __init__(self, rules: Iterable[tuple[str, Path]], project: Path, home: Path) -> None:
        """A rule comes with the folder that a leading `/` stands for in its settings file."""
        self._rules: list[tuple[str, Path, str]] = []
        for rule, own in rules:
            if written := re.fullmatch(r"Read\((.+)\)", "Read(//**)" if rule in ("Read", "Read(*)") else rule):
                anchors = {"//": Path("/"), "~/": home, "/": own}
                anchor = next((anchor for anchor in anchors if written[1].startswith(anchor)), "")
                line = f"/{written[1].removeprefix(anchor)}" if anchor else written[1].removeprefix("./")
                folder = anchors.get(anchor, project)
                if anchor == "//" and project.drive:
                    folder, line = _on_a_drive(line, project)
                self._rules.append((rule, real(folder), line.removesuffix("/**").lower() or "**"))

    def matching(self, path: Path) -> str:
        """By its own name, or by where it leads."""
        return self._last_match(path) or self._last_match(real(path)) if self._rules else ""

    def _last_match(self, path: Path) -> str:
        for rule, folder, line in reversed(self._rules):
            if is_below(path, folder) and _matches(line.removeprefix("!"), slashed(path.relative_to(folder)).lower()):
                return "" if line.startswith("!") else rule
        return ""


def matches_a_file(patterns: Iterable[str], folder: Path, view: ProjectView) -> bool:
    """A rule's `paths:` are lines of a `.gitignore` in `folder`, with braces."""
    tree = view.tree if view.tree.is_walked else Tree.walk(folder, view.env, (), lambda: None)
    globs = []
    for pattern in (pattern.removesuffix("/**").rstrip("/") for pattern in patterns):
        anywhere = "" if "/" in pattern else "**/"
        globs.append(_compiled(f"{anywhere}{pattern.removeprefix('/')}".lower()))
    names = (slashed(path.relative_to(folder)).lower() for path in tree.paths() if path.is_relative_to(folder))
    return not tree.is_complete or any(glob.fullmatch(name) for name in names for glob in globs)


def _on_a_drive(line: str, project: Path) -> tuple[Path, str]:
    """On Windows, `//c/Users` stands for `C:\\Users`."""
    if drive := re.match(r"/([A-Za-z])(/.*)", line):
        return Path(f"{drive[1]}:/"), drive[2]
    return Path(project.anchor), line


def _matches(line: str, name: str) -> bool:
    # Most rules are about secrets and fit no memory file. Their words show that, and pathspec is slow to load.
    if not all(word in name for word in re.findall(r"\w+", re.sub(r"\[.*\]", "*", line))):
        return False
    from pathspec import PathSpec

    try:
        return PathSpec.from_lines("gitignore", [line], backend="simple").match_file(name)
    except ValueError:
        return False


def _through_links(glob: str) -> str:
    """Claude Code resolves the folder above the last name that comes before any wildcard."""
    fixed = re.split(r"[*?{\[]", glob)[0]
    folder = os.path.dirname(fixed.rstrip("/"))
    is_below_root = is_absolute(glob) and os.path.splitdrive(folder)[1].strip("/")
    return slashed(real(folder)) + glob.removeprefix(folder) if is_below_root else glob


def _compiled(glob: str) -> re.Pattern[str]:
    """`**` crosses folders, hidden ones too; braces and character classes work."""
    simple = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts, depth = [], 0
    for token in re.findall(r"(?:\*\*/)+|\*+|\[[^\]/]+\]|\\.|.", glob, re.DOTALL):
        if token[0] in "*?":
            parts.append(simple[token[-3:] if token.endswith("/") else token[:2]])
        elif token == "{" or (token in ",}" and depth):
            depth += {"{": 1, "}": -1}.get(token, 0)
            parts.append({"{": "(?:", ",": "|", "}": ")"}[token])
        elif len(token) > 2:
            parts.append("[" + re.sub(r"^!", "^", token[1:-1]).replace("[", r"\[") + "]")
        else:
            parts.append(re.escape(token[-1]))
    try:
        return re.compile("".join(parts))
    except re.error:
        return re.compile(re.escape(glob))
