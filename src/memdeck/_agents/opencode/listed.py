"""The files that the `instructions` setting lists, by their paths or by globs.

OpenCode takes a glob's matches in the file system's order, and memdeck by name.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..._disk.repository import top_of
from ..._system.environment import is_below
from ..._system.paths import is_absolute, slashed
from ..._text import limits
from ..._text.globs import glob_matcher
from ..._text.structured import json_object, strings
from ..finder import Finder
from ..folders import why_not_edited
from ..memory import MemoryFile, Tier, loaded
from .inherited import usual_config

_SETTINGS = ("opencode.json", "opencode.jsonc")
_NOT_ENTERED = (".git", "node_modules")


class Listed:
    def __init__(self, finder: Finder, folders: Sequence[Path]) -> None:
        """`folders` are the project's, from the launch folder up."""
        self._finder = finder
        self._disk = finder.disk
        self._folders = folders
        self._folders_left = limits.GLOBBED_FOLDERS

    def files(self) -> Iterator[MemoryFile]:
        finder = self._finder
        for settings, is_the_users in self._settings_files():
            verdict = loaded(f"The instructions setting of {settings} lists it.")
            for path in (path for entry in self._entries(settings) for path in self._matches(settings, entry)):
                is_inside = is_below(path, top_of(finder.project))
                tier = Tier.GLOBAL if is_the_users and not is_inside else Tier.PROJECT
                locked = "" if is_inside or is_the_users else "a project's settings name it, and it is outside"
                yield finder.file(tier, path, verdict, locked=locked or why_not_edited(self._disk.read(path), path))

    def _settings_files(self) -> Iterator[tuple[Path, bool]]:
        """In OpenCode's order, each with whether it is the user's own."""
        env = self._finder.env
        usual = [usual_config(env) / name for name in ("config.json", *_SETTINGS)]
        last = [path for path in usual if self._entries(path)][-1:]  # These replace each other's list. The rest add up.
        yield from ((path, True) for path in filter(None, [*last, env.path("OPENCODE_CONFIG")]))
        project = [*reversed(self._folders), *(folder / ".opencode" for folder in self._folders)]
        yield from ((folder / name, False) for folder in project for name in _SETTINGS)
        own = filter(None, [env.home / ".opencode", env.path("OPENCODE_CONFIG_DIR")])
        yield from ((folder / name, True) for folder in own for name in _SETTINGS)

    def _entries(self, settings: Path) -> list[str]:
        def read(path: Path) -> dict[str, object]:
            content = self._disk.read(path)
            if content.error:
                raise ValueError(content.error)
            return json_object(content.text or "{}", comments=True, trailing_commas=True)

        consequence = "The instructions that it lists are not known."
        return strings(self._finder.read_settings(settings, consequence, read).get("instructions"))

    def _matches(self, settings: Path, entry: str) -> Iterator[Path]:
        if entry.startswith(("http://", "https://")):
            self._finder.report(f"{settings}: it lists a URL, whose text OpenCode fetches and memdeck does not.")
        elif entry.startswith("~/") or is_absolute(entry):  # Only its last name may be a glob.
            path = self._finder.env.home / entry[2:] if entry.startswith("~/") else Path(entry)
            yield from self._glob(path.parent, [path.name])
        else:
            for folder in self._folders:
                yield from self._glob(folder, slashed(entry).split("/"))
        if self._folders_left <= 0:
            self._finder.report(f"{settings}: its globs were tried in {limits.GLOBBED_FOLDERS:,} folders, and no more.")

    def _glob(self, path: Path, parts: Sequence[str]) -> Iterator[Path]:
        """Through the scan's view of the disk, which a preview can imagine and the app can watch."""
        if not parts:
            if self._disk.read(path).exists and not os.path.isdir(path):
                yield Path(os.path.normpath(path))
        elif set(parts[0]).isdisjoint("*?[{"):
            yield from self._glob(path / parts[0], parts[1:])
        elif self._folders_left > 0:
            self._folders_left -= 1
            entries = sorted(self._disk.entries(path))
            if parts[0] == "**":
                yield from self._glob(path, parts[1:] or ["*"])
                inner = (e.name for e in entries if e.is_folder and not e.is_link and e.name not in _NOT_ENTERED)
                yield from (found for name in inner for found in self._glob(path / name, parts))
            else:
                matches = glob_matcher(parts[0], braces=True)
                names = (e.name for e in entries if matches(e.name) and e.is_folder == (len(parts) > 1))
                yield from (found for name in names for found in self._glob(path / name, parts[1:]))
