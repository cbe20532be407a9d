"""What a repository once had and has lost: files, and the earlier versions of files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .git import Git, GitFailed

_MOST_COMMITS = 20_000
_LOG = ("log", "--date-order", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_SUBMODULE = "160000"


class Commit(NamedTuple):
    age: int  # How many commits are newer. Changes that are not committed yet have -1.
    name: str
    subject: str
    time: int = 0

    def __str__(self) -> str:
        subject = self.subject if len(self.subject) <= 60 else f"{self.subject[:59]}…"
        return f"{self.name[:7]} (“{subject}”)"


UNCOMMITTED = Commit(-1, "", "")


class Replaced(NamedTuple):
    """A version of a file, and the commit that changed or deleted it."""

    path: str
    blob: str
    commit: Commit
    is_deletion: bool


class Past:
    """Paths are relative to the repository's root. Every question raises GitFailed if git cannot answer."""

    def __init__(self, git: Git, checkpoint: Callable[[], None]) -> None:
        self.git = git
        self._checkpoint = checkpoint
        self._renames: dict[Commit, dict[str, str]] = {UNCOMMITTED: {}}
        self._written: dict[Commit, list[str]] = {UNCOMMITTED: []}
        self.head = git.run("rev-parse", "HEAD").strip()
        self._commits, committed = self._committed()
        self.versions = [*self._uncommitted(), *committed]  # The newest first.

    def _committed(self) -> tuple[dict[str, Commit], list[Replaced]]:
        key = self.git.root, self.head
        log = _latest_log.get(key) or self._read_log()
        _latest_log.clear()
        _latest_log[key] = log
        return log

    def _read_log(self) -> tuple[dict[str, Commit], list[Replaced]]:
        options = ["--raw", "--no-abbrev", "-z", "--format=%x01%H %ct %s", f"--max-count={_MOST_COMMITS}"]
        commits: dict[str, Commit] = {}
        versions = []
        for entry in f"\0{self.git.run(*_LOG, *options, self.head, '--')}".split("\0\x01")[1:]:
            self._checkpoint()
            title, *fields = entry.split("\0")
            name, time, subject = title.split(" ", 2)
            commit = commits[name] = Commit(len(commits), name, subject, int(time))
            for record, path in zip(fields[::2], fields[1::2], strict=False):
                mode, _, blob, _, status = record.lstrip("\n:").split(" ")
                if status != "A" and mode != _SUBMODULE:
                    versions.append(Replaced(path, blob, commit, status == "D"))
        return commits, versions

    def _uncommitted(self) -> Iterator[Replaced]:
        options = ["--porcelain=v2", "-z", "--renames", "--untracked-files=no", "--ignore-submodules=all"]
        records = iter(self.git.run("status", *options).split("\0"))
        for record in records:
            if record.startswith("1 "):
                _, status, *_, blob, _, path = record.split(" ", 8)
                if blob.strip("0"):
                    yield Replaced(path, blob, UNCOMMITTED, "D" in status)
            elif record.startswith("2 "):
                *_, blob, _, _, new_path = record.split(" ", 9)
                path = next(records)
                self._renames[UNCOMMITTED][path] = new_path
                yield Replaced(path, blob, UNCOMMITTED, is_deletion=True)

    @cached_property
    def removals(self) -> dict[str, Replaced]:
        """For each file and folder: the last deletion of it, or of something in it. The newest come first."""
        found: dict[str, Replaced] = {}
        for version in self.versions:
            name = version.path if version.is_deletion else ""
            while name and name not in found:
                found[name] = version
                name = name.rpartition("/")[0]
        return found

    def new_path(self, name: str) -> str:
        """Where its removal took a file, or most of a folder. Empty if it was no rename."""
        removal = self.removals[name]
        renames = self._renames_in(removal.commit)
        if removal.path == name:
            return renames.get(name, "")
        inside = [path[len(name) :] for path in self._deleted_in[removal.commit] if path.startswith(f"{name}/")]
        folders = [new.removesuffix(rest) for rest in inside if (new := renames.get(name + rest, "")).endswith(rest)]
        likeliest = max(sorted(set(folders)), key=folders.count, default="")
        return likeliest if folders.count(likeliest) * 2 >= len(inside) else ""

    @cached_property
    def _deleted_in(self) -> dict[Commit, list[str]]:
        found: dict[Commit, list[str]] = {}
        for version in self.versions:
            if version.is_deletion:
                found.setdefault(version.commit, []).append(version.path)
        return found

    def _renames_in(self, commit: Commit) -> dict[str, str]:
        if commit not in self._renames:
            self._checkpoint()
            options = ["-r", "-z", "-M", "--diff-filter=R", "--name-status", "--no-commit-id", "--no-ext-diff"]
            try:
                fields = self.git.run("diff-tree", *options, commit.name).split("\0")
            except GitFailed:  # A partial clone lacks the contents to compare.
                fields = []
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3], strict=False))
        return self._renames[commit]

    def age_at(self, time: float) -> int:
        """Of the last commit before this time."""
        return next((commit.age for commit in self._commits.values() if commit.time <= time), len(self._commits))

    def written_in(self, commit: Commit) -> list[str]:
        """The files that it added or changed."""
        if commit not in self._written:
            options = ["-r", "-z", "--name-only", "--no-commit-id", "--no-renames", "--diff-filter=d"]
            self._written[commit] = self.git.run("diff-tree", *options, commit.name).split("\0")[:-1]
        return self._written[commit]

    def additions(self, paths: Sequence[str]) -> list[tuple[Commit, str]]:
        """The lines that each commit added to these files, the oldest commit first."""
        options = ["--patch", "--unified=0", "--format=%x00%H", f"--max-count={_MOST_COMMITS}"]
        found = []
        for entry in self.git.run(*_LOG, *options, self.head, "--", *paths).split("\0"):
            self._checkpoint()
            if commit := self._commits.get(entry.partition("\n")[0]):
                found.append((commit, "\n".join(re.findall(r"(?m)^\+(?!\+\+ ).*", entry))))
        return sorted(found, reverse=True)


# The app checks again after every write, and what lies behind a commit does not change.
_latest_log: dict[tuple[Path, str], tuple[dict[str, Commit], list[Replaced]]] = {}
