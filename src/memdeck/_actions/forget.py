"""Delete facts and notes, wherever they are, as one step."""

from __future__ import annotations

from collections.abc import Sequence

from .._agents.memory import MemoryFile
from .._model.dialect import without
from .._model.display import count
from .._model.document import Block
from .._model.plan import Plan
from .._model.text import split_lines
from .._workspace.snapshot import Waiting
from .action import Action, quoted
from .copies import Copy, pointers_to
from .review import warn_of_pointer

STILL_ELSEWHERE = "The agent's chat transcripts and your git history may still hold it."


def forget(action: Action, copies: Sequence[Copy]) -> Plan:
    remove(action, copies)
    first = copies[0]
    what = quoted(first.fact.text) if first.fact else first.path.name
    return action.plan(f"Delete {what}" + (f" and {count(len(copies) - 1, 'other')}" if len(copies) > 1 else ""))


def texts_of(copies: Sequence[Copy]) -> list[str]:
    """Every fact that goes with these copies."""
    notes = [copy.holder for copy in copies if copy.fact is None and isinstance(copy.holder, MemoryFile)]
    facts = [fact for copy in copies if copy.fact for fact in (copy.fact, *copy.children)]
    return [fact.text for fact in (*facts, *(fact for note in notes for fact in note.document.facts))]


def remove(action: Action, copies: Sequence[Copy]) -> None:
    """A note takes its plain pointers with it."""
    whole = [copy.holder for copy in copies if copy.fact is None and isinstance(copy.holder, MemoryFile)]
    pointers = [c for note in whole for c in pointers_to(action.snapshot.agent(note.agent), note) if c.is_selected]
    doomed: dict[object, tuple[MemoryFile | Waiting, list[Block]]] = {}
    for copy in (*copies, *pointers):
        if copy.agent:
            action.involve(copy.agent)
        if copy.fact:
            doomed.setdefault(copy.holder_key, (copy.holder, []))[1].append(copy.fact)
    for holder, facts in doomed.values():
        if isinstance(holder, Waiting):
            _remove_from_change(action, holder, facts)
        elif holder not in whole:
            action.draft.write(holder.source, without(action.editable(holder).lines, facts))
    for file in whole:
        if not file.document.problem or file.locked:
            action.editable(file)
        action.draft.remove(file.source)


def _remove_from_change(action: Action, item: Waiting, facts: Sequence[Block]) -> None:
    proposal, change = item
    if all(any(gone.start <= fact.start < gone.stop for gone in facts) for fact in change.facts):
        action.decisions[proposal].dropped.add(change.key)
        warn_of_pointer(action, change)
    else:
        action.decisions[proposal].reworded[change.key] = without(split_lines(change.added), facts)
