"""A fact, with where it stands."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..._agents.memory import MemoryFile, Tier
from ..._markdown.document import Block
from .finding import Place


class Stated(NamedTuple):
    """A fact in a file, or in a change that waits for one. For paths, also a heading or the front matter."""

    place: Place
    fact: Block
    tier: Tier
    file: MemoryFile | None
    top: Path  # The repository's root.

    def at(self, offset: int) -> Place:
        """The place of the line that holds this character of the fact's text."""
        return self.place._replace(line=(self.place.line or 0) + self.fact.text.count("\n", 0, offset))
