"""The vectors of a project's facts, by the facts' hashes. It holds no text. Format 1.

After the head come records of one size: a hash, then a vector. A file that is damaged, or is of another format or
model, counts as empty.
"""

import contextlib
import hashlib
import os
import struct
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from ..._compare.vectors import Vector
from ..._core.snapshot import Snapshot
from ..._core.store import files
from ..._core.store.history import digest
from ..._disk.plan import Erased, File
from ..._text.errors import Refusal
from .model import Model

FOLDER = "cache/vectors"
VERSION = 1
_HASH_SIZE = 16
_SPARE_VECTORS = 1000  # Of facts that are gone. They serve an undo, and another branch.
_HEAD = struct.Struct(f"<H{_HASH_SIZE}sII")  # The version, the model's hash, a vector's size and a checksum.


def _hashed(key: str) -> bytes:
    return hashlib.blake2b(key.encode("utf-8", "surrogatepass"), digest_size=_HASH_SIZE).digest()


def _read(path: Path) -> tuple[bytes, dict[bytes, Vector]]:
    """The model's identity, and the vectors."""
    vectors = {}
    with contextlib.suppress(OSError, struct.error), open(path, "rb") as file:
        version, model, size, checksum = _HEAD.unpack(file.read(_HEAD.size))
        if version == VERSION and size < os.fstat(file.fileno()).st_size:
            found = size
            while record := file.read(_HASH_SIZE + size):
                found = zlib.crc32(record, found)
                vectors[record[:_HASH_SIZE]] = record[_HASH_SIZE:]
            if found == checksum:
                return model, vectors
    return b"", {}


def _packed(model: bytes, vectors: Mapping[bytes, Vector]) -> bytes:
    if not vectors:
        return b""
    size, body = len(next(iter(vectors.values()))), b"".join(part for record in vectors.items() for part in record)
    return _HEAD.pack(VERSION, model, size, zlib.crc32(body, size)) + body


class Cache:
    def __init__(self, snapshot: Snapshot, model: Model) -> None:
        self._snapshot = snapshot
        self._state = snapshot.env.state_folder
        self._path = self._state / FOLDER / digest(snapshot.project)
        self._model = _hashed(repr([(path, path.stat().st_size, path.stat().st_mtime_ns) for path in model.files]))

    def _stored(self) -> dict[bytes, Vector]:
        model, vectors = _read(self._path)
        return vectors if model == self._model else {}

    def vectors_of(self, keys: Iterable[str]) -> dict[str, Vector]:
        stored = self._stored()
        return {key: vector for key in keys if (vector := stored.get(_hashed(key)))}

    def add(self, vectors: Mapping[str, Vector], in_use: Collection[str]) -> None:
        """Without a writable state folder, go without."""
        from ..._core.store.lock import held  # Late: it spares `list` 17 ms of 120.

        if not vectors:
            return
        with contextlib.suppress(Refusal, OSError), held(files.private_folder(self._state) / "lock"):
            if self._snapshot.disk.has_changed():  # One of these facts may have been deleted for good meanwhile.
                return
            stored = self._stored() | {_hashed(key): vector for key, vector in vectors.items()}
            if len(stored) > 2 * len(in_use) + _SPARE_VECTORS:
                stored = _only(stored, in_use)
            files.private_folder(files.private_folder(self._path.parents[1]) / self._path.parent.name)
            files.replace(self._path, File(_packed(self._model, stored), 0o600))


def _only(vectors: Mapping[bytes, Vector], keys: Iterable[str]) -> dict[bytes, Vector]:
    return {hashed: vectors[hashed] for hashed in map(_hashed, keys) if hashed in vectors}


def every(state: Path) -> list[Path]:
    return sorted(filter(Path.is_file, (state / FOLDER).glob("*")))


def has_any(state: Path, keys: Collection[str]) -> bool:
    return any(_only(_read(path)[1], keys) for path in every(state))


def keeping_only(state: Path, keys: Iterable[str]) -> Iterator[Erased]:
    """Every project's cache, without all other vectors. A hash does not tell whose earlier wording it is of."""
    paths = every(state)
    kept = list(keys) if paths else []
    for path in paths:
        model, vectors = _read(path)
        yield Erased(path, "vectors", _packed(model, _only(vectors, kept)))
