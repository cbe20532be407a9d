"""Move a whole private file: a note with its pointer, or an index with all its notes."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._compare.words import words
from ..._core.place import FileFact, Place
from ..._markdown.dialect import as_markdown
from ..._markdown.front_matter import split_front_matter
from ..._markdown.inline import unlinked
from ..._markdown.pointers import names
from ..._system.paths import folder_pattern
from ..._text.display import count, first_few
from ..._text.errors import Refusal
from ..writing.action import Action
from ..writing.copies import Copy, pointers_to
from ..writing.insert import insert
from ..writing.places import Destination, main_file, require_free
from ..writing.remove import remove
from .move import place_name
from .notes import merge_note
from .pointers import still_names


def note_of(agent: Agent, located: FileFact) -> MemoryFile | None:
    """The note that an index line points to, if it points to just one."""
    file, fact = located
    if file.role is not Role.INDEX or fact.has_children:
        return None
    notes = [note for note in agent.files if note.role is Role.NOTE and names(fact.text, note.path, file.path.parent)]
    return notes[0] if len(notes) == 1 else None


def move_files(action: Action, files: Sequence[MemoryFile], to: Destination) -> str:
    labels = [move_file(action, file, to) for file in files]
    for note in (file for file in files if file.role is Role.NOTE):
        _warn_of_links_left(action, note)
    return labels[0] if len(files) == 1 else f"Move {count(len(files), 'note')} to {place_name(action, to)}"


def _warn_of_links_left(action: Action, note: MemoryFile) -> None:
    beside = (file for file in action.snapshot.files if file.path.parent == note.path.parent)
    if left := [file.path.name for file in beside if still_names(action, file, note)]:
        action.warn(f"Links to {note.path.name} will lead nowhere, in {first_few(left)}.")


def move_file(action: Action, file: MemoryFile, to: Destination) -> str:
    """Move a whole file.

    A note stays a note where the destination has notes. Otherwise the text joins the destination's.
    """
    if file.content.identity == to.file.content.identity:
        raise Refusal("It is there already.")
    action.document(file)
    agent = action.snapshot.agent(file.agent)
    if file.role is Role.INDEX:
        return _move_index(action, agent, file, to)
    if file.role is to.file.role is Role.NOTE and to.agent.name == agent.name:
        return merge_note(action, file, to.file)
    is_own_index = file.role is Role.NOTE and agent.notes_holding(file.path) is agent.notes_holding(to.file.path)
    is_note = file.role is Role.NOTE or (file.tier is Tier.PRIVATE and file.content.text.startswith("---"))
    remove(action, [Copy(Place(file, None))])
    if is_note and to.agent.notes and to.file.path == to.agent.index and not is_own_index:
        path = to.file.path.with_name(file.path.name)
        _copy_note(action, file, to.agent, path)
        lines = _pointer_lines(agent, file, path) or to.agent.notes.pointer(path, file.content.text)
        insert(action, Destination(to.agent, main_file(to.agent, Tier.PRIVATE)), [lines])
    else:
        front_matter, body = split_front_matter(file.content.text)
        pieces = filter(str.strip, (_own_words(agent, file, body), body))
        insert(action, to, [piece.strip("\r\n") + "\n" for piece in pieces])
        left_out = ", without its front matter" if front_matter else ""
        action.warn(f"{file.path.name} is removed, and its text joins {to.file.path.name}{left_out}.")
    return f"Move {file.path.name} to {place_name(action, to)}"


def _move_index(action: Action, agent: Agent, index: MemoryFile, to: Destination) -> str:
    """All of a private tier: its facts, and to another project's index its notes as well."""
    own = agent.notes_holding(index.path)
    notes = agent.files_of(own, Role.NOTE) if own else []
    if notes and to.file.path != to.agent.index:
        raise Refusal(
            f"{index.path.name} points to notes, so it can only move to another index. Move single facts instead."
        )
    text = index.content.text.removeprefix(own.index_heading if own else "")
    text = _repointed(text, index.path.parent, to.file.path.parent)
    action.draft.remove(index.source)
    if text.strip():
        insert(action, to, [text.strip("\r\n") + "\n"])
    for note in notes:
        _copy_note(action, note, to.agent, to.file.path.parent / note.path.relative_to(index.path.parent))
        action.draft.remove(note.source)
    what = f"{index.path.name} and {count(len(notes), 'note')}" if notes else index.path.name
    return f"Move {what} to {place_name(action, to)}"


def _pointer_texts(agent: Agent, note: MemoryFile) -> list[str]:
    return [copy.text for copy in pointers_to(agent, note) if copy.is_selected]


def _own_words(agent: Agent, note: MemoryFile, body: str) -> str:
    """The note's pointers without their links, where they say something that the note does not."""
    known = set(words(f"{body} {note.path.stem.replace('_', ' ')} see for notes"))
    texts = _pointer_texts(agent, note)
    plain = [unlinked(text).replace(str(note.path), note.path.stem) for text in texts]
    return "".join(as_markdown(text) for text in plain if not known.issuperset(words(text.replace("_", " "))))


def _repointed(text: str, folder: Path, new_folder: Path) -> str:
    return re.sub(folder_pattern(folder), lambda _: os.path.join(new_folder, ""), text)


def _pointer_lines(agent: Agent, note: MemoryFile, new_path: Path) -> str:
    """The note's own pointers, with their words kept and their path changed."""
    lines = "".join(f"- {text}\n" for text in _pointer_texts(agent, note))
    moved = _repointed(lines, note.path.parent, new_path.parent)
    return moved if names(moved, new_path, new_path.parent) else ""


def _copy_note(action: Action, note: MemoryFile, agent: Agent, path: Path) -> None:
    require_free(agent, path)
    action.draft.copy(note.source, path)
