"""Keep another memdeck out while this one writes."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from ..._system.files import try_lock
from ..._text.errors import Refusal
from .files import private_folder

_WAIT_SECONDS = 20.0
_RETRY_SECONDS = 0.02


@contextlib.contextmanager
def own_lock(state_folder: Path) -> Iterator[None]:
    """The system releases it when its process dies."""
    descriptor = os.open(private_folder(state_folder) / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + _WAIT_SECONDS
        while not try_lock(descriptor):
            if time.monotonic() > deadline:
                raise Refusal(f"Another memdeck is still writing (it holds {state_folder / 'lock'}).")
            time.sleep(_RETRY_SECONDS)
        yield
    finally:
        os.close(descriptor)
