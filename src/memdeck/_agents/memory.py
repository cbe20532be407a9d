"""A file of an agent's memory, with what the agent makes of it."""

from __future__ import annotations

from enum import Enum, StrEnum
from pathlib import Path
from typing import NamedTuple

from .._disk.content import Content
from .._markdown.dialect import MARKDOWN, Dialect
from .._markdown.document import Block, Document


class Tier(StrEnum):
    GLOBAL = "global"
    PROJECT = "project"
    PRIVATE = "private"
    EXTENSION = "extension"


class Status(StrEnum):
    LOADED = "loaded"
    IMPORTED = "imported"
    IN_PROMPT = "in-prompt"  # Sent at startup as part of the system prompt, and not among the memory files.
    ON_DEMAND = "on-demand"
    NOT_LOADED = "not-loaded"


class Role(Enum):
    INSTRUCTIONS = "instructions"
    IMPORT = "import"
    INDEX = "index"
    NOTE = "note"
    SKILL = "skill"  # Or a command, a subagent or an output style: written for the agent, and not memory.
    DIGEST = "digest"  # The agent's account of past sessions.
    DERIVED = "derived"  # A copy that the agent makes from other files, so its facts are not counted twice.
    SHADOWED = "shadowed"  # Meant as memory, and never read.
    FOREIGN = "foreign"  # Another project's, and listed here because the user may expect it to load.
    LINKED = "linked"  # A document of the project that loaded memory names. It is not the agent's memory.


class Verdict(NamedTuple):
    status: Status
    reason: str
    brief: str = ""  # The reason in a few words, for a list.
    lacks_only_a_pointer: bool = False


class Fault(NamedTuple):
    """An import that fails."""

    line: int
    written: str
    reason: str
    is_accidental: bool


class Gauge(NamedTuple):
    """How near a file is to where its agent cuts it."""

    used: int
    limit: int
    unit: str

    @property
    def share(self) -> float:
        return self.used / self.limit

    def __str__(self) -> str:
        return f"{self.used:,}/{self.limit:,} {self.unit}"


class MemoryFile(NamedTuple):
    agent: str
    tier: Tier
    path: Path
    content: Content
    status: Status
    reason: str
    brief: str = ""
    lacks_only_a_pointer: bool = False  # A note that would load if anything linked it.
    role: Role = Role.INSTRUCTIONS
    depth: int = 0  # How far below its importer it hangs.
    locked: str = ""  # Why memdeck leaves it alone.
    dialect: Dialect = MARKDOWN
    faults: tuple[Fault, ...] = ()
    awaits_copy: bool = False
    ignored_key: str = ""  # In a rule's front matter: a trigger or a scope that means nothing to the agent.
    right_key: str = ""  # What would take that key's value as it is written.
    cut: int | None = None  # The first line that the agent does not get.
    cut_end: int | None = None  # If only the middle is cut: the first line that it gets again.
    patterns: tuple[str, ...] = ()  # It loads when a file that matches one of these is read.
    description: str = ""  # What is sent at startup to tell the model that the file is there.
    subagent: str = ""  # If it is the memory of one, which the others never see.
    gauge: Gauge | None = None
    first_text: str = ""  # If it does not exist: what it starts as.
    link_target: Path | None = None
    is_withheld: bool = False  # It is listed, and `content` is empty: see `Finder.withholding`.

    @property
    def document(self) -> Document:
        return self.content.document(self.dialect)

    @property
    def is_sent(self) -> bool:
        return self.status in (Status.LOADED, Status.IMPORTED, Status.IN_PROMPT)

    def with_verdict(self, verdict: Verdict) -> MemoryFile:
        return self._replace(**verdict._asdict())

    def is_cut_off(self, block: Block) -> bool:
        """Whether the agent's limit takes the block away, even in part."""
        return self.cut is not None and block.end > self.cut and (self.cut_end is None or block.start < self.cut_end)

    @property
    def why_read_only(self) -> str:
        """Empty if memdeck may edit its facts."""
        return self.locked or self.document.problem

    @property
    def source(self) -> Path:
        """`path`, unless the bytes are still in a folder that the agent has yet to copy them from."""
        return self.content.path if self.awaits_copy else self.path


def loaded(reason: str) -> Verdict:
    return Verdict(Status.LOADED, reason)


def on_demand(reason: str) -> Verdict:
    return Verdict(Status.ON_DEMAND, reason, "on demand")


def not_loaded(reason: str, brief: str) -> Verdict:
    return Verdict(Status.NOT_LOADED, reason, brief)


def unlinked(reason: str) -> Verdict:
    return Verdict(Status.NOT_LOADED, reason, "nothing links it", lacks_only_a_pointer=True)


def is_personal(path: Path) -> bool:
    """Whether its name marks a file as one user's, as in `settings.local.json`."""
    return ".local" in path.suffixes
