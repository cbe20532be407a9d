"""Ask git about a project, without running any command that the repository's config names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .._disk.environment import Environment, is_below
from .._disk.repository import repository_root
from .._model.errors import Refusal

_TIMEOUT_SECONDS = 60
_PATHS_PER_CALL = 500
_SAFE_CONFIG = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "commit.gpgSign": "false",
    "log.showSignature": "false",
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


class Removal(NamedTuple):
    commit: str  # Empty if the removal is not committed yet.
    subject: str = ""
    new_path: str = ""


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
        names = [str(path.relative_to(self.root)) for path in paths if is_below(path, self.root)]
        options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--ignore-submodules=all"]
        words = {"??": "untracked", "!!": "ignored"}
        return {
            self.root / line[3:]: words.get(line[:2], "modified") for line in self._each(["status", *options], names)
        }

    def blame(self, path: Path) -> dict[int, Blame]:
        """By line, from 0. Lines that are not committed are left out."""
        with _translated("blame") as git, git.Repo(self.root) as repository:
            repository.git.update_environment(**self._variables, **self._config)
            entries = repository.blame_incremental(
                None, str(path), no_textconv=True, kill_after_timeout=_TIMEOUT_SECONDS
            )
            return {
                line - 1: Blame(entry.commit.author.name, entry.commit.authored_date)
                for entry in entries
                if any(entry.commit.binsha)
                for line in entry.linenos
            }

    @cached_property
    def deleted_files(self) -> set[str]:
        return set(self._run("ls-files", "-z", "--deleted").split("\0")) - {""}

    def files(self) -> set[str]:
        """What is in the working tree and not ignored, and what a sparse checkout leaves out of it."""
        listed = self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return set(listed.split("\0")) - self.deleted_files - {""}

    def ignored(self, names: Sequence[str]) -> set[str]:
        found: set[str] = set()
        for name in names:
            # One at a time, as a path through a link fails the whole call. With a slash, `build/` matches too.
            try:
                self._run("check-ignore", "--no-index", "--", f"./{name}", f"./{name}/", literal=False)
                found.add(name)
            except GitFailed:
                continue
        return found

    def removals(self, names: Sequence[str]) -> dict[str, Removal]:
        """For each file or folder that history once had: the last commit that removed it, or something in it."""
        wanted = set(names)
        found = {name: Removal("") for path in self.deleted_files for name in _with_folders(path) if name in wanted}
        options = ["--no-renames", "--diff-filter=D", "--name-only", "--no-ext-diff", "-z", "--format=%x01%h %s"]
        commit = subject = ""
        for field in self._each(["log", "--full-history", *options], sorted(wanted)):
            if field.startswith("\x01"):
                commit, _, subject = field[1:].partition(" ")
                continue
            for name in _with_folders(field.removeprefix("\n")):
                if name in wanted and name not in found:
                    found[name] = Removal(commit, subject, self._new_path(commit, name))
        return found

    def _new_path(self, commit: str, name: str) -> str:
        options = ["-r", "-z", "-M", "--diff-filter=R", "--name-status", "--no-commit-id", "--no-ext-diff"]
        fields = self._run("diff-tree", *options, commit).split("\0")
        for old, new in zip(fields[1::3], fields[2::3], strict=False):
            if old == name or (old.startswith(f"{name}/") and new.endswith(old[len(name) :])):
                return new.removesuffix(old[len(name) :])
        return ""

    def commit_alone(self, path: Path, message: str) -> str:
        """Commit one tracked file, whatever else is staged. Returns the short hash."""
        if self._run("check-attr", "-z", "filter", "--", str(path)).split("\0")[2] not in ("unspecified", "unset"):
            raise Refusal(f"{path.name} goes through a git filter, which memdeck does not run. Commit it with git.")
        self._run("commit", "--only", "--no-verify", "--quiet", "--message", message, "--", str(path))
        return self._run("rev-parse", "--short", "HEAD").strip()

    def _each(self, command: Sequence[str], names: Sequence[str]) -> list[str]:
        batches = (names[at : at + _PATHS_PER_CALL] for at in range(0, len(names), _PATHS_PER_CALL))
        return [field for batch in batches for field in self._run(*command, "--", *batch).split("\0") if field]

    @cached_property
    def _config(self) -> dict[str, str]:
        # status and blame would run a file's clean filter, so every filter is switched off by name.
        keys = self._execute(["config", "-z", "--list", "--name-only"], {}).split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        settings = dict(_SAFE_CONFIG)
        for name in filters:
            settings |= {f"{name}.{step}": "" for step in ("clean", "smudge", "process")} | {
                f"{name}.required": "false"
            }
        variables = {"GIT_CONFIG_COUNT": str(len(settings))}
        for number, (key, value) in enumerate(settings.items()):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        # A git older than 2.31 ignores those variables, and is not asked anything further.
        if not self._execute(["config", "core.hooksPath"], variables).startswith(os.devnull):
            raise GitFailed("memdeck needs git 2.31 or later.")
        return variables

    def _run(self, *arguments: str, literal: bool = True) -> str:
        return self._execute(arguments, {**self._config, "GIT_LITERAL_PATHSPECS": str(int(literal))})

    def _execute(self, arguments: Sequence[str], variables: dict[str, str]) -> str:
        with _translated(arguments[0]) as git:
            output = git.Git(self.root).execute(
                ["git", "--no-pager", *arguments],
                env={**self._variables, **variables},
                stdout_as_string=False,
                kill_after_timeout=_TIMEOUT_SECONDS,
            )
        return os.fsdecode(output)


@contextmanager
def _translated(command: str) -> Iterator[ModuleType]:
    """GitPython, with its errors turned into ours. It is slow to import, and most commands never need it."""
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # Or importing it fails where there is no git.
    import git

    try:
        yield git
    except git.GitCommandNotFound:
        raise GitFailed("git is not installed.") from None
    except git.GitCommandError as error:
        said = str(error.stderr).strip().removeprefix("stderr: ").strip("'")
        raise GitFailed(f"git {command} failed: {said}") from None
    except (git.GitError, AssertionError) as error:  # It asserts that hashes are SHA-1.
        raise GitFailed(f"git {command} failed: {error}") from None


def _with_folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
