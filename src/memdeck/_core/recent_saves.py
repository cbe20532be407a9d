"""What the transcripts show that agents wrote lately. For a first look, which has no baseline to go by."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from .._agents import AGENTS
from .._agents.memory import MemoryFile
from .._disk.project_view import ProjectView
from .._system.environment import real
from .config_file import why_transcripts_are_not_read

if TYPE_CHECKING:
    from .._agents.transcripts import Transcripts, Write

_DAYS = 14
_QUICK_BYTES = 16_000_000  # About 40 ms.

Saves = Mapping[Path, Sequence["Write"]]  # By the file's real path, the latest first.


def is_recent(when: float) -> bool:
    return when > time.time() - _DAYS * 86400


def read_saves(
    view: ProjectView, paths: Collection[Path], checkpoint: Callable[[], None], is_hurried: bool = False
) -> Saves | None:
    """The writes to these files. None if the caller `is_hurried`, and there is too much to read."""
    if not paths or why_transcripts_are_not_read(view.env):
        return {}
    from .._disk.streaming import MatchingLines  # Like the readers, it is not needed after the first look.

    readers = filter(None, (agent(view).transcripts() for agent in AGENTS.values()))
    chats = [(reader, *chat) for reader in readers for chat in _recent_chats(reader)]
    if is_hurried and sum(size for _, _, size in chats) > _QUICK_BYTES:
        return None
    endings, resolved = tuple({".md", *(path.suffix or path.name for path in paths)}), cache(real)
    times: dict[tuple[Path, str, Write], float] = {}  # A resumed chat has copies of the calls.
    for reader, chat, _ in chats:
        lines = MatchingLines(chat, 0, map(os.fsencode, endings), lambda _: checkpoint())
        with contextlib.suppress(OSError):  # It has just expired, or is not ours to read.
            for event in reader.events(chat, lines, endings):
                with contextlib.suppress(ValueError):  # The target is no possible path.
                    if event.write and event.target and is_recent(event.time) and resolved(event.target) in paths:
                        times.setdefault((resolved(event.target), event.call, event.write), event.time)
    saves: dict[Path, list[Write]] = {}
    for path, _, write in sorted(times, key=times.__getitem__):
        saves.setdefault(path, []).insert(0, write)
    return saves


def _recent_chats(reader: Transcripts) -> Iterable[tuple[Path, int]]:
    """Each with its size."""
    for path in reader.every():
        with contextlib.suppress(OSError):
            if is_recent((status := os.stat(path)).st_mtime):
                yield path, status.st_size


def text_before(file: MemoryFile, saves: Saves) -> str:
    from .._compare.taking_back import taken_back

    text = file.content.text
    for old, new in saves.get(file.content.path, ()):
        text = taken_back(text, old, new, file.dialect)
    return text
