"""`unchecked`, for memory that could not be read. A rule that lacks other evidence reports that itself."""

import errno
import re
from collections.abc import Iterator
from pathlib import Path

from ...._agents.memory import MemoryFile, Role, Status, Tier
from ...._core.place import AnyPlace, Place
from ...._disk.content import Content
from ...._system.environment import is_below
from ...._text import limits
from ..finding import Finding
from ..gaps import Gap, Needs
from ..scope import Scope

_HOLDS_NO_TEXT = (errno.EISDIR, errno.EINVAL, errno.ELOOP)
_MAY_NAME_CODE = re.compile(r"[/`_\d]|[a-z][A-Z]|\w\.\w")
_LONG_FACT = Gap("long fact", f"it has more than {limits.SHOWN_CHARACTERS:,} characters", "Split it.")


def check(scope: Scope) -> Iterator[Finding]:
    for file in scope.files:
        scope.checkpoint()
        if gap := _gap_in(scope, file):
            yield gap.at(Place(file, None), "This file")
    for item in scope.proposed_changes:
        for content in item.proposal.attachments:
            if gap := _unreadable(content):
                yield gap.at(Place(item, None), "This file")._replace(attachment=content.path)
    if scope.needs is Needs.CODE:
        for place in scope.too_long:
            if _MAY_NAME_CODE.search(place.fact.text):
                yield _LONG_FACT.at(place, "What this fact says of the code")
    yield from _not_found(scope)


def _gap_in(scope: Scope, file: MemoryFile) -> Gap | None:
    if file.content.error:
        return _unreadable(file.content)
    if file.content.problem:
        is_reported = "encoding" in scope.rules and file.role is not Role.SKILL
        return None if is_reported else Gap("binary", file.content.problem, "Take the NUL bytes out of it.")
    if scope.needs >= Needs.FACTS and scope.is_memory(file) and file.document.problem:
        return Gap("no facts", file.document.problem, "Split it.")
    return None


def _unreadable(content: Content) -> Gap | None:
    if content.code == errno.EFBIG:
        return Gap("too large", content.error, "Split or shorten it.")
    if content.error and content.code not in _HOLDS_NO_TEXT:
        return Gap("unreadable", content.error, "Make it readable for this user.")
    return None


def _not_found(scope: Scope) -> Iterator[Finding]:
    """Where the search for files itself stopped."""
    snapshot = scope.snapshot
    for agent in snapshot.agents:
        for file in filter(scope.takes_in, agent.files):
            if why := agent.finder.imports_left.get(file.path):
                yield Gap("imports", why, "Import less.").at(Place(file, None), "Its imports")
    for folder, why in list(snapshot.disk.unlisted.items()):
        # A file in a folder above the project is found by its name.
        if not is_below(snapshot.project, folder) and not scope.team.excludes(folder, is_folder=True):
            yield Gap("unlisted", why, "Make it readable for this user.").at(_folder(scope, folder), "This folder")
    if not snapshot.view.tree.is_complete:
        cause = f"only the first {limits.WALKED_FOLDERS:,} folders are searched"
        gap = Gap("many folders", cause, "Have git ignore the folders that hold no code.")
        yield gap.at(_folder(scope, snapshot.project), "Nested files")


def _folder(scope: Scope, path: Path) -> AnyPlace:
    """A folder that was not searched stands for the memory files that may be in it."""
    snapshot, tier = scope.snapshot, Tier.PROJECT if is_below(path, scope.top) else Tier.PRIVATE
    unread = MemoryFile(snapshot.agents[0].name, tier, path, snapshot.disk.read(path), Status.NOT_LOADED, "")
    return Place(unread, None)
