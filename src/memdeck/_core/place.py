"""A fact in a place: in a memory file, or in a change that waits in an inbox."""

from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from .._agents.memory import MemoryFile, Role, Tier
from .._agents.proposal import Proposal
from .._compare.changes import Change
from .._markdown.document import Block


class Waiting(NamedTuple):
    """A change in an inbox. Like a memory file, it holds facts."""

    proposal: Proposal
    change: Change

    @property
    def key(self) -> tuple[Path, str]:
        return self.proposal.path, self.change.key

    def line_of(self, text: str) -> int:
        """The line of the proposal's file on which `text` begins."""
        source = self.proposal.disk.read(self.proposal.path).text
        first = text.strip().partition("\n")[0].strip()
        return source.count("\n", 0, max(source.rfind(first), 0))


Holder = MemoryFile | Waiting
_Holder = TypeVar("_Holder", bound=Holder, covariant=True)
_Fact = TypeVar("_Fact", bound=Block | None, covariant=True)


class Place(NamedTuple, Generic[_Holder, _Fact]):
    """`fact` may also be a section or a heading. Without one, the place is all of its file or change."""

    holder: _Holder
    fact: _Fact

    @property
    def waiting(self) -> Waiting | None:
        return self.holder if isinstance(self.holder, Waiting) else None

    @property
    def file(self) -> MemoryFile:
        """Only of a place that is not `waiting`."""
        assert isinstance(self.holder, MemoryFile)
        return self.holder

    @property
    def path(self) -> Path:
        """Of the memory file or the proposal that has its text now."""
        return self.waiting.proposal.path if self.waiting else self.file.source

    @property
    def line(self) -> int | None:
        """Where in `path` its fact begins, counted from 0."""
        if self.fact is None:
            return None
        return self.waiting.line_of(self.fact.text) if self.waiting else self.fact.start

    @property
    def agent(self) -> str:
        return self.waiting.proposal.agent if self.waiting else self.file.agent

    @property
    def tier(self) -> Tier:
        return self.waiting.proposal.tier if self.waiting else self.file.tier

    @property
    def role(self) -> Role | None:
        return None if self.waiting else self.file.role

    @property
    def change_key(self) -> str:
        """Empty in a file."""
        return self.waiting.change.key if self.waiting else ""

    @property
    def holder_key(self) -> object:
        """Equal for a file under any of its names."""
        return self.waiting.key if self.waiting else self.file.content.identity

    @property
    def spot(self) -> tuple[object, int]:
        """Equal for one place, however it was reached."""
        return self.holder_key, -1 if self.fact is None else self.fact.start

    @property
    def children(self) -> list[Block]:
        fact = self.fact
        if fact is None or not fact.has_children:
            return []
        if self.waiting:
            return [other for other in self.waiting.change.facts if fact.end <= other.start < fact.stop]
        return self.file.document.children(fact)

    @property
    def title(self) -> str:
        """Its fact's text, else what its change or file is called."""
        if self.fact is not None:
            return self.fact.text
        return self.waiting.change.title if self.waiting else self.file.path.name

    @property
    def where(self) -> str:
        """For a message."""
        return str(self.path) if self.fact is None or self.waiting else f"{self.path}:{self.fact.start + 1}"


# For signatures: how much is known of a place.
FileFact = Place[MemoryFile, Block]
AnyFact = Place[Holder, Block]
AnyPlace = Place[Holder, Block | None]
