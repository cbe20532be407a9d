"""The reasons why a rule may be unable to look, and the finding that says so."""

from enum import IntEnum
from typing import NamedTuple

from ..._core.place import AnyPlace, Place
from ..._git.errors import GitFailed, GitMissing, ObjectMissing, Untrusted
from ..._git.past import MOST_COMMITS
from .finding import UNCHECKED, Finding


class Needs(IntEnum):
    """What a rule must have in order to look. Each takes in those before it."""

    TEXT = 1
    FACTS = 2
    CODE = 3


class Gap(NamedTuple):
    name: str  # A dismissal is kept under it, so it must not change.
    cause: str
    remedy: str

    def at(self, place: AnyPlace, what: str, offset: int = 0) -> Finding:
        """The `unchecked` finding. It is about the file, and `offset` in `place` only gives the first line touched."""
        message = f"{what} could not be checked: {self.cause.rstrip('.')}. {self.remedy}"
        finding = Finding(UNCHECKED, place, message, None, self.name, group=self.name)
        return finding.at(offset)._replace(place=Place(place.holder, None)) if place.fact else finding


SHALLOW = Gap(
    "shallow clone",
    "this is a shallow clone, without git's earlier history",
    "Run `git fetch --unshallow`; in CI, set `fetch-depth: 0`.",
)
LONG_HISTORY = Gap(
    "long history", f"only git's last {MOST_COMMITS:,} commits are read", "Look at it yourself, and dismiss this."
)


def git_gap(error: GitFailed) -> Gap:
    said = str(error)
    if isinstance(error, GitMissing):
        return Gap("no git", said, "Install git, and put it on the PATH.")
    if isinstance(error, ObjectMissing):
        return Gap("partial clone", "this clone lacks the contents of earlier commits", "Clone without `--filter`.")
    remedy = "Make `git log` work here."
    if isinstance(error, Untrusted):
        remedy = "If you trust this checkout, add it to git's `safe.directory`."
    return Gap("git failed", said.splitlines()[0], remedy)


def broken_manifest(name: str, why: str) -> Gap:
    return Gap("broken manifest", f"{name} cannot be read, as {why}", "Mend that file.")
