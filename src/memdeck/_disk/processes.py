"""Which programs are running in a folder."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path

import psutil

_RUNTIMES = ("node", "nodejs", "bun")


def processes_in(folder: Path) -> Iterator[psutil.Process]:
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if process.cwd() == str(folder):
                yield process


def runs(process: psutil.Process, programs: Collection[str]) -> bool:
    """Whether it is one of the programs, or a runtime with one as its script. `/name/` is a folder in its path."""
    try:
        words = [word for word in " ".join(process.cmdline()).split() if not word.startswith("-")]
    except (psutil.Error, OSError):
        return False
    is_runtime = bool(words) and os.path.basename(words[0]) in _RUNTIMES
    return any(
        name in word if name.endswith("/") else name == os.path.basename(word)
        for word in (words if is_runtime else words[:1])
        for name in programs
    )
