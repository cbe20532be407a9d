"""What a repository once had and has lost: files, and the earlier versions of files."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from .._text.display import one_line
from . import Git, GitFailed

MOST_COMMITS = 20_000
_LOG = ("log", "--date-order", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_SUBMODULE = "160000"
_BULKY = ("png", "jpg", "jpeg", "gif", "webp", "svg", "mp3", "mp4", "wav", "pdf", "zip", "html", "csv", "jsonl")
_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")  # How their names begin, by SHA-1 and by SHA-256.
_DAY = 24 * 60 * 60


class NoCommits(Exception):
    """The repository has no past yet."""


class Commit(NamedTuple):
    age: int  # How many commits are newer. Changes that are not committed yet have -1.
    name: str
    subject: str
    time: int = 0

    def __str__(self) -> str:
        return f"{self.name[:7]} (“{one_line(self.subject)}”)"


UNCOMMITTED = Commit(-1, "", "")


class Replaced(NamedTuple):
    """A version of a file, and the commit that changed or deleted it."""

    path: str
    blob: str
    commit: Commit
    is_deletion: bool

    @property
    def is_empty(self) -> bool:
        return self.blob.startswith(_EMPTY_BLOBS)


class Past:
    """Paths are relative to the repository's root. Every question raises GitFailed if git cannot answer."""

    def __init__(self, git: Git, checkpoint: Callable[[], None]) -> None:
        self.git = git
        self._checkpoint = checkpoint
        self._renames: dict[Commit, dict[str, str]] = {UNCOMMITTED: {}}
        self._written: dict[Commit, list[str]] = {UNCOMMITTED: []}
        self.head = git.run("rev-parse", "--revs-only", "HEAD").strip()
        if not self.head:
            raise NoCommits
        self._commits: dict[str, Commit] = {}
        self._first_added: dict[str, Commit] = {}
        committed = self._read_log()
        self.versions = [*self._uncommitted_deletions(), *self._uncommitted_edits(), *committed]  # The newest first.

    @property
    def is_too_long(self) -> bool:
        return len(self._commits) >= MOST_COMMITS

    def _read_log(self) -> list[Replaced]:
        options = ["--raw", "--no-abbrev", "-z", "--format=%x01%H %ct %s", f"--max-count={MOST_COMMITS}"]
        versions = []
        for entry in f"\0{self.git.run(*_LOG, *options, self.head, '--')}".split("\0\x01")[1:]:
            self._checkpoint()
            title, *fields = entry.split("\0")
            name, time, subject = title.split(" ", 2)
            commit = self._commits[name] = Commit(len(self._commits), name, subject, int(time))
            for record, path in zip(fields[::2], fields[1::2], strict=False):
                mode, _, blob, _, status = record.lstrip("\n:").split(" ")
                if status == "A":
                    self._first_added[path] = commit
                elif mode != _SUBMODULE:
                    versions.append(Replaced(path, blob, commit, status == "D"))
        return versions

    def _uncommitted_deletions(self) -> Iterator[Replaced]:
        options = ["-z", "-M", "--diff-filter=DR", "--no-ext-diff", "--ignore-submodules=all"]
        fields = iter(self.git.run("diff-index", *options, self.head, "--").split("\0")[:-1])
        for record in fields:
            _, _, blob, _, status = record.split(" ")
            path = next(fields)
            if status.startswith("R"):
                self._renames[UNCOMMITTED][path] = next(fields)
            yield Replaced(path, blob, UNCOMMITTED, is_deletion=True)

    def _uncommitted_edits(self) -> Iterator[Replaced]:
        """git reads each file whose index entry is out of date, as after a copy, so bulky kinds are left out."""
        options = ["--porcelain=v2", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all"]
        left_out = [f":(exclude,icase)*.{suffix}" for suffix in _BULKY]
        for record in self.git.run("status", *options, "--", *left_out, literal=False).split("\0"):
            if record.startswith("1 "):
                _, status, *_, blob, _, path = record.split(" ", 8)
                if blob.strip("0") and "D" not in status:
                    yield Replaced(path, blob, UNCOMMITTED, is_deletion=False)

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

    def was_fleeting(self, path: str) -> bool:
        """Whether a deleted file was in git for less than a day, and for less than a hundredth of the history."""
        added, removed = self._first_added.get(path), self.removals[path].commit
        if added is None or removed == UNCOMMITTED:
            return False
        history = self._commits[self.head].time - next(reversed(self._commits.values())).time
        is_old_enough_to_tell = history > _DAY
        return is_old_enough_to_tell and removed.time - added.time < min(_DAY, history / 100)

    def new_path(self, name: str) -> str:
        """Where its removal took a file, or most of a folder. Empty if it was no rename."""
        removal = self.removals[name]
        renames = self._renames_in(removal.commit)
        if removal.path == name:
            new = renames.get(name, "")
            return new if new and _is_credible(removal, new) else self._moved_with_its_folder(removal)
        deleted = [each for each in self._deleted_in[removal.commit] if each.path.startswith(f"{name}/")]
        inside = [each.path[len(name) :] for each in deleted if _is_credible(each, renames.get(each.path, ""))]
        folders = [new.removesuffix(rest) for rest in inside if (new := renames.get(name + rest, "")).endswith(rest)]
        likeliest = max(sorted(set(folders)), key=folders.count, default="")
        return likeliest if folders.count(likeliest) * 2 >= len(inside) else ""

    def _moved_with_its_folder(self, removal: Replaced) -> str:
        """For an empty file, whose content cannot tell where it went."""
        for folder in PurePosixPath(removal.path).parents[:-1] if removal.is_empty else ():
            if self.removals[str(folder)].commit == removal.commit and (moved := self.new_path(str(folder))):
                new = moved + removal.path.removeprefix(str(folder))
                return new if new in self._renames_in(removal.commit).values() else ""
        return ""

    @cached_property
    def _deleted_in(self) -> dict[Commit, list[Replaced]]:
        found: dict[Commit, list[Replaced]] = {}
        for version in self.versions:
            if version.is_deletion:
                found.setdefault(version.commit, []).append(version)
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
        options = ["--patch", "--unified=0", "--format=%x00%H", f"--max-count={MOST_COMMITS}"]
        found = []
        for entry in self.git.run(*_LOG, *options, self.head, "--", *paths).split("\0"):
            self._checkpoint()
            if commit := self._commits.get(entry.partition("\n")[0]):
                found.append((commit, "\n".join(re.findall(r"(?m)^\+(?!\+\+ ).*", entry))))
        return sorted(found, reverse=True)


def _is_credible(removal: Replaced, new: str) -> bool:
    """To git, any empty file is a renamed copy of any other. `.gitkeep` and `__init__.py` come and go everywhere."""
    if not removal.is_empty:
        return True
    old, now = PurePosixPath(removal.path), PurePosixPath(new)
    is_placeholder = any(path.name.startswith((".", "_")) for path in (old, now))
    return bool(new) and not is_placeholder and (old.name == now.name or old.parent == now.parent)
