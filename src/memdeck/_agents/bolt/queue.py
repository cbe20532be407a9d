"""Bolt's review queue as one proposal, with a change for each queued item."""

import json
from collections.abc import Sequence
from typing import Any

from ..._compare.changes import Change, ChangeKind
from ..._disk.draft import Draft
from ..._markdown.document import Block, Kind
from ..._markdown.splice import spliced, without
from ..._text.structured import json_or_empty, lookup, string
from ..memory import Tier
from ..parts import Inbox
from ..proposal import Decision, Proposal, Readiness
from .facts import Saved, key_for, saved_facts, under_heading
from .saving import clipped, resembles, section_name, why_skipped
from .store import SOURCES, TITLES, BoltStore

NAME = "pending.json"


class Pending(Inbox):
    def __init__(self, agent: str, store: BoltStore) -> None:
        self._agent = agent
        self._store = store

    def find_proposals(self) -> Sequence[Proposal]:
        queue = Queue(self._agent, self._store)
        return [queue] if queue.changes else []


class Queue(Proposal):
    kind = "queue"
    reason = "It is saved by Bolt's own rules."

    def __init__(self, agent: str, store: BoltStore) -> None:
        super().__init__(store.disk, agent, NAME, Tier.PRIVATE, store.folder / NAME)
        self._store = store
        self.locked = store.unknown_version
        self._queue: dict[str, Any] = {}
        self._items: dict[str, Any] = {}
        try:
            self._queue = self.disk.json(self.path)
        except ValueError as error:
            self._fail(Readiness.BROKEN, f"Bolt reads it as empty, with review off: {error}.")
            return
        items = self._queue.get("items")
        for item in items if isinstance(items, list) else ():
            key = json.dumps(item, sort_keys=True)
            while key in self._items:
                key += "\0"
            self._items[key] = item
        self.changes = [self._change(key, item["op"]) for key, item in self._items.items() if _is_well_formed(item)]
        strangers = {_file(self._items[change.key]["op"]) for change in self.changes} - set(SOURCES)
        targets = [self.disk.read(store.folder / name) for name in SOURCES]
        if obstacle := store.unknown_version or store.why_off:
            self.status, self.reason = Readiness.BLOCKED, f"Nothing can be saved: {obstacle}."
        elif unusable := [content for content in targets if content.problem]:
            self.status = Readiness.BLOCKED
            self.reason = f"It may change {unusable[0].path}, but {unusable[0].problem}."
        elif strangers:
            self.status = Readiness.BLOCKED
            self.reason = f"It aims at {min(strangers)}, which is not one of Bolt's fact files."

    def _change(self, key: str, op: dict[str, Any]) -> Change:
        folder = self._store.folder
        if op["action"] == "remove":
            hits = [
                (name, saved) for name in SOURCES for saved in self._saved(name) if _matches(op["query"], name, saved)
            ]
            removed = "".join(f"- {saved.fact.text}\n" for _, saved in hits)
            title = hits[0][1].fact.text if hits else f"{op['query']} (matches nothing)"
            return Change(
                key, ChangeKind.REMOVE, title, folder / (hits[0][0] if hits else _file(op)), removed or op["query"]
            )
        name, text = _file(op), " ".join(op["text"].split())
        replaced = self._replaced(op, self._saved(name)) if name in SOURCES else []
        removed = "".join(f"- {saved.fact.text}\n" for saved in replaced)
        facts = (Block(Kind.ITEM, 0, 1, 1, text),)
        return Change(
            key, ChangeKind.of(removes=bool(removed), adds=True), text, folder / name, removed, f"- {text}\n", facts
        )

    def _saved(self, name: str) -> list[Saved]:
        return saved_facts(self.disk.read(self._store.folder / name).document(SOURCES[name]))

    def _replaced(self, op: dict[str, Any], facts: list[Saved]) -> list[Saved]:
        """What a save overwrites: the first fact of its section that has its key or resembles it."""
        if _why_skipped(op):
            return []
        near = [saved for saved in facts if saved.section == _section(op)]
        key, text = key_for(string(op.get("key")), op["text"]), clipped(op["text"])
        first = next((saved for saved in near if saved.key == key or resembles(saved.fact.text, text)), None)
        return [saved for saved in near if first and saved.key == first.key]

    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        ops = [self._items[change.key]["op"] for change in changes]
        for query in (op["query"] for op in ops if op["action"] == "remove"):
            for name, dialect in SOURCES.items():
                document = dialect.parse(draft.text(self._store.folder / name) or "")
                if hits := [saved.fact for saved in saved_facts(document) if _matches(query, name, saved)]:
                    draft.write(self._store.folder / name, without(document.lines, hits))
        for op in (op for op in ops if op["action"] == "add" and _file(op) in SOURCES):
            if reason := _why_skipped(op):
                draft.warnings.append(f"{reason} It leaves the queue unsaved.")
            else:
                self._save(draft, op)

    def _save(self, draft: Draft, op: dict[str, Any]) -> None:
        name, section = _file(op), _section(op)
        path, dialect = self._store.folder / name, SOURCES[name]
        text = draft.text(path)
        document = dialect.parse(f"# {TITLES[name]}\n" if text is None else text)
        replaced = self._replaced(op, saved_facts(document))
        key = replaced[0].key if replaced else key_for(string(op.get("key")), op["text"])
        rest = dialect.parse(without(document.lines, [saved.fact for saved in replaced]))
        draft.write(path, spliced(rest.lines, [under_heading(rest, section, {key: clipped(op["text"])})]))
        for saved in replaced[:1]:  # Every save refreshes the stamp, also one that changes no text.
            self._store.stamp(draft, saved.identifier(name))

    def proposed_at(self, change: Change) -> float:
        milliseconds = lookup(self._items.get(change.key), "at")
        return milliseconds / 1000 if isinstance(milliseconds, int) and 0 < milliseconds < 2**53 else self.time

    def remarks(self, change: Change) -> list[str]:
        return [reason] if change.facts and (reason := _why_skipped(self._items[change.key]["op"])) else []

    def settle(self, draft: Draft, decision: Decision) -> None:
        if not decision:
            return
        if self.status is Readiness.BROKEN:
            draft.write(self.path, decision.reworded.get(self.id))
            return
        items = []
        for key, item in self._items.items():
            if key in decision.reworded:
                text = " ".join(decision.reworded[key].split()).removeprefix("- ")
                items.append({**item, "op": {**item["op"], "text": text}})
            elif key not in decision.taken and key not in decision.dropped:
                items.append(item)
        self._store.write_json(draft, NAME, {**self._queue, "items": items})


def queued_texts(text: str) -> list[str]:
    items = json_or_empty(text).get("items")
    return [f"- {string(lookup(item, 'op', 'text'))}" for item in items] if isinstance(items, list) else []


def _is_well_formed(item: Any) -> bool:
    needed = {"add": "text", "remove": "query"}.get(string(lookup(item, "op", "action")))
    return bool(needed and string(lookup(item, "op", needed)).strip())


def _why_skipped(op: dict[str, Any]) -> str:
    return why_skipped(op["text"], string(op.get("key")))


def _file(op: dict[str, Any]) -> str:
    return string(op.get("file")) or "project.md"


def _section(op: dict[str, Any]) -> str:
    return section_name(string(op.get("section"))) or SOURCES[_file(op)].section


def _matches(query: str, file: str, saved: Saved) -> bool:
    spellings = saved.identifier(file), saved.key, f"{file}:{saved.key}", f"{file}:{saved.section}:{saved.key}"
    return query.strip() in spellings or key_for(query.strip(), "") == saved.key
