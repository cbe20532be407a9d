"""Keep up with the agents' transcripts: read each once, and after that only what is new."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from ..._agents.transcripts import EventKind, Transcripts
from ..._core.config_file import why_transcripts_are_not_read
from ..._core.snapshot import Snapshot
from ..._disk.streaming import MatchingLines
from .chat_cache import CACHE, OLD_CACHE, ChatCache, Progress

_TAIL_BYTES = 1024
_BYTES_PER_REPORT = 1 << 20
Report = Callable[[float], None]  # Is told the share that is done. It may pause, or raise to stop.


class ChatIndex:
    def __init__(self, snapshot: Snapshot, report: Report = lambda _: None) -> None:
        self.why_not_read = why_transcripts_are_not_read(snapshot.env)
        agents = [] if self.why_not_read else snapshot.agents
        self.readers = {agent.name: reader for agent in agents if (reader := agent.transcripts())}
        self.oldest_chat: dict[str, float] = {}  # In this project, by the agent's name.
        self._names = {b".md"} | {os.fsencode(file.path.name) for file in snapshot.files if file.path.suffix != ".md"}
        self._report = report
        self._done = self._total = 0
        found = {name: _sizes(reader) for name, reader in self.readers.items()}
        state = snapshot.env.state_folder
        with contextlib.suppress(OSError):
            (state / OLD_CACHE).unlink()
        if not any(found.values()) and not (self.readers and os.path.exists(state / CACHE)):
            self._fill(None, found)
            return
        try:
            self._fill(state, found)
        except (OSError, sqlite3.Error) as error:
            if type(error) is sqlite3.DatabaseError:  # It is damaged, so the next time begins afresh.
                with contextlib.suppress(OSError):
                    (state / CACHE).unlink()
            self._fill(None, found)

    def _fill(self, state: Path | None, found: dict[str, dict[Path, tuple[int, int]]]) -> None:
        self.cache = ChatCache(state)
        try:
            self._read_what_is_new(found)
        except sqlite3.Error:
            self.cache.close()  # Windows does not let an open one be removed.
            raise

    def _read_what_is_new(self, found: dict[str, dict[Path, tuple[int, int]]]) -> None:
        names = self.cache.covering(self._names)
        behind = []
        for agent, sizes in found.items():
            known = self.cache.progress(agent)
            self.cache.drop(known.keys() - sizes.keys())
            behind += [
                (agent, path, before) for path in sizes if (before := known.get(path, Progress()))[:2] != sizes[path]
            ]
        self._total = sum(max(found[agent][path][0] - before.resume, 0) for agent, path, before in behind)
        for agent, path, before in behind:
            with contextlib.suppress(OSError):  # It has just expired, or is not ours to read.
                self._catch_up(agent, path, before, Progress(*found[agent][path]), names)
        for agent, reader in self.readers.items():
            chats = sorted((each.began, path) for path, each in self.cache.progress(agent).items() if each.began)
            if oldest := next((began for began, path in chats if reader.is_chat_here(path)), None):
                self.oldest_chat[agent] = oldest

    def _catch_up(self, agent: str, path: Path, before: Progress, now: Progress, names: Sequence[bytes]) -> None:
        reader = self.readers[agent]
        if before.size and (now.size <= before.size or _tail(path, before.size) != before.tail):
            self.cache.drop([path])
            before = Progress()
        lines = MatchingLines(path, before.resume, names, self._advance)
        events = list(reader.events(path, lines, tuple(map(os.fsdecode, names))))
        resume = min((event.position for event in events if event.kind is EventKind.UNFINISHED), default=lines.end)
        now = now._replace(tail=_tail(path, now.size), resume=resume, began=before.began or reader.began(path))
        self.cache.add(agent, path, now, (event for event in events if event.target))

    def _advance(self, size: int) -> None:
        self._done += size
        self._report(min(self._done / max(self._total, 1), 1))


def _tail(path: Path, size: int) -> int:
    with open(path, "rb") as file:
        file.seek(max(size - _TAIL_BYTES, 0))
        return zlib.crc32(file.read(min(size, _TAIL_BYTES)))


def _sizes(reader: Transcripts) -> dict[Path, tuple[int, int]]:
    """Each with the time of its last change."""
    found = {}
    for path in reader.every():
        with contextlib.suppress(OSError):
            status = os.stat(path)
            found[path] = status.st_size, status.st_mtime_ns
    return found
