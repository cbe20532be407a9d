"""`dead-pointer` and `orphan-note`: an index and its notes should name each other."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from .._disk.environment import is_below
from .._model.document import Kind
from .._model.finding import Finding, Place, Remedy
from .._model.memory import Role, Status, Tier
from .._model.pointers import Pointer, names, pointers
from .scope import Scope

_REFERS = r"(?i)(?:^|\b(?:see|read|details? in|notes? in|more in)\b|[:→(—]|->)[\s`*]*"


def check(scope: Scope) -> Iterator[Finding]:
    disk = scope.snapshot.disk
    for agent in scope.snapshot.agents:
        if agent.index is None:
            continue
        folder = agent.index.parent
        indexes = [f for f in agent.files if f.tier is Tier.PRIVATE and f.role in (Role.INDEX, Role.DERIVED)]
        for note in agent.files:
            is_unread_note = note.role is Role.NOTE and note.status is Status.NOT_LOADED
            if is_unread_note and not any(names(index.content.text, note.path, folder) for index in indexes):
                message = f"{agent.index.name} never names this note, so the model will not find it."
                yield Finding(
                    "orphan-note", Place(agent.name, note.source), message, Remedy.ADD_POINTER, note.content.text
                )
        for stated in (stated for index in indexes if index.role is Role.INDEX for stated in scope.facts_of(index)):
            text = stated.fact.text
            found = [] if stated.fact.kind is Kind.CODE else list(pointers(text, folder, scope.snapshot.env.home))
            for pointer in found:
                # A name with spaces is found as its last word too.
                is_there = disk.exists(pointer.target) or any(
                    n.endswith(f" {pointer.written}") and n in text for n in disk.names(folder)
                )
                if not is_there and _means_a_note(scope, pointer, text, folder):
                    remedy = Remedy.REMOVE_POINTER if len(found) == 1 else Remedy.EDIT
                    yield Finding(
                        "dead-pointer", stated.place, f"It points to {pointer.written}, which does not exist.", remedy
                    )


def _means_a_note(scope: Scope, pointer: Pointer, text: str, folder: Path) -> bool:
    """Rather than a document of the project, or a file to be written one day."""
    target, written = pointer.target, pointer.written
    if written.startswith(("/", "~/", "file:")):
        return is_below(target, folder) or target.parent.name == folder.name
    if scope.tree.named(target.name):
        return False
    return pointer.is_explicit or (
        "/" not in written and not target.stem.isupper() and bool(re.search(_REFERS + re.escape(written), text))
    )
