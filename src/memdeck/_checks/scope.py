"""What the rules look at."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .._disk.repository import repository_root
from .._disk.tree import Tree
from .._model import limits
from .._model.document import Block
from .._model.finding import Place
from .._model.memory import MemoryFile, Role, Tier
from .._workspace.snapshot import Snapshot, Waiting

_OWN_MEMORY = (Role.INSTRUCTIONS, Role.IMPORT, Role.INDEX, Role.NOTE)


class Stated(NamedTuple):
    """A fact in a file, or in a change that waits for one."""

    place: Place
    fact: Block
    tier: Tier
    file: MemoryFile | None

    def at(self, offset: int) -> Place:
        """The place of the line that holds this character of the fact's text."""
        return self.place._replace(line=(self.place.line or 0) + self.fact.text.count("\n", 0, offset))


class Scope:
    def __init__(self, snapshot: Snapshot, checkpoint: Callable[[], None]) -> None:
        self.snapshot = snapshot
        self.checkpoint = checkpoint
        self._facts: dict[object, list[Stated]] = {}

    @cached_property
    def files(self) -> list[MemoryFile]:
        """Loaded or not: in CI the project is untrusted, and its files still deserve checking."""
        return [file for file in self.snapshot.files if file.role is not Role.FOREIGN]

    def is_memory(self, file: MemoryFile) -> bool:
        """Whether its facts are the user's memory, rather than a skill, a log or an imported data file."""
        return file.role in _OWN_MEMORY and (not file.locked or file.path.suffix == ".md")

    def facts_of(self, file: MemoryFile) -> list[Stated]:
        self.checkpoint()
        if file.content.identity not in self._facts:
            source = file.source
            self._facts[file.content.identity] = [
                Stated(Place(file.agent, source, fact.start, fact), fact, file.tier, file)
                for fact in file.document.facts
            ]
        return self._facts[file.content.identity]

    @cached_property
    def proposed_changes(self) -> list[Waiting]:
        return [
            Waiting(item, change)
            for agent in self.snapshot.agents
            for item in agent.proposals
            for change in item.changes
        ]

    def place_in(self, item: Waiting, text: str, fact: Block | None = None) -> Place:
        """The line of the proposal's file on which `text` begins."""
        source = self.snapshot.disk.read(item.proposal.path).text
        first = text.strip().partition("\n")[0].strip()
        return Place(
            item.proposal.agent,
            item.proposal.path,
            source.count("\n", 0, max(source.rfind(first), 0)),
            fact,
            item.change.key,
        )

    @cached_property
    def proposed(self) -> list[tuple[Waiting, Stated]]:
        return [
            (item, Stated(self.place_in(item, fact.text, fact), fact, item.proposal.tier, None))
            for item in self.proposed_changes
            if not item.proposal.is_skill
            for fact in item.change.facts
        ]

    @cached_property
    def about_the_project(self) -> list[Stated]:
        """Global facts, and those from above the repository, speak of every project and so not of this one."""
        files = [
            file
            for file in self.files
            if self.is_memory(file)
            and (file.tier is Tier.PRIVATE or (file.tier is Tier.PROJECT and file.path.is_relative_to(self.top)))
        ]
        facts = [stated for file in files for stated in self.facts_of(file)]
        facts += [stated for _, stated in self.proposed if stated.tier is Tier.PRIVATE]
        return [stated for stated in facts if len(stated.fact.text) <= limits.SHOWN_CHARACTERS]

    @cached_property
    def top(self) -> Path:
        return repository_root(self.snapshot.project) or self.snapshot.project

    @cached_property
    def tree(self) -> Tree:
        """Of the whole repository, also when started in a subfolder."""
        return (
            self.snapshot.site.tree
            if self.top == self.snapshot.project
            else Tree.walk(self.top, self.snapshot.env, (), self.checkpoint)
        )

    def where(self, place: Place) -> str:
        path = self.snapshot.short(place.path)
        return f"{'' if path[0] in '~/' else './'}{path}:{(place.line or 0) + 1}"
