"""Settle a contradiction in favour of one of its places."""

import re
from collections.abc import Sequence

from ...._core.place import AnyPlace, Place
from ..finding import Finding, Remedy
from ..prose.statements import Statement
from ..rules.test_counts import corrected_count
from .lines import whole_number


def corrections(right: AnyPlace, findings: Sequence[Finding]) -> list[Finding]:
    """The fixes for the places that disagree with it. None at all if one of them would cost other text."""
    count = next((each.subject for each in findings if each.place.spot == right.spot and each.subject), "")
    counted = {each.place.spot for each in findings if count and each.subject}
    fixes: list[Finding] = []
    for finding in (each for each in findings if each.place.spot != right.spot):
        if finding.place.spot not in counted:
            own = _to_agree(finding, right)
        else:
            new = finding.subject and corrected_count(finding.subject, count)
            own = [finding._replace(remedy=Remedy.NEW_NUMBER, replacement=new)] if new else []
        if own is None or (own and finding.place.file.locked):
            return []
        fixes += own
    return fixes


def _to_agree(finding: Finding, right: AnyPlace) -> list[Finding] | None:
    """None if it cannot be done safely."""
    fact = finding.place.fact
    if fact is None or right.fact is None:
        return None
    ours, theirs = Statement(Place(finding.place.file, fact)), Statement(Place(right.file, right.fact))
    if not ours.contradicts(theirs):
        return []
    if ours.is_negated != theirs.is_negated:
        return None if fact.has_children else [finding._replace(remedy=Remedy.DELETE_OPPOSITE)]
    if len(ours.numbers) != len(theirs.numbers):
        return None
    fixes = []
    for old, new in zip(ours.numbers, theirs.numbers, strict=True):
        if old != new:
            if len(found := list(re.finditer(whole_number(old), fact.text))) != 1:
                return None
            fixes.append(finding._replace(remedy=Remedy.NEW_NUMBER, subject=old, replacement=new).at(found[0].start()))
    return fixes
