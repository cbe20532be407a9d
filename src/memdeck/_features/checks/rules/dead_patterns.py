"""`dead-path` for a rule's patterns: one that matched files which git had, and matches none now."""

import contextlib
import re
from collections.abc import Collection, Iterator
from itertools import takewhile
from pathlib import PurePosixPath

from ...._agents.memory import MemoryFile, Tier
from ...._core.place import Place
from ...._git.past import UNCOMMITTED, Replaced
from ...._text.globs import IgnoreLine
from ..evidence.repository import Repository, is_borrowed
from ..finding import Finding, Remedy
from ..scope import Scope

_FILES_FOLLOWED = 20


def check(scope: Scope, reported: Collection[Finding]) -> Iterator[Finding]:
    """A pattern that is `reported` as a path already is left to that finding."""
    for file in scope.files_about_the_project:
        if file.patterns and file.tier is Tier.PROJECT and scope.repository:
            names = [each.subject for each in reported if each.path == file.path and each.place.fact is None]
            yield from _Rule(scope, scope.repository, file).findings(names)


class _Rule:
    def __init__(self, scope: Scope, repository: Repository, file: MemoryFile) -> None:
        self._scope = scope
        self._repository = repository
        self._file = file
        # Patterns start at the folder that holds the agent's own, such as `.claude`.
        above = takewhile(lambda name: name[0] != ".", file.path.relative_to(scope.top).parent.parts)
        self._base = "".join(f"{name}/" for name in above)
        self._lines: dict[str, IgnoreLine] = {}
        for pattern in (part.strip() for each in file.patterns for part in re.split(r",(?![^{]*\})", each)):
            # The widest reading of any agent's, so that what matches nothing here does so for none.
            with contextlib.suppress(ValueError):
                if not pattern.startswith("!"):
                    self._lines[pattern] = IgnoreLine(pattern.removeprefix("./").lower(), braces=True)

    def _matches(self, pattern: str, name: str) -> bool:
        return name.startswith(self._base) and self._lines[pattern].matches(name[len(self._base) :].lower())

    def findings(self, reported: Collection[str]) -> Iterator[Finding]:
        dead = [pattern for pattern in self._lines if not self._matches_a_file(pattern)]
        is_never_loaded = len(dead) == len(self._lines)
        for pattern in (each for each in dead if not any(name in each for name in reported)):
            lost = self._lost(pattern)
            moves = {each.path: new for each in lost if (new := self._moved_out_of_reach(each))}
            # Where other patterns still match, one whose files were simply deleted loses nothing.
            if moves or (lost and is_never_loaded):
                yield self._finding(pattern, lost, moves, is_never_loaded)
            elif is_never_loaded and (gap := self._scope.history_gap):
                yield gap.at(Place(self._file, None), f"No file matches {pattern}, and whether one once did")

    def _matches_a_file(self, pattern: str) -> bool:
        self._scope.checkpoint()
        return any(self._matches(pattern, name) for name in self._repository.files)

    def _lost(self, pattern: str) -> list[Replaced]:
        """The latest first. What is ignored now may still be there."""
        self._scope.checkpoint()
        gone = (each for name, each in self._repository.past.removals.items() if each.path == name)
        lost = [each for each in gone if self._matches(pattern, each.path) and not is_borrowed(each.path)]
        lost = lost[:_FILES_FOLLOWED]
        return [] if lost and self._repository.ignored(each.path for each in lost) else lost

    def _moved_out_of_reach(self, removal: Replaced) -> str:
        """Where it is now, if no pattern follows it there."""
        past, name, passed = self._repository.past, removal.path, set()
        while name in past.removals and name not in self._repository.files and name not in passed:
            passed.add(name)
            name = past.new_path(name)
        is_followed = any(self._matches(pattern, name) for pattern in self._lines)
        return name if name in self._repository.files and not is_followed else ""

    def _finding(self, pattern: str, lost: list[Replaced], moves: dict[str, str], is_never_loaded: bool) -> Finding:
        last = next((each for each in lost if each.path in moves), lost[0])
        when = ", which is not committed yet" if last.commit == UNCOMMITTED else f" in {last.commit}"
        fate = f"was moved{when}, and is now {moves[last.path]}" if moves else f"was removed{when}"
        effect = ", so this rule never loads" if is_never_loaded else ""
        message = f"No file matches {pattern} any more{effect}. {last.path} {fate}."
        line = next((number for number, text in enumerate(self._file.document.lines) if pattern in text), None)
        finding = Finding("dead-path", Place(self._file, None), message, Remedy.EDIT, pattern, own_line=line)
        finding = finding._replace(group=f"{self._file.path}\0{pattern}")
        new = {self._following(pattern, *move) for move in moves.items()}
        if line is None or len(new) != 1 or "" in new:
            return finding
        return finding._replace(remedy=Remedy.NEW_PATH, replacement=new.pop(), needs_no_choice=True)

    def _following(self, pattern: str, old: str, new: str) -> str:
        """The pattern with its fixed folders where they have gone. Empty if the move was of another kind."""
        fixed = "".join(f"{name}/" for name in takewhile(_is_plain, PurePosixPath(pattern).parts[:-1]))
        rest = old.removeprefix(self._base + fixed)
        folder = new.removeprefix(self._base).removesuffix(rest)
        is_whole = fixed and pattern.startswith(fixed) and new == f"{self._base}{folder}{rest}" and folder.endswith("/")
        return folder + pattern.removeprefix(fixed) if is_whole and all(map(_is_plain, folder.split("/"))) else ""


def _is_plain(name: str) -> bool:
    return not re.search(r"[^\w.+-]", name)
