"""The files of a Bolt store, without some facts."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..._text.encoding import split_lines
from ..._text.structured import json_object, lookup, string
from ..parts import FactsToErase
from .facts import key_for, without_keys
from .queue import NAME
from .store import LEDGERS, SOURCES, as_json


def without(path: Path, text: str, unwanted: FactsToErase) -> str:
    if path.name.endswith(tuple(SOURCES)):
        kept = set(split_lines(unwanted.present))
        lines = split_lines(text)
        return "".join(line for line in lines if line in kept or not any(map(unwanted.lines_in, without_keys(line))))
    stored = _read(text) if path.name in (NAME, *LEDGERS) else {}
    items, present = stored.get("items"), _read(unwanted.present).get("items") or () if stored else ()
    left: object = items
    if isinstance(items, list):
        left = [i for i in items if i in present or not unwanted.lines_in(f"- {string(lookup(i, 'op', 'text'))}")]
    elif isinstance(items, dict):  # A fact's id ends in its first words.
        keys = tuple(f":{key_for('', fact)}" for fact in unwanted.facts)
        left = {name: item for name, item in items.items() if name in present or not name.endswith(keys)}
    return text if left == items else as_json({**stored, "items": left})


def _read(text: str) -> dict[str, Any]:
    try:
        return json_object(text)
    except ValueError:
        return {}
