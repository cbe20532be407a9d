"""Lend the terminal to another program."""

import signal
import sys
from collections.abc import Callable
from typing import TypeVar

from ..._text.errors import Refusal
from ..shell import Shell

T = TypeVar("T")


def with_terminal(app: Shell, work: Callable[[], T]) -> T:
    """Suspend the app while `work` runs. Raises SuspendNotSupported if there is no terminal."""
    with app.suspend():
        # Ctrl+C is the way to cancel a program that waits, and must not end memdeck too.
        previous = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            return work()
        except (Refusal, OSError) as error:
            failure = error  # If it passed through `suspend`, the app would not come back.
        finally:
            signal.signal(signal.SIGINT, previous)
    raise failure


def echo(data: bytes) -> None:
    """Write to the terminal past Textual, which keeps `sys.stdout` for itself."""
    if sys.__stdout__:
        sys.__stdout__.buffer.write(data)
        sys.__stdout__.flush()
