"""Where text can go: a tier's main file, a file by its path, or a new note."""

import os
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._agents.parts import Notes
from ..._core.snapshot import Snapshot
from ..._markdown.document import is_markdown
from ..._markdown.outline import Section, section_named
from ..._system.environment import is_below, real
from ..._system.paths import folded, slashed, why_impossible
from ..._text.display import first_few
from ..._text.errors import LeftAlone, Refusal

_LONGEST_NAME = 200
_TAKES_TEXT = (Role.INSTRUCTIONS, Role.IMPORT, Role.NOTE, Role.LINKED)


class Destination(NamedTuple):
    agent: Agent
    file: MemoryFile
    under: Section | None = None

    @property
    def is_new_note(self) -> bool:
        return self.file.role is Role.NOTE and not self.file.content.exists


def main_file(agent: Agent, tier: Tier) -> MemoryFile:
    file = agent.main_file(tier)
    if file is None:
        raise Refusal(f"{agent.title} has no {tier} file here that memdeck can write.")
    return file


def destinations(snapshot: Snapshot, agent: Agent) -> list[Destination]:
    """The agent's main files, its other files, then the other agents' main files."""

    def mains(of: Agent) -> list[Destination]:
        files = (of.main_file(tier) for tier in (Tier.GLOBAL, Tier.PROJECT, Tier.PRIVATE))
        return [Destination(of, file) for file in files if file]

    own = [Destination(agent, file) for file in agent.files if file.role in _TAKES_TEXT]
    others = [place for other in snapshot.agents if other is not agent for place in mains(other)]
    found: dict[object, Destination] = {}
    for place in mains(agent) + own + others:
        if not place.file.locked and not place.file.content.problem:
            found.setdefault(place.file.content.identity, place)
    return list(found.values())


def agent_with_most_memory(snapshot: Snapshot) -> Agent:
    def memory_here(agent: Agent) -> int:
        own = (file for file in agent.own_files if file.role not in (Role.FOREIGN, Role.SKILL))
        return sum(file.content.size for file in own if file.tier in (Tier.PROJECT, Tier.PRIVATE))

    return max(snapshot.agents, key=memory_here)


def agent_for(snapshot: Snapshot, place: str) -> Agent:
    """Whose tier is meant: the first that has a file there, else the one in most use."""
    files = ((agent, agent.main_file(Tier(place))) for agent in snapshot.agents if place in set(Tier))
    return next((agent for agent, file in files if file and file.content.exists), agent_with_most_memory(snapshot))


def destination_named(snapshot: Snapshot, agent: Agent, place: str, heading: str | None = None) -> Destination:
    """`place` is a tier's name or a path. A tier is that of `agent`."""
    file = main_file(agent, Tier(place)) if place in set(Tier) else _file_at(snapshot, agent, place)
    if file.why_read_only:
        raise LeftAlone(file.path, file.why_read_only)
    under = None if heading is None else section_named(file.document, heading, file.path.name)
    reads_it = any(own.path == file.path for own in agent.files)
    return Destination(agent if reads_it else snapshot.agent(file.agent), file, under)


def file_named(snapshot: Snapshot, name: str) -> MemoryFile:
    """One that exists: at that path, else the note of that name."""
    if os.path.lexists(path := _path(snapshot, name)) or snapshot.file_at(path):
        return _file_at(snapshot, snapshot.agents[0], name)
    if note := _note_called(snapshot, name):
        return note
    raise Refusal(f"There is no file {path}.")


def note_named(snapshot: Snapshot, name: str) -> MemoryFile:
    return _note_called(snapshot, name) or file_named(snapshot, name)


def _note_called(snapshot: Snapshot, name: str) -> MemoryFile | None:
    private = (file for file in snapshot.files if file.role in (Role.NOTE, Role.INDEX))
    notes = [file for file in private if name in (file.path.name, file.path.stem)]
    if len(notes) > 1:
        raise Refusal(f"{name} may mean {' or '.join(str(note.path) for note in notes)}. Give its path.")
    return notes[0] if notes else None


def new_note(agent: Agent, name: str, notes: Notes | None = None) -> Destination:
    """Among the agent's own notes, unless others are given."""
    notes = notes or agent.notes
    if notes is None:
        raise Refusal(f"{agent.title} has no notes.")
    stem = name.strip().removesuffix(".md")
    if not stem or stem.startswith(".") or not stem.isprintable() or set(stem) & set("/\\[]()"):
        raise Refusal("A note's name cannot be empty, begin with a dot, or hold a slash or a bracket.")
    if reason := why_impossible(f"{stem}.md"):
        raise Refusal(f"A note cannot be called {stem}: {reason}.")
    if len(stem.encode()) > _LONGEST_NAME:
        raise Refusal(f"A note's name can have at most {_LONGEST_NAME} bytes.")
    path = notes.index.with_name(f"{stem}.md")
    require_free(agent, path)
    return Destination(agent, agent.new_file(notes.tier, path)._replace(role=Role.NOTE))


def require_free(agent: Agent, note: Path) -> None:
    """Refuse a name that is taken.

    In any letter case and form of accents, since a folder may be copied to a system that ignores them.
    """
    taken = [*agent.disk.names(note.parent), *([agent.index.name] if agent.index else [])]
    if folded(note.name) in map(folded, taken):
        raise Refusal(f"The name {note.name} is taken in {note.parent}.")


def _path(snapshot: Snapshot, name: str) -> Path:
    if not name.strip() or "\0" in name:
        raise Refusal("A file's name cannot be empty.")
    if reason := why_impossible(os.path.basename(name)):
        raise Refusal(f"No file can be called {name}: {reason}.")
    path = snapshot.env.home / name[2:] if slashed(name).startswith("~/") else snapshot.project / name
    return Path(os.path.normpath(path))


def _file_at(snapshot: Snapshot, agent: Agent, name: str) -> MemoryFile:
    path = _path(snapshot, name)
    if known := snapshot.file_at(path):
        return known
    if not is_markdown(path):
        if note := _note_called(snapshot, name):
            return note
        raise Refusal(f"{name} is neither a tier (global, project, private) nor a Markdown file.")
    for each in (agent, *snapshot.agents):
        for tier in (Tier.GLOBAL, Tier.PROJECT, Tier.PRIVATE):
            if path == each.main_path(tier):
                return main_file(each, tier)
        for notes in each.notebooks:
            if real(path.parent) == real(notes.index.parent):
                return (
                    each.index_file(notes) if path.name == notes.index.name else new_note(each, path.name, notes).file
                )
    for each in (agent, *snapshot.agents):
        if any(is_below(real(path), real(folder)) for folder in each.own_folders()):
            return each.new_file(Tier.GLOBAL, path)
    if not is_below(real(path), snapshot.top) or ".git" in real(path).parts:
        raise Refusal(f"{real(path)} is outside the project and the agents' folders.")
    return agent.new_file(Tier.PROJECT, path)


def import_warning(agent: Agent, words: list[str]) -> str:
    return f"{agent.title} will turn {first_few(words)} into an import error. Backticks around it prevent that."
