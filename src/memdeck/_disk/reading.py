"""Read one file, or find out why it cannot be read."""

import errno
import os
import stat
from pathlib import Path

from .._system.files import WITHOUT_WAITING
from .._text import limits
from .._text.display import size
from .._text.errors import cause
from .content import Content


def read_content(path: Path, codec: str = "", is_limited: bool = True) -> Content:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            return Content(path, None, status, "it is a folder", errno.EISDIR)
        if not stat.S_ISREG(status.st_mode):
            return Content(path, None, status, "it is a pipe or a device, not a file", errno.EINVAL)
        if is_limited and status.st_size > limits.FILE_BYTES:
            return Content(path, None, status, f"it is {size(status.st_size)}, over memdeck's 4 MiB limit", errno.EFBIG)
        with open(os.open(path, os.O_RDONLY | WITHOUT_WAITING), "rb", buffering=0) as file:
            return Content(path, file.read(), status, codec=codec)
    except OSError as error:
        return Content(path, None, None, "" if is_absence(error) else cause(error), error.errno or 0)


def is_absence(error: OSError) -> bool:
    return error.errno in (errno.ENOENT, errno.ENOTDIR)
