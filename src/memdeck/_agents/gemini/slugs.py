"""Which folder under `tmp` holds a project's private memory."""

import hashlib
import itertools
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ..._disk.content import Content
from ..._disk.view import Disk
from ..._system.paths import child_of, is_absolute, respelled
from ..._text.structured import json_or_empty, string
from ..agent import KnownProject

MARKER = ".project_root"


@lru_cache(maxsize=1)  # Spares the project list 250 ms of 1,480.
def _registered(registry: Content) -> dict[str, str]:
    """Each project's slug; empty if any is invalid, as Gemini CLI then starts afresh."""
    found = json_or_empty(registry.as_utf8).get("projects")
    is_valid = isinstance(found, dict) and all(re.fullmatch(r"[a-z0-9-]+", string(slug)) for slug in found.values())
    return found if found and is_valid else {}


def _spelled(project: Path | str) -> str:
    """As Gemini CLI records it: on Windows in lower case, and on macOS as it is."""
    return os.path.normcase(os.path.normpath(project))


def _hashed(project: Path) -> str:
    return hashlib.sha256(os.fsencode(project)).hexdigest()


class Slugs:
    def __init__(self, disk: Disk, runtime: Path) -> None:
        self._disk = disk
        self._runtime = runtime
        self.tmp = child_of(runtime, "tmp")
        self._bases = (self.tmp, child_of(runtime, "history"))

    @property
    def _registry(self) -> dict[str, str]:
        return _registered(self._disk.read(child_of(self._runtime, "projects.json")))

    def folder(self, project: Path) -> Path:
        if project.parent == self.tmp:
            return project
        slug = self._registry.get(_spelled(project))
        if slug and not self._is_taken(slug, project):
            return self.tmp / slug
        for base in self._bases:
            for slug in self._disk.names(base):
                if self._owner(base, slug) == _spelled(project):
                    return self.tmp / slug
        stem = re.sub(r"[^a-z0-9]+", "-", project.name.lower()).strip("-") or "project"
        others = {slug for path, slug in self._registry.items() if path != _spelled(project)}
        candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(1)))
        return self.tmp / next(slug for slug in candidates if slug not in others and not self._is_taken(slug, project))

    def hash_folder(self, project: Path) -> Path:
        """Where builds from before slugs kept it."""
        return self.tmp / _hashed(project)

    def is_migration_due(self, project: Path) -> bool:
        return self._disk.exists(self.hash_folder(project)) and set(self._disk.names(self.folder(project))) <= {MARKER}

    def known(self) -> Iterator[KnownProject]:
        paths = {slug: path for path, slug in self._registry.items() if is_absolute(path) and "\0" not in path}
        for slug in self._disk.names(self.tmp):
            if owner := self._owner(self.tmp, slug):
                paths[slug] = owner
        projects = {slug: Path(respelled(path)) for slug, path in paths.items()}
        yield from (KnownProject(project, self.tmp / f"{slug}/memory") for slug, project in projects.items())
        hashed = set(map(_hashed, projects.values()))
        for slug in self._disk.names(self.tmp):
            if slug not in paths and slug not in hashed and self._disk.entries(self.tmp / slug / "memory"):
                yield KnownProject(self.tmp / slug, self.tmp / slug / "memory")

    def _owner(self, base: Path, slug: str) -> str | None:
        content = self._disk.read(base / f"{slug}/{MARKER}")
        return _spelled(content.text.strip().replace("\0", "")) if content.data is not None else None

    def _is_taken(self, slug: str, project: Path) -> bool:
        return any(self._owner(base, slug) not in (None, _spelled(project)) for base in self._bases)
