"""Something waiting in an inbox, and what can be done with it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from .._compare.changes import Change, ChangeKind
from .._disk.content import Content
from .._disk.draft import Draft
from .._disk.plan import FileDiff
from .._disk.view import Disk
from .memory import Tier


class Readiness(StrEnum):
    READY = "ready"
    STALE = "stale"
    BROKEN = "broken"
    BLOCKED = "blocked"


class Decision:
    """What one action decides about one proposal, by the keys of its changes."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.dropped: set[str] = set()
        self.reworded: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self.taken or self.dropped or self.reworded)

    def waiting(self, changes: Sequence[Change]) -> list[Change]:
        return [change for change in changes if change.key not in self.taken and change.key not in self.dropped]


class Proposal(ABC):
    """One thing in an inbox. It always has at least one change, so that it can be listed and discarded."""

    kind: str
    status = Readiness.READY
    reason = "It can be applied as it is."
    changes: Sequence[Change] = ()
    repair = ""  # For a stale or broken one: how it was repaired. Empty if it could not be.
    is_salvaged = False  # A stale one that cannot be repaired. Its changes are its facts, for a person to decide on.
    has_happened = False  # The agent wrote it without asking: applying keeps it, and discarding reverts it.
    is_agents_own = True  # Applying it gives the bytes that its agent would write, so they are not judged.
    spans_tiers = False  # Each change has the tier of its file.
    is_skill = False
    needs_tier = False  # It has no place of its own to go to.
    locked = ""  # Why memdeck may not even discard it.
    stays = ""  # Why its changes cannot be sent to another file.
    attachments: Sequence[Content] = ()  # Files that come with it besides the text of its changes.

    def __init__(self, disk: Disk, agent: str, identifier: str, tier: Tier, path: Path) -> None:
        self.disk = disk
        self.agent = agent
        self.id = self.title = identifier
        self.tier = tier
        self.path = path

    @cached_property
    def time(self) -> float:
        return self.disk.read(self.path).modified

    @property
    def can_apply(self) -> bool:
        return self.status is Readiness.READY or bool(self.repair) or self.is_salvaged

    @abstractmethod
    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        """Write the changes into the files they are meant for."""

    @abstractmethod
    def settle(self, draft: Draft, decision: Decision) -> None:
        """Leave what is undecided in the inbox, fit for the files as drafted. Runs at the end of every action."""

    def preview(self, changes: Sequence[Change]) -> list[FileDiff]:
        draft = Draft(self.disk, convert=True)
        self.take(draft, changes)
        return draft.diffs()

    def survives(self, draft: Draft) -> bool:
        """Whether, left as it is, it could still be applied to the files as drafted."""
        return True

    def is_redundant(self, change: Change) -> bool:
        """Whether its file has this addition already."""
        return False

    def wording(self, change: Change) -> str:
        """What there is to edit: a lone fact's text, else all that the change adds."""
        return change.facts[0].text if change.is_lone_fact else change.added

    def remarks(self, change: Change) -> list[str]:
        """What a reviewer should know that only this kind of proposal can tell."""
        return []

    def standing_alone(self, change: Change) -> str:
        """What the change adds, below the lead-ins that it brings along. Empty if it brings none."""
        return ""

    def bans_brought(self, change: Change) -> set[str]:
        """The keys of the bans that the change is meant to stand under."""
        return set()

    def imported_from(self, change: Change) -> str:
        """The folder or the agent, if an import offers it."""
        return ""

    def grounds(self, change: Change) -> str:
        """For one of memdeck's own: the name of the verdict that calls for the change."""
        return ""

    def proposed_at(self, change: Change) -> float:
        return self.time

    @property
    def is_unreadable(self) -> bool:
        return self.changes[0].kind is ChangeKind.UNREADABLE

    @property
    def for_commands(self) -> Sequence[Change]:
        """Only a person can decide on salvaged facts, so to a script their proposal is one that cannot be split."""
        return [self.as_written] if self.is_salvaged else self.changes

    @property
    def as_written(self) -> Change:
        """One change that shows the file as it is."""
        text = self.disk.read(self.path).text
        return Change(self.id, ChangeKind.UNREADABLE, self.title, self.path, added=text, is_file=True)

    def _fail(self, status: Readiness, reason: str) -> None:
        self.status, self.reason, self.repair, self.is_salvaged = status, reason, "", False
        self.changes = [self.as_written]
