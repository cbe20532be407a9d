"""Put one path into a state, so that a crash leaves the old state or the new."""

from __future__ import annotations

import contextlib
import errno
import os
from collections.abc import Callable
from pathlib import Path

from .._model.errors import Outdated
from .._model.plan import File, Folder, Link, State
from .._system.files import BINARY, SPARE_NAME, KeptFile, discard, patiently, set_owner_and_mode

TEMPORARY = ".memdeck-write.tmp"


def clear_leftovers(folder: Path) -> None:
    for name in (TEMPORARY, SPARE_NAME):
        discard(folder / name)


def private_folder(folder: Path) -> Path:
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
    return folder


class Displaced(KeptFile):
    """A file that is being replaced. Agents take no lock of ours, and one may still write to it."""

    def __init__(self, path: Path, expected: bytes) -> None:
        super().__init__(path)
        self.expected = expected
        self.is_replaced = False

    def require_unchanged(self) -> None:
        if not os.path.samestat(self.status, os.lstat(self.path)) or self.read() != self.expected:
            raise Outdated(f"{self.path} has changed since, so nothing was written.")

    def give_way_to(self, change: Callable[[], None]) -> None:
        def attempt() -> None:
            self.require_unchanged()
            with self.giving_way():
                change()

        patiently(attempt)
        self.is_replaced = True


def put(path: Path, current: State, wanted: State, displaced: list[Displaced]) -> None:
    """A file that this replaces or removes is added to `displaced`, for the caller to look at again and close."""
    if isinstance(wanted, Folder):
        if current is None:
            os.mkdir(path)
            os.chmod(path, wanted.mode)
    elif isinstance(current, File):
        displaced.append(old := Displaced(path, current.data))
        _put_over(old, wanted)
    elif wanted is not None:
        replace(path, wanted)
    elif isinstance(current, Folder):
        _remove_if_empty(path)
    else:
        remove(path)


def _put_over(old: Displaced, wanted: File | Link | None) -> None:
    if isinstance(wanted, File) and os.lstat(old.path).st_nlink > 1:
        _overwrite(old, wanted.data)
    elif wanted is None:
        old.give_way_to(lambda: os.unlink(old.path))
    else:
        replace(old.path, wanted, old.give_way_to)


def remove(path: Path) -> None:
    patiently(lambda: os.unlink(path))


def move(path: Path, target: Path) -> None:
    patiently(lambda: os.replace(path, target))


def replace(path: Path, wanted: File | Link, carry_out: Callable[[Callable[[], None]], None] = patiently) -> None:
    """The temporary name is fixed, so that recovery can find it; memdeck's lock keeps two writers apart."""
    temporary = path.parent / TEMPORARY
    try:
        temporary.unlink(missing_ok=True)
        if isinstance(wanted, Link):
            os.symlink(wanted.target, temporary)
        else:
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(wanted.data)
                file.flush()
                set_owner_and_mode(file.fileno(), path, wanted.mode)
                if wanted.modified:
                    os.utime(temporary, (wanted.modified, wanted.modified))
                os.fsync(file.fileno())
        carry_out(lambda: os.replace(temporary, path))
    except BaseException:
        discard(temporary)
        raise


def append(path: Path, data: bytes) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_APPEND), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _overwrite(old: Displaced, new: bytes) -> None:
    """A rename would part a file from its hard links."""

    def fill(data: bytes) -> None:
        done = os.lseek(descriptor, 0, os.SEEK_SET)
        while done < len(data):
            done += os.write(descriptor, data[done:])
        os.ftruncate(descriptor, len(data))
        os.fsync(descriptor)

    descriptor = os.open(old.path, os.O_WRONLY | BINARY)
    try:
        old.require_unchanged()
        fill(new)
    except OSError:
        fill(old.expected)
        raise
    finally:
        os.close(descriptor)


def is_half_overwritten(current: State, old: State, new: State) -> bool:
    """A hard-linked file that has its new bytes, and has not yet been cut to their length."""
    if isinstance(current, File) and isinstance(old, File) and isinstance(new, File):
        return current.data == new.data + old.data[len(new.data) :]
    return False


def _remove_if_empty(folder: Path) -> None:
    try:
        patiently(lambda: os.rmdir(folder))
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise


def sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Some file systems cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
