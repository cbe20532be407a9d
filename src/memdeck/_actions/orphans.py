"""Say when a line that is about to go is what leads an agent to a note."""

from __future__ import annotations

from .._model.memory import MemoryFile, Role
from .._model.pointers import names
from .action import Action
from .copies import Copy


def warn_of_lost_pointers(action: Action, copy: Copy, new: str = "") -> None:
    """`new` is what takes its place, if anything does."""
    file = copy.holder
    if not isinstance(file, MemoryFile) or copy.echoes:
        return
    agent, folder = copy.agent or action.snapshot.agent(file.agent), file.path.parent
    for note in (other.path for other in agent.files if other.role is Role.NOTE):
        if names(copy.text, note, folder) and not names(new, note, folder):
            action.warn(f"{copy.where} will no longer point to the note {note.name}.")
