"""Write a file in place, where a rename would part it from its hard links or its owner."""

import contextlib
import os
from pathlib import Path

from ..._disk.plan import File, State
from ..._system.files import BINARY, append_to, keep_others_waiting
from ..._text.errors import Outdated


def overwrite(path: Path, old: bytes, wanted: File) -> None:
    """Replace the bytes `old`. What another program appends meanwhile ends up after the new ones."""
    with open(os.open(path, os.O_RDWR | BINARY), "r+b", buffering=0) as file:
        descriptor = file.fileno()
        keep_others_waiting(descriptor)
        if file.read() != old:
            raise Outdated(f"{path} has changed since, so nothing was written.")
        try:
            if len(wanted.data) > len(old):
                _grow(descriptor, old, wanted.data)
            else:
                _shrink(descriptor, old, wanted.data)
            os.fsync(descriptor)
        except OSError:
            _write_at(descriptor, 0, old)
            os.ftruncate(descriptor, len(old))
            raise
    if wanted.modified:
        with contextlib.suppress(PermissionError):  # Only its owner may.
            os.utime(path, (wanted.modified, wanted.modified))


def _grow(descriptor: int, old: bytes, new: bytes) -> None:
    """The room is made by appending, which writes over nobody's line."""
    tail = new[len(old) :]
    early = append_to(descriptor, tail) - len(tail) - len(old)
    _write_at(descriptor, 0, new + _read_from(descriptor, len(old))[: max(early, 0)])


def _shrink(descriptor: int, old: bytes, new: bytes) -> None:
    _write_at(descriptor, 0, new)
    taken, end = len(old), len(new)
    while end < taken and (late := _read_from(descriptor, taken)):
        _write_at(descriptor, end, late)
        taken, end = taken + len(late), end + len(late)
    if end < taken:
        os.ftruncate(descriptor, end)


def _read_from(descriptor: int, offset: int) -> bytes:
    os.lseek(descriptor, offset, os.SEEK_SET)
    return os.read(descriptor, max(os.fstat(descriptor).st_size - offset, 0))


def _write_at(descriptor: int, offset: int, data: bytes) -> None:
    os.lseek(descriptor, offset, os.SEEK_SET)
    while data:
        data = data[os.write(descriptor, data) :]


def is_half_overwritten(current: State, old: State, new: State) -> bool:
    """It has its new bytes and not yet their length, or the other way round."""
    if isinstance(current, File) and isinstance(old, File) and isinstance(new, File):
        return current.data in (new.data + old.data[len(new.data) :], old.data + new.data[len(old.data) :])
    return False
