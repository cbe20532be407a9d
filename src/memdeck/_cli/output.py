"""Everything that the commands print. Data goes to stdout and all else to stderr, literally and masked."""

import contextlib
import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

import click

from .._agents.memory import MemoryFile
from .._disk.plan import FileDiff
from .._markdown.document import Block
from .._system.streams import GONE_READER
from .._text.diff import unified
from .._text.display import one_line, visible
from .._text.secrets import masked, remember_secrets

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def _reveals() -> bool:
    context = click.get_current_context(silent=True)
    return context is not None and bool(context.meta.get("memdeck.reveal"))


def _guarded(text: str) -> str:
    """With its secrets masked, unless they are asked for. All output passes through here."""
    return text if _reveals() else masked(text)


def printable(text: str) -> str:
    return visible(_guarded(text))


def short(text: str, width: int) -> str:
    return one_line(text, width, _guarded)


def data(text: str) -> None:
    _write(sys.stdout, printable(text) + "\n")


def row(*cells: object) -> None:
    """One line, whatever a file's name or text holds."""
    line = "  ".join(printable(str(cell)).replace("\n", "␊") for cell in cells)
    _write(sys.stdout, line.rstrip() + "\n")


def unwrapped(text: str) -> str:
    return " ".join(_guarded(text).split())


def fact_row(file: MemoryFile, fact: Block) -> None:
    row(f"{file.source}:{fact.start + 1}:", unwrapped(fact.text))


def fact_fields(file: MemoryFile, fact: Block) -> dict[str, object]:
    place = {"agent": file.agent, "tier": file.tier, "path": str(file.source)}
    return {**place, "line": fact.start + 1, "end_line": fact.end, "text": fact.text}


def note(text: str) -> None:
    _write(sys.stderr, printable(text) + "\n")


def warn(text: str) -> None:
    note(f"warning: {text}")


def progress(text: str) -> None:
    """Show a line on a terminal, in place of the last. An empty one clears the line."""
    if sys.stderr.isatty():
        _write(sys.stderr, f"\r\x1b[K{text}")


def raw(text: str) -> None:
    """Print the text exactly into a pipe, and safely on a terminal."""
    _write(sys.stdout, (printable(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text) + "\n")


def as_json(**fields: object) -> None:
    _write(sys.stdout, json.dumps(_guarded_value(fields), indent=1).replace("\x7f", "\\u007f") + "\n")


def _guarded_value(value: object) -> object:
    if isinstance(value, dict):
        return {name: _guarded_value(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_guarded_value(each) for each in value]
    return _guarded(value) if isinstance(value, str) else value


def diffs(files: Iterable[FileDiff], to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    colours = _COLOURS if stream.isatty() and not os.environ.get("NO_COLOR") else {}
    for path, old, new in files:
        name = str(path).replace("\n", "␊")
        names = "/dev/null" if old is None else name, "/dev/null" if new is None else name
        text = unified(*names, old or "", new or "") or "--- {}\n+++ {}\n".format(*names)
        remember_secrets(old or "", new or "")
        for line in map(printable, text.replace("\r\n", "\n").removesuffix("\n").split("\n")):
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
