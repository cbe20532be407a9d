"""The rewordings and removals that verdicts call for, as one proposal in the inbox."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..._agents.memory import Tier
from ..._agents.proposal import Decision, Proposal
from ..._compare.changes import Change, ChangeKind
from ..._core.place import FileFact, Place
from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._disk.draft import Draft
from ..._disk.plan import ActionKind, FileDiff
from ..._markdown.dialect import MARKDOWN
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..._text.tokens import estimate
from ..edit.reword import reword
from ..writing.action import Action
from ..writing.audience import Audiences, loss
from ..writing.chosen import still_editable
from ..writing.copies import Copy, copies_to_reword
from ..writing.insert import require_valid
from ..writing.remove import remove, turn_down
from .keep import keep
from .standing import Standing, Verdicts, is_ban
from .stored import StoredVerdicts
from .verdict import CALL_FOR_A_FIX, Ruling, Verdict


class Fix(NamedTuple):
    place: FileFact
    verdict: Verdict
    standing: Standing

    @property
    def is_choice(self) -> bool:
        """Of two facts that contradict each other, only a person can say which goes."""
        return self.verdict.ruling is Ruling.CONTRADICTS and not self.verdict.fix

    @property
    def is_removal(self) -> bool:
        return not self.verdict.fix and not self.is_choice

    @property
    def other(self) -> FileFact | None:
        other = self.standing.other
        return Place(other.file, other.fact) if other and not other.waiting else None

    @property
    def lines(self) -> str:
        file, fact = self.place
        return "".join(file.document.lines[fact.start : fact.end])

    @property
    def tokens(self) -> int:
        return estimate(self.lines)


class Fixes(Proposal):
    """Deciding on one edits memory as the user would, so it takes an action, and not just a draft."""

    kind = "verdicts"
    reason = "A model proposed these, and memdeck has checked the evidence."
    stays = "A verdict's fix stays where its fact is. Accept it, and then move the fact."
    is_agents_own = False
    spans_tiers = True

    def __init__(self, verdicts: Verdicts, checkpoint: Callable[[], None] = lambda: None) -> None:
        self.verdicts = verdicts
        pairs = [(_change(fix), fix) for fix in _one_for_each_problem(_called_for(verdicts, checkpoint))]
        agent = pairs[0][1].place.agent if pairs else verdicts.snapshot.agents[0].name
        super().__init__(verdicts.snapshot.disk, agent, self.kind, Tier.PROJECT, verdicts.stored.folder)
        self.changes = [change for change, _ in pairs]
        self.time = max((fix.verdict.time for _, fix in pairs), default=0.0)
        self._fixes = {change.key: fix for change, fix in pairs}

    def following(self, snapshot: Snapshot) -> Fixes:
        """After a write to memory. The code is not read again, so this is quick."""
        return Fixes(Verdicts(snapshot, self.verdicts.code))

    def behind(self, change: Change) -> Fix:
        return self._fixes[change.key]

    def grounds(self, change: Change) -> Ruling:
        return self.behind(change).verdict.ruling

    def proposed_at(self, change: Change) -> float:
        return self.behind(change).verdict.time

    def remarks(self, change: Change) -> list[str]:
        fix = self.behind(change)
        is_judged_by_code = fix.verdict.evidence and fix.place.tier is Tier.GLOBAL
        return ["It is global, and only this project's code was read."] if is_judged_by_code else []

    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        raise Refusal(self.stays)

    def settle(self, draft: Draft, decision: Decision) -> None:
        """A fix leaves the inbox when its fact changes or is kept."""

    def preview(self, changes: Sequence[Change]) -> list[FileDiff]:
        action = Action(self.verdicts.snapshot, convert=True)
        self._write(action, [fix for fix in map(self.behind, changes) if not fix.is_choice])
        return action.draft.diffs()

    def accept(self, action: Action, changes: Sequence[Change]) -> list[Change]:
        """Gives those that it took, which are all but the choices."""
        taken = [change for change in changes if not self.behind(change).is_choice]
        if len(taken) < len(changes):
            left = f"{count(len(changes) - len(taken), 'contradiction')} left for you to decide, one at a time."
            if not taken:
                raise Refusal(left)
            action.warn(left)
        self._write(action, [self.behind(change) for change in taken])
        return taken

    def choose(self, action: Action, change: Change, keeps_other: bool) -> str:
        """Settle a contradiction by deleting one of its facts."""
        fix = self.behind(change)
        if not keeps_other and fix.other:
            fix = fix._replace(place=fix.other, standing=fix.standing._replace(other=fix.place))
        self._write(action, [fix])
        return f"Delete {quoted(fix.place.fact.text)}"

    def decline(self, action: Action, changes: Sequence[Change]) -> str:
        fixes = [self.behind(change) for change in changes]
        others = [fix.other for fix in fixes if fix.is_choice and fix.other]
        return keep(action, [*(fix.place for fix in fixes), *others])

    def wording(self, change: Change) -> str:
        fix = self.behind(change)
        return fix.verdict.fix or fix.place.fact.text

    def reword(self, action: Action, change: Change, text: str) -> None:
        """It stays in the inbox, as a rewording in the user's words."""
        fix = self.behind(change)
        if text.split() == still_editable(action.snapshot, fix.place).fact.text.split():
            raise Refusal("That is what the fact says already. To keep it so, turn the change down.")
        require_valid(text)
        StoredVerdicts(action.snapshot).add_decision(action.draft, [fix.verdict._replace(fix=text)])

    def _write(self, action: Action, fixes: Sequence[Fix]) -> None:
        going: list[Copy] = []
        holding: list[Verdict] = []
        for fix in fixes:
            copies = self._copies(action, fix)
            if fix.verdict.fix:
                holding += self._reword(action, fix, copies)
            else:
                going += copies
            if fix.verdict.ruling is Ruling.STALE or not fix.verdict.fix:
                turn_down(action, copies)
        if holding:
            StoredVerdicts(action.snapshot).add_decision(action.draft, holding)
        if going:
            action.kind, action.asked.is_deletion = ActionKind.OTHER, True
            _remove(action, list({copy.place.spot: copy for copy in going}.values()))

    def _copies(self, action: Action, fix: Fix) -> list[Copy]:
        """The fact, and those of its copies that the verdict is true of too."""
        first, *rest = copies_to_reword(action.snapshot, still_editable(action.snapshot, fix.place))
        rest = [copy for copy in rest if copy.is_selected and self._goes_along(fix, copy)]
        if fix.place.tier is not Tier.GLOBAL and any(copy.place.tier is Tier.GLOBAL for copy in rest):
            action.warn("Its global copy changes too, though only this project's code was read.")
        if fix.verdict.ruling is Ruling.REPEATS and fix.is_removal and (lost := self._lost(fix, fix.place)):
            action.harm(loss(lost))
        if fix.verdict.ruling is Ruling.STALE and fix.is_removal and is_ban(fix.place):
            action.harm(f"{quoted(fix.place.fact.text)} is a ban, which may hold whatever the code does today.")
        return [first, *rest]

    def _goes_along(self, fix: Fix, copy: Copy) -> bool:
        holder, fact = copy.place
        if fact is None or copy.echoes:
            return True
        if fix.other and self.verdicts.name_of(fix.other) == self.verdicts.name_of(Place(holder, fact)):
            return False
        own = self.verdicts.of(Place(holder, fact))
        if own and own.ruling in (Ruling.HOLDS, Ruling.STALE, Ruling.NEEDLESS) and own.verdict:
            return (own.ruling, own.verdict.fix) == (fix.verdict.ruling, fix.verdict.fix)
        if fix.verdict.ruling is Ruling.NEEDLESS:  # Another project needs it.
            return copy.place.tier is not Tier.GLOBAL
        if fix.verdict.ruling is Ruling.REPEATS and not copy.place.waiting:
            return not self._lost(fix, Place(copy.place.file, fact))
        return True

    def _lost(self, fix: Fix, copy: FileFact) -> set[str]:
        """Who gets this copy, and not the fact that it repeats."""
        return self._audiences.of(copy) - self._audiences.of(fix.other) if fix.other else set()

    @cached_property
    def _audiences(self) -> Audiences:
        return Audiences(self.verdicts.snapshot)

    def _reword(self, action: Action, fix: Fix, copies: Sequence[Copy]) -> list[Verdict]:
        """Gives a verdict for each new text: it holds, on the same evidence."""
        files = {copy.place.file.path: copy.place.file for copy in copies if not (copy.place.waiting or copy.echoes)}
        before = {path: {fact.text for fact in action.document(file).facts} for path, file in files.items()}
        reword(action, copies, fix.verdict.fix)
        holds = fix.verdict._replace(ruling=Ruling.HOLDS, reason="It was reworded to fit this evidence.", fix="")
        return [
            holds._replace(fact=self.verdicts.name_of(Place(file, fact)), key_hash=digest(fact.key))
            for path, file in files.items()
            for fact in action.document(file).facts
            if holds.evidence and fact.text not in before[path]
        ]


def _remove(action: Action, copies: Sequence[Copy]) -> None:
    spots = {copy.place.spot for copy in copies}
    for copy in copies:
        if others := sum((copy.place.holder_key, child.start) not in spots for child in copy.children if child.is_fact):
            action.harm(f"{count(others, 'fact')} nested below {copy.place.where} would go too, without a verdict.")
    remove(action, copies)


def _called_for(verdicts: Verdicts, checkpoint: Callable[[], None]) -> list[Fix]:
    found = [
        Fix(place, standing.verdict, standing)
        for place, standing in verdicts.in_files(*CALL_FOR_A_FIX, checkpoint=checkpoint)
        if standing.verdict and standing.ruling in CALL_FOR_A_FIX and not place.file.locked
        if not (standing.other and standing.other.waiting)
    ]
    return sorted(found, key=lambda fix: CALL_FOR_A_FIX.index(fix.verdict.ruling))


def _one_for_each_problem(fixes: Sequence[Fix]) -> Iterator[Fix]:
    """Copies share a row. A fact is not removed for repeating one that is itself to go, or to change."""
    seen: set[object] = set()
    changing = {fix.place.fact.key for fix in fixes if fix.verdict.ruling in (Ruling.STALE, Ruling.NEEDLESS)}
    staying: set[str] = set()
    removals = {fix.place.spot for fix in fixes if fix.is_removal}
    for fix in fixes:
        ruling, key, other = fix.verdict.ruling, fix.place.fact.key, fix.other and fix.other.fact.key
        problem = ruling, frozenset([key, other]), fix.verdict.fix
        takes_more = any((fix.place.holder_key, c.start) not in removals for c in fix.place.children if c.is_fact)
        if problem in seen or (fix.is_removal and takes_more and ruling is not Ruling.STALE):
            continue
        if other and (other in changing or (ruling is Ruling.REPEATS and key in staying)):
            continue
        if other and ruling is Ruling.REPEATS:
            changing.add(key)
            staying.add(other)
        seen.add(problem)
        yield fix


def _change(fix: Fix) -> Change:
    (file, fact), verdict = fix.place, fix.verdict
    key, path = "\0".join([*verdict.fact, verdict.ruling]), file.content.path
    if not verdict.fix:
        return Change(key, ChangeKind.REMOVE, fact.text, path, fix.lines)
    added = file.dialect.reword(file.document, fact, verdict.fix).text
    facts = tuple(MARKDOWN.parse(textwrap.dedent(added)).facts)
    return Change(key, ChangeKind.REWORD, facts[0].text if facts else verdict.fix, path, fix.lines, added, facts)
