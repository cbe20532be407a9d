"""Names and paths, as each system spells and compares them."""

import contextlib
import os
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from . import IS_MACOS, IS_WINDOWS

# For regular expressions: the inside of a character class, and what may stand before a full path's first separator.
SEPARATORS = r"/\\" if IS_WINDOWS else "/"
DRIVE = r"(?:[A-Za-z]:(?=[/\\]))?" if IS_WINDOWS else ""
_LONGEST_NAME = 240
_DEVICE = r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?"


def slashed(path: Path | str) -> str:
    """With `/` between its parts, as Markdown, git and patterns have it."""
    return str(path).replace("\\", "/") if IS_WINDOWS else str(path)


def child_of(folder: Path, name: str) -> Path:
    """`folder / name`, as the same object in each scan. A new Path is slow to build, to hash and to compare."""
    return _child_of(folder, name, str(folder))  # On Windows, two spellings of a Path are equal.


@lru_cache(maxsize=1024)
def _child_of(folder: Path, name: str, spelling: str) -> Path:
    return folder / name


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
    """With each name as its folder lists it. macOS opens any case and form of accents, and `realpath` keeps those."""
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
    return _why_not_on_windows(name) if IS_WINDOWS else ""


def why_unsafe(relative: str) -> str:
    """Why this path, with `/` between its parts, is not that of a Markdown file within a folder on every system."""
    parts = relative.split("/")
    if any(not part or part.startswith(".") or "\\" in part for part in parts):
        return "its path is hidden, or may lead out of the folder"
    if not relative.isprintable() or any(len(part.encode()) > _LONGEST_NAME for part in parts):
        return "its name is too long, or has a character that cannot be shown"
    return next(filter(None, map(_why_not_on_windows, parts)), "" if relative.endswith(".md") else "it is not Markdown")


def _why_not_on_windows(name: str) -> str:
    if forbidden := re.search(r'[<>:"|?*\0-\x1f]', name):
        return f"Windows does not allow {forbidden[0]!r} in a name"
    if device := re.fullmatch(_DEVICE, name):
        return f"Windows keeps the name {device[1].upper()} for a device"
    return "Windows drops a dot or a space at the end of a name" if name.endswith((".", " ")) else ""
