"""The facts that nothing has confirmed, those with a reason for doubt first."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from ..._core.place import FileFact
from ..._core.snapshot import Snapshot
from ..._markdown.document import Kind
from ..checks.finding import LAPSED, Finding
from ..verify.sentences import headline
from ..verify.standing import Standing, facts_in, verdicts_of
from ..verify.verdict import Ruling
from .deadlines import passed_deadline


class Rank(IntEnum):
    LAPSED = 1
    UNSURE = 2
    DEADLINE = 3
    FOUND_WANTING = 4  # By a rule or by a verdict, and so in the inbox too.
    AT_STARTUP = 5
    OTHER = 6


_RANKS = {Ruling.LAPSED: Rank.LAPSED, Ruling.UNSURE: Rank.UNSURE}


class Doubt(NamedTuple):
    words: str
    rank: Rank


class Doubted(NamedTuple):
    located: FileFact
    doubts: Sequence[Doubt]

    @property
    def rank(self) -> Rank:
        plain = Rank.AT_STARTUP if self.located.file.is_sent else Rank.OTHER
        return min((doubt.rank for doubt in self.doubts), default=plain)


def ranked_by_doubt(
    snapshot: Snapshot, findings: Sequence[Finding], checkpoint: Callable[[], None] = lambda: None
) -> list[Doubted]:
    """Without those that the user has kept, or that hold and have nothing against them."""
    by_spot: defaultdict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.rule != LAPSED:
            by_spot[finding.place.spot].append(finding)
    facts, found = facts_in(snapshot.files), []
    for place, standing in zip(facts, verdicts_of(snapshot).of_all(facts, checkpoint), strict=True):
        checkpoint()
        doubts, ruling = list(_doubts(place, standing, by_spot.get(place.spot, ()))), standing and standing.ruling
        if ruling is not Ruling.KEPT and (doubts or ruling is not Ruling.HOLDS):
            found.append(Doubted(place, doubts))
    return sorted(found, key=lambda each: each.rank)


def _doubts(place: FileFact, standing: Standing | None, findings: Sequence[Finding]) -> Iterator[Doubt]:
    if standing and standing.ruling not in (Ruling.HOLDS, Ruling.NOT_CHECKABLE, Ruling.KEPT):
        yield Doubt(headline(standing), _RANKS.get(standing.ruling, Rank.FOUND_WANTING))
    if place.fact.kind is not Kind.CODE and (date := passed_deadline(place.fact.text, time.time())):
        yield Doubt(f"Its date, {date}, has passed.", Rank.DEADLINE)
    yield from (Doubt(f"{finding.rule}: {finding.message}", Rank.FOUND_WANTING) for finding in findings)
