"""Search an SQLite database without writing to it, or beside it."""

import contextlib
import sqlite3
from collections.abc import Collection
from pathlib import Path

SUFFIXES = (".sqlite", ".db")


def rows_hold_any(path: Path, needles: Collection[bytes]) -> bool:
    """Whether a row has one of the needles. A long value is stored in pieces, so the file's bytes may not."""
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as database,
    ):
        database.text_factory = bytes
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0").fetchall()
        for (table,) in tables:
            name = table.decode("utf-8", "replace").replace('"', '""')
            values = (value for row in database.execute(f'SELECT * FROM "{name}"') for value in row)
            if any(needle in value for value in values if isinstance(value, bytes) for needle in needles):
                return True
    return False
