"""Put one path into a state, so that a crash leaves the old state or the new."""

from __future__ import annotations

import contextlib
import errno
import os
from pathlib import Path

from .._model.plan import File, Folder, Link, State

TEMPORARY = ".memdeck-write.tmp"


def private_folder(folder: Path) -> Path:
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
    return folder


def put(path: Path, current: State, wanted: State) -> None:
    if isinstance(wanted, Folder):
        if current is None:
            os.mkdir(path)
            os.chmod(path, wanted.mode)
    elif isinstance(wanted, File) and isinstance(current, File) and os.lstat(path).st_nlink > 1:
        _overwrite(path, current.data, wanted.data)
    elif wanted is not None:
        replace(path, wanted)
    elif isinstance(current, Folder):
        _remove_if_empty(path)
    else:
        os.unlink(path)


def replace(path: Path, wanted: File | Link) -> None:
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
                with contextlib.suppress(OSError):  # Only root may give a file away.
                    owner = os.stat(path)
                    os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
                os.fchmod(file.fileno(), wanted.mode)
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def _overwrite(path: Path, old: bytes, new: bytes) -> None:
    """A rename would part a file from its hard links."""

    def fill(data: bytes) -> None:
        done = 0
        while done < len(data):
            done += os.pwrite(descriptor, data[done:], done)
        os.ftruncate(descriptor, len(data))
        os.fsync(descriptor)

    descriptor = os.open(path, os.O_WRONLY)
    try:
        fill(new)
    except OSError:
        fill(old)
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
        os.rmdir(folder)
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
