"""Folders that are named after a project's path, with dashes for its signs, and the ways back to the path."""

import json
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .._system.paths import is_absolute, path_key
from .._text.structured import string

_TRANSCRIPT_LINES = 20
_LONGEST_LINE = 1 << 20


def dashed(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", text)


def paths_in(path: Path, key: str, lines: int | None = None) -> Iterator[str]:
    """Those under a key in a file of JSON lines."""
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
    return paths_in(transcript, "cwd", _TRANSCRIPT_LINES)


def spelled(name: str) -> Iterator[str]:
    """The folders on disk that have this name under `projects`. `C--` stands for a drive."""
    top = next((top for top in ("/", f"{name[:1]}:\\") if is_absolute(top) and name.startswith(dashed(top))), None)
    return _on_disk(top, name[len(top) :]) if top else iter(())


def _on_disk(folder: str, rest: str) -> Iterator[str]:
    """Descend into each folder whose name spells the beginning of `rest`."""
    try:
        names = os.listdir(folder)
    except OSError:
        return
    for name in names:
        path, spelling = os.path.join(folder, name), dashed(name)
        if path_key(spelling) == path_key(rest) and os.path.isdir(path):
            yield path
        elif path_key(rest).startswith(path_key(f"{spelling}-")):
            yield from _on_disk(path, rest[len(spelling) + 1 :])
