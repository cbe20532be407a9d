"""Join the findings that are places of one problem."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..._core.place import AnyPlace
from ..._core.store.history import digest
from .finding import Finding
from .rules import RULES, Rule


class Problem(NamedTuple):
    """One thing that is wrong, with a finding for each place."""

    findings: list[Finding]

    @property
    def rule(self) -> Rule:
        return RULES[self.findings[0].rule]

    @property
    def group(self) -> str:
        return self.findings[0].group

    @property
    def is_fixed_without_choice(self) -> bool:
        settles = any if self.rule.has_rivals else all
        return settles(finding.needs_no_choice for finding in self.findings)


def problems(findings: Iterable[Finding]) -> list[Problem]:
    """In the order of their first findings. Among copies, the one to keep comes first."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.group, []).append(finding)
    return [Problem(sorted(members, key=lambda each: each.others[:1] != (each.place,))) for members in groups.values()]


def grouped(findings: Sequence[Finding], checkpoint: Callable[[], None]) -> Iterator[Finding]:
    """Each with its `group`: from what its rule put there, else from the places that its evidence joins."""
    leaders: dict[str, str] = {}

    def leader(spot: str) -> str:
        while (above := leaders.get(spot, spot)) != spot:
            leaders[spot] = leaders.get(above, above)
            spot = above
        return spot

    spots = [_spot(finding.rule, finding.place if finding.others else finding) for finding in findings]
    joined: set[int] = set()
    for finding, spot in zip(findings, spots, strict=True):
        checkpoint()
        # Thousands of copies share one tuple, which is walked once. Otherwise 10,000 of them take minutes.
        others = finding.others[:1] if id(finding.others) in joined else finding.others
        joined.add(id(finding.others))
        for other in others:
            first, second = sorted([leader(spot), leader(_spot(finding.rule, other))])
            leaders[second] = first
    for finding, spot in zip(findings, spots, strict=True):
        own = leader(spot)
        yield finding._replace(group=digest(f"{finding.rule}\0{finding.group}" if finding.group else own)[:12])


def _spot(rule: str, at: AnyPlace | Finding) -> str:
    return f"{rule}\0{at.path}\0{at.line}\0{at.change_key}"
