"""A project's Bolt store, and the bookkeeping that an outside editor owes it."""

import json
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Purpose
from ..._disk.view import Disk
from ..._system.environment import is_below, real
from ..._text.errors import Refusal
from ..._text.structured import json_or_empty, lookup
from . import lock
from .facts import KeyedLines, saved_facts
from .saving import LONGEST_TEXT

VERSION = 1
SOURCES = {
    "project.md": KeyedLines("Facts"),
    "environment.md": KeyedLines("Commands"),
    "corrections.md": KeyedLines("Corrections"),
}
TITLES = {"project.md": "Project Memory", "environment.md": "Environment Memory", "corrections.md": "Corrective Memory"}
LEDGERS = ("stamps.json", "origins.json")
_VERSIONED = ("manifest.json", "state.json", *LEDGERS, "pending.json")
_INDEX_OPENING = "```bolt-memory-v1"


def as_json(value: dict[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n"


class BoltStore:
    def __init__(self, disk: Disk, folder: Path) -> None:
        self.disk = disk
        self.folder = folder

    @cached_property
    def unknown_version(self) -> str:
        """Why nothing may be written here; empty if all is known."""
        for name in _VERSIONED:
            found = self.disk.json_or_empty(self.folder / name)
            if (found or name == "manifest.json") and found.get("version") != VERSION:
                return f"{name} has version {found.get('version')}, which memdeck does not know"
        return ""

    @cached_property
    def why_off(self) -> str:
        state = self.disk.json_or_empty(self.folder / "state.json")
        if state.get("version") != VERSION:
            return "state.json is missing, or is not one that Bolt can read"
        if state.get("enabled") is not True:
            return "state.json does not enable it (`/memory on` does)"
        linked = str(real(self.folder)).removeprefix("/private") != str(self.folder).removeprefix("/private")
        if linked or any(entry.is_link for entry in self.disk.entries(self.folder)):
            return "Bolt refuses a store with a link in it or in its path"
        return ""

    @cached_property
    def index(self) -> Path | None:
        """The file that is injected. Its name is unconfirmed, so it is known by its first line."""
        others = (
            self.folder / name for name in self.disk.names(self.folder) if not name.endswith((".md", ".json", ".tmp"))
        )
        return next((path for path in others if self.disk.read(path).text.startswith(_INDEX_OPENING)), None)

    def digests(self) -> Iterator[Path]:
        folder = self.folder / "sessions"
        return (folder / name for name in reversed(self.disk.names(folder)) if name.endswith(".md"))

    def is_index_stale(self) -> bool:
        paths = [*(self.folder / name for name in SOURCES), *self.digests()]
        return (
            self.index is None
            or max(self.disk.read(path).modified for path in paths) > self.disk.read(self.index).modified
        )

    def write_json(self, draft: Draft, name: str, value: dict[str, Any]) -> None:
        data = as_json(value).encode("utf-8", "backslashreplace")
        draft.write_bytes(self.folder / name, data, Purpose.BOOKKEEPING, PRIVATE_FILE)

    def complete(self, draft: Draft) -> None:
        steps = [step for step in draft.steps if is_below(step.path, real(self.folder)) and step.before != step.after]
        if not steps:
            return
        if self.unknown_version:
            raise Refusal(f"Bolt's store {self.folder} is left alone: {self.unknown_version}.")
        draft.locks.add(self.folder / lock.NAME)
        old: dict[str, str] = {}
        new: dict[str, str] = {}
        for name, dialect in SOURCES.items():
            if draft.touches(path := self.folder / name):
                text = draft.text(path)
                if draft.creates(path):
                    draft.write(path, text, mode=PRIVATE_FILE)
                old |= {s.identifier(name): s.fact.text for s in saved_facts(self.disk.read(path).document(dialect))}
                new |= {s.identifier(name): s.fact.text for s in saved_facts(dialect.parse(text or ""))}
        self._update_ledgers(draft, old, new)
        if any(len(text) > LONGEST_TEXT and old.get(identifier) != text for identifier, text in new.items()):
            draft.warnings.append(f"Bolt gives the model only the first {LONGEST_TEXT} characters of a fact.")
        if self.index and any(step.purpose is Purpose.MEMORY for step in steps):
            draft.remove(self.index, Purpose.DERIVED)

    def stamp(self, draft: Draft, identifier: str, earlier: str = "") -> None:
        """`earlier` is the id that a moved fact had."""
        ledger, now = self._ledger(draft, "stamps.json"), int(time.time() * 1000)
        created = lookup(ledger["items"], earlier or identifier, "createdAt") or now
        ledger["items"][identifier] = {"createdAt": created, "updatedAt": now}
        self.write_json(draft, "stamps.json", ledger)

    def _ledger(self, draft: Draft, name: str) -> dict[str, Any]:
        """One of the store's JSON records. Like Bolt, this reads a broken one as empty."""
        ledger = json_or_empty(draft.text(self.folder / name) or "")
        return {**ledger, "version": VERSION, "items": ledger["items"] if isinstance(ledger.get("items"), dict) else {}}

    def _update_ledgers(self, draft: Draft, old: dict[str, str], new: dict[str, str]) -> None:
        gone = {identifier: text for identifier, text in old.items() if identifier not in new}
        by_text = {text: identifier for identifier, text in gone.items()}
        changed = [identifier for identifier, text in new.items() if old.get(identifier) != text]
        moved = {name: by_text[new[name]] for name in changed if name not in old and new[name] in by_text}
        for identifier in changed:
            self.stamp(draft, identifier, moved.get(identifier, ""))
        # An origin says which session wrote the text, so it survives a move and not an edit.
        for name, dropped, carried in (("stamps.json", {*gone}, {}), ("origins.json", {*gone, *changed}, moved)):
            ledger = self._ledger(draft, name)
            items = {key: item for key, item in ledger["items"].items() if key not in dropped}
            items |= {now: ledger["items"][then] for now, then in carried.items() if then in ledger["items"]}
            if items != ledger["items"]:
                self.write_json(draft, name, {**ledger, "items": items})
