"""The user's own `git commit`, with their hooks, filters and signing.

Not through GitPython, which would keep git from the terminal and change the hooks' language.
"""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from .._text.errors import Refusal
from . import Git

Echo = Callable[[bytes], object]
_ECHO_SECONDS = 0.05


class CommitRefused(Refusal):
    """By git, a hook or the signing program. `said` is all that they printed."""

    def __init__(self, status: int, said: str) -> None:
        end = f"ended with status {status}" if status > 0 else "was stopped"
        super().__init__(f"git {end}. Nothing was committed, and what you had staged is as it was.")
        self.said = said


def commit_only(git: Git, paths: Sequence[Path], message: str, echo: Echo | None) -> str:
    """Whatever else is staged stays so. With `echo`, git may ask at the terminal. Returns the short hash."""
    new = [path for path, state in git.states(paths).items() if state == "untracked"]
    before = _head(git)
    if new:
        _run(git, ["add", "--intent-to-add"], new, echo)
    try:
        _run(git, ["commit", "--only", "--quiet", "--message", message], paths, echo)
    except CommitRefused:
        if _head(git) == before:  # Else it was stopped only in a hook that follows the commit.
            if new:
                git.run("update-index", "--force-remove", "--", *(p.relative_to(git.root).as_posix() for p in new))
            raise
    return _head(git)[:7]


def _head(git: Git) -> str:
    return git.run("rev-parse", "--revs-only", "HEAD")


def _run(git: Git, arguments: Sequence[str], paths: Sequence[Path], echo: Echo | None) -> None:
    command = ["git", *arguments, "--", *(f":(literal){path.relative_to(git.root).as_posix()}" for path in paths)]
    # A pipe would stay open for as long as anything runs that a hook has left in the background.
    with tempfile.TemporaryDirectory(prefix="memdeck-", ignore_cleanup_errors=True) as folder:
        log = Path(folder, "output")
        with log.open("ab") as output, log.open("rb") as printed:
            stdin = None if echo else subprocess.DEVNULL
            process = subprocess.Popen(
                command, cwd=git.root, env=git.variables, stdin=stdin, stdout=output, stderr=output
            )
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_ECHO_SECONDS)
                if echo:
                    echo(printed.read())
        if process.returncode:
            raise CommitRefused(process.returncode, log.read_text("utf-8", "replace"))
