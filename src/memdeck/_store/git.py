"""Ask git about a project, without running any command that the repository's config names."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .._disk.environment import Environment, is_below
from .._disk.repository import repository_root
from .._model import limits
from .._model.errors import Refusal
from .._system import by_system
from .._system.programs import PATHS_PER_COMMAND

_TIMEOUT_SECONDS = 60
_SAFE_CONFIG = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "commit.gpgSign": "false",
    "log.showSignature": "false",
    "log.follow": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "core.quotePath": "false",
}
# No transport is allowed, so a partial clone cannot fetch through a command of its own either.
_SAFE_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


class GitFailed(Refusal):
    """git is missing, or said no."""


class Blame(NamedTuple):
    author: str
    time: int
    hash: str
    subject: str


class IgnoreRule(NamedTuple):
    source: str  # The file that holds it.
    pattern: str


class Git:
    """Paths given as text are relative to `root`. Every question raises GitFailed if git cannot answer."""

    def __init__(self, root: Path, env: Environment) -> None:
        self.root = root
        self._variables = {**env.variables, **_SAFE_VARIABLES}

    @classmethod
    def at(cls, folder: Path, env: Environment) -> Git | None:
        root = repository_root(folder)
        return cls(root, env) if root else None

    def states(self, paths: Iterable[Path]) -> dict[Path, str]:
        """`modified`, `untracked` or `ignored`, for each path that is one of those."""
        names = [path.relative_to(self.root).as_posix() for path in paths if is_below(path, self.root)]
        options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--ignore-submodules=all"]
        words = {"??": "untracked", "!!": "ignored"}
        lines = (line for batch in _batches(names) for line in self.run("status", *options, "--", *batch).split("\0"))
        return {self.root / line[3:]: words.get(line[:2], "modified") for line in lines if line}

    def blame(self, path: Path) -> dict[int, Blame]:
        """By line, from 0. Lines that are not committed are left out."""
        # GitPython has no time limit on Windows.
        limit = by_system(linux=_TIMEOUT_SECONDS, macos=_TIMEOUT_SECONDS, windows=None)
        with _translated("blame") as git, git.Repo(self.root) as repository:
            repository.git.update_environment(**self._variables, **self._config)
            entries = repository.blame_incremental(None, str(path), no_textconv=True, kill_after_timeout=limit)
            return {
                line - 1: Blame(commit.author.name, commit.authored_date, commit.hexsha, commit.summary)
                for commit, lines, *_ in entries
                if any(commit.binsha)
                for line in lines
            }

    def files(self) -> set[str]:
        """What is in the working tree and not ignored, and what a sparse checkout leaves out of it."""
        listed = self.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        deleted = self.run("ls-files", "-z", "--deleted")
        return set(listed.split("\0")).difference(deleted.split("\0"), [""])

    def ignored(self, names: Iterable[str]) -> dict[str, IgnoreRule]:
        """The rule for each of these that git would ignore, whether or not it exists or is tracked."""
        # A path through a link would fail the whole call.
        plain = [name for name in names if not any(os.path.islink(self.root / up) for up in Path(name).parents[:-1])]
        options = ["--verbose", "--non-matching", "--no-index", "--"]
        found = {}
        for batch in _batches(plain):
            try:
                said = self.run("check-ignore", *options, *(f"./{name}" for name in batch), literal=False)
            except GitFailed:  # That is how it says none.
                continue
            for name, line in zip(batch, said.split("\n"), strict=False):
                if rule := re.match(r"(.+?):\d+:([^!\t][^\t]*)\t", line):
                    found[name] = IgnoreRule(rule[1], rule[2])
        return found

    @contextmanager
    def blobs(self) -> Iterator[Callable[[str], bytes]]:
        """A reader of blobs by their hash. One that is too large, or that the clone lacks, reads as empty."""

        def read(name: str) -> bytes:
            try:
                size = command.get_object_header(name)[2]
                return bytes(command.get_object_data(name)[3]) if size <= limits.FILE_BYTES else b""
            except ValueError:
                return b""

        with _translated("cat-file") as git:
            command = git.Git(self.root)
            command.update_environment(**self._variables, **self._config)
            try:
                yield read
            finally:
                command.clear_cache()

    def commit_alone(self, path: Path, message: str) -> str:
        """Commit one tracked file, whatever else is staged. Returns the short hash."""
        if self.run("check-attr", "-z", "filter", "--", str(path)).split("\0")[2] not in ("unspecified", "unset"):
            raise Refusal(f"{path.name} goes through a git filter, which memdeck does not run. Commit it with git.")
        self.run("commit", "--only", "--no-verify", "--quiet", "--message", message, "--", str(path))
        return self.run("rev-parse", "--short", "HEAD").strip()

    @cached_property
    def _config(self) -> dict[str, str]:
        # status and blame would run a file's clean filter, so every filter is switched off by name.
        keys = self._execute(["config", "-z", "--list", "--name-only"], {}).split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        settings = dict(_SAFE_CONFIG)
        for name in filters:
            settings |= {f"{name}.{step}": "" for step in ("clean", "smudge", "process")}
            settings[f"{name}.required"] = "false"
        variables = {"GIT_CONFIG_COUNT": str(len(settings))}
        for number, (key, value) in enumerate(settings.items()):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        # A git older than 2.31 ignores those variables, and is not asked anything further.
        if not self._execute(["config", "core.hooksPath"], variables).startswith(os.devnull):
            raise GitFailed("memdeck needs git 2.31 or later.")
        return variables

    def run(self, *arguments: str, literal: bool = True) -> str:
        return self._execute(arguments, {**self._config, "GIT_LITERAL_PATHSPECS": str(int(literal))})

    def _execute(self, arguments: Sequence[str], variables: dict[str, str]) -> str:
        from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

        # Not through GitPython, whose time limit does not work on Windows.
        command, env = ["git", "--no-pager", *arguments], {**self._variables, **variables}
        try:
            process = Popen(command, cwd=self.root, env=env, stdin=DEVNULL, stdout=PIPE, stderr=PIPE)
        except FileNotFoundError:
            raise GitFailed("git is not installed.") from None
        except OSError as error:
            raise GitFailed(f"git could not be started: {error.strerror}.") from None
        try:
            output, said = process.communicate(timeout=_TIMEOUT_SECONDS)
        except TimeoutExpired:
            _kill_with_children(process.pid)
            process.wait()
            raise GitFailed(f"git {arguments[0]} failed: no answer within {_TIMEOUT_SECONDS} seconds.") from None
        if process.returncode:
            raise GitFailed(f"git {arguments[0]} failed: {said.decode(errors='replace').strip()}")
        return output.removesuffix(b"\n").decode(sys.getfilesystemencoding(), "surrogateescape")


def _kill_with_children(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (*top.children(recursive=True), top):
            with suppress(psutil.Error):
                process.kill()


def _batches(names: Sequence[str]) -> Iterator[Sequence[str]]:
    return (names[at : at + PATHS_PER_COMMAND] for at in range(0, len(names), PATHS_PER_COMMAND))


@contextmanager
def _translated(command: str) -> Iterator[ModuleType]:
    """GitPython, with its errors turned into ours. It is slow to import, and most commands never need it."""
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # Or importing it fails where there is no git.
    import git

    try:
        yield git
    except git.GitCommandNotFound:
        raise GitFailed("git is not installed.") from None
    except (git.GitError, AssertionError) as error:  # It asserts that hashes are SHA-1.
        raise GitFailed(f"git {command} failed: {error}") from None
