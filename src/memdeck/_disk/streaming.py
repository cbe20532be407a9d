"""Read files of any size a piece at a time. Each function raises OSError."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from .._model import limits

_BLOCK = 1 << 20
_SKIPPED_FOLDERS = ("node_modules", ".git")
Line = tuple[int, bytes]  # With its offset.


def files_in(folder: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """The regular files below it, as far as they can be listed."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = [name for name in folders if name not in _SKIPPED_FOLDERS]
        yield from filter(os.path.isfile, (Path(parent, name) for name in names))


def lines_from(path: Path, offset: int = 0) -> Iterator[Line]:
    """A line that is too long comes empty. The last may lack its end, if it is still being written."""
    longest = limits.TRANSCRIPT_LINE_BYTES
    with open(path, "rb", _BLOCK) as file:
        file.seek(offset)
        while line := file.readline(longest):
            if len(line) < longest:
                yield offset, line
                offset += len(line)
                continue
            while line and not line.endswith(b"\n"):
                line = file.readline(longest)
            yield offset, line[-1:]
            offset = file.tell()


def lines_before(path: Path, offset: int) -> Iterator[bytes]:
    """The last first. Of one that is too long, only some part comes."""
    with open(path, "rb") as file:
        rest = b""
        while offset:
            size = min(offset, max(_BLOCK, len(rest)))
            offset -= size
            file.seek(offset)
            rest, *lines = (file.read(size) + (rest if len(rest) < limits.TRANSCRIPT_LINE_BYTES else b"")).split(b"\n")
            yield from reversed(lines)
        yield rest


def holds_any(path: Path, needles: Collection[bytes]) -> bool:
    overlap, end = max(map(len, needles), default=1), b""
    with open(path, "rb") as file:
        while block := file.read(_BLOCK):
            block = end + block
            if any(needle in block for needle in needles):
                return True
            end = block[-overlap:]
    return False
