"""Commit a change of memory to git. This is git's write, so it is no plan and has no undo."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..._agents.memory import is_personal
from ..._core.snapshot import Snapshot
from ..._core.store.history import History
from ..._git import Git
from ..._text.display import first_few
from ..._text.errors import Refusal

NOTHING_TO_COMMIT = "No memory file has changes to commit."


class Uncommitted(NamedTuple):
    """The files of one commit."""

    git: Git
    paths: list[Path]

    @property
    def names(self) -> str:
        return first_few([path.name for path in self.paths])

    @property
    def default_message(self) -> str:
        return f"Update {self.names}"


def committable(paths: Iterable[Path], git_states: Mapping[Path, str]) -> list[Path]:
    """Those with changes to commit. A new personal file stays out, even where nobody has told git to ignore it."""
    return [
        path
        for path in dict.fromkeys(paths)
        if git_states.get(path) == "modified" or (git_states.get(path) == "untracked" and not is_personal(path))
    ]


def uncommitted(snapshot: Snapshot, chosen: Sequence[Path]) -> Uncommitted:
    """In the repository of the first of these, and with all that memdeck has changed together with them."""
    git = Git.at(chosen[0].parent, snapshot.env) if chosen else None
    if git is None:
        raise Refusal(NOTHING_TO_COMMIT)
    entries = History(snapshot.env.state_folder, snapshot.project).entries()
    steps = [
        (each.heading.time, [*map(Path, each.heading.paths)]) for each in entries if each.heading and not each.is_undone
    ]
    states = git.states({*chosen, *(path for _, written in steps for path in written)})
    paths = committable(chosen, states)
    for path in paths:  # It grows meanwhile.
        since = _last_committed(git, path)
        together = (other for time, written in steps if time >= since and path in written for other in written)
        paths += [other for other in committable(together, states) if other not in paths]
    if not paths:
        raise Refusal(NOTHING_TO_COMMIT)
    return Uncommitted(git, paths)


def _last_committed(git: Git, path: Path) -> int:
    name = path.relative_to(git.root).as_posix()
    return int(git.run("log", "-1", "--format=%ct", "--ignore-missing", "HEAD", "--", name) or 0)
