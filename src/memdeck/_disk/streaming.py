"""Read files of any size a piece at a time. Each function raises OSError."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from .._text import limits

_BLOCK = 1 << 16
_SKIPPED_FOLDERS = ("node_modules", ".git")
Line = tuple[int, bytes]  # With its offset.


def files_in(folder: Path) -> Iterator[Path]:
    """The regular files below it, as far as they can be listed."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _SKIPPED_FOLDERS]
        yield from filter(os.path.isfile, (Path(parent, name) for name in names))


def lines_from(path: Path, offset: int = 0) -> Iterator[Line]:
    """Each line with its offset. One that is too long comes empty; the last may lack its end, if half written."""
    longest = limits.TRANSCRIPT_LINE_BYTES
    with open(path, "rb") as file:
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


class MatchingLines:
    """The lines of a file that hold one of `needles`, which may change on the way.

    Others are never split off, which spares a first `why` 110 ms for each 50 MB.
    """

    def __init__(self, path: Path, offset: int, needles: Iterable[bytes], on_read: Callable[[int], None]) -> None:
        self.needles = list(needles)
        self.end = offset  # Of the last whole line so far.
        self._path = path
        self._on_read = on_read

    def __iter__(self) -> Iterator[Line]:
        with open(self._path, "rb") as file:
            file.seek(self.end)
            while block := file.read(_BLOCK):
                start = file.tell() - len(block)
                rest = file.readline(limits.TRANSCRIPT_LINE_BYTES)
                block += rest
                while len(rest) == limits.TRANSCRIPT_LINE_BYTES and not rest.endswith(b"\n"):  # The line is left cut.
                    rest = file.readline(limits.TRANSCRIPT_LINE_BYTES)
                yield from self._within(block, start)
                self.end = file.tell() if rest.endswith(b"\n") else start + block.rfind(b"\n") + 1
                self._on_read(file.tell() - start)

    def _within(self, block: bytes, offset: int) -> Iterator[Line]:
        at = 0
        while at < len(block):
            first = len(block)
            for needle in self.needles:
                if (found := block.find(needle, at, first)) >= 0:
                    first = found
            if first == len(block):
                return
            start, at = block.rfind(b"\n", 0, first) + 1, block.find(b"\n", first) + 1 or len(block)
            yield offset + start, block[start:at]


def lines_before(path: Path, offset: int) -> Iterator[bytes]:
    """The lines before `offset`, the last first. Of one that is too long, only some part comes."""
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
