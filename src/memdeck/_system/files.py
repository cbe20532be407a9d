"""Appending, and replacing a file that is open."""

import contextlib
import errno
import io
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from . import IS_WINDOWS

BINARY: int = getattr(os, "O_BINARY", 0)
WITHOUT_WAITING: int = getattr(os, "O_NONBLOCK", 0)  # For a pipe that has taken a file's place.
SPARE_NAME = ".memdeck-old.tmp"
_IN_USE = (5, 32, 33)  # Windows' codes: access denied, sharing violation, lock violation.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


def changed_ns(status: os.stat_result) -> int:
    """When anything about the file last changed. On Windows, `st_ctime` is when it was created."""
    return max(status.st_mtime_ns, status.st_ctime_ns) if IS_WINDOWS else status.st_ctime_ns


def is_for_administrators(status: os.stat_result) -> bool:
    """Whether only root may write. Windows has access lists instead, which are not read."""
    return IS_WINDOWS or (status.st_uid == 0 and not status.st_mode & 0o022)


def user_number() -> int:
    """The user's id, or 0 on Windows, which has none."""
    if sys.platform == "win32":
        return 0
    return os.getuid()


def keep_others_waiting(descriptor: int) -> None:
    """Until it is closed, whoever opens the file waits. Only Linux can, for the owner, if nobody else has it open."""
    if sys.platform == "linux":
        import fcntl

        for pause in _PAUSES[:3]:
            try:
                fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)  # The usual signal would end this process.
                fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_WRLCK)
                return
            except BlockingIOError:
                time.sleep(pause)
            except OSError:
                return


def append_to(descriptor: int, data: bytes) -> int:
    """Gives the offset at which `data` ends. Finding the end and writing there are one step for the system."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        import struct

        at_the_end = ctypes.create_string_buffer(struct.pack("PPIIP", 0, 0, 0xFFFFFFFF, 0xFFFFFFFF, 0))  # OVERLAPPED
        handle, written = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        if not ctypes.windll.kernel32.WriteFile(handle, data, len(data), ctypes.byref(written), at_the_end):
            raise ctypes.WinError()
    else:
        import fcntl

        flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
        fcntl.fcntl(descriptor, fcntl.F_SETFL, flags | os.O_APPEND)
        try:
            while data:
                data = data[os.write(descriptor, data) :]
        finally:
            fcntl.fcntl(descriptor, fcntl.F_SETFL, flags)
    return os.lseek(descriptor, 0, os.SEEK_CUR)


def patiently(change: Callable[[], None]) -> None:
    """Try again while the file is in use. Windows changes no open file, and a scanner holds one for a moment."""
    pauses = list(_PAUSES)
    while True:
        try:
            return change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
            if not pauses:
                why = "Another program has it open, or it is write-protected"
                raise PermissionError(errno.EACCES, why, error.filename) from None
        time.sleep(pauses.pop(0))


class KeptFile:
    """A file that can still be read after it has been replaced or removed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: io.FileIO | io.BytesIO = io.FileIO(path)
        self.status = os.fstat(self._file.fileno())

    def read(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    @contextlib.contextmanager
    def giving_way(self) -> Iterator[None]:
        """Let the file be replaced. On Windows our handle is in the way, so meanwhile a second name keeps it."""
        if not IS_WINDOWS:
            yield
            return
        spare, last = self.path.with_name(SPARE_NAME), self.read()
        self._file.close()
        self._file = io.BytesIO(last)
        try:
            os.rename(self.path, self.path)  # Fails if another program has it open, and so would removing the spare.
            discard(spare)
            with contextlib.suppress(OSError):  # FAT has no second names, and a read-only one could not be removed.
                if os.access(self.path, os.W_OK):
                    os.link(self.path, spare)
            yield
        except OSError:
            discard(spare)
            self._file = io.FileIO(self.path)
            raise
        with contextlib.suppress(OSError):
            self._file = io.BytesIO(spare.read_bytes())
            patiently(spare.unlink)

    def close(self) -> None:
        self._file.close()


def discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
