"""Which programs are running in a folder."""

import contextlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path

import psutil

from .paths import path_key, slashed
from .programs import program_name

_RUNTIMES = ("node", "nodejs", "bun")


def processes_in(folder: Path) -> Iterator[psutil.Process]:
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if path_key(process.cwd()) == path_key(folder):
                yield process


def runs(process: psutil.Process, programs: Collection[str]) -> bool:
    """Whether it is one of the programs, or a runtime with one as its script. `/name/` is a folder in its path."""
    try:
        program, *arguments = process.cmdline() or [""]
    except (psutil.Error, OSError):
        return False
    # A program that sets its title has all its words in the first, and a real path may hold spaces.
    first = [program] if os.path.isfile(program) else program.split()
    words = [slashed(word) for word in (*first, *" ".join(arguments).split()) if not word.startswith("-")]
    is_runtime = bool(words) and program_name(words[0]) in _RUNTIMES
    return any(
        name in word if name.endswith("/") else name == program_name(word)
        for word in (words if is_runtime else words[:1])
        for name in programs
    )
