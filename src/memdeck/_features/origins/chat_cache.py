"""Where in each transcript memory was written or read. It holds offsets, times and hashes, and no chat text.

With it, a second `why` takes 162 ms where the first takes 1,005.
"""

import hashlib
import os
import sqlite3
import threading
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from ..._agents.transcripts import Event
from ..._core.store.files import private_folder
from ..._text.errors import Refusal

CACHE = "cache/chats-2.sqlite"
OLD_CACHE = "cache/chats-1.sqlite"  # Nothing drops its hashes when their transcript goes, so it is removed.
_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS names (name BLOB PRIMARY KEY);
CREATE TABLE IF NOT EXISTS transcripts (
    id INTEGER PRIMARY KEY, agent, path UNIQUE, size, modified, tail, resume, began
);
CREATE TABLE IF NOT EXISTS events (
    target, line, deed, transcript REFERENCES transcripts ON DELETE CASCADE, call, position, time, may_be_copy,
    PRIMARY KEY (line, target, deed, transcript, call)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_transcript ON events (transcript);
"""


class Progress(NamedTuple):
    """How far a transcript has been read."""

    size: int = 0
    modified: int = 0
    tail: int = 0  # A checksum of its last bytes. If they are no longer there, it was edited and not just added to.
    resume: int = 0
    began: float | None = None


class CachedEvent(NamedTuple):
    agent: str
    transcript: Path
    target: int
    kind: int
    call: int
    position: int
    time: float
    may_be_copy: bool
    began: float | None


def hashed(text: object) -> int:
    data = str(text).encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


def hashed_path(path: Path | str) -> int:
    return hashed(os.path.normcase(path))


class ChatCache:
    """Without a state folder it lives in memory. Filling it raises OSError and sqlite3.Error."""

    def __init__(self, state_folder: Path | None) -> None:
        self._path = state_folder / CACHE if state_folder else None
        if self._path:
            private_folder(private_folder(self._path.parents[1]) / self._path.parent.name)
            self._path.touch(0o600)
        self._in_use = threading.Lock()
        self._database = sqlite3.connect(self._path or ":memory:", check_same_thread=False)
        try:
            self._database.executescript(_SCHEMA)
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def covering(self, names: Collection[bytes]) -> list[bytes]:
        """All the file names that are looked for. If one is new, everything has to be read again."""
        known = {name for (name,) in self._database.execute("SELECT name FROM names")}
        if not known.issuperset(names):
            with self._database:
                self._database.execute("DELETE FROM transcripts")
                self._database.executemany("INSERT OR IGNORE INTO names VALUES (?)", zip(names))
        return sorted(known.union(names))

    def progress(self, agent: str) -> dict[Path, Progress]:
        query = "SELECT path, size, modified, tail, resume, began FROM transcripts WHERE agent = ?"
        return {Path(os.fsdecode(path)): Progress(*rest) for path, *rest in self._database.execute(query, [agent])}

    def drop(self, transcripts: Iterable[Path]) -> None:
        with self._database:
            self._database.executemany("DELETE FROM transcripts WHERE path = ?", zip(map(os.fsencode, transcripts)))

    def add(self, agent: str, transcript: Path, progress: Progress, events: Iterable[Event]) -> None:
        with self._database:
            [(number,)] = self._database.execute(
                "INSERT INTO transcripts VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (path)"
                " DO UPDATE SET size = ?3, modified = ?4, tail = ?5, resume = ?6, began = ?7 RETURNING id",
                [agent, os.fsencode(transcript), *progress],
            )
            self._database.executemany(
                "INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (hashed_path(target), hashed(line), int(kind), number, hashed(call), position, time, may_be_copy)
                    for kind, position, time, target, call, line, may_be_copy, _ in events
                ),
            )

    def events(self, targets: Collection[Path] | None, line: str = "") -> list[CachedEvent]:
        """The latest first, and of one call's copies the likeliest original first. Without targets, in any file."""
        among = f"AND target IN ({', '.join('?' * len(targets))})" if targets else ""
        query = f"""
            SELECT agent, path, target, deed, call, position, time, may_be_copy, began
            FROM events JOIN transcripts ON id = transcript WHERE line = ? {among}
            ORDER BY time DESC, call, may_be_copy, began, path DESC
        """
        try:
            with self._in_use:
                rows = self._database.execute(query, [hashed(line), *map(hashed_path, targets or ())]).fetchall()
        except sqlite3.Error as error:
            raise Refusal(f"Cannot use {self._path}: {error}. It is only a cache, and can be deleted.") from None
        return [CachedEvent(agent, Path(os.fsdecode(path)), *rest) for agent, path, *rest in rows]
