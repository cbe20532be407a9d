"""Ask git about a project, without running any command that the repository's config names."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .._disk.repository import repository_root
from .._system.environment import Environment, is_below
from .._system.programs import PATHS_PER_COMMAND
from .._text import limits
from .._text.errors import Refusal

if TYPE_CHECKING:
    from subprocess import Popen

_TIMEOUT_SECONDS = 60
# Given on the command line, these win over every file and over what an agent or a hook puts in the environment.
_SETTINGS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "log.showSignature": "false",
    "log.showRoot": "true",
    "log.follow": "false",
    "submodule.recurse": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
_EMPTY = "GIT_MEMDECK_EMPTY"
# No transport is allowed, so a partial clone cannot fetch through a command of its own either.
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "LC_ALL": "C",
    _EMPTY: "",
}
# A hook inherits these. They are about the command that ran it, perhaps in another repository.
_OF_ANOTHER_COMMAND = re.compile(
    r"GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|CONFIG|DIFF_OPTS|\w+_PATHSPECS)"
)
_BLAMED = re.compile(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+) (\d+)\n((?:.*\n)*?)filename ")


class GitFailed(Refusal):
    """git is missing, or said no."""


class GitMissing(GitFailed):
    def __init__(self) -> None:
        super().__init__("git is not installed.")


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
        self.variables = {name: text for name, text in env.variables.items() if not _OF_ANOTHER_COMMAND.fullmatch(name)}

    @classmethod
    def at(cls, folder: Path, env: Environment) -> Git | None:
        root = repository_root(folder)
        return cls(root, env) if root else None

    def states(self, paths: Iterable[Path]) -> dict[Path, str]:
        """`modified`, `untracked` or `ignored`, for each path that is one of those. A deleted file is modified."""
        options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--ignore-submodules=all"]
        words = {"??": "untracked", "!!": "ignored"}
        return {
            self.root / line[3:]: words.get(line[:2], "modified") for line in self._listed(paths, "status", *options)
        }

    def shared(self, paths: Iterable[Path]) -> set[Path]:
        """Those of these existing files that git tracks, or that `git add` would take."""
        listed = self._listed(paths, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return {self.root / name for name in listed}

    def _listed(self, paths: Iterable[Path], *command: str) -> list[str]:
        names = [path.relative_to(self.root).as_posix() for path in paths if is_below(path, self.root)]
        return [line for batch in _batches(names) for line in self.run(*command, "--", *batch).split("\0") if line]

    def blame(self, path: Path) -> dict[int, Blame]:
        """By line, from 0. Lines that are not committed, or that may be older than a shallow clone, are left out."""
        said = self.run("blame", "--incremental", "--no-textconv", "--", path.relative_to(self.root).as_posix())
        commits: dict[str, Blame] = {}
        found: dict[int, Blame] = {}
        for name, first, length, header in _BLAMED.findall(said):
            if name not in commits:  # Only its first lines come with the details.
                fields = dict(line.partition(" ")[::2] for line in header.split("\n"))
                commits[name] = Blame(fields["author"], int(fields["author-time"] or 0), name, fields["summary"])
            if name.strip("0") and name not in self.shallow_ends:
                found |= dict.fromkeys(range(int(first) - 1, int(first) - 1 + int(length)), commits[name])
        return found

    @cached_property
    def shallow_ends(self) -> set[str]:
        """The commits whose parents a shallow clone lacks. Each seems to have added all that it holds."""
        if self.run("rev-parse", "--is-shallow-repository") != "true":
            return set()
        said = self.run("log", "--max-parents=0", "--format=raw", "--no-abbrev", "--no-color", "HEAD", "--")
        return set(re.findall(r"(?m)^commit (\w+).*\ntree \w+\nparent ", said))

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
            said = self.run(
                "check-ignore", *options, *(f"./{name}" for name in batch), literal=False, may_find_none=True
            )
            for name, line in zip(batch, said.split("\n"), strict=False):
                if rule := re.match(r"(.+?):\d+:([^!\t][^\t]*)\t", line):
                    found[name] = IgnoreRule(rule[1], rule[2])
        return found

    @contextmanager
    def blobs(self) -> Iterator[Callable[[str], bytes]]:
        """A reader of blobs by their hash. One that is too large reads as empty."""
        process = self._start([*self._options, "cat-file", "--batch"], {}, is_asked=True)
        questions, answers = process.stdin, process.stdout
        assert questions and answers

        def read(name: str) -> bytes:
            with suppress(OSError):  # If git has ended, there is no answer either.
                os.write(questions.fileno(), f"{name}\n".encode())
            header = answers.readline().split()
            if len(header) != 3:
                raise GitFailed(f"git cat-file failed: this clone lacks the object {name[:7]}.")
            left = size = int(header[2])
            while left > limits.FILE_BYTES:
                answers.read(limits.FILE_BYTES)
                left -= limits.FILE_BYTES
            data = answers.read(left + 1)[:-1]
            return data if left == size else b""

        with process:
            yield read

    @cached_property
    def _options(self) -> list[str]:
        # status and blame would run a file's clean filter, so every filter is switched off by name.
        keys = self._execute([], ["config", "-z", "--list", "--name-only"], {}).split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        return [
            *(word for key, value in _SETTINGS.items() for word in ("-c", f"{key}={value}")),
            # Unlike -c, this takes a name that holds `=`.
            *(
                f"--config-env={name}.{key}={_EMPTY}"
                for name in filters
                for key in ("clean", "smudge", "process", "required")
            ),
        ]

    def run(self, *arguments: str, literal: bool = True, may_find_none: bool = False) -> str:
        """`may_find_none` is for a command that says so with status 1."""
        return self._execute(self._options, arguments, {"GIT_LITERAL_PATHSPECS": str(int(literal))}, may_find_none)

    def _execute(
        self,
        options: Sequence[str],
        arguments: Sequence[str],
        variables: Mapping[str, str],
        may_find_none: bool = False,
    ) -> str:
        from subprocess import TimeoutExpired

        process = self._start([*options, *arguments], variables)
        try:
            output, said = process.communicate(timeout=_TIMEOUT_SECONDS)
        except TimeoutExpired:
            _kill_with_children(process.pid)
            process.wait()
            raise GitFailed(f"git {arguments[0]} failed: no answer within {_TIMEOUT_SECONDS} seconds.") from None
        if process.returncode and not (may_find_none and process.returncode == 1):
            raise GitFailed(f"git {arguments[0]} failed: {said.decode(errors='replace').strip()}")
        return output.removesuffix(b"\n").decode(sys.getfilesystemencoding(), "surrogateescape")

    def _start(self, arguments: Sequence[str], variables: Mapping[str, str], is_asked: bool = False) -> Popen[bytes]:
        from subprocess import DEVNULL, PIPE, Popen

        command, env = ["git", "--no-pager", *arguments], {**self.variables, **_VARIABLES, **variables}
        stdin, stderr = (PIPE, DEVNULL) if is_asked else (DEVNULL, PIPE)
        try:
            return Popen(command, cwd=self.root, env=env, stdin=stdin, stdout=PIPE, stderr=stderr)
        except FileNotFoundError:
            raise GitMissing from None
        except OSError as error:
            raise GitFailed(f"git could not be started: {error.strerror}.") from None


def _kill_with_children(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (*top.children(recursive=True), top):
            with suppress(psutil.Error):
                process.kill()


def _batches(names: Sequence[str]) -> Iterator[Sequence[str]]:
    return (names[at : at + PATHS_PER_COMMAND] for at in range(0, len(names), PATHS_PER_COMMAND))
