"""Hold evidence against the project's files. This needs no model, and works offline."""

import contextlib
import os
import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath
from weakref import WeakKeyDictionary

from ..._agents import AGENTS
from ..._agents.agent import is_named
from ..._agents.memory import Role
from ..._core.snapshot import Snapshot
from ..._disk.content import Content
from ..._disk.reading import read_content
from ..._disk.tree import Tree
from ..._git import Git, GitFailed
from ..._markdown.document import is_markdown
from ..._system.environment import is_below, real
from ..._system.paths import slashed
from ..._text.display import count, quoted
from ..._text.globs import glob_matcher
from ..._text.secrets import remember_secrets
from .quotes import LONGEST_QUOTE, Source
from .verdict import Absent, Evidence, Files, Quote, code_folder, file_name

_MEMORY_NAMES = {name for agent in AGENTS.values() for name in (*agent.project_names, *agent.instruction_names)}
_SOURCES: WeakKeyDictionary[Content, Source] = WeakKeyDictionary()  # An unchanged file is taken apart once.


class Unfounded(Exception):
    """Evidence does not stand. The message says why, as part of a sentence."""


class Code:
    """Each answer is worked out once. Cited files are read through the snapshot, so the app sees them change."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.root = code_folder(snapshot)
        self._snapshot = snapshot
        self._git = Git.at(self.root, snapshot.env) if self.root == snapshot.top else None
        self._readable: set[str] = set()
        self._holders: dict[str, list[str]] = {}
        self._moves: dict[str, tuple[dict[str, str], list[str]]] = {}
        self._rechecked: dict[tuple[Evidence, str], Evidence | str] = {}

    @cached_property
    def head(self) -> str:
        with contextlib.suppress(GitFailed):
            return self._git.run("rev-parse", "--revs-only", "HEAD") if self._git else ""
        return ""

    def checked(self, claim: Evidence, facts_file: Path) -> Evidence:
        """A model's claim as it is kept. Raises Unfounded."""
        if isinstance(claim, Absent):
            return self._checked_absence(claim._replace(under=self._name(claim.under) if claim.under else ""))
        if isinstance(claim, Files):
            folders_only = "/" if slashed(claim.files).endswith("/") else ""
            return self._checked_count(claim._replace(files=self._name(claim.files) + folders_only))
        name = self._name(claim.path)
        content = self._content(name)
        if content.path == facts_file:
            raise Unfounded(f"{name} is the fact's own file")
        source = _source(content)
        if (lines := source.holding(claim.quote, claim.line - 1)) is None:
            raise Unfounded(f"{name} does not have {quoted(claim.quote)}")
        remember_secrets(content.text)
        quote = source.quote(name, lines)
        if len(quote.quote) > LONGEST_QUOTE or not source.find_again(quote):
            raise Unfounded(f"{name}:{quote.line} is too long to keep, or begins with a secret")
        return quote

    def rechecked(self, item: Evidence, commit: str) -> Evidence | str:
        """Kept evidence, with the path and line that it has now; or why it no longer stands."""
        if (item, commit) not in self._rechecked:
            try:
                self._rechecked[item, commit] = self._found_again(item, commit)
            except Unfounded as error:
                self._rechecked[item, commit] = str(error)
        return self._rechecked[item, commit]

    def look_for(self, evidence: Iterable[Evidence]) -> None:
        """Search for all their absent words at once, which spares a run of git for each."""
        words = {item.absent for item in evidence if isinstance(item, Absent)} - set(self._holders)
        if not words:
            return
        holders: dict[str, list[str]] = {word: [] for word in words}
        patterns = {word: _whole_word(word) for word in words}
        for name in self._that_may_hold(sorted(words)):
            path = self.root / name
            if not is_markdown(path) and not self._is_memory(path) and not os.path.islink(path):
                content = read_content(path)
                for word in words:
                    if (word in content.text and patterns[word].search(content.text)) or content.error:
                        holders[word].append(name)
        self._holders |= holders  # Only when whole, since another thread may ask meanwhile.

    def source_of(self, quote: Quote, commit: str) -> tuple[str, Source] | None:
        """The name and the text that its file has now, if it still has any."""
        with contextlib.suppress(Unfounded):
            name = self._renamed(quote, commit)
            content = self._content(name)
            remember_secrets(content.text)  # Its lines are shown one by one.
            return name, _source(content)
        return None

    def _found_again(self, item: Evidence, commit: str) -> Evidence:
        if isinstance(item, Absent):
            return self._checked_absence(item)
        if isinstance(item, Files):
            return self._checked_count(item)
        name = self._renamed(item, commit)
        if (lines := _source(self._content(name)).find_again(item)) is None:
            raise Unfounded(f"{name} no longer has {quoted(item.quote)}")
        return item._replace(path=name, line=lines.start + 1)

    # Files

    def _name(self, written: str) -> str:
        """From the repository's root. A path from the launch folder, or an absolute one, is understood too."""
        paths = [Path(os.path.normpath(base / slashed(written))) for base in (self.root, self._snapshot.project)]
        path = next(filter(os.path.lexists, paths), paths[0])
        if not is_below(path, self.root) or not is_below(real(path), self.root):
            raise Unfounded(f"{written} is outside the project")
        return file_name(self.root, path)

    def _content(self, name: str) -> Content:
        path = self.root / name
        if name not in self._readable:
            target = real(path)
            if not is_below(target, self.root):
                raise Unfounded(f"{name} is outside the project")
            parts = [part.lower() for each in (path, target) for part in each.relative_to(self.root).parts]
            if any(part == ".git" or part.startswith(".env") for part in parts):
                raise Unfounded(f"{name} may hold secrets, and is not read")
            if self._is_memory(path) or self._is_memory(target):
                raise Unfounded(f"{name} is memory, which proves nothing")
            self._readable.add(name)
        content = self._snapshot.disk.read(path)
        if not content.exists or content.problem:
            raise Unfounded(f"{name} cannot be read: {content.problem}" if content.exists else f"{name} is not there")
        return content

    def _is_memory(self, path: Path) -> bool:
        """Also that of an agent which is not on this machine."""
        is_named_so = is_markdown(path) and is_named(path.relative_to(self.root), _MEMORY_NAMES)
        return is_named_so or path in self._memory

    @cached_property
    def _memory(self) -> set[Path]:
        """A manifest that memory imports is code all the same."""
        files = (file for file in self._snapshot.files if file.role is not Role.LINKED)
        return {file.content.path for file in files if file.role is not Role.IMPORT or is_markdown(file.path)}

    def _renamed(self, quote: Quote, commit: str) -> str:
        """Until a moved file is added, git sees only that one is gone and another new."""
        if self._snapshot.disk.read(self.root / quote.path).exists:
            return quote.path
        renames, new = self._moves_since(commit)
        if quote.path in renames:
            return renames[quote.path]
        for name in (name for name in new if PurePosixPath(name).suffix == PurePosixPath(quote.path).suffix):
            with contextlib.suppress(Unfounded):
                if _source(self._content(name)).has_with_neighbours(quote):
                    return name
        return quote.path

    def _moves_since(self, commit: str) -> tuple[dict[str, str], list[str]]:
        if commit not in self._moves:
            self._moves[commit] = {}, []
            with contextlib.suppress(GitFailed):
                if self._git:
                    self._moves[commit] = self._git.moves_since(commit)
        return self._moves[commit]

    @cached_property
    def _names(self) -> list[str]:
        """Of the files that git does not ignore, sorted."""
        with contextlib.suppress(GitFailed):
            if self._git:
                return sorted(self._git.files())
        paths = Tree.walk(self.root, self._snapshot.env, (), lambda: None).paths()
        return sorted(file_name(self.root, path) for path in paths if path.is_file())

    def _names_from(self, prefix: str) -> Iterable[str]:
        names = (self._names[at] for at in range(bisect_left(self._names, prefix), len(self._names)))
        return takewhile(lambda name: name.startswith(prefix), names)

    def _that_may_hold(self, words: list[str]) -> Iterable[str]:
        with contextlib.suppress(GitFailed):
            if self._git:
                return sorted(self._git.holding_any(words))
        return self._names

    # What is not there

    def _checked_absence(self, claim: Absent) -> Absent:
        under = "" if claim.under == "." else claim.under

        def is_there(name: str) -> bool:
            return not under or f"{name}/".startswith(f"{under}/")

        if not any(map(is_there, self._names_from(under))):
            raise Unfounded(f"there is no code in {under or 'the project'} to search")
        self.look_for([claim])
        if holder := next(filter(is_there, self._holders[claim.absent]), None):
            raise Unfounded(f"{holder} has {quoted(claim.absent)}")
        return claim._replace(under=under)

    def _checked_count(self, claim: Files) -> Files:
        """A count may take in folders, or leave them out."""
        pattern = claim.files.removesuffix("/")
        prefix = re.split(r"[*?\[{]", pattern)[0]
        if (exists := self._snapshot.disk.exists(self.root / pattern)) or prefix == pattern:
            counts = [int(exists)]
        else:
            matches, names = glob_matcher(pattern, braces=True), list(self._names_from(prefix))
            above = {name[: slash.start()] for name in names for slash in re.finditer("/", name)}
            files = 0 if claim.files.endswith("/") else sum(map(matches, names))
            every = files + sum(map(matches, above))
            counts = [files or every, every]
        if claim.number not in counts:
            raise Unfounded(f"{count(counts[0], 'path matches', 'paths match')} {claim.files}, not {claim.number:,}")
        return claim


def _source(content: Content) -> Source:
    if content not in _SOURCES:
        _SOURCES[content] = Source(content.text)
    return _SOURCES[content]


def _whole_word(word: str) -> re.Pattern[str]:
    before, after = (r"\b" if re.match(r"\w", edge, re.ASCII) else "" for edge in (word[0], word[-1]))
    return re.compile(before + re.escape(word) + after, re.ASCII)
