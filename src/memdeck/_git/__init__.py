"""Ask git about a project.

GitPython runs git and reads its objects. Blame, logs and diffs are parsed here, since its classes for those
refuse a SHA-256 hash.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .._disk.repository import repository_root
from .._system.environment import Environment, is_below
from .._system.programs import PATHS_PER_COMMAND
from .._text import limits
from .._text.display import one_line
from .errors import GitFailed as GitFailed

if TYPE_CHECKING:
    from .runner import Runner

# A hook inherits these. They are about the command that ran it, perhaps in another repository.
_OF_ANOTHER_COMMAND = re.compile(
    r"GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|CONFIG|DIFF_OPTS|\w+_PATHSPECS)"
)
_SEARCHED_BYTES = 256 << 20
_BLAMED = re.compile(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+) (\d+)\n((?:.*\n)*?)filename ")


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
        self.root, self._env = root, env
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

    def all_ignored(self) -> list[str]:
        """What is ignored here or in a submodule or clone inside, and their `.git`. A folder ends in `/`."""
        options = ["--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=all"]
        listed = self.run("status", *options, "--ignored=matching").split("\0")
        names = [line[3:] for line in listed if line.startswith("!!")]
        for inner in self._inner_repositories():
            names += [f"{inner}/.git/"] if (self.root / inner / ".git").is_dir() else []
            names += (f"{inner}/{name}" for name in Git(self.root / inner, self._env).all_ignored())
        return names

    def _inner_repositories(self) -> set[str]:
        staged = self.run("ls-files", "-z", "--stage").split("\0")
        others = self.run("ls-files", "-z", "--others", "--exclude-standard").split("\0")
        names = {line.partition("\t")[2] for line in staged if line.startswith("160000")}
        names |= {name[:-1] for name in others if name.endswith("/")}
        return {name for name in names if (self.root / name / ".git").exists() and not (self.root / name).is_symlink()}

    def holding_any(self, texts: Sequence[str]) -> set[str]:
        """The text files among `files` that hold one of these, even within a word."""
        options = ["-z", "-l", "-I", "-F", "--untracked", "--no-textconv", "--no-color", "--full-name"]
        patterns = ([f"-e{text}" for text in batch] for batch in _batches(texts))
        listed = (self.run("grep", *options, *each, may_find_none=True) for each in patterns)
        return {name for said in listed for name in said.split("\0") if name}

    def moves_since(self, commit: str) -> tuple[dict[str, str], list[str]]:
        """From that commit to the working tree: the new name of each renamed file, and the files that are new."""
        renames, new = {}, self.run("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
        options = ["-z", "-M", "--name-status", "--diff-filter=AR", "--no-ext-diff", "--ignore-submodules=all"]
        fields = iter(self.run("diff-index", *options, commit, "--").split("\0")[:-1] if commit.isalnum() else ())
        for status in fields:
            name = next(fields)
            if status == "A":
                new.append(name)
            else:
                renames[name] = next(fields)
        return renames, new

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
        runner = copy(self._runner)  # It has a process of its own, so threads do not read each other's answers.
        try:
            yield runner.blob
        finally:
            runner.clear_cache()

    def run(self, *arguments: str, literal: bool = True, may_find_none: bool = False) -> str:
        """`may_find_none` is for a command that says so with status 1."""
        return self._runner.run(*arguments, literal=literal, may_find_none=may_find_none)

    @cached_property
    def _runner(self) -> Runner:
        os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # Or the import fails where there is no git.
        try:
            from .runner import Runner  # Late: it spares a command that needs no git 50 ms.
        except ImportError as error:  # GitPython runs `git version` as it is imported.
            raise GitFailed(f"git could not be started: {one_line(str(error), 200)}") from None
        return Runner(self.root, self.variables)


def store_holds_any(store: Path, needles: Collection[bytes], env: Environment) -> bool:
    """Search all that a git store holds, whether a commit still leads to it or not.

    Raises GitFailed unless it finds one, or has seen every file.
    """
    git = Git(store, env)
    git.variables["GIT_DIR"] = str(store)
    listed = map(str.split, git.run("cat-file", "--batch-all-objects", "--batch-check", "--unordered").splitlines())
    sizes = {name: int(rest[1]) for name, *rest in listed if rest[0] == "blob"}
    if sum(sizes.values()) <= _SEARCHED_BYTES:
        with git.blobs() as read:
            if any(needle in data for data in map(read, sizes) for needle in needles):
                return True
        if max(sizes.values(), default=0) <= limits.FILE_BYTES:
            return False
    raise GitFailed(f"{store} is too large to search.")


def _batches(names: Sequence[str]) -> Iterator[Sequence[str]]:
    return (names[at : at + PATHS_PER_COMMAND] for at in range(0, len(names), PATHS_PER_COMMAND))
