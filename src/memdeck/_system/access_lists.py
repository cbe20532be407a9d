"""A file's access list on Windows, as the bytes of a security descriptor that has nothing else."""

import struct
import sys
from pathlib import Path

_ONLY_THE_LIST = 4  # DACL_SECURITY_INFORMATION
_LONGEST = 1 << 17
_IS_PROTECTED, _IS_INHERITED = 0x1000, 0x10  # Flags of a descriptor, and of an entry.


def own_access_list(path: Path) -> bytes:
    """Empty if it takes all its rights from its folder, as a new file there will too, or the disk keeps none."""
    if sys.platform == "win32":
        import ctypes

        found, size = ctypes.create_string_buffer(_LONGEST), ctypes.c_ulong()
        if ctypes.windll.advapi32.GetFileSecurityW(str(path), _ONLY_THE_LIST, found, _LONGEST, ctypes.byref(size)):
            descriptor = found.raw[: ctypes.windll.advapi32.GetSecurityDescriptorLength(found)]
            return descriptor if has_own_rights(descriptor) else b""
    return b""


def has_own_rights(descriptor: bytes) -> bool:
    """Whether it refuses its folder's rights, or adds to them."""
    flags, start = struct.unpack_from("<2xH12xI", descriptor)
    at = start + 8
    for _ in range(struct.unpack_from("<4xH", descriptor, start)[0] if start else 0):
        entry_flags, size = struct.unpack_from("<xBH", descriptor, at)
        if not entry_flags & _IS_INHERITED:
            return True
        at += size
    return bool(flags & _IS_PROTECTED)


def set_access_list(path: Path, descriptor: bytes) -> None:
    """If this user may."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.advapi32.SetFileSecurityW(str(path), _ONLY_THE_LIST, descriptor)
