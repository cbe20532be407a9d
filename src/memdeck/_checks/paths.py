"""`dead-path`: a path that git history once had, and that is gone.

Most things that look like paths are not, so only history can convict one.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from .._agents.memory import Tier
from .._model.finding import Finding, Remedy
from .._store.git import Git, GitFailed, Removal
from .scope import Scope, Stated

_TOKEN = re.compile(r"(?<![\w./@:~$<>{}*\\-])(?:[\w.@+\[\]-]{0,200}/){0,30}[\w.@+\[\]-]{0,200}(?![\w/*<{$])")
_HAS_EXTENSION = re.compile(r"\w\.[A-Za-z]\w{0,9}\Z|\A\.\w")
_SAYS_GONE = re.compile(
    r"(?i)\b(removed|deleted|dropped|retired|gone|no longer|used to|formerly|former|previously|obsolete|deprecated"
    r"|replaced|replaces|renamed|moved (from|to|into)|migrated|superseded|there is no|there's no|does ?n[o']t exist"
    r"|(do not|don't|never) (re-?)?(create|add|commit|introduce|use)"
    r"|instead of|e\.g|for example|if (it )?exists|if present)\b"
)


def check(scope: Scope) -> Iterator[Finding]:
    git = Git.at(scope.snapshot.project, scope.snapshot.env)
    if git is None:
        return
    suspects = [suspect for stated in scope.about_the_project for suspect in _suspects(scope, stated)]
    if not suspects:
        return
    try:
        endings = {
            "/".join(parts[a:b])
            for parts in _split(git.files(), suspects)
            for b in range(1, len(parts) + 1)
            for a in range(b)
        }
        suspects = [
            suspect for suspect in suspects if suspect[2].lstrip("./") not in endings and suspect[2] not in endings
        ]
        scope.checkpoint()
        removals = git.removals([name for *_, names in suspects for name in names])
        ignored = git.ignored(list(removals))
    except GitFailed:
        return
    for stated, offset, written, names in suspects:
        name = next((name for name in names if name in removals), None)
        if name and name not in ignored and not _is_called_gone(stated, offset):
            yield _finding(git, stated, offset, written, name, removals[name])


def _split(paths: set[str], suspects: list[tuple[Stated, int, str, list[str]]]) -> Iterator[list[str]]:
    last_parts = {written.rpartition("/")[2] for _, _, written, _ in suspects}
    return (parts for path in paths if not last_parts.isdisjoint(parts := path.split("/")))


def _suspects(scope: Scope, stated: Stated) -> Iterator[tuple[Stated, int, str, list[str]]]:
    """Each missing path in the fact: where it stands, how it is written, and what it may mean from the root."""
    text, top = stated.fact.text, str(scope.top)
    if "/" not in text and not re.search(r"\w\.\w|`\.\w", text):
        return
    text = text.replace(f"{top}/", " " * (len(top) + 1))
    bases = [scope.top, scope.snapshot.project, *([stated.place.path.parent] if stated.tier is Tier.PROJECT else [])]
    for match in _TOKEN.finditer(text):
        token = match[0].rstrip(".")
        token = token.strip("[]") if token.count("[") != token.count("]") or token.startswith("[") else token
        is_quoted = text[match.start() - 1 : match.start()] in ("`", "(")
        written = token.removeprefix("./").rstrip("/")
        # In prose, `and/or` and `Node.js` are words.
        looks_like_path = ("/" in token and (is_quoted or token.endswith("/") or token.count("/") > 1)) or (
            _HAS_EXTENSION.search(written) and (is_quoted or "/" in token)
        )
        if not written.strip("./") or written.startswith("/") or not looks_like_path:
            continue
        full = [os.path.normpath(base / written) for base in dict.fromkeys(bases)]
        names = [path[len(top) + 1 :] for path in full if path.startswith(f"{top}/")]
        if names and not any(map(os.path.lexists, full)):
            yield stated, match.start(), written, names


def _is_called_gone(stated: Stated, offset: int) -> bool:
    text = stated.fact.text
    if text.startswith(("```", "~~~")):
        text = text.split("\n")[text.count("\n", 0, offset)]
    above = stated.file.document.by_start.get(stated.fact.parent) if stated.file else None
    heading = stated.file.document.heading_above(stated.fact.start) if stated.file else None
    # A path's own name, such as `src/deprecated/`, says nothing.
    return any(
        _SAYS_GONE.search(re.sub(r"`[^`]*`|\S*/\S*", " ", part))
        for part in (text, *(b.text for b in (above, heading) if b))
    )


def _finding(git: Git, stated: Stated, offset: int, written: str, name: str, removal: Removal) -> Finding:
    place = stated.at(offset)
    if not removal.commit:
        return Finding(
            "dead-path", place, f"{written} is deleted in the working tree, and that is not committed yet.", Remedy.EDIT
        )
    commit = f"{removal.commit} (“{removal.subject[:60]}”)"
    if not removal.new_path:
        return Finding("dead-path", place, f"{written} was removed in {commit}.", Remedy.DELETE)
    message = f"{written} was renamed to {removal.new_path} in {commit}."
    if not (git.root / removal.new_path).exists():
        return Finding("dead-path", place, f"{message} That is gone too.", Remedy.EDIT)
    base = name.removesuffix(written) if name.endswith(written) else ""
    return Finding("dead-path", place, message, Remedy.NEW_PATH, written, removal.new_path.removeprefix(base))
