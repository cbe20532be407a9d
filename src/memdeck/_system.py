"""All that differs between Linux, macOS and Windows. Every command imports this, so libraries are imported late."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TextIO, TypeVar

T = TypeVar("T")
IS_WINDOWS = sys.platform == "win32"
IS_MACOS = sys.platform == "darwin"


def by_system(*, linux: T, macos: T, windows: T) -> T:
    return windows if IS_WINDOWS else macos if IS_MACOS else linux


# Names and paths

# For regular expressions: the inside of a character class, and what may stand before a full path's first separator.
SEPARATORS = r"/\\" if IS_WINDOWS else "/"
DRIVE = r"(?:[A-Za-z]:(?=[/\\]))?" if IS_WINDOWS else ""
_DEVICE = r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?"


def slashed(path: Path | str) -> str:
    """With `/` between its parts, as Markdown, git and patterns have it."""
    return str(path).replace("\\", "/") if IS_WINDOWS else str(path)


def folded(name: str) -> str:
    """Equal for the names that some file system takes for one."""
    return unicodedata.normalize("NFC", name).lower()


def composed(path: Path | str) -> str:
    """With each accent and its letter as one character, where that names the same file."""
    return unicodedata.normalize("NFC", str(path)) if IS_MACOS else str(path)


def path_key(path: Path | str) -> str:
    """Equal for the spellings that this system takes for one path. Also for a text that holds paths."""
    if IS_WINDOWS:
        return slashed(path).lower()
    return folded(str(path)) if IS_MACOS else str(path)


def is_absolute(written: str) -> bool:
    """As Node has it: on Windows, with a drive or without."""
    return re.match(f"{DRIVE}[{SEPARATORS}]", written) is not None


def path_from(folder: Path, target: Path) -> str:
    """Relative, unless they are on two drives."""
    return slashed(os.path.relpath(target, folder) if folder.drive.lower() == target.drive.lower() else target)


def folder_pattern(folder: Path | str) -> str:
    """A regular expression for the start of a path in `folder`, however it is spelled."""
    pattern = re.escape(slashed(folder).rstrip("/") + "/")
    return f"(?i:{pattern.replace('/', f'[{SEPARATORS}]')})" if IS_WINDOWS else pattern


def real_path(path: Path | str) -> str:
    """With links resolved, and each name as the disk spells it."""
    resolved = os.path.realpath(path)
    return as_on_disk(resolved) if IS_MACOS else resolved


def respelled(path: str) -> str:
    """As the disk spells a path that an agent has recorded in lower case, or with other accents."""
    if IS_WINDOWS:
        return real_path(path)
    return as_on_disk(path) if IS_MACOS else path


def as_on_disk(path: str) -> str:
    """macOS opens a name in any letter case and with accents in either form, and `realpath` keeps it as given."""
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = as_on_disk(folder)
    with contextlib.suppress(OSError):
        names = _names_in(folder, os.stat(folder).st_mtime_ns)
        if name not in names and os.path.lexists(path):
            name = next((other for other in names if folded(other) == folded(name)), name)
    return os.path.join(folder, name)


@lru_cache(maxsize=256)
def _names_in(folder: str, modified: int) -> frozenset[str]:
    return frozenset(os.listdir(folder))


def why_impossible(name: str) -> str:
    """Why no file can have this name here; empty if one can."""
    if not IS_WINDOWS:
        return ""
    if forbidden := re.search(r'[<>:"|?*\0-\x1f]', name):
        return f"Windows does not allow {forbidden[0]!r} in a name"
    if device := re.fullmatch(_DEVICE, name):
        return f"Windows keeps the name {device[1].upper()} for a device"
    return "Windows drops a dot or a space at the end of a name" if name.endswith((".", " ")) else ""


# Files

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


def set_owner_and_mode(descriptor: int, owned_like: Path, mode: int) -> None:
    """On Windows a file takes its rights from its folder."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # Only root may give a file away.
            owner = os.stat(owned_like)
            os.fchown(descriptor, owner.st_uid, owner.st_gid)
        os.fchmod(descriptor, mode)


def patiently(change: Callable[[], T]) -> T:
    """Windows does not replace or remove an open file. Scanners and indexers hold one only for a moment."""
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
        """On Windows our own handle would be in the way, so for that instant a second name keeps the file."""
        if not IS_WINDOWS:
            yield
            return
        spare, last = self.path.with_name(SPARE_NAME), self.read()
        self._file.close()
        self._file = io.BytesIO(last)
        try:
            os.rename(self.path, self.path)  # Fails if another program has it open, and so would removing the spare.
            _discard(spare)
            with contextlib.suppress(OSError):  # FAT has no second names, and a read-only one could not be removed.
                if os.access(self.path, os.W_OK):
                    os.link(self.path, spare)
            yield
        except OSError:
            _discard(spare)
            self._file = io.FileIO(self.path)
            raise
        with contextlib.suppress(OSError):
            self._file = io.BytesIO(spare.read_bytes())
            patiently(spare.unlink)

    def close(self) -> None:
        self._file.close()


def _discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def try_lock(descriptor: int) -> bool:
    """It holds until the file is closed or the process dies. On Windows others cannot read the first byte."""
    if sys.platform == "win32":
        from filelock import lock_descriptor

        return lock_descriptor(descriptor, blocking=False)
    import fcntl  # filelock makes this same call, and takes 25 ms to import.

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


# The standard streams

GONE_READER = errno.EINVAL if IS_WINDOWS else errno.EPIPE
_ESCAPE_SEQUENCES = 4  # A console's mode.


def prepare_process() -> None:
    """Windows would write in a code page, translate line ends, and look for programs in the project's folder."""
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
    """To Windows, `NUL` is a terminal too."""
    return _console_mode(stream) is not None if IS_WINDOWS else stream.isatty()


def _console_mode(stream: TextIO) -> int | None:
    if sys.platform == "win32" and stream.isatty():
        import ctypes
        import msvcrt

        mode, handle = ctypes.c_ulong(), ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
            return mode.value
    return None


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
    import select

    return bool(select.select([sys.stdin], [], [], seconds)[0])


# Other programs

ENDING_SIGNALS = ("SIGTERM", "SIGBREAK" if IS_WINDOWS else "SIGHUP")
PATHS_PER_COMMAND = 100 if IS_WINDOWS else 500  # Windows' command line holds 32,767 characters.
NEEDED_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP") if IS_WINDOWS else ("PATH",)
# Each with the variable that says its display is there.
_CLIPBOARD_TOOLS = (
    ("HOME", ["pbcopy"]),
    ("WAYLAND_DISPLAY", ["wl-copy"]),
    ("DISPLAY", ["xclip", "-selection", "clipboard"]),
    ("DISPLAY", ["xsel", "--input", "--clipboard"]),
)


def program_name(path: str) -> str:
    name = os.path.basename(path)
    return name.lower().removesuffix(".exe") if IS_WINDOWS else name


def starter_pid() -> int:
    """Of the program that started memdeck. On Windows, launchers that pass our arguments on stand in between."""
    if not IS_WINDOWS:
        return os.getppid()
    import psutil

    with contextlib.suppress(psutil.Error):
        for parent in psutil.Process().parents():
            if not " ".join(parent.cmdline()).endswith(" ".join(sys.argv[1:])):
                return parent.pid
    return os.getppid()


def shell_word(text: str) -> str:
    import shlex

    if sys.platform == "win32":
        import mslex

        return mslex.quote(text)
    return shlex.quote(text)


def command_words(command: str) -> list[str]:
    """Of a setting such as `$EDITOR`. Raises ValueError."""
    import shlex
    import shutil

    if sys.platform == "win32":
        import mslex

        # The program's path may have spaces, in single quotes as git wants it or in none. `code` is `code.cmd`.
        words = mslex.split(re.sub(r"^'([^']*)'", r'"\1"', command), like_cmd=False)
        for length in range(len(words), 0, -1):
            if program := shutil.which(" ".join(words[:length])):
                return [program, *words[length:]]
        return words
    return shlex.split(command)


def command_line(words: Sequence[str]) -> Sequence[str]:
    """For `subprocess`. Windows gives a batch file to its shell, which would run what follows `&` in a file's name."""
    is_batch_file = IS_WINDOWS and words[0].lower().endswith((".bat", ".cmd"))
    return " ".join(map(shell_word, words)) if is_batch_file else words


def copy_to_clipboard(text: str, variables: Mapping[str, str]) -> bool:
    """False if there is no way to. Elsewhere than on Windows, pyperclip would wait for a tool without a limit."""
    import subprocess

    if sys.platform == "win32":
        import pyperclip

        with contextlib.suppress(pyperclip.PyperclipException):
            pyperclip.copy(text)
            return True
        return False
    for variable, tool in _CLIPBOARD_TOOLS:
        if variable in variables:
            with contextlib.suppress(OSError, subprocess.SubprocessError):
                quiet, data = subprocess.DEVNULL, text.encode()
                subprocess.run(tool, input=data, env=variables, stdout=quiet, stderr=quiet, timeout=2, check=True)
                return True
    return False
