"""Where agents look for instructions: on the way to the root, in rule folders, and below the launch folder."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, takewhile
from pathlib import Path

from .._disk.content import Content
from .._disk.project_view import ProjectView
from .._disk.view import Disk
from .._markdown.document import is_markdown
from .._system.environment import is_below
from .._system.paths import path_key
from .memory import MemoryFile, Status, Verdict, loaded, on_demand

GLOBAL_INSTRUCTIONS = loaded("Global instructions load in every project.")
_SCOPE_KEYS = ("applyto", "apply_to", "glob", "globs", "path", "paths")


def marked_root(disk: Disk, start: Path, markers: Sequence[str] = (".git",)) -> Path:
    """The nearest folder at or above `start` that holds a marker; with none, `start`."""
    return next((folder for folder in folders_up(start) if any(disk.exists(folder / m) for m in markers)), start)


def folders_up(start: Path, top: Path | None = None) -> list[Path]:
    """From `start` up to `top`, with both. Without a top, as far as there are folders."""
    return list(takewhile(lambda folder: top is None or is_below(folder, top), chain([start], start.parents)))


def on_the_way_up(folder: Path, project: Path) -> Verdict:
    return loaded("It is in the launch folder." if folder == project else "It is in a folder above the launch folder.")


def markdown_below(disk: Disk, folder: Path, follow_links: bool = False) -> Iterator[Path]:
    """The files of a folder of rules, commands or notes, at any depth, in the file system's own order."""
    return (path for path in disk.files_below(folder, follow_links) if path.name.endswith(".md"))


def as_rule(file: MemoryFile, patterns: Sequence[str]) -> MemoryFile:
    """With patterns, a rule that would load waits for a file that matches one."""
    if not patterns or file.status is Status.NOT_LOADED:
        return file
    reason = f"It loads when a file matching {', '.join(patterns)} is read."
    return file.with_verdict(on_demand(reason))._replace(patterns=tuple(patterns))


def with_ignored_scope(file: MemoryFile, fields: Collection[str], title: str, right_key: str) -> MemoryFile:
    """For a rule without patterns: note a key in its front matter that was meant to give it some."""
    key = next((key for key in fields if key.lower() in _SCOPE_KEYS and key != right_key), "")
    if not key or file.patterns or right_key in fields:
        return file
    reason = f"{file.reason} {title} ignores its {key}, and reads {right_key}."
    return file._replace(reason=reason, ignored_key=key, right_key=right_key)


def nested_paths(view: ProjectView, name: str) -> list[Path]:
    """What has this name, in any letter case, in the project's subfolders."""
    return [path for path in view.tree.named(name) if path.parent != view.project]


def nested_folders(view: ProjectView, names: Iterable[str]) -> list[Path]:
    """The project's subfolders that hold one of the names, in a letter case that this system takes for it."""
    found = (path for name in names for path in nested_paths(view, name) if path_key(path.name) == path_key(name))
    return sorted({path.parent for path in found})


def why_not_edited(content: Content, path: Path) -> str:
    """Empty for Markdown, which is also what a `.cursorrules` holds unless someone has made it JSON."""
    is_prose = path.name == ".cursorrules" and not content.text.lstrip().startswith("{")
    return "" if is_prose or is_markdown(path) else "it is not Markdown"
