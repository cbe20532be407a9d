"""What is known of the facts' meaning, or why nothing is. The first paint imports this, and none of the rest."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..._agents.memory import MemoryFile, Role
from ..._compare.vectors import Vector
from ..._text.errors import Refusal

_ROLES = (Role.INSTRUCTIONS, Role.IMPORT, Role.INDEX, Role.NOTE, Role.DIGEST, Role.SHADOWED)


class Unavailable(Refusal):
    """Meaning cannot be used, for the reason given."""

    is_a_fault = True


class NotChosen(Unavailable):
    """The user has turned it off, or has not set it up."""

    is_a_fault = False


class NotDownloaded(NotChosen):
    pass


class NotReadYet(Unavailable):
    """The model has more to read than the caller will wait for."""


class Meaning(NamedTuple):
    vectors: Mapping[str, Vector] = {}  # By the facts' keys.
    gap: Unavailable | None = None  # Why there are none.

    @property
    def caveat(self) -> str:
        return f"Compared by words only. {self.gap}" if self.gap else ""


def own_memory(files: Iterable[MemoryFile]) -> list[MemoryFile]:
    return [file for file in files if file.role in _ROLES]
