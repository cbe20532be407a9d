"""Who can read each text: does a secret enter git, or a file that more people may open?"""

import stat
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import permutations
from pathlib import Path

from ...._core.snapshot import Snapshot
from ...._disk.draft import Draft
from ...._disk.repository import repository_root
from ...._git import Git, GitFailed
from ...._system.environment import Environment
from ...._text.secrets import secrets, values_of
from .edits import Edit, gist

_READ_BY_OTHERS = stat.S_IRGRP | stat.S_IROTH


class Sharing:
    def __init__(self, snapshot: Snapshot, draft: Draft, edits: Sequence[Edit]) -> None:
        self._snapshot = snapshot
        self._draft = draft
        self._edits = edits
        self._repositories: dict[Path, Path | None] = {}

    def keep_rights(self) -> None:
        """A new file is as private as the file that its text comes from."""
        for source, target in self._moves():
            mode = self._snapshot.disk.read(source.path).mode
            if self._draft.creates(target.path) and not mode & _READ_BY_OTHERS and not self._repository(target.path):
                self._draft.make_private(target.path)

    def leaks(self) -> Iterator[str]:
        for edit in self._edits if len(self._edits) > 1 else self._in_repositories():
            where = self._snapshot.short(edit.path)
            for value in sorted(self._secrets_added_by(edit)):
                sources = [other.path for other in self._edits if value in other.before.text]
                repository = self._repository(edit.path)
                if repository and repository not in map(self._repository, sources):
                    yield f"A secret would enter {where}, which git shares with your team."
                elif sources and self._is_open(edit.path) and not any(map(self._was_open, sources)):
                    yield f"A secret would go from a file that only you can read into {where}, which others can."

    def _secrets_added_by(self, edit: Edit) -> set[str]:
        old, new, known = edit.before.text, edit.text, self._snapshot.known_secrets
        found = values_of(new, secrets(new, known))
        return found - values_of(old, secrets(old, known)) if found else found

    def notices(self) -> Iterator[str]:
        for source, target in self._moves():
            was, will_be = self._repository(source.path), self._repository(target.path)
            if will_be and will_be != was:
                yield self._enters_git(target)
            elif was and not will_be:
                yield f"Your team loses this text: git does not keep {self._snapshot.short(target.path)}."
        for edit in self._in_repositories():
            arrived = {fact.text for fact in edit.arrived} & self._proposed
            if arrived and (repository := self._repository(edit.path)) and arrived - self._moved_within(repository):
                yield self._enters_git(edit)

    @cached_property
    def _proposed(self) -> set[str]:
        return {fact.text for item in self._snapshot.proposals() for change in item.changes for fact in change.facts}

    def _moved_within(self, repository: Path) -> set[str]:
        """The facts that left a file which it shares. They are not private, though an agent proposes them too."""
        return {fact.text for edit in self._edits for fact in edit.left if self._repository(edit.path) == repository}

    def _in_repositories(self) -> list[Edit]:
        return [edit for edit in self._edits if repository_root(edit.path.parent)]

    def _enters_git(self, target: Edit) -> str:
        return f"Private text enters git: your team can read {self._snapshot.short(target.path)}."

    def _moves(self) -> Iterator[tuple[Edit, Edit]]:
        for source, target in permutations(self._edits, 2):
            if target.arrived and not set(map(gist, source.left)).isdisjoint(map(gist, target.arrived)):
                yield source, target

    def _was_open(self, path: Path) -> bool:
        return bool(self._snapshot.disk.read(path).mode & _READ_BY_OTHERS)

    def _is_open(self, path: Path) -> bool:
        return self._was_open(path) and not self._draft.creates(path)

    def _repository(self, path: Path) -> Path | None:
        if path not in self._repositories:
            self._repositories[path] = repository_sharing(path, self._snapshot.env)
        return self._repositories[path]


def repository_sharing(path: Path, env: Environment) -> Path | None:
    """The one that tracks the file, or would take it in with `git add .`."""
    git = Git.at(path.parent, env)
    return git.root if git and _shares(git, path) else None


def _shares(git: Git, path: Path) -> bool:
    try:
        return bool(git.shared([path])) if path.exists() else not git.ignored([path.relative_to(git.root).as_posix()])
    except GitFailed:
        return True
