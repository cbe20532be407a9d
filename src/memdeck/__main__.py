"""The `memdeck` command."""

from __future__ import annotations

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ._system.streams import is_terminal, prepare_process

if TYPE_CHECKING:
    from ._core.workspace import Workspace


def _main() -> None:
    # Starting up allocates much and frees nothing, so collecting meanwhile only costs time.
    gc.set_threshold(100_000, 5, 5)
    _stand_in_for_closed_streams()
    prepare_process()
    try:
        if workspace := _plain_launch():
            sys.exit(_open_app(workspace))
        from ._cli.main import main

        # On Windows click would take `*`, `~` and `%NAME%` in a fact for a shell's.
        main(obj=_open_app, prog_name="memdeck", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(1)
    except OSError as error:
        from ._cli import output
        from ._text.errors import in_words

        output.note(f"memdeck: {in_words(error)}")
        sys.exit(1)
    finally:
        _drop_unwritable_output()
        gc.freeze()  # Python would go through every object once more as it exits.


def _plain_launch() -> Workspace | None:
    """None if click has anything to parse, complete or object to. Its import is 10 ms of the first paint."""
    if sys.argv[1:] or "_MEMDECK_COMPLETE" in os.environ or not all(map(is_terminal, (sys.stdin, sys.stdout))):
        return None
    from ._core.workspace import Workspace
    from ._system.environment import Environment

    try:
        return Workspace(Environment.current(), Path.cwd())
    except FileNotFoundError:
        return None


def _open_app(workspace: Workspace) -> int:
    """Returns the exit status. No command imports Textual."""
    from ._tui.app import run

    return run(workspace)


def _stand_in_for_closed_streams() -> None:
    """Python makes them None. Input is then empty and notes are dropped, but printing data still fails."""
    for name, flags, mode in (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode))


def _drop_unwritable_output() -> None:
    """Or Python would try again at exit, and report it a second time in its own words."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if __name__ == "__main__":
    _main()
