"""Give notes their pointers, without pushing the index past what the agent loads."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ...._agents.agent import Agent
from ...._agents.memory import MemoryFile, Role
from ...._agents.parts import Notes
from ...._markdown.pointers import referrers
from ...._markdown.superseded import is_superseded
from ...._text.display import first_few
from ...._text.encoding import is_open_ended, split_lines
from ...._text.errors import Refusal
from ...writing.action import Action
from ...writing.insert import add_pointer, insert
from ...writing.places import Destination


def add_pointers(action: Action, agent: Agent, notes: Sequence[MemoryFile]) -> None:
    left = []
    for notebook in agent.notebooks:
        if own := [note for note in notes if agent.notes_holding(note.path) is notebook]:
            index = Destination(agent, agent.index_file(notebook))
            lines = [notebook.pointer(note.path, action.draft.text(note.source) or "") for note in own]
            room = _room_for(action, index, lines)
            for line in lines[:room]:
                insert(action, index, [line])
            left += [note.path.name for note in own[room:]]
    if left:
        message = f"{agent.title} would cut its index before a pointer to {first_few(left)}. Shorten the index first."
        if not action.draft.steps:
            raise Refusal(message)
        action.warn(message)


def _room_for(action: Action, to: Destination, lines: Sequence[str]) -> int:
    """How many of the lines would load at the end of the index."""
    agent, index, _ = to
    text = action.document(index).text
    # Lines that follow anything but a list are set off by a blank one.
    if text and (is_open_ended(text) or not split_lines(text)[-1].startswith(("- ", "* ", "+ "))):
        text = text.rstrip("\r\n") + "\n\n"
    data = "".join([text, *lines]).encode("utf-8", "replace")
    after = action.snapshot.imagining({index.content.path: data}).agent(agent.name)
    cut = next((file.cut for file in after.files if file.path == index.path), None)
    return len(lines) if cut is None else max(cut - len(split_lines(text)), 0)


def keep_notes_reachable(action: Action) -> None:
    """Give a pointer to each note that only a deleted fact led to."""
    for agent in action.snapshot.agents:
        for notebook in agent.notebooks:
            _keep_reachable(action, agent, notebook)


def _keep_reachable(action: Action, agent: Agent, notebook: Notes) -> None:
    notes = [file for file in agent.files_of(notebook, Role.NOTE) if not file.content.problem]
    index = next((file for file in agent.files_of(notebook, Role.INDEX) if not file.content.problem), None)
    if not index or not any(action.draft.touches(file.source) for file in (index, *notes)):
        return
    kept = [note for note in notes if action.draft.text(note.source) is not None]
    before = _reached(action, index, notes, lambda file: file.content.text)
    after = _reached(action, index, kept, lambda file: action.draft.text(file.source) or "")
    # A note that another lost note leads to is found again through that one.
    lost = {
        note.path: note
        for note in kept
        if note.path in before and note.path not in after and not is_superseded(note.path, note.content.text)
    }
    for note in lost.values():
        if before[note.path] not in lost or action.draft.touches(before[note.path]):
            add_pointer(action, agent, notebook, note.path, note.content.text)
            action.warn(f"That was the only way to {note.path.name}, so {index.path.name} gets a pointer to it.")


def _reached(
    action: Action, index: MemoryFile, notes: Sequence[MemoryFile], text_of: Callable[[MemoryFile], str]
) -> dict[Path, Path]:
    texts = {note.path: text_of(note) for note in notes}
    return referrers(index.path, text_of(index), texts, texts.__getitem__, action.snapshot.env.home)
