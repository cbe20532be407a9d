"""Which findings are places of one problem."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..._core.place import AnyPlace
from ..._core.store.history import digest
from .finding import Finding


def grouped(findings: Sequence[Finding], checkpoint: Callable[[], None]) -> Iterator[Finding]:
    """Each with its `group`: from what its rule put there, else from the places that its evidence joins."""
    leaders: dict[str, str] = {}

    def leader(spot: str) -> str:
        while (above := leaders.get(spot, spot)) != spot:
            leaders[spot] = leaders.get(above, above)
            spot = above
        return spot

    joined: set[int] = set()
    for finding in findings:
        checkpoint()
        # Thousands of copies share one tuple, which is walked once.
        others = finding.others[:1] if id(finding.others) in joined else finding.others
        joined.add(id(finding.others))
        for other in others:
            first, second = sorted(leader(_spot(finding.rule, each)) for each in (finding.place, other))
            leaders[second] = first
    for finding in findings:
        own = leader(_spot(finding.rule, finding.place if finding.others else finding))
        yield finding._replace(group=digest(f"{finding.rule}\0{finding.group}" if finding.group else own)[:12])


def _spot(rule: str, at: AnyPlace | Finding) -> str:
    return f"{rule}\0{at.path}\0{at.line}\0{at.change_key}"
