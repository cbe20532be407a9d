"""A plan as a file: one line of JSON, then the bytes of each file that it names. Format 2.

A file after a step leaves out the lines at its start that it `shares` with the file before that step.
Format 1 has no `shares` and no `kind`. It is given a kind as it is read, and stays as it is unless it is rewritten.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ..._disk.plan import ActionKind, File, Folder, Link, Plan, Purpose, State, Step, Verb
from ..._system.attributes import Attributes
from ..._text.diff import shared_head
from ..._text.errors import Refusal, cause

VERSION = 2


class Unreadable(Refusal):
    """A record that is damaged."""


class TooNew(Unreadable):
    """A record in a format that a later memdeck wrote."""


class Heading(NamedTuple):
    verb: Verb
    entry: int  # The number of the action that it does, undoes or redoes.
    project: str
    time: float
    label: str
    kind: ActionKind
    paths: tuple[str, ...]
    token: str  # What it wrote into the agent's lock.


def encode(heading: Heading, plan: Plan) -> bytes:
    blobs: list[bytes] = []

    def described(state: State, before: State = None) -> dict[str, Any] | None:
        if isinstance(state, File):
            shares = shared_head(before.data, state.data, b"\n", 1) if isinstance(before, File) else 0
            blobs.append(own := state.data[shares:])
            checksum = zlib.crc32(state.data)
            file = {"type": "file", "mode": state.mode, "shares": shares, "size": len(own), "crc32": checksum}
            return file | ({"modified": state.modified} if state.modified else {}) | _described(state.attributes)
        if isinstance(state, Link):
            return {"type": "link", "target": state.target}
        return {"type": "folder", "mode": state.mode, **_described(state.attributes)} if state else None

    steps = [
        {"path": str(path), "purpose": purpose.value, "before": described(before), "after": described(after, before)}
        for path, before, after, purpose in plan.steps
    ]
    first = {"version": VERSION, **heading._asdict(), "locks": list(map(str, plan.locks)), "steps": steps}
    return b"".join([json.dumps(first).encode(), b"\n", *blobs])


def _described(attributes: Attributes | None) -> dict[str, Any]:
    if attributes is None:
        return {}
    owner, group, extended = attributes
    return {"owner": owner, "group": group, "extended": {name: value.hex() for name, value in extended}}


def _attributes(described: dict[str, Any]) -> Attributes | None:
    if "owner" not in described:
        return None
    extended = tuple((name, bytes.fromhex(value)) for name, value in dict(described["extended"]).items())
    return Attributes(int(described["owner"]), int(described["group"]), extended)


def read_heading(path: Path) -> Heading:
    with _opened(path) as (first, _):
        return _heading(first)


def read_record(path: Path) -> tuple[Heading, Plan]:
    with _opened(path) as (first, file):
        steps = [_step(described, file) for described in first["steps"]]
        heading = _heading(first)
        return heading, Plan(heading.label, tuple(steps), locks=tuple(map(Path, first["locks"])), kind=heading.kind)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], BinaryIO]]:
    try:
        with open(path, "rb") as file:
            first = json.loads(file.readline())
            if first["version"] > VERSION:
                raise TooNew(f"{path} was written by a newer memdeck (format {first['version']}); upgrade to use it.")
            yield (_from_format_1(first) if first["version"] == 1 else first), file
    except OSError as error:
        raise Unreadable(f"Cannot read the history entry {path}: {cause(error)}.") from None
    except (ValueError, KeyError, TypeError, OverflowError, MemoryError):
        raise Unreadable(f"The history entry {path} is damaged.") from None


def _from_format_1(first: dict[str, Any]) -> dict[str, Any]:
    """Its labels are all that tells the kind."""
    label = str(first["label"])
    if label.startswith(("Apply", "Keep", "Send", "Discard", "Revert")):
        return first | {"kind": ActionKind.REVIEW}
    return first | {"kind": ActionKind.REWORDING if label.startswith("Edit “") else ActionKind.OTHER}


def _heading(first: dict[str, Any]) -> Heading:
    if first["verb"] not in ("do", "undo", "redo"):
        raise ValueError(first["verb"])
    paths = tuple(map(str, first["paths"]))
    return Heading(
        first["verb"],
        int(first["entry"]),
        str(first["project"]),
        float(first["time"]),
        str(first["label"]),
        ActionKind(first["kind"]),
        paths,
        str(first["token"]),
    )


def _step(described: dict[str, Any], file: BinaryIO) -> Step:
    before = _state(described["before"], file, b"")
    after = _state(described["after"], file, before.data if isinstance(before, File) else b"")
    return Step(Path(described["path"]), before, after, Purpose(described["purpose"]))


def _state(described: dict[str, Any] | None, file: BinaryIO, before: bytes) -> State:
    if described is None:
        return None
    if described["type"] == "link":
        return Link(str(described["target"]))
    if described["type"] == "folder":
        return Folder(int(described["mode"]), _attributes(described))
    data = before[: described.get("shares", 0)] + (own := file.read(described["size"]))
    if len(own) != described["size"] or zlib.crc32(data) != described["crc32"]:
        raise ValueError("checksum")
    return File(data, int(described["mode"]), float(described.get("modified", 0)), _attributes(described))
