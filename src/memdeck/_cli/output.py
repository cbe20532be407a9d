"""Everything that the commands print. Data goes to stdout and all else to stderr, never with a control code."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable

import click

from .._model.diff import unified
from .._model.display import visible
from .._model.plan import FileDiff


def data(text: str) -> None:
    _write("stdout", visible(text) + "\n")


def row(*cells: object) -> None:
    """One line, whatever a file's name or text holds."""
    data("  ".join(str(cell).replace("\n", "␊") for cell in cells).rstrip())


def note(text: str) -> None:
    _write("stderr", visible(text) + "\n")


def raw(text: str) -> None:
    """Exact into a pipe, and safe on a terminal."""
    _write("stdout", (visible(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text) + "\n")


def as_json(**fields: object) -> None:
    _write("stdout", json.dumps(fields, indent=1).replace("\x7f", "\\u007f") + "\n")


def diffs(files: Iterable[FileDiff], to_stderr: bool = False) -> None:
    for path, old, new in files:
        name = str(path).replace("\n", "␊")
        text = unified("/dev/null" if old is None else name, "/dev/null" if new is None else name, old or "", new or "")
        for line in visible(text.replace("\r\n", "\n")).removesuffix("\n").split("\n"):
            colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1])
            is_terminal = (sys.stderr if to_stderr else sys.stdout).isatty()
            _write(
                "stderr" if to_stderr else "stdout",
                (click.style(line, fg=colour) if colour and is_terminal and _wants_colour() else line) + "\n",
            )


def _wants_colour() -> bool:
    return not os.environ.get("NO_COLOR")


def _write(name: str, text: str) -> None:
    stream = getattr(sys, name)
    stream.buffer.write(text.encode("utf-8", "surrogateescape"))
    if name == "stderr":
        stream.flush()
