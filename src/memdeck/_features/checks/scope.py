"""What the rules look at."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..._agents.memory import MemoryFile, Role, Tier
from ..._core.place import AnyFact, Place, Waiting
from ..._core.snapshot import Snapshot
from ..._disk.tree import Tree
from ..._git import Git, GitFailed
from ..._git.past import NoCommits
from ..._markdown.document import Block, Kind
from ..._system.paths import is_absolute
from ..._text import limits
from ..verify.fixes import Fixes
from ..verify.standing import verdicts_of
from ..writing.audience import Audiences
from .evidence.repository import Repository
from .finding import UNCHECKED
from .gaps import Gap, Needs, git_gap
from .team_settings import TeamSettings

_OWN_MEMORY = (Role.INSTRUCTIONS, Role.IMPORT, Role.INDEX, Role.NOTE, Role.LINKED)
_NAMING_KINDS = (Kind.HEADING, Kind.TABLE_HEAD, Kind.FRONT_MATTER)


class Selection(NamedTuple):
    """Which findings are wanted. An empty field lets all through."""

    paths: Collection[Path] = ()  # Files, or folders that hold them.
    rules: Collection[str] = ()
    tiers: Collection[Tier] = ()
    is_isolated: bool = False  # Memory outside `tiers` is not even compared with.
    with_dismissed: bool = False


class Scope:
    def __init__(
        self, snapshot: Snapshot, selection: Selection, rules: Mapping[str, Needs], checkpoint: Callable[[], None]
    ) -> None:
        """`rules` are all that there are."""
        self.snapshot = snapshot
        self.top = snapshot.top
        self.selection = selection
        self.checkpoint = checkpoint
        self.audiences = Audiences(snapshot)
        self.team = TeamSettings(snapshot, rules)
        # What is unchecked shows only by trying all the others.
        named = rules if not selection.rules or UNCHECKED in selection.rules else selection.rules
        self.rules = set(named) - self.team.ignored  # Those that run.
        self.needs = max((rules[name] for name in self.rules), default=Needs.TEXT)
        self._git_gap: Gap | None = None

    @cached_property
    def files(self) -> list[MemoryFile]:
        """The files to check, loaded or not: in CI the project is untrusted, and its files still count."""
        return [file for file in self.snapshot.files if file.role is not Role.FOREIGN and self.takes_in(file)]

    def takes_in(self, file: MemoryFile) -> bool:
        """Whether the file is checked.

        A linked document is not the agent's memory, and counts only when it is named.
        """
        if self.selection.is_isolated and file.tier not in self.selection.tiers:
            return False
        if file.role is Role.LINKED and not {file.path, file.content.path}.intersection(self.selection.paths):
            return False
        return not self.team.excludes(file.path)

    def is_memory(self, file: MemoryFile) -> bool:
        """Whether its facts are the user's memory, rather than a skill, a log or an imported data file."""
        return file.role in _OWN_MEMORY and (not file.locked or file.path.suffix == ".md")

    def facts_of(self, file: MemoryFile) -> list[AnyFact]:
        self.checkpoint()
        return [Place(file, fact) for fact in file.document.facts]

    @cached_property
    def proposed_changes(self) -> list[Waiting]:
        if self.selection.is_isolated:
            return []
        proposals = self.snapshot.proposals()
        proposals.append(Fixes(verdicts_of(self.snapshot), self.checkpoint))
        return [Waiting(item, change) for item in proposals for change in item.changes]

    @cached_property
    def proposed(self) -> list[Place[Waiting, Block]]:
        changes = (item for item in self.proposed_changes if not item.proposal.is_skill)
        return [Place(item, fact) for item in changes for fact in item.change.facts]

    @cached_property
    def files_about_the_project(self) -> list[MemoryFile]:
        """Those held against the code. Global facts, and those above the repository, speak of every project."""
        return [
            file
            for file in self.files
            if self.is_memory(file)
            and (file.tier is Tier.PRIVATE or (file.tier is Tier.PROJECT and file.path.is_relative_to(self.top)))
        ]

    @cached_property
    def _all_about_the_project(self) -> list[AnyFact]:
        facts = [place for file in self.files_about_the_project for place in self.facts_of(file)]
        return facts + [place for place in self.proposed if self._is_about_the_project(place.holder)]

    def _is_about_the_project(self, item: Waiting) -> bool:
        if item.proposal.spans_tiers:
            return any(file.content.path == item.change.path for file in self.files_about_the_project)
        return item.proposal.tier is Tier.PRIVATE

    @cached_property
    def about_the_project(self) -> list[AnyFact]:
        return [place for place in self._all_about_the_project if len(place.fact.text) <= limits.SHOWN_CHARACTERS]

    @property
    def too_long(self) -> list[AnyFact]:
        """What `about_the_project` leaves out."""
        return [place for place in self._all_about_the_project if len(place.fact.text) > limits.SHOWN_CHARACTERS]

    @cached_property
    def texts_about_the_project(self) -> list[AnyFact]:
        """The facts, and what names things without being a fact: headings, table heads and front matter."""
        return self.about_the_project + [
            Place(file, block)
            for file in self.files_about_the_project
            for block in file.document.blocks
            if block.kind in _NAMING_KINDS and len(block.text) <= limits.SHOWN_CHARACTERS
        ]

    @cached_property
    def repository(self) -> Repository | None:
        """None without git, or before the first commit."""
        git = Git.at(self.snapshot.project, self.snapshot.env)
        tracked = [file for file in self.files_about_the_project if file.tier is Tier.PROJECT]
        try:
            return Repository(git, tracked, self.checkpoint) if git else None
        except NoCommits:
            return None
        except GitFailed as error:
            self._git_gap = git_gap(error)
            return None

    @property
    def history_gap(self) -> Gap | None:
        """Why git's history, or a part of it, is not to be had. A project without any lacks nothing."""
        return self.repository.gap if self.repository else self._git_gap

    @cached_property
    def tree(self) -> Tree:
        """Of the whole repository, also when started in a subfolder."""
        if self.top == self.snapshot.project:
            return self.snapshot.view.tree
        return Tree.walk(self.top, self.snapshot.env, (), self.checkpoint)

    def where(self, place: AnyFact, offset: int = 0) -> str:
        """For a message: its file, and the line that holds this character of its fact."""
        path = self.snapshot.short(place.path)
        line = (place.line or 0) + place.fact.text.count("\n", 0, offset)
        return f"{'' if path[0] == '~' or is_absolute(path) else './'}{path}:{line + 1}"
