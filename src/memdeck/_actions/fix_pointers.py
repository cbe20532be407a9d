"""Give notes their pointers, without pushing the index past what the agent loads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from .._agents.agent import Agent
from .._model.display import first_few
from .._model.errors import Refusal
from .._model.memory import MemoryFile, Role, Tier
from .._model.pointers import referrers
from .._model.text import is_open_ended, split_lines
from .action import Action
from .add import add_pointer
from .places import main_file


def add_pointers(action: Action, agent: Agent, notes: Sequence[MemoryFile]) -> None:
    assert agent.notes is not None
    lines = [agent.notes.pointer(note.path, note.content.text) for note in notes]
    room = _room_for(action, agent, lines)
    for line in lines[:room]:
        add_pointer(action, agent, line)
    if left := [note.path.name for note in notes[room:]]:
        message = f"{agent.title} would cut its index before a pointer to {first_few(left)}. Shorten the index first."
        if not action.draft.steps:
            raise Refusal(message)
        action.warn(message)


def _room_for(action: Action, agent: Agent, lines: Sequence[str]) -> int:
    """How many of the lines would load at the end of the index."""
    index = main_file(agent, Tier.PRIVATE)
    text = action.document(index).text
    # Lines that follow anything but a list are set off by a blank one.
    if text and (is_open_ended(text) or not split_lines(text)[-1].startswith(("- ", "* ", "+ "))):
        text = text.rstrip("\r\n") + "\n\n"
    data = "".join([text, *lines]).encode("utf-8", "replace")
    after = action.snapshot.imagining({index.content.path: data}).agent(agent.name)
    cut = next((file.cut for file in after.files if file.role is Role.INDEX), None)
    return len(lines) if cut is None else max(cut - len(split_lines(text)), 0)


def keep_notes_reachable(action: Action) -> None:
    """A deleted fact may have been the only way to a note."""
    for agent in action.snapshot.agents:
        notes = [file for file in agent.files if file.role is Role.NOTE and not file.content.problem]
        index = next((file for file in agent.files if file.role is Role.INDEX and not file.content.problem), None)
        if not agent.notes or not index or not any(action.draft.touches(file.source) for file in (index, *notes)):
            continue
        kept = [note for note in notes if action.draft.text(note.source) is not None]
        before = _reached(action, index, notes, lambda file: file.content.text)
        after = _reached(action, index, kept, lambda file: action.draft.text(file.source) or "")
        # A note that another lost note leads to is found again through that one.
        lost = {note.path: note for note in kept if note.path in before and note.path not in after}
        for note in lost.values():
            if before[note.path] not in lost or action.draft.touches(before[note.path]):
                add_pointer(action, agent, agent.notes.pointer(note.path, note.content.text))
                action.warn(f"That was the only way to {note.path.name}, so {index.path.name} gets a pointer to it.")


def _reached(
    action: Action, index: MemoryFile, notes: Sequence[MemoryFile], text_of: Callable[[MemoryFile], str]
) -> dict[Path, Path]:
    texts = {note.path: text_of(note) for note in notes}
    return referrers(index.path, text_of(index), texts, texts.__getitem__, action.snapshot.env.home)
