"""A program that memdeck starts, and that must not outlive it.

Run as a module, this is the guard: a process that clears up once its input ends, however memdeck has ended.
"""

import atexit
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

import psutil

from . import IS_WINDOWS
from .environment import real
from .files import patiently
from .programs import command_line

_GRACE_SECONDS = 2  # An agent may be saving a refreshed sign-in.
_WITHOUT_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Child:
    """One run of a program, with a private folder. Leaving the block ends all its processes, and removes the folder."""

    def __init__(self, parent_folder: Path) -> None:
        self.folder = real(tempfile.mkdtemp(prefix="memdeck-", dir=parent_folder))
        self._files = contextlib.ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._top: psutil.Process | None = None
        self._unfinished = b""
        self._lock = threading.Lock()
        # In a session of its own, it gets none of the terminal's signals.
        self._guard = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self.folder],
            cwd=self.folder.anchor,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
            creationflags=_WITHOUT_CONSOLE,
        )
        atexit.register(self._close)  # A daemon thread never leaves its block.

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self._close()
        atexit.unregister(self._close)

    def start(self, words: Sequence[str], folder: Path, variables: Mapping[str, str], text: str) -> None:
        """Its streams are files, so neither side ever waits for the other."""
        (self.folder / "input").write_bytes(text.encode(errors="replace"))
        with self._lock:
            self._process = subprocess.Popen(
                command_line(words),
                cwd=folder,
                env=variables,
                stdin=self._open("input", "rb"),
                stdout=self._open("output", "wb"),
                stderr=self._open("errors", "wb"),
                start_new_session=True,
                creationflags=_WITHOUT_CONSOLE,
            )
            with contextlib.suppress(psutil.Error, OSError):
                self._top = psutil.Process(self._process.pid)
                if self._guard.stdin:
                    self._guard.stdin.write(str(self._process.pid).encode() + b"\n")
            self._output = self._open("output", "rb")

    def wait(self, seconds: float) -> int | None:
        """Its exit status; None if it still runs after that time."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds) if self._process else None
        return None

    def new_lines(self) -> list[bytes]:
        """What it has printed since the last call, in whole lines."""
        has_ended = self.wait(0) is not None
        *lines, self._unfinished = (self._unfinished + self._output.read() + b"\n" * has_ended).split(b"\n")
        return lines

    def errors(self) -> str:
        return (self.folder / "errors").read_bytes().decode(errors="replace")

    def _open(self, name: str, mode: str) -> IO[bytes]:
        return self._files.enter_context((self.folder / name).open(mode, buffering=0))

    def _close(self) -> None:
        with self._lock, self._guard:  # After a second ctrl+c in here, the guard finishes the work.
            if self._top:
                _end_with_descendants(self._top)
                self._top = None
            self.wait(_GRACE_SECONDS)
            self._files.close()
            _remove(self.folder)
            self._guard.kill()


def link(path: Path, target: Path) -> None:
    """Make `path` a second name for `target`, if that exists. On Windows a symbolic link would need a privilege."""
    if target.is_file():
        (os.link if IS_WINDOWS else os.symlink)(real(target), path)


def _end_with_descendants(top: psutil.Process) -> None:
    """Its group has those whose parent has gone, and its tree has those that left the group."""
    family = {top}
    for is_forced in (False, True):
        for process in list(_living(family)):
            with contextlib.suppress(psutil.Error):
                family.update(process.children(recursive=True))
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(top.pid, signal.SIGKILL if is_forced else signal.SIGTERM)
        for process in _living(family):
            with contextlib.suppress(psutil.Error):
                (process.kill if is_forced else process.terminate)()
        deadline = time.monotonic() + _GRACE_SECONDS
        while any(_living(family)) and time.monotonic() < deadline:
            time.sleep(0.01)


def _living(processes: set[psutil.Process]) -> Iterator[psutil.Process]:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                yield process


def _guard(folder: str) -> None:
    with contextlib.suppress(ValueError, psutil.Error):  # Nothing was started, or it has ended already.
        top = psutil.Process(int(sys.stdin.readline()))
        sys.stdin.read()
        _end_with_descendants(top)
    sys.stdin.read()
    _remove(Path(folder))


def _remove(folder: Path) -> None:
    """On Windows, a program's files stay in use for a moment after it has ended."""
    with contextlib.suppress(OSError):
        patiently(lambda: shutil.rmtree(folder))
    shutil.rmtree(folder, ignore_errors=True)  # Whatever else can go.


if __name__ == "__main__":
    _guard(sys.argv[1])
