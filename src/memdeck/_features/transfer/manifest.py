"""The list of what `export` wrote to a folder. Format 1. It may come from anywhere, so nothing in it is trusted.

For each file it has its hash, and a hash of the machine and project that wrote it. It has no dates, so that an export
changes in git only when memory does.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..._disk.view import Disk
from ..._system.environment import real
from ..._system.paths import why_unsafe
from ..._text.display import one_line
from ..._text.errors import Refusal
from ..._text.structured import json_object

NAME = "memdeck-export.json"
VERSION = 1


class Entry(NamedTuple):
    """Its key is the agent's name, a slash, and the file's name in the memory folder."""

    is_note: bool
    sha256: str
    origin: str  # A hash of the machine and the project that it came from.


def fingerprint(data: bytes) -> str:
    """The same after git has changed the line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def is_behind_a_link(folder: Path, name: str) -> bool:
    return os.path.islink(folder / name) or real(folder / name) != folder / name


def read_manifest(disk: Disk, folder: Path) -> dict[str, Entry] | None:
    """None if there is none. `folder` is a real path."""
    path = folder / NAME
    if not os.path.lexists(path):
        return None
    try:
        if is_behind_a_link(folder, NAME):
            raise ValueError("it is a link")
        if problem := disk.read(path).problem:
            raise ValueError(problem)
        return _entries(disk.read(path).text)
    except ValueError as error:
        raise Refusal(f"{path} cannot be used: {error}.") from None


def _entries(text: str) -> dict[str, Entry]:
    stored = json_object(text)
    version, files = stored.get("version"), stored.get("files")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(f"it is of version {version}, and this memdeck knows only {VERSION}. Upgrade memdeck")
    if version != VERSION or not isinstance(files, dict):
        raise ValueError("it lacks its version or its list of files")
    found = {}
    for name, fields in files.items():
        if reason := why_unsafe(name) or ("" if "/" in name else "it is in no agent's folder"):
            raise ValueError(f"it lists {one_line(name)}, and {reason}")
        values = [fields.get(key) for key in Entry._fields] if isinstance(fields, dict) else []
        if list(map(type, values)) != [bool, str, str]:
            raise ValueError(f"its entry for {one_line(name)} is damaged")
        found[name] = Entry._make(values)
    return found


def packed(entries: Mapping[str, Entry]) -> str:
    files = {name: entries[name]._asdict() for name in sorted(entries)}
    return json.dumps({"version": VERSION, "files": files}, ensure_ascii=False, indent=2) + "\n"
