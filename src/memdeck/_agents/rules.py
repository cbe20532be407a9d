"""The patterns of a rule that loads only with some files."""

import contextlib
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from .._disk.project_view import ProjectView
from .._disk.tree import Tree
from .._system.environment import is_below
from .._system.paths import slashed
from .._text.globs import IgnoreLine
from .memory import MemoryFile
from .parts import OnDemandPlace


def split_patterns(written: str) -> list[str]:
    return [part.strip() for part in re.split(r",(?![^{]*\})", written) if part.strip()]


def rule_with_paths(folder: str, example: str) -> OnDemandPlace:
    def place(patterns: str, name: str) -> tuple[str, str]:
        plain = (pattern.removeprefix("./") for pattern in split_patterns(patterns))  # With `./` it matches nothing.
        listed = "".join(f"  - {json.dumps(pattern, ensure_ascii=False)}\n" for pattern in plain)
        return f"{folder}/{name}.md", f"---\npaths:\n{listed}---\n"

    return OnDemandPlace("A rule with paths:", f"The files that it is about, such as {example}", place)


def why_unmatched(patterns: Sequence[str], folder: Path, view: ProjectView, is_anchored: bool = False) -> str:
    """Empty if they may match a file. If `is_anchored`, even a pattern without a slash starts at `folder`."""
    lines = [f"/{pattern.removeprefix('./')}" for pattern in patterns] if is_anchored else patterns
    if not patterns or not is_below(folder, view.project) or matches_a_file(lines, folder, view):
        return ""
    return f"No file matches {', '.join(patterns)}."


def why_unmatched_anywhere(file: MemoryFile, view: ProjectView) -> str:
    """For an agent of which it is not known where a rule's patterns start: each folder above the rule is tried."""
    folders = (folder for folder in file.path.parents if is_below(folder, view.project))
    reasons = [why_unmatched(file.patterns, folder, view) for folder in folders]
    return reasons[0] if reasons and all(reasons) else ""


def matches_a_file(patterns: Iterable[str], folder: Path, view: ProjectView) -> bool:
    """Whether a rule's `paths:` may match anything. They are lines of a `.gitignore` in `folder`, with braces."""
    tree = view.tree if view.tree.is_walked else Tree.walk(folder, view.env, (), lambda: None)
    lines = []
    for pattern in patterns:
        with contextlib.suppress(ValueError):
            lines.append(IgnoreLine(pattern.removesuffix("/**").rstrip("/").lower(), braces=True))
    names = (slashed(path.relative_to(folder)).lower() for path in tree.paths() if path.is_relative_to(folder))
    return not tree.is_complete or any(line.matches(name) and not line.is_negated for name in names for line in lines)
