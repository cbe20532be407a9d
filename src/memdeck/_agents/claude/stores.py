"""Which folder under `projects` belongs to which project."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..._disk.repository import main_checkout
from ..._disk.view import Disk
from ..._system.environment import real
from ..._system.paths import composed, is_absolute, path_key, respelled
from ..._text.structured import string
from ..agent import KnownProject
from ..dashed_names import dashed, folders_of_chat, paths_in, spelled
from ..javascript import utf16_units

_LONGEST_NAME = 200


def folder_name(path: Path | str) -> str:
    name = dashed(str(path))
    if len(name) <= _LONGEST_NAME:
        return name
    data, number = utf16_units(str(path)), 0
    for high, low in zip(data[::2], data[1::2], strict=True):
        number = (number * 31 + high * 256 + low) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:_LONGEST_NAME]}-{digits}"


def name_under(projects: Path, project: Path) -> str:
    """The project's folder name. On macOS Claude Code composes the accents first; some releases did not."""
    name, as_on_disk = folder_name(composed(project)), folder_name(project)
    is_other = name != as_on_disk and not os.path.isdir(projects / name) and os.path.isdir(projects / as_on_disk)
    return as_on_disk if is_other else name


def known_projects(disk: Disk, config: Path, state_file: Path) -> Iterator[KnownProject]:
    """Each project with its store. A folder's name gives no path back, so likely paths are turned into names."""
    projects = config / "projects"
    registered = _by_name(filter(is_absolute, _registered(state_file)))
    prompted: dict[str, list[str]] | None = None
    for name in disk.names(projects):
        store = projects / name / "memory"
        paths = registered.pop(path_key(name), [])
        if not paths:
            if prompted is None:
                prompted = _by_name(paths_in(config / "history.jsonl", "project"))
            paths = prompted.get(path_key(name)) or _from_transcripts(disk, projects / name) or list(spelled(name))
        yield from (KnownProject(path, store) for path in _users_of_one_store(paths))
        if not paths and disk.entries(store):
            yield KnownProject(projects / name, store)
    for paths in registered.values():
        store = projects / folder_name(paths[0]) / "memory"
        yield from (KnownProject(path, store) for path in _users_of_one_store(paths))


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in dict.fromkeys(paths):
        found.setdefault(path_key(folder_name(path)), []).append(path)
    return found


def _users_of_one_store(names: Sequence[str]) -> list[Path]:
    """Of paths that are spelled alike. One that is gone would make the others' memory look abandoned."""
    paths = list(dict.fromkeys(Path(respelled(name)) for name in names))
    if len(paths) < 2:
        return paths
    existing = [path for path in paths if os.path.isdir(path)]
    return [path for path in existing if path == main_checkout(path)] or existing or paths


def _registered(state_file: Path) -> list[str]:
    # Read past the scan's size limit: this file grows to many megabytes.
    try:
        return (
            [path for path in json.loads(state_file.read_bytes())["projects"] if string(path)]
            if state_file.is_file()
            else []
        )
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []


def _from_transcripts(disk: Disk, folder: Path) -> list[str]:
    names = [name for name in disk.names(folder) if name.endswith(".jsonl")][:3]
    ran_in = dict.fromkeys(Path(cwd) for name in names for cwd in folders_of_chat(folder / name))
    paths = (str(path) for cwd in ran_in for path in (cwd, *cwd.parents))
    return _by_name(paths).get(path_key(folder.name), [])


def sharing_store(checkout: Path) -> list[Path]:
    """The other projects whose path Claude Code spells the same, such as `my-app` and `my_app`."""
    alike = map(Path, spelled(folder_name(checkout)))
    return sorted(path for path in alike if path != checkout and path == real(path) == main_checkout(path))
