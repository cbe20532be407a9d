"""What an audit shows at a time: one fact, or a note in which no fact stands out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..._agents.memory import MemoryFile, Role
from ..._markdown.document import Block
from .doubts import Doubt, Doubted


class Item(NamedTuple):
    file: MemoryFile
    fact: Block | None  # None for the whole note.
    doubts: Sequence[Doubt] = ()


def items_of(ranked: Sequence[Doubted]) -> list[Item]:
    """A note's doubtful facts come one by one, and then the note, where its weightiest other fact would."""
    items, notes = [], set()
    for (file, fact), doubts in ranked:
        if file.role is not Role.NOTE or not all(doubt.is_about_the_file for doubt in doubts):
            items.append(Item(file, fact, doubts))
        elif file.path not in notes:
            notes.add(file.path)
            items.append(Item(file, None, doubts))
    return items
