"""What waits, in this project and in others, and which of it the Inbox pane shows."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..._core.place import AnyPlace, Waiting
from ..._core.projects import tally
from ..._core.snapshot import Snapshot
from ..._disk.content import Content
from ..._disk.plan import Plan
from ..._disk.tree import Tree
from ..._disk.view import Disk
from ..._features.checks.finding import Finding
from ..._text.encoding import chomp, split_lines
from ..marks import Mark
from .rows import ProjectRows, Queued

if TYPE_CHECKING:
    from ..._features.verify.fixes import Fixes
    from .audit import Audit

_STEPS_REMEMBERED = 50


class Shown(Enum):
    EVERYTHING = "Inbox"
    FINDINGS = "Findings"
    AUDIT = "Audit"


class Inbox(NamedTuple):
    """Of one project."""

    waiting: Sequence[Waiting] = ()
    warned: Collection[Mark] = ()  # The changes that have a warning. In the project in view it is worked out afresh.
    findings: Sequence[Finding] = ()
    tree: Tree | None = None  # The nested files that the findings may be about.
    is_checked: bool = False  # Since it last changed.
    was_checked: bool = False  # Ever.
    fixes: Fixes | None = None  # With the verdicts, if there are any. They come with the findings.

    @property
    def changes(self) -> Sequence[Waiting]:
        fixes = self.fixes
        return [*self.waiting, *(Waiting(fixes, change) for change in fixes.changes)] if fixes else self.waiting


class _Step(NamedTuple):
    """The findings on the other side of a write, so that its undo brings a row back before the checks have run."""

    label: str
    findings: Mapping[Path, Sequence[Finding]]


class Inboxes:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self.project = Path()
        self.shown = Shown.EVERYTHING
        self.covers_all = False
        self.has_all = False  # Every project is listed.
        self.by_project: dict[Path, Inbox] = {}
        self.counts: dict[Path, int] | None = None  # Every project's `tally`, once they are counted.
        self._counted_here: set[Path] = set()
        self.audit: Audit | None = None
        self._chosen: dict[Mark, int] = {}
        self._done: deque[_Step] = deque(maxlen=_STEPS_REMEMBERED)
        self._undone: deque[_Step] = deque()
        self._makers: dict[Path, ProjectRows] = {}
        self._rows: list[Queued] | None = None

    # Questions

    @property
    def here(self) -> Inbox:
        return self.by_project[self.project]

    @property
    def rows(self) -> list[Queued]:
        """A problem in global memory is listed once, with the first project."""
        if self._rows is None:
            first: dict[Mark, Queued] = {}
            for row in self._every_row():
                first.setdefault(row.key, row)
            for key in self._chosen.keys() & first.keys():
                first[key] = first[key]._replace(chosen=self._chosen[key] % len(first[key].places))
            self._rows = list(first.values())
        return self._rows

    def _every_row(self) -> list[Queued]:
        if self.shown is Shown.AUDIT:
            return self.audit.rows if self.audit else []
        makers = self._makers = {path: self._makers.get(path) or ProjectRows(path) for path in self.by_project}
        rows = (
            row for path, inbox in self.by_project.items() for row in makers[path].of(inbox.changes, inbox.findings)
        )
        return [row for row in rows if row.findings or self.shown is Shown.EVERYTHING]

    @property
    def is_complete(self) -> bool:
        """No more rows are on their way."""
        if self.shown is Shown.AUDIT:
            return self.audit is not None
        return (self.has_all or not self.covers_all) and all(inbox.is_checked for inbox in self.by_project.values())

    @property
    def is_gathering(self) -> bool:
        """All projects are shown, and some have yet to be found or checked."""
        return self.covers_all and not (self.has_all and all(inbox.was_checked for inbox in self.by_project.values()))

    @property
    def elsewhere(self) -> int:
        """The changes that wait in the projects that are not shown."""
        counts = {} if self.covers_all else self.counts or {}
        return sum(number for source, number in counts.items() if source not in self._counted_here)

    @property
    def is_the_only_project(self) -> bool:
        return self.counts is not None and self.counts.keys() <= self._counted_here

    # What the user chooses

    def show(self, shown: Shown, covers_all: bool = False) -> None:
        if covers_all != self.covers_all:
            self.by_project, self.has_all = {self.project: self.here}, False
        self.shown, self.covers_all, self.audit = shown, covers_all, None
        self._changed()

    def choose_place(self, row: Queued, step: int) -> None:
        self._chosen[row.key] = row.chosen + step
        self._changed()

    def settle(self, findings: Sequence[Finding]) -> None:
        """They are fixed or dismissed, which the next check will confirm."""
        from ..._features.checks.fixes.fix import still_open

        names = {(finding.identity, finding.subject) for finding in findings}
        for project, inbox in self.by_project.items():
            settled = [each for each in inbox.findings if (each.identity, each.subject) in names]
            if settled:
                self._update(project, findings=still_open(inbox.findings, settled), is_checked=False)
        self._changed()

    # What the state tells it, which then has the screens drawn

    def enter(self, project: Path) -> None:
        self.project, self._rows, self._counted_here = project, None, set()
        if not self.covers_all:
            self.by_project = {}
        if self.shown is Shown.AUDIT:
            self.shown, self.audit = Shown.EVERYTHING, None

    def note_scan(self, snapshot: Snapshot, written: Collection[Path] | None = None) -> None:
        """What was written to global memory unasked is listed once, with the first project."""
        project = snapshot.project
        is_first = project == next(iter(self.by_project), project)
        waiting = snapshot.waiting() if is_first else snapshot.waiting_here()
        listed = _saved_files(inbox for path, inbox in self.by_project.items() if path != project)
        self._update(project, waiting=_without_saves_in(listed, waiting), is_checked=False)
        if (fixes := self.by_project[project].fixes) and snapshot.view.tree.is_walked:
            self._update(project, fixes=(fixes := fixes.following(snapshot)))
        self._recount(snapshot, len(fixes.changes) if fixes else 0)
        for path, inbox in self.by_project.items():
            if written is not None or path == project:
                standing = _still_standing(inbox.findings, snapshot.disk, written)
                if len(standing) < len(inbox.findings):
                    self._update(path, findings=standing, is_checked=False)
        if self.audit and project == self.project:
            self.audit.follow(snapshot)

    def _recount(self, snapshot: Snapshot, fixes: int) -> None:
        counts = tally(snapshot)
        counts[snapshot.project] += fixes
        if snapshot.project == self.project:
            counts = dict.fromkeys(self._counted_here, 0) | counts
            self._counted_here = set(counts)
        if self.counts is not None:
            self.counts |= counts

    def note_step(self, plan: Plan) -> None:
        """Call it after the write, and before the scan."""
        now = _Step(plan.label, {project: inbox.findings for project, inbox in self.by_project.items()})
        source, target = (self._done, self._undone) if plan.verb == "undo" else (self._undone, self._done)
        if plan.verb != "do" and source and source[-1].label == plan.label:
            for project, findings in source.pop().findings.items():
                if project in self.by_project and findings and findings is not self.by_project[project].findings:
                    self._update(project, findings=findings, is_checked=False)
        else:
            source.clear()
        target.append(now)

    # What the background finds

    def set_findings(self, project: Path, findings: Sequence[Finding], fixes: Fixes | None, tree: Tree) -> None:
        if project in self.by_project:
            needed = tree if findings or fixes else None
            self._update(project, findings=findings, fixes=fixes, tree=needed, is_checked=True, was_checked=True)
            self._changed()

    def add_projects(self, found: Mapping[Path, Inbox], is_last: bool) -> None:
        listed = _saved_files(self.by_project.values())
        for path, inbox in found.items():
            self.by_project.setdefault(path, inbox._replace(waiting=_without_saves_in(listed, inbox.waiting)))
            listed |= _saved_files([inbox])
        self.has_all = is_last
        self._changed()

    def set_counts(self, counts: Mapping[Path, int]) -> None:
        self.counts = dict(counts)
        self._on_change()

    def set_waiting(self, waiting: Sequence[Waiting]) -> None:
        self._update(self.project, waiting=waiting)
        self._changed()

    def set_warned(self, keys: Collection[Mark]) -> None:
        self.by_project[self.project] = self.here._replace(warned=keys)

    def set_audit(self, audit: Audit, snapshot: Snapshot) -> None:
        if self.shown is Shown.AUDIT:
            self.audit = audit
            audit.follow(snapshot)
            self._changed()

    def _update(self, project: Path, **fields: object) -> None:
        self.by_project[project] = self.by_project.get(project, Inbox())._replace(**fields)  # type: ignore[arg-type]
        self._rows = None

    def _changed(self) -> None:
        self._rows = None
        self._on_change()


def _saved_files(inboxes: Iterable[Inbox]) -> set[Path]:
    return {change.path for inbox in inboxes for proposal, change in inbox.waiting if proposal.has_happened}


def _without_saves_in(files: Collection[Path], waiting: Sequence[Waiting]) -> list[Waiting]:
    """Where projects share a store, its saves stay with the project that listed them first."""
    return [item for item in waiting if not (item.proposal.has_happened and item.change.path in files)]


def _still_standing(findings: Sequence[Finding], disk: Disk, written: Collection[Path] | None) -> Sequence[Finding]:
    """Without those whose lines have gone since the check. It parses nothing, since it runs after each write."""

    @cache
    def lost_lines(old: Content) -> set[str]:
        if written is not None and old.path not in written:
            return set()
        new = disk.read(old.path)
        has_only_grown = new.text == old.text or (old.text.endswith("\n") and new.text.startswith(old.text))
        return set() if has_only_grown else set(_lines_of(old) - _lines_of(new))

    def is_gone(place: AnyPlace, line: int | None) -> bool:
        if place.waiting or not (lost := lost_lines(place.file.content)):
            return False
        if line is None:
            return not disk.exists(place.path)
        start, end = (place.fact.start, place.fact.end) if place.fact else (line, line + 1)
        return any(chomp(text) in lost for text in place.file.document.lines[start:end])

    gone = [
        finding
        for finding in findings
        if not finding.place.waiting
        and (is_gone(finding.place, finding.line) or any(is_gone(other, other.line) for other in finding.others[:1]))
    ]
    if not gone:
        return findings
    from ..._features.checks.fixes.fix import still_open

    return still_open(findings, gone)


def _lines_of(content: Content) -> Counter[str]:
    return Counter(filter(str.strip, map(chomp, split_lines(content.text))))
