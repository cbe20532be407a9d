"""How a line came into a file, as far as memdeck's own history tells."""

import contextlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..._compare.line_keys import gained_and_lost, line_key
from ..._compare.words import overlap, words
from ..._core.store.history import History
from ..._core.store.records import Heading, Unreadable, read_record
from ..._disk.plan import ActionKind, FileDiff, Purpose
from ..._text.diff import differences
from ..._text.encoding import split_lines
from ..._text.errors import Refusal

_REWORDING_OVERLAP = 0.3


class OwnStep(NamedTuple):
    """A step of memdeck's history that added or removed a line."""

    label: str
    time: float
    earlier: tuple[Path, str] | None = None  # Where it stood before, and its key then, if it was moved or reworded.
    proposed_for: Sequence[Path] = ()  # If it came out of an inbox: the files that the proposal named.
    is_removal: bool = False


class OwnHistory:
    def __init__(self, state_folder: Path) -> None:
        self._state_folder = state_folder

    @cached_property
    def _records(self) -> list[tuple[Heading, Path]]:
        """Of every project, since each can write to global memory. The latest first, and none that is undone."""
        found = []
        with contextlib.suppress(Refusal):
            for history in History.every(self._state_folder):
                found += [
                    (e.heading, history.path(e.number)) for e in history.entries() if e.heading and not e.is_undone
                ]
        return sorted(found, key=lambda record: -record[0].time)

    def last(self, path: Path, key: str, after: float, before: float) -> OwnStep | None:
        """The last step that added or removed it. `path` has its links resolved."""
        for heading, record in self._records:
            if after < heading.time < before and str(path) in heading.paths:
                with contextlib.suppress(Unreadable):
                    plan = read_record(record)[1]
                    diffs = plan.diffs(Purpose.MEMORY)
                    own = next(diff for diff in diffs if diff.path == path)
                    gained, lost = gained_and_lost(*_sides(own))
                    if key in lost:
                        return OwnStep(heading.label, heading.time, is_removal=True)
                    if key in gained:
                        return _step_that_added(heading, key, own, diffs, plan.diffs(Purpose.BOOKKEEPING))
        return None


def _sides(diff: FileDiff) -> tuple[list[str], list[str]]:
    return split_lines(diff.old or ""), split_lines(diff.new or "")


def _step_that_added(
    heading: Heading, key: str, own: FileDiff, diffs: Sequence[FileDiff], inbox: Sequence[FileDiff]
) -> OwnStep:
    step = OwnStep(heading.label, heading.time)
    if source := next((diff.path for diff in diffs if key in gained_and_lost(*_sides(diff))[1]), None):
        return step._replace(earlier=(source, key))
    added = [line[1:] for diff in inbox for line in _sides(diff)[0] if line.startswith("+")]
    if key in map(line_key, added):
        return step._replace(proposed_for=[Path(line[3:].strip()) for line in added if line.startswith("++ ")])
    if heading.kind is ActionKind.REVIEW:
        return step
    old = _replaced_by(key, *_sides(own))
    is_rewording = (
        heading.kind is ActionKind.REWORDING or overlap(frozenset(words(key)), words(old)) >= _REWORDING_OVERLAP
    )
    return step._replace(earlier=(own.path, old)) if old and is_rewording else step


def _replaced_by(key: str, old: Sequence[str], new: Sequence[str]) -> str:
    for span in differences(old, new):
        olds, news = old[span.old_start : span.old_end], list(map(line_key, new[span.new_start : span.new_end]))
        if key in news and len(olds) == len(news):
            return line_key(olds[news.index(key)])
    return ""
