"""The facts that were found to repeat or to contradict each other."""

from ..._core.place import AnyFact, Place
from ..._core.snapshot import Snapshot
from .standing import Standing, verdicts_of
from .verdict import NEED_ANOTHER_FACT


def verified_pairs(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Their keys. Not those of a verdict that the user has turned down."""
    verdicts = verdicts_of(snapshot)
    if not verdicts.stored.latest:
        return []
    waiting = [Place(item, fact) for item in snapshot.waiting() for fact in item.change.facts]
    standings: list[tuple[AnyFact, Standing | None]] = [*verdicts.in_files(*NEED_ANOTHER_FACT)]
    standings += zip(waiting, verdicts.of_all(waiting), strict=True)
    return [(place.fact.key, now.other.fact.key) for place, now in standings if now and now.other]
