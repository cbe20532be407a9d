"""Everything that the commands print. Data goes to stdout and all else to stderr, literally and masked."""

from __future__ import annotations

import contextlib
import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

import click

from .._model.diff import unified
from .._model.display import shown, visible
from .._model.document import Block
from .._model.memory import MemoryFile
from .._model.plan import FileDiff
from .._system.streams import GONE_READER

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def data(text: str) -> None:
    _write(sys.stdout, shown(text) + "\n")


def row(*cells: object) -> None:
    """One line, whatever a file's name or text holds."""
    data(_row(cells))


def exact_row(*cells: object) -> None:
    """For text that a script passes on to another command. Secrets are masked only on a terminal."""
    _write(sys.stdout, (shown if sys.stdout.isatty() else visible)(_row(cells)) + "\n")


def fact_row(file: MemoryFile, fact: Block) -> None:
    exact_row(f"{file.source}:{fact.start + 1}:", " ".join(fact.text.split()))


def fact_fields(file: MemoryFile, fact: Block) -> dict[str, object]:
    place = {"agent": file.agent, "tier": file.tier, "path": str(file.source)}
    return {**place, "line": fact.start + 1, "end_line": fact.end, "text": fact.text}


def _row(cells: Iterable[object]) -> str:
    return "  ".join(str(cell).replace("\n", "␊") for cell in cells).rstrip()


def note(text: str) -> None:
    _write(sys.stderr, shown(text) + "\n")


def warn(text: str) -> None:
    note(f"warning: {text}")


def progress(text: str) -> None:
    """On a terminal, in place of the last. An empty one clears the line."""
    if sys.stderr.isatty():
        _write(sys.stderr, f"\r\x1b[K{text}")


def raw(text: str) -> None:
    """Exact into a pipe, and safe on a terminal."""
    _write(sys.stdout, (shown(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text) + "\n")


def as_json(**fields: object) -> None:
    _write(sys.stdout, json.dumps(fields, indent=1).replace("\x7f", "\\u007f") + "\n")


def diffs(files: Iterable[FileDiff], to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    colours = _COLOURS if stream.isatty() and not os.environ.get("NO_COLOR") else {}
    for path, old, new in files:
        name = str(path).replace("\n", "␊")
        names = "/dev/null" if old is None else name, "/dev/null" if new is None else name
        text = unified(*names, old or "", new or "") or "--- {}\n+++ {}\n".format(*names)
        for line in shown(text.replace("\r\n", "\n")).removesuffix("\n").split("\n"):
            _write(stream, (click.style(line, fg=colours[line[:1]]) if line[:1] in colours else line) + "\n")


def flush() -> None:
    with _naming_stdout():
        sys.stdout.flush()


def _write(stream: TextIO, text: str) -> None:
    data = text.encode("utf-8", "surrogateescape")
    if stream is sys.stdout:
        with _naming_stdout():
            stream.buffer.write(data)
    else:
        with contextlib.suppress(OSError):  # There is nowhere left to say so, and the work must not stop for it.
            stream.buffer.write(data)
            stream.flush()


@contextlib.contextmanager
def _naming_stdout() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == GONE_READER:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        why = "It is closed" if error.errno == errno.EBADF else error.strerror
        raise type(error)(error.errno, why, "Cannot write to standard output") from None
