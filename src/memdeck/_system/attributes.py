"""A file's owner, group, access list and extended attributes. On Windows, only its access list."""

import contextlib
import os
import sys
from pathlib import Path
from typing import NamedTuple

from .access_lists import own_access_list, set_access_list

_ON_WINDOWS = "windows access list"
_OF_THE_BYTES = ("security.ima", "security.evm")  # Checksums, which the kernel writes anew.
_COPYFILE_ACL_AND_XATTR = 0b101


class Attributes(NamedTuple):
    owner: int
    group: int
    extended: tuple[tuple[str, bytes], ...] = ()  # The access list is one of them. None are read on macOS.


def attributes_of(path: Path) -> Attributes | None:
    """None where they cannot be read."""
    if sys.platform == "win32":
        return Attributes(0, 0, ((_ON_WINDOWS, own),)) if (own := own_access_list(path)) else None
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return Attributes(status.st_uid, status.st_gid, tuple(sorted(_extended(path).items())))
    return None


def set_attributes(path: Path, attributes: Attributes | None, mode: int, descriptor: int | None = None) -> None:
    """As many as this user may set: only root may give a file away. `descriptor` is the file's, if it is open."""
    if sys.platform == "win32":
        if attributes and (own := dict(attributes.extended).get(_ON_WINDOWS)):
            set_access_list(path, own)
        return
    file = path if descriptor is None else descriptor
    if attributes:
        for owner, group in ((-1, attributes.group), (attributes.owner, -1)):
            with contextlib.suppress(OSError):
                os.chown(file, owner, group)
        _set_extended(file, dict(attributes.extended))
    os.chmod(file, mode)


def can_stand_in(new: Path, old: Path) -> bool:
    """Whether `new`, which was given the attributes of `old`, has them all."""
    if sys.platform == "darwin":  # Python reads neither access lists nor extended attributes there.
        import ctypes

        if ctypes.CDLL(None).copyfile(bytes(old), bytes(new), None, _COPYFILE_ACL_AND_XATTR):
            return False
    return attributes_of(new) == attributes_of(old)


def _extended(path: Path | int) -> dict[str, bytes]:
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # The file system has none.
            return {name: os.getxattr(path, name) for name in os.listxattr(path) if name not in _OF_THE_BYTES}
    return {}


def _set_extended(path: Path | int, wanted: dict[str, bytes]) -> None:
    if sys.platform == "linux":
        for name in _extended(path).keys() - wanted.keys():  # Such as the folder's default access list.
            with contextlib.suppress(OSError):
                os.removexattr(path, name)
        for name in sorted(wanted, reverse=True):  # `user.` first: the access list may take our right to set those.
            with contextlib.suppress(OSError):
                os.setxattr(path, name, wanted[name])
