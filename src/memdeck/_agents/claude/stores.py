"""Which folder under `projects` belongs to which project."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ..._disk.repository import main_checkout
from ..._disk.view import Disk
from ..._system.environment import real
from ..._system.paths import composed, is_absolute, path_key, respelled
from ..._text.structured import string
from ..agent import KnownProject
from ..javascript import utf16_units

_LONGEST_NAME = 200
_TRANSCRIPT_LINES = 20
_LONGEST_LINE = 1 << 20


def folder_name(path: Path | str) -> str:
    name = _dashed(str(path))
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


def _dashed(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", text)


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
                prompted = _by_name(_values(config / "history.jsonl", "project"))
            paths = prompted.get(path_key(name)) or _from_transcripts(disk, projects / name) or list(_spelled(name))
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


def _values(path: Path, key: str, lines: int | None = None) -> Iterator[str]:
    pattern = re.compile(rb'"%s":\s*("(?:[^"\\]|\\.)*")' % key.encode())
    try:
        if path.is_file():
            with open(path, "rb") as file:
                for line in islice(iter(lambda: file.readline(_LONGEST_LINE), b""), lines):
                    yield from filter(is_absolute, map(string, map(json.loads, pattern.findall(line))))
    except (OSError, ValueError):
        return


def folders_of_chat(transcript: Path) -> Iterator[str]:
    """Where its first rows say that it ran."""
    return _values(transcript, "cwd", _TRANSCRIPT_LINES)


def _from_transcripts(disk: Disk, folder: Path) -> list[str]:
    names = [name for name in disk.names(folder) if name.endswith(".jsonl")][:3]
    ran_in = dict.fromkeys(Path(cwd) for name in names for cwd in folders_of_chat(folder / name))
    paths = (str(path) for cwd in ran_in for path in (cwd, *cwd.parents))
    return _by_name(paths).get(path_key(folder.name), [])


def sharing_store(checkout: Path) -> list[Path]:
    """The other projects whose path Claude Code spells the same, such as `my-app` and `my_app`."""
    alike = map(Path, _spelled(folder_name(checkout)))
    return sorted(path for path in alike if path != checkout and path == real(path) == main_checkout(path))


def _spelled(name: str) -> Iterator[str]:
    """The folders on disk that have this name under `projects`. `C--` stands for a drive."""
    top = next((top for top in ("/", f"{name[:1]}:\\") if is_absolute(top) and name.startswith(_dashed(top))), None)
    return _on_disk(top, name[len(top) :]) if top else iter(())


def _on_disk(folder: str, rest: str) -> Iterator[str]:
    """Descend into each folder whose name spells the beginning of `rest`."""
    try:
        names = os.listdir(folder)
    except OSError:
        return
    for name in names:
        path, dashed = os.path.join(folder, name), _dashed(name)
        if dashed == rest and os.path.isdir(path):
            yield path
        elif rest.startswith(f"{dashed}-"):
            yield from _on_disk(path, rest[len(dashed) + 1 :])
