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
    """Whether it is one of the programs, or a runtime with a script of that name or in a package of that name."""
    try:
        words = [word for word in " ".join(process.cmdline()).split() if not word.startswith("-")]
    except (psutil.Error, OSError):
        return False
    if words and os.path.basename(words[0]) in _RUNTIMES:
        scripts = map(Path, words[1:])
        return any(script.stem in programs or _package_of(script) in programs for script in scripts)
    return bool(words) and Path(words[0]).stem in programs


def _package_of(script: Path) -> str:
    below = script.as_posix().rpartition("/node_modules/")
    names = [name for name in below[2].split("/") if not name.startswith("@")]
    return names[0] if below[1] and names else ""
