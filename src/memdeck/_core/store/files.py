"""Put one path into a state, so that a crash leaves the old state or the new."""

import contextlib
import errno
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ..._disk.plan import File, Folder, Link, State
from ..._system.attributes import attributes_of, can_stand_in, set_attributes
from ..._system.files import SPARE_NAME, KeptFile, discard, patiently
from ..._text.errors import Outdated
from .in_place import overwrite

TEMPORARY = ".memdeck-write.tmp"


def remove_temporary_files(folder: Path) -> None:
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
            set_attributes(path, wanted.attributes, wanted.mode)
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
    if wanted is None:
        old.give_way_to(lambda: os.unlink(old.path))
    elif isinstance(wanted, Link):
        with _temporary(old.path, wanted) as link:
            old.give_way_to(lambda: os.replace(link, old.path))
    elif os.lstat(old.path).st_nlink > 1 or not _replace_alike(old, wanted):
        old.close()  # Others can be kept waiting only while nothing else has it open.
        overwrite(old.path, old.expected, wanted)


def _replace_alike(old: Displaced, wanted: File) -> bool:
    """Replace it by a rename. False if a new file cannot have the same owner, group, access list and attributes."""
    with _temporary(old.path, wanted._replace(attributes=attributes_of(old.path))) as new:
        if can_stand_in(new, old.path):
            old.give_way_to(lambda: os.replace(new, old.path))
        else:
            discard(new)
    return old.is_replaced


def remove(path: Path) -> None:
    patiently(lambda: os.unlink(path))


def move(path: Path, target: Path) -> None:
    patiently(lambda: os.replace(path, target))


def replace(path: Path, wanted: File | Link) -> None:
    with _temporary(path, wanted) as new:
        move(new, path)


@contextlib.contextmanager
def _temporary(beside: Path, wanted: File | Link) -> Iterator[Path]:
    """A file to rename into place. Its name is fixed, so that recovery finds it; our lock keeps writers apart."""
    temporary = beside.parent / TEMPORARY
    try:
        temporary.unlink(missing_ok=True)
        if isinstance(wanted, Link):
            os.symlink(wanted.target, temporary)
        else:
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(wanted.data)
                file.flush()
                set_attributes(temporary, wanted.attributes, wanted.mode, file.fileno())
                if wanted.modified:
                    os.utime(temporary, (wanted.modified, wanted.modified))
                os.fsync(file.fileno())
        yield temporary
    except BaseException:
        discard(temporary)
        raise


def append(path: Path, data: bytes) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_APPEND), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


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
