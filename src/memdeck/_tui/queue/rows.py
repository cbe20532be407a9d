"""A row of the Inbox pane: one problem, its group, and what it offers."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from ..._core.place import AnyPlace, Place, Waiting
from ..._features.checks.finding import LAPSED, UNCHECKED, Finding, Remedy
from ..._features.inbox.evidence import not_worth_relating
from ..._markdown.document import Kind
from ..._text.secrets import secret_values
from ..marks import Mark


class Group(StrEnum):
    """The most harmful first."""

    UNSAFE = "Unsafe"
    DAMAGED = "Damaged"
    PROPOSED = "Proposed"
    UNASKED = "Saved without asking"
    CAME_BACK = "Came back"
    UNTRUE = "No longer true"
    LAPSED = "The code has changed"
    CONTRADICTS = "Contradicts"
    BROKEN_LINKS = "Leads nowhere"
    TOO_LONG = "Too long"
    UNREAD = "Never loaded"
    IGNORED = "Setting is ignored"
    UNSHARED = "Kept from an agent"
    REPEATED = "Repeated"
    NEEDLESS = "Not needed"
    NOT_CHECKED = "Could not be checked"


GROUP_OF_RULE = {
    "secret": Group.UNSAFE,
    "hidden-text": Group.UNSAFE,
    "encoding": Group.DAMAGED,
    "damaged": Group.DAMAGED,
    "came-back": Group.CAME_BACK,
    "dead-path": Group.UNTRUE,
    "dead-command": Group.UNTRUE,
    "dead-symbol": Group.UNTRUE,
    "old-version": Group.UNTRUE,
    "conflict": Group.CONTRADICTS,
    "broken-import": Group.BROKEN_LINKS,
    "dead-pointer": Group.BROKEN_LINKS,
    "over-limit": Group.TOO_LONG,
    "over-budget": Group.TOO_LONG,
    "shadowed": Group.UNREAD,
    "left-behind": Group.UNREAD,
    "orphan-note": Group.UNREAD,
    "ignored-key": Group.IGNORED,
    "stub": Group.UNSHARED,
    "drifted": Group.UNSHARED,
    "duplicate": Group.REPEATED,
    LAPSED: Group.LAPSED,
    UNCHECKED: Group.NOT_CHECKED,
}
_GROUP_OF_RULING = {
    "stale": Group.UNTRUE,
    "contradicts": Group.CONTRADICTS,
    "repeats": Group.REPEATED,
    "needless": Group.NEEDLESS,
}
_ABOUT_THE_FILE = (Group.DAMAGED, Group.TOO_LONG, Group.UNSHARED)  # The fact at such a finding is not at fault.
_OF_BOTH_KINDS = frozenset(Group) - {Group.PROPOSED, Group.UNASKED, Group.LAPSED}
_RANKS: dict[str, int] = {group: rank for rank, group in enumerate(Group)}
_NO_FILE = Path()  # In a key, so that a marked row does not count as a mark in its file.


def group_of(item: Waiting, findings: Sequence[Finding]) -> Group:
    if any(GROUP_OF_RULE[finding.rule] is Group.UNSAFE for finding in findings):
        return Group.UNSAFE
    if ruling := item.proposal.grounds(item.change):
        return _GROUP_OF_RULING[ruling]
    return Group.UNASKED if item.proposal.has_happened else Group.PROPOSED


class Offer(Enum):
    CHANGE = auto()  # To apply or to discard.
    FIX = auto()  # To apply, or else its finding is dismissed.
    FACT = auto()  # To keep or to delete.
    NOTICE = auto()  # It has no fix, and no fact to delete, so it can only be dismissed.


class Queued(NamedTuple):
    project: Path
    group: str
    key: Mark  # The same in each scan and each check.
    places: Sequence[AnyPlace]
    findings: Sequence[Finding] = ()
    # To accept it keeps its text, and to turn it down loses it. With a fix it is the other way round.
    asks_to_keep: bool = False
    has_rivals: bool = False  # Its places compete, so a decision is about the chosen one and not about each.
    chosen: int = 0
    doubts: Sequence[str] = ()  # In an audit.

    @property
    def place(self) -> AnyPlace:
        return self.places[self.chosen]

    @property
    def change(self) -> Waiting | None:
        return self.place.waiting

    @property
    def findings_here(self) -> Sequence[Finding]:
        """Those at the chosen place."""
        spot = self.place.spot
        return self.findings if self.change else [each for each in self.findings if each.place.spot == spot]

    @property
    def asks_which_is_right(self) -> bool:
        return self.group is Group.CONTRADICTS and self.has_rivals

    @property
    def fixes(self) -> list[Finding]:
        """The findings whose remedies it offers."""
        if self.asks_which_is_right:
            from ..._features.checks.fixes.rivals import corrections

            return corrections(self.place, self.findings)
        findings = self.findings_here[:1] if self.has_rivals else self.findings
        return [finding for finding in findings if finding.has_fix]

    @property
    def offers_to_share(self) -> bool:
        return any(finding.remedy is Remedy.SHARE for finding in self.findings)

    @property
    def offer(self) -> Offer:
        if self.change:
            return Offer.CHANGE
        if self.asks_which_is_right or self.fixes:
            return Offer.FIX
        is_deletable = self.place.fact and not self.place.file.locked and self.group not in _ABOUT_THE_FILE
        return Offer.FACT if is_deletable and not self.offers_to_share else Offer.NOTICE

    @property
    def needs_a_choice(self) -> bool:
        """Nothing says which fact is true, where a skill goes, that a secret may stay, or that a loss is fine."""
        if self.group is Group.CONTRADICTS or self.offers_to_share:
            return True
        if self.group is Group.UNSAFE and self.offer is not Offer.FIX:
            return True
        if item := self.change:
            return item.proposal.needs_tier or not item.proposal.can_apply
        return any(finding.loss for finding in self.fixes)

    @property
    def heading(self) -> str:
        """A group that may have both kinds of row is listed as two, so that its keys mean one thing under each."""
        return f"{self.group}: keep?" if self.group in _OF_BOTH_KINDS and self.asks_to_keep else self.group

    def code_at_issue(self, place: AnyPlace) -> str:
        """Of a code block, the lines that its findings name, else those that its rivals lack. Else it is empty."""
        fact = place.fact
        if fact is None or fact.kind is not Kind.CODE or secret_values(fact.text):  # A cut one would not be masked.
            return ""
        lines = fact.text.split("\n")
        named = {(each.line or 0) - fact.start for each in self.findings if each.place.spot == place.spot} - {0}
        rivals = (other.fact for other in self.places[:2] if self.has_rivals and other.spot != place.spot)
        theirs = {line for rival in rivals if rival for line in rival.text.split("\n")}
        if named:
            return "\n".join(line.strip() for at, line in enumerate(lines) if at in named)
        return "\n".join(line.strip() for line in lines if theirs and line not in theirs)

    def is_grouped_with(self, other: "Queued") -> bool:
        return (self.project, self.heading) == (other.project, other.heading)


def fact_key(place: AnyPlace) -> Mark:
    return _NO_FILE, f"{place.path}\0{place.title}"


class ProjectRows:
    """A problem that a waiting change has a part in belongs to that change's row."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._findings: Sequence[Finding] = ()
        self._concerned: Mapping[tuple[Path, str], Mark] = {}
        self._problems: list[Queued] = []
        self._on_changes: Mapping[Mark, Sequence[Finding]] = {}

    def of(self, waiting: Sequence[Waiting], findings: Sequence[Finding]) -> list[Queued]:
        concerned = dict(_what_changes_concern(waiting)) if findings else {}
        if findings is not self._findings or concerned != self._concerned:  # Most decisions leave them as they are.
            self._findings, self._concerned = findings, concerned
            self._problems, self._on_changes = _problem_rows(self._project, findings, concerned)
        rows = [*map(self._change_row, waiting), *self._problems]
        return sorted(rows, key=lambda row: (_RANKS[row.group], row.asks_to_keep))

    def _change_row(self, item: Waiting) -> Queued:
        found, asks_to_keep = self._on_changes.get(item.key, ()), not item.proposal.grounds(item.change)
        return Queued(self._project, group_of(item, found), item.key, [Place(item, None)], found, asks_to_keep)


def _problem_rows(
    project: Path, findings: Sequence[Finding], concerned: Mapping[tuple[Path, str], Mark]
) -> tuple[list[Queued], Mapping[Mark, Sequence[Finding]]]:
    """With the findings that belong to each change instead."""
    if not findings:
        return [], {}
    from ..._features.checks.problems import problems  # The rules are no part of the first paint.

    on_changes: dict[Mark, list[Finding]] = {}
    rows: dict[Mark, Queued] = {}
    for problem in problems(findings):
        held = [(key, each) for each in problem.findings if (key := _change_holding(each, concerned))]
        for key, finding in held:
            on_changes.setdefault(key, []).append(finding)
        if not held:
            row = _problem_row(project, problem.findings, problem.rule.has_rivals)
            twin = rows.get(row.key)
            rows[row.key] = twin._replace(findings=[*twin.findings, *row.findings]) if twin else row
    if len(in_twins := [row for row in rows.values() if all(each.is_among_twins for each in row.findings)]) > 1:
        for row in in_twins:
            del rows[row.key]
        row = _twins_row(project, in_twins)
        rows[row.key] = row
    return [row._replace(asks_to_keep=row.offer is Offer.FACT) for row in rows.values()], on_changes


def _twins_row(project: Path, rows: Sequence[Queued]) -> Queued:
    """The facts that twin files have in common are one problem."""
    first, *others = (finding._replace(remedy=Remedy.SHARE) for row in rows for finding in row.findings)
    names = dict.fromkeys(each.path.relative_to(project).as_posix() for each in (first, *others))
    message = f"{' and '.join(names)} repeat {len(rows):,} facts, which an agent gets more than once."
    first = first._replace(message=f"{message} `memdeck share` can mend that.")
    return Queued(project, Group.REPEATED, (_NO_FILE, f"{project}\0twins"), [first.place], [first, *others])


def _what_changes_concern(waiting: Sequence[Waiting]) -> Iterator[tuple[tuple[Path, str], Mark]]:
    """The facts in files that each change wrote or would replace, by their keys. An empty key is a whole file."""
    for item in waiting:
        proposal, change = item
        keys = {fact.key for fact in change.facts} if proposal.has_happened else not_worth_relating(change)
        if proposal.has_happened and change.is_file:
            keys.add("")
        yield from (((change.path, key), item.key) for key in keys)


def _change_holding(finding: Finding, changes: Mapping[tuple[Path, str], Mark]) -> Mark | None:
    place = finding.place
    if place.waiting:
        return place.waiting.key
    return changes.get((place.file.content.path, place.fact.key if place.fact else ""))


def _problem_row(project: Path, findings: Sequence[Finding], has_rivals: bool) -> Queued:
    """Problems of the same facts get one key if one decision settles them: to keep those facts, or to delete them."""
    findings = sorted(findings, key=lambda finding: (not finding.has_fix, bool(finding.loss)))
    first = findings[0]
    evidence = {id(finding.others): finding.others for finding in findings if has_rivals}
    every = (*(finding.place for finding in findings), *(place for others in evidence.values() for place in others))
    places = list({place.spot: place for place in every if not place.waiting}.values())
    names = sorted({fact_key(place)[1] for place in places})
    remedies = {finding.remedy for finding in findings if finding.has_fix}
    if has_rivals or first.place.fact is None or remedies - {Remedy.DELETE, Remedy.REMOVE_POINTER}:
        names += [first.rule, first.subject]
    return Queued(
        project, GROUP_OF_RULE[first.rule], (_NO_FILE, "\0".join(names)), places, findings, has_rivals=has_rivals
    )
