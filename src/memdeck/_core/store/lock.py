"""Keep another memdeck out while this one writes. The lock ends with its process."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ..._text.errors import Refusal

_WAIT_SECONDS = 20.0


@contextlib.contextmanager
def held(path: Path) -> Iterator[None]:
    try:
        with FileLock(path, _WAIT_SECONDS, 0o600, preserve_lock_file=True):
            yield
    except Timeout:
        raise Refusal(f"Another memdeck is still writing (it holds {path}).") from None
