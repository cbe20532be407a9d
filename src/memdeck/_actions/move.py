"""Move facts and notes to another file, tier or project."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .._agents.agent import Agent
from .._agents.memory import MemoryFile, Role, Tier
from .._model.dialect import as_markdown
from .._model.display import count
from .._model.errors import Refusal
from .._model.matching import words
from .._model.plan import Plan
from .._model.pointers import names
from .._model.structured import split_front_matter
from .._workspace.search import Located
from .._workspace.snapshot import Snapshot, Waiting
from .action import Action, quoted
from .copies import Copy, pointers_to
from .edit import insert
from .forget import remove
from .review import main_file, markdown_of


class Destination(NamedTuple):
    agent: Agent
    file: MemoryFile


def destinations(snapshot: Snapshot, agent: Agent) -> list[Destination]:
    """The agent's main files, its other files, then the other agents' main files."""

    def mains(of: Agent) -> list[Destination]:
        files = (of.main_file(tier) for tier in (Tier.GLOBAL, Tier.PROJECT, Tier.PRIVATE))
        return [Destination(of, file) for file in files if file]

    own = [Destination(agent, file) for file in agent.files if file.role in (Role.INSTRUCTIONS, Role.IMPORT, Role.NOTE)]
    others = [place for other in snapshot.agents if other is not agent for place in mains(other)]
    found: dict[object, Destination] = {}
    for place in mains(agent) + own + others:
        if not place.file.locked and not place.file.content.problem:
            found.setdefault(place.file.content.identity, place)
    return list(found.values())


def move_facts(action: Action, facts: Sequence[Located], to: Destination) -> Plan:
    for markdown in _cut(action, facts):
        insert(action, to.agent, to.file, markdown)
    return action.plan(f"Move {_named(facts)} to {to.file.tier} {to.file.path.name}")


def move_into_new_note(action: Action, what: Sequence[Located] | Sequence[Waiting], agent: Agent, name: str) -> Plan:
    stem = name.strip().removesuffix(".md")
    if not stem or stem.startswith(".") or not stem.isprintable() or set(stem) & set("/\\[]()"):
        raise Refusal("A note's name cannot be empty, begin with a dot, or hold a slash or a bracket.")
    facts = [item for item in what if isinstance(item, Located)]
    parts = _cut(action, facts)
    for item in what:
        if isinstance(item, Waiting):
            parts.append(markdown_of(item))
            action.decisions[item.proposal].dropped.add(item.change.key)
    is_list = all(part.startswith(("- ", "* ")) for part in parts)
    _create_note(action, agent, f"{stem}.md", agent.new_note(stem, ("" if is_list else "\n").join(parts)))
    return action.plan(f"Move {_named(facts) if facts else count(len(what), 'change')} to the new note {stem}.md")


def note_of(agent: Agent, located: Located) -> MemoryFile | None:
    """The note that an index line points to, if it points to just one."""
    file, fact = located
    notes = [note for note in agent.files if note.role is Role.NOTE and names(fact.text, note.path, file.path.parent)]
    return notes[0] if file.role is Role.INDEX and len(notes) == 1 and not fact.has_children else None


def move_file(action: Action, file: MemoryFile, to: Destination) -> Plan:
    """A note stays a note where the destination has notes. Otherwise the text joins the destination's."""
    if file.content.identity == to.file.content.identity:
        raise Refusal("It is there already.")
    action.editable(file)
    agent = action.snapshot.agent(file.agent)
    if file.role is Role.INDEX:
        return _move_index(action, agent, file, to)
    is_own_index = to.file.path == agent.index and file.role is Role.NOTE
    is_note = file.role is Role.NOTE or (file.tier is Tier.PRIVATE and file.content.text.startswith("---"))
    remove(action, [Copy(file, None)])
    if is_note and to.file.path == to.agent.index and not is_own_index:
        _create_note(action, to.agent, file.path.name, file, _pointer_lines(agent, file, to.agent))
    else:
        front_matter, body = split_front_matter(file.content.text)
        for markdown in filter(str.strip, (_own_words(agent, file, body), body)):
            insert(action, to.agent, to.file, markdown.strip("\r\n") + "\n")
        left_out = ", without its front matter" * bool(front_matter)
        action.draft.warnings.append(f"{file.path.name} is removed, and its text joins {to.file.path.name}{left_out}.")
    return action.plan(f"Move {file.path.name} to {_place_name(action, to)}")


def _move_index(action: Action, agent: Agent, index: MemoryFile, to: Destination) -> Plan:
    """All of a private tier: its facts, and to another project's index its notes as well."""
    notes = [file for file in agent.files if file.role is Role.NOTE]
    if notes and to.file.path != to.agent.index:
        raise Refusal(
            f"{index.path.name} points to notes, so it can only move to another index. Move single facts instead."
        )
    text = index.content.text.removeprefix(agent.index_heading).replace(
        f"{index.path.parent}/", f"{to.file.path.parent}/"
    )
    action.draft.remove(index.source)
    if text.strip():
        insert(action, to.agent, to.file, text.strip("\r\n") + "\n")
    for note in notes:
        _copy_note(action, note, to.file.path.parent / note.path.relative_to(index.path.parent))
        action.draft.remove(note.source)
    what = f"{index.path.name} and {count(len(notes), 'note')}" if notes else index.path.name
    return action.plan(f"Move {what} to {_place_name(action, to)}")


def _cut(action: Action, facts: Sequence[Located]) -> list[str]:
    """Remove the facts from their files, and return them as Markdown. A child goes once, with its parent."""
    tops = [
        (file, fact)
        for file, fact in facts
        if not any(other.file.path == file.path and other.fact.end <= fact.start < other.fact.stop for other in facts)
    ]
    remove(action, [Copy(file, fact) for file, fact in tops])
    return [file.dialect.extract(file.document, fact) for file, fact in tops]


def _pointer_texts(agent: Agent, note: MemoryFile) -> list[str]:
    return [copy.fact.text for copy in pointers_to(agent, note) if copy.fact and copy.is_selected]


def _own_words(agent: Agent, note: MemoryFile, body: str) -> str:
    """The note's pointers without their links, where they say something that the note does not."""
    known = set(words(f"{body} {note.path.stem.replace('_', ' ')} see for notes"))
    texts = _pointer_texts(agent, note)
    plain = [re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text).replace(str(note.path), note.path.stem) for text in texts]
    return "".join(as_markdown(text) for text in plain if not known.issuperset(words(text.replace("_", " "))))


def _pointer_lines(agent: Agent, note: MemoryFile, to: Agent) -> str:
    """The note's own pointers, with their words kept and their path changed."""
    assert to.index is not None
    lines = [f"- {text}\n" for text in _pointer_texts(agent, note)]
    moved = "".join(lines).replace(f"{note.path.parent}/", f"{to.index.parent}/")
    return moved if names(moved, to.index.with_name(note.path.name), to.index.parent) else ""


def _create_note(action: Action, agent: Agent, name: str, content: str | MemoryFile, pointer: str = "") -> None:
    if agent.index is None:
        raise Refusal(f"{agent.title} has no notes.")
    path = agent.index.with_name(name)
    if isinstance(content, MemoryFile):
        _copy_note(action, content, path)
    else:
        _require_free(action, path)
        action.draft.write(path, content)
    text = content if isinstance(content, str) else content.content.text
    insert(action, agent, main_file(agent, Tier.PRIVATE), pointer or agent.pointer(path, text))


def _copy_note(action: Action, note: MemoryFile, path: Path) -> None:
    _require_free(action, path)
    action.draft.copy(note.source, path)


def _require_free(action: Action, path: Path) -> None:
    taken = {name.lower() for name in action.snapshot.disk.names(path.parent)} | {"memory.md"}
    if path.name.lower() in taken:
        raise Refusal(f"The name {path.name} is taken in {path.parent}.")


def _place_name(action: Action, to: Destination) -> str:
    return (
        to.agent.project.name if to.agent.project != action.snapshot.project else f"{to.file.tier} {to.file.path.name}"
    )


def _named(facts: Sequence[Located]) -> str:
    return quoted(facts[0].fact.text) if len(facts) == 1 else count(len(facts), "fact")
