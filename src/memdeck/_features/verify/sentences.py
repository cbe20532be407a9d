"""A verdict in words, for both front ends."""

import time
from pathlib import Path

from ..._core.place import AnyFact
from ..._core.snapshot import Snapshot
from ..._text.display import day, quoted
from .standing import Standing
from .verdict import Absent, Evidence, Quote, Ruling

TITLES = {
    Ruling.HOLDS: "Holds",
    Ruling.STALE: "No longer true",
    Ruling.NEEDLESS: "Not needed",
    Ruling.REPEATS: "Repeated",
    Ruling.CONTRADICTS: "Contradicted",
    Ruling.NOT_CHECKABLE: "Not checkable",
    Ruling.UNSURE: "Unsure",
    Ruling.LAPSED: "The code has changed",
    Ruling.KEPT: "You kept it",
}


def headline(standing: Standing) -> str:
    verdict = standing.verdict
    if verdict is None:
        return f"{TITLES[standing.ruling]}."
    when = "today" if day(verdict.time) == day(time.time()) else day(verdict.time)
    source = ", ".join(filter(None, [verdict.by, when]))
    if standing.ruling is Ruling.LAPSED:
        why = "; ".join(lapse.why for lapse in standing.lapses)
        return f"The code has changed since its verdict ({verdict.ruling}, {source}): {why}."
    return f"{TITLES[standing.ruling]} ({source}){': ' if verdict.reason else '.'}{verdict.reason}"


def grounds(snapshot: Snapshot, standing: Standing) -> list[str]:
    other = [f"The other fact: {_named(snapshot, standing.other)}"] if standing.other else []
    return [*map(str, standing.evidence), *other]


def evidence_fields(root: Path, item: Evidence) -> dict[str, object]:
    """For the JSON, in the form of an answer."""
    if isinstance(item, Quote):
        return {"path": str(root / item.path), "line": item.line, "quote": item.quote}
    return item._asdict() if isinstance(item, Absent) else {"files": item.files, "count": item.number}


def _named(snapshot: Snapshot, place: AnyFact) -> str:
    where = "in the inbox" if place.waiting else f"{snapshot.short(place.path)}:{place.fact.start + 1}"
    return f"{quoted(place.fact.text)}, {where}"
