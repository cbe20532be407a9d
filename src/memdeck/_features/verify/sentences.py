"""A verdict in words, for both front ends."""

import time
from pathlib import Path

from ..._core.snapshot import Snapshot
from ..._text.display import day, quoted, tokens
from .fixes import Fix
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


def other_fact(snapshot: Snapshot, standing: Standing, whole: bool = False) -> list[str]:
    if (other := standing.other) is None:
        return []
    where = "in the inbox" if other.waiting else f"in {snapshot.short(other.path)}:{other.fact.start + 1}"
    return [f"The other fact, {where}: {other.fact.text if whole else quoted(other.fact.text)}"]


def saving(fix: Fix) -> list[str]:
    return [f"It saves {tokens(fix.tokens)}."] if fix.is_removal and fix.verdict.ruling is Ruling.NEEDLESS else []


def suggestion(standing: Standing) -> list[str]:
    """For a waiting change, which gets no fix of its own."""
    fix = standing.verdict.fix if standing.verdict and standing.ruling is Ruling.STALE else ""
    return [f"It suggests: {fix}"] if fix else []


def evidence_fields(root: Path, item: Evidence) -> dict[str, object]:
    """For the JSON, in the form of an answer."""
    if isinstance(item, Quote):
        return {"path": str(root / item.path), "line": item.line, "quote": item.quote}
    return item._asdict() if isinstance(item, Absent) else {"files": item.files, "count": item.number}
