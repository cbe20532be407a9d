"""Verdicts on disk: a folder for each project, and in it a JSON file for each answer or decision. Format 1.

A later file wins over an earlier one. They hold no fact's text, but a reason or a fix may quote it.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from time import time_ns
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._disk.content import Content
from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Purpose
from ..._text.structured import json_object
from .verdict import Absent, Evidence, FactName, Files, Quote, Ruling, Verdict, code_folder

VERSION = 1
VERDICTS = "verdicts"
_ANSWER, _DECISION = "-answer.json", "-decision.json"
_READ: WeakKeyDictionary[Content, list[Verdict]] = WeakKeyDictionary()  # Spares each write 60 ms with 10,000.


class Entry(NamedTuple):
    verdict: Verdict
    stored_ns: int


class StoredVerdicts:
    def __init__(self, snapshot: Snapshot) -> None:
        self.folder = snapshot.env.state_folder / VERDICTS / digest(code_folder(snapshot))
        self.latest: dict[FactName, Entry] = {}
        self.last_ns = 0
        self.problems: list[str] = []
        self._files: dict[Path, list[Verdict]] = {}
        for name in snapshot.disk.names(self.folder):
            if name.endswith((_ANSWER, _DECISION)):
                self._read(snapshot.disk.read(self.folder / name))
        for problem in self.problems:
            snapshot.report(problem)

    def _read(self, content: Content) -> None:
        try:
            stored_ns = int(content.path.name.partition("-")[0])
            if content not in _READ:
                _READ[content] = _unpacked(content.text)
        except ValueError as error:
            self.problems.append(f"{content.path}: its verdicts are not shown, because {content.problem or error}.")
            return
        self._files[content.path], self.last_ns = _READ[content], stored_ns
        self.latest |= {verdict.fact: Entry(verdict, stored_ns) for verdict in _READ[content]}

    def add_answer(self, draft: Draft, verdicts: Sequence[Verdict]) -> None:
        """An earlier answer goes once all of it is overruled. A decision stays, since its undo needs it."""
        self._write(draft, verdicts, _ANSWER)
        answered = {verdict.fact for verdict in verdicts}
        for path, earlier in reversed(self._files.items()):
            if path.name.endswith(_ANSWER):
                if answered.issuperset(verdict.fact for verdict in earlier):
                    draft.remove(path, Purpose.OWN)
                answered.update(verdict.fact for verdict in earlier)

    def add_decision(self, draft: Draft, verdicts: Sequence[Verdict]) -> None:
        self._write(draft, verdicts, _DECISION)

    def _write(self, draft: Draft, verdicts: Sequence[Verdict], suffix: str) -> None:
        path = self.folder / f"{max(time_ns(), self.last_ns + 1)}{suffix}"  # A clock may be set back.
        draft.write_bytes(path, _packed(verdicts).encode(), Purpose.OWN, PRIVATE_FILE)


def holds_verdicts(path: Path) -> bool:
    return path.parent.parent.name == VERDICTS and path.name.endswith((_ANSWER, _DECISION))


def without_verdicts(text: str, is_doomed: Callable[[Verdict], bool]) -> str:
    """One of the files' text. Empty if no verdict is left; as it is, if it cannot be read."""
    try:
        verdicts = _unpacked(text)
    except ValueError:
        return text
    left = [verdict for verdict in verdicts if not is_doomed(verdict)]
    return text if len(left) == len(verdicts) else _packed(left) if left else ""


def _packed(verdicts: Iterable[Verdict]) -> str:
    entries = [each._asdict() | {"evidence": [item._asdict() for item in each.evidence]} for each in verdicts]
    return json.dumps({"version": VERSION, "verdicts": entries}, ensure_ascii=False)


def _unpacked(text: str) -> list[Verdict]:
    """Raises ValueError with the cause."""
    stored = json_object(text)
    if stored.get("version") != VERSION:
        raise ValueError(f"this memdeck knows only version {VERSION} of the format")
    try:
        return [_verdict(entry) for entry in stored["verdicts"]]
    except (KeyError, TypeError):
        raise ValueError("it is damaged") from None


def _verdict(entry: dict[str, Any]) -> Verdict:
    return Verdict(**entry)._replace(
        fact=FactName(*entry["fact"]),
        ruling=Ruling(entry["ruling"]),
        evidence=tuple(map(_evidence, entry["evidence"])),
        other=entry["other"] and FactName(*entry["other"]),
    )


def _evidence(item: dict[str, Any]) -> Evidence:
    return Quote(**item) if "quote" in item else Absent(**item) if "absent" in item else Files(**item)
