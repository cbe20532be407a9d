"""`dead-path`: a path that git history once had, and that is gone.

Most things that look like paths are not, so only history can convict one.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from .._model.finding import Finding, Remedy
from .._model.memory import Tier
from .._store.git import Git, GitFailed, Removal
from .context import is_spoken_against
from .scope import Scope, Stated

_SEGMENT = r"(?:[\w.@+\[\]-]|\(\w+\)(?=/)){0,200}"
_TOKEN = re.compile(rf"(?<![\w./@:~$<>{{}}*\\-])(?:{_SEGMENT}/){{0,30}}{_SEGMENT}(?![\w/*<{{$])")
_FILE_NAME = re.compile(r"\w\.[A-Za-z]\w{0,9}\Z|\A\.\w|\A[A-Z][a-z]+file\Z")


class _Suspect(NamedTuple):
    stated: Stated
    span: tuple[int, int]
    written: str
    names: list[str]  # What it may mean, from the repository's root.


def check(scope: Scope) -> Iterator[Finding]:
    git = Git.at(scope.snapshot.project, scope.snapshot.env)
    suspects = [suspect for stated in scope.about_the_project for suspect in _suspects(scope, stated)] if git else []
    if git is None or not suspects:
        return
    try:
        endings = _endings(git.files(), {suspect.written.rpartition("/")[2] for suspect in suspects})
        suspects = [suspect for suspect in suspects if re.sub(r"^(\.\./)+", "", suspect.written) not in endings]
        scope.checkpoint()
        removals = git.removals([name for suspect in suspects for name in suspect.names])
        ignored = git.ignored(list(removals))
    except GitFailed:
        return
    for suspect in suspects:
        name = next((name for name in suspect.names if name in removals), None)
        if name and name not in ignored and not is_spoken_against(suspect.stated, *suspect.span):
            yield _finding(git, suspect, name, removals[name])


def _endings(paths: set[str], last_parts: set[str]) -> set[str]:
    """Every ending of a file or folder that has one of these names."""
    found = set()
    for parts in (path.split("/") for path in paths):
        for end in (end for end, part in enumerate(parts, 1) if part in last_parts):
            found |= {"/".join(parts[start:end]) for start in range(end)}
    return found


def _suspects(scope: Scope, stated: Stated) -> Iterator[_Suspect]:
    """Each thing in the fact that looks like a path and is not on disk."""
    text, top = stated.fact.text, str(scope.top)
    if "/" not in text and "`" not in text and "](" not in text:
        return
    text = text.replace(f"{top}/", " " * (len(top) + 1))
    bases = [scope.top, scope.snapshot.project, *([stated.place.path.parent] if stated.tier is Tier.PROJECT else [])]
    for match in _TOKEN.finditer(text):
        token = match[0].rstrip(".")
        token = token.strip("[]") if token.count("[") != token.count("]") or token.startswith("[") else token
        written = token.removeprefix("./").strip("/")
        if _looks_like_path(token, is_quoted=text.endswith(("`", "]("), 0, match.start())) and written.strip("./"):
            full = [os.path.normpath(base / written) for base in dict.fromkeys(bases)]
            names = [path[len(top) + 1 :] for path in full if path.startswith(f"{top}/")]
            if names and not any(map(os.path.lexists, full)):
                yield _Suspect(stated, (match.start(), match.start() + len(token)), written, names)


def _looks_like_path(token: str, is_quoted: bool) -> bool:
    """In prose `and/or` and `Node.js` are words, and `/api/users` is a route anywhere."""
    if _FILE_NAME.search(token):
        return "/" in token[1:] or (is_quoted and token[0] != "/")
    return "/" in token and token[0] != "/" and (is_quoted or token.endswith("/") or token.count("/") > 1)


def _finding(git: Git, suspect: _Suspect, name: str, removal: Removal) -> Finding:
    place, written = suspect.stated.at(suspect.span[0]), suspect.written
    if not removal.commit:
        return Finding("dead-path", place, f"{written} is deleted, and that is not committed yet.", Remedy.EDIT)
    commit = f"{removal.commit} (“{removal.subject[:60]}”)"
    if not removal.new_path:
        return Finding("dead-path", place, f"{written} was removed in {commit}.", Remedy.DELETE)
    message = f"{written} was renamed to {removal.new_path} in {commit}."
    if not os.path.exists(git.root / removal.new_path):
        return Finding("dead-path", place, f"{message} That is gone too.", Remedy.EDIT)
    base = name.removesuffix(written) if name.endswith(written) else ""
    return Finding("dead-path", place, message, Remedy.NEW_PATH, written, removal.new_path.removeprefix(base))
