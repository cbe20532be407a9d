"""The lock on a Bolt store: whoever creates the folder holds it, and names themselves in `owner`."""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from ..._text.errors import Refusal

NAME = ".lock"
WAIT_SECONDS = 5.0
_RETRY_SECONDS = 0.02
_ABANDONED_SECONDS = 30


@contextlib.contextmanager
def held(lock: Path, token: str, recovering: bool) -> Iterator[None]:
    if not lock.parent.is_dir():
        yield
        return
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            os.mkdir(lock, 0o700)
            break
        except FileExistsError:
            if not lock.is_dir() and os.path.lexists(lock):
                raise Refusal(f"{lock} is a file where Bolt's lock folder belongs; remove it.") from None
            if _is_abandoned(lock, token, recovering):
                _steal(lock, token)
            elif time.monotonic() > deadline:
                raise Refusal(f"Bolt is writing to its store (it holds {lock}). Try again.") from None
            time.sleep(_RETRY_SECONDS)
    try:
        with open(os.open(lock / "owner", os.O_WRONLY | os.O_CREAT, 0o600), "w") as owner:
            owner.write(token)
        yield
    finally:
        if _owner(lock) in (token, ""):
            shutil.rmtree(lock, ignore_errors=True)


def _owner(lock: Path) -> str:
    try:
        return (lock / "owner").read_text(errors="replace")
    except OSError:
        return ""


def _is_abandoned(lock: Path, token: str, recovering: bool) -> bool:
    try:
        idle = time.time() - lock.stat().st_mtime
    except FileNotFoundError:
        return False
    # After a crash the lock may be our own: with our token, or with none if we died before writing it.
    ours = recovering and (_owner(lock) == token or (not _owner(lock) and idle > 0.5))
    return ours or idle > _ABANDONED_SECONDS


def _steal(lock: Path, token: str) -> None:
    aside = lock.with_name(f"{lock.name}.steal.{token}")
    with contextlib.suppress(FileNotFoundError):
        os.rename(lock, aside)
    shutil.rmtree(aside, ignore_errors=True)
