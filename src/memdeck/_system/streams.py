"""The standard streams, and the terminal behind them."""

import contextlib
import errno
import io
import os
import select
import sys
import time
from typing import TextIO

from . import IS_WINDOWS

GONE_READER = errno.EINVAL if IS_WINDOWS else errno.EPIPE
_ESCAPE_SEQUENCES = 4  # A console's mode.


def prepare_process() -> None:
    """Keep Windows from writing in a code page, translating line ends, and finding programs in the project."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
            if (mode := _console_mode(stream)) is not None:
                handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
                ctypes.windll.kernel32.SetConsoleMode(handle, mode | _ESCAPE_SEQUENCES)


def is_terminal(stream: TextIO) -> bool:
    """Like `isatty`, which on Windows is true of `NUL` too."""
    return _console_mode(stream) is not None if IS_WINDOWS else stream.isatty()


def _console_mode(stream: TextIO) -> int | None:
    if sys.platform == "win32" and stream.isatty():
        import ctypes
        import msvcrt

        mode, handle = ctypes.c_ulong(), ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
            return mode.value
    return None


def drop_typed_ahead() -> None:
    """What was typed at the terminal before a question is no answer to it."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def wait_for_input(seconds: float) -> bool:
    """Whether standard input has something to read, or has ended, within that time."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        deadline = time.monotonic() + seconds
        with contextlib.suppress(OSError):  # It has ended, or is not a pipe.
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.02)
        return True
    return bool(select.select([sys.stdin], [], [], seconds)[0])
