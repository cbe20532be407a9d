"""What git can witness about the project that memory describes."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from ...._agents.memory import MemoryFile, Tier
from ...._core.place import AnyFact
from ...._disk.repository import linked_worktree_of
from ...._git import Git, GitFailed
from ...._git.past import Commit, Past
from ..gaps import LONG_HISTORY, SHALLOW, Gap

SOURCE = re.compile(
    r"\.(py|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|swift|dart|rb|php|cs|[ch](pp)?|cc|exs?|[eh]rl|lua"
    r"|sh|bash|zsh|ps1|zig)\Z"
)
_MAIN_BRANCHES = ("main", "master", "trunk", "develop")
_BORROWED = re.compile(
    r"(?i)(?:^|/)(?:node_modules|vendor|third[_-]?party|site-packages|\.?venv|Pods|dist|fixtures|testdata)/"
)


def is_borrowed(path: str) -> bool:
    """Whether it is other people's code, build output or test data, which say nothing of the project's names."""
    return bool(_BORROWED.search(path))


class Repository:
    def __init__(self, git: Git, memory: Sequence[MemoryFile], checkpoint: Callable[[], None]) -> None:
        """Raises GitFailed or NoCommits."""
        self.git = git
        self.past = Past(git, checkpoint)
        self.files = git.files()
        self._memory = memory
        self._checkpoint = checkpoint
        self._held: dict[tuple[str, ...], list[str]] = {}
        self._in_commit: dict[tuple[str, str], bool] = {}
        self._first_named: dict[str, Commit | None] = {}

    @property
    def gap(self) -> Gap | None:
        """Why `past` is not all of it."""
        return SHALLOW if self.git.shallow_ends else LONG_HISTORY if self.past.is_too_long else None

    def saw_it_written(self, place: AnyFact, word: str) -> bool:
        """Whether the history at hand reaches back to before the word entered memory."""
        first = self.first_named(place, word)
        return first is not None and first.name not in self.git.shallow_ends

    def unmerged_into(self, old: str, new: str) -> str:
        """The main branch, if another is checked out and only that has renamed or, without `new`, deleted the path."""
        lines = self._main_lines
        has_it = (self._has(line, new) if new else not self._has(line, old) for line in lines)
        return "" if not lines or any(has_it) else lines[0].removeprefix("refs/").partition("/")[2]

    def _has(self, commit: str, name: str) -> bool:
        if (commit, name) not in self._in_commit:
            self._checkpoint()
            self._in_commit[commit, name] = bool(self.git.run("ls-tree", "--name-only", commit, "--", name))
        return self._in_commit[commit, name]

    @cached_property
    def _main_lines(self) -> list[str]:
        """Empty if one of them is checked out here."""
        said = self.git.run("for-each-ref", "--format=%(symref)", "refs/remotes/origin/HEAD")
        names = [said.removeprefix("refs/remotes/origin/")] if said else _MAIN_BRANCHES
        wanted = [f"refs/{kind}/{name}" for kind in ("heads", "remotes/origin") for name in names]
        lines = self.git.run("for-each-ref", "--format=%(refname)", *wanted).split()
        if not lines and linked_worktree_of(self.git.root):
            lines = self.git.run("symbolic-ref", "-q", "main-worktree/HEAD", may_find_none=True).split()
        return [] if self.git.run("symbolic-ref", "-q", "HEAD", may_find_none=True) in lines else lines

    def ignored(self, names: Iterable[str]) -> set[str]:
        """Those that are kept out of git on purpose, and so may well exist elsewhere."""
        rules = self.git.ignored(names)
        purposeful = {rule for rule in set(rules.values()) if not self._is_allow_list(*rule)}
        return {name for name, rule in rules.items() if rule in purposeful}

    def _is_allow_list(self, source: str, pattern: str) -> bool:
        """`*` above a list of exceptions ignores whatever is not there, which says nothing about this file."""
        folder, _, last = pattern.strip().rstrip("/").rpartition("/")
        if not last or last.strip("*."):
            return False
        base = posixpath.dirname(source) if posixpath.basename(source) == ".gitignore" else ""
        prefix = posixpath.join(base, folder.strip("/*"), "")
        return any(name.startswith(prefix) and not name[len(prefix) :].startswith(".git") for name in self.files)

    def first_named(self, place: AnyFact, word: str) -> Commit | None:
        """The commit that brought a word into the project's memory. Private memory has no history."""
        if place.tier is not Tier.PROJECT:
            return None
        if word not in self._first_named:
            self._checkpoint()
            self._first_named[word] = next((commit for commit, added in self._additions if word in added), None)
        return self._first_named[word]

    @cached_property
    def _additions(self) -> list[tuple[Commit, str]]:
        """By name alone, so that a fact's history goes on when it or its file moves."""
        names = {file.content.path.name for file in self._memory} | {file.path.name for file in self._memory}
        known = self.files.union(version.path for version in self.past.versions)
        paths = sorted(path for path in known if posixpath.basename(path) in names)
        try:
            return self.past.additions(paths) if paths else []
        except GitFailed:  # A partial clone lacks the contents to compare.
            return []

    def code_holds(self, text: str) -> bool:
        """Whether a tracked file other than Markdown has this text."""
        return bool(self._files_with(text))

    def code_quotes(self, name: str) -> bool:
        """Whether a string in source code ends with this name, as one does where the program makes the file."""
        endings = [f"{start}{name}{end}{quote}" for quote in "\"'" for start in (quote, "/") for end in ("", "/")]
        return any(SOURCE.search(path) and not is_borrowed(path) for path in self._files_with(*endings))

    def _files_with(self, *texts: str) -> list[str]:
        if texts not in self._held:
            self._checkpoint()
            options = [
                "-lzIF",
                "--no-textconv",
                "--no-color",
                *(f"-e{text}" for text in texts),
                "--",
                ":(exclude,icase)*.md",
            ]
            self._held[texts] = self.git.run("grep", *options, literal=False, may_find_none=True).split("\0")[:-1]
        return self._held[texts]

    def once_held(self, word: str, file_names: Sequence[str]) -> bool:
        """Whether an earlier version of a file with one of these names has the word."""
        blobs = {v.blob for v in self.past.versions if posixpath.basename(v.path) in file_names}
        whole = re.compile(rb"(?<![\w:-])" + re.escape(word.encode()) + rb"(?![\w-])")
        with self.git.blobs() as read:
            for blob in blobs:
                self._checkpoint()
                if whole.search(read(blob)):
                    return True
        return False
