"""`conflict` between facts that each give the size of the test suite, in whatever words.

Most counts of tests are the result of one run or of one part, so only a few ways of saying it count.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...._agents.memory import MemoryFile, Status, Tier
from ...._core.place import AnyFact
from ...._markdown.document import Kind
from ..finding import Finding, Remedy
from ..prose.context import is_excused, is_in_a_sample
from ..prose.position import heading_of
from ..scope import Scope

_ROUGHLY = r"~|≈|about |around |roughly |some |approximately |approx\. |nearly |almost "
_COUNT = re.compile(
    rf"(?i)(?<![\w.,+/#-])(?:(?P<roughly>{_ROUGHLY})|(?P<over>over |more than |at least ))?"
    r"(?P<number>\d{1,3}(?:,\d{3})+|\d{2,6})(?P<plus>\+)?(?: passing| automated)? tests\b"
)
_HAS = re.compile(r"(?i)\b(?:project|repo|repository|codebase) (?:now |currently )?(?:has|contains) (?:now )?\Z")
_WHOLE_BEFORE = re.compile(r"(?i)\b(?:suite (?:now |currently )?(?:has|contains)|runs? all|total\W{0,4}) \Z")
_WHOLE_AFTER = re.compile(r"(?i) (?:(?:in|across) ~?\d|(?:in )?total\b|should pass\b)")
# A fact that is no more than the count, as in a note on the state of the project.
_BARE = re.compile(r"(?i)\W*(?:tests?\W+)?[~\d][\d,+]* (?:passing tests|tests(?: pass| passing)?)\W*(?:\([^()]*\)\W*)?")
_PART = re.compile(
    r"(?i)\b(?:unit|e2e|integration|smoke|front-?end|back-?end|client|server|api|web|ui|python|rust|go|new|added)\b"
    r"|\w/\w|\w\.(?:test|spec|py)\b"
)
_NEAR = 100
_ROUGH = 0.1


class _Total(NamedTuple):
    place: AnyFact
    offset: int
    written: str
    number: int
    least: float
    most: float
    is_of_the_project: bool  # In so many words, so it cannot be another suite.
    is_bare: bool  # It may be the result of one run, and counts only against a total that says what it is.


def disagreeing_totals(scope: Scope, files: Sequence[MemoryFile]) -> Iterator[Finding]:
    """Totals of the project's tests that cannot both be true. A file for a subfolder counts that folder's tests."""
    general = [file for file in files if file.tier is Tier.PRIVATE or file.status is not Status.ON_DEMAND]
    totals = []
    for file in general:
        if file.tier is not Tier.GLOBAL:
            own = [total for place in scope.facts_of(file) for total in _totals_in(scope, place)]
            is_a_log = sum(total.is_bare for total in own) > 1
            totals += [total for total in own if not (total.is_bare and is_a_log)]
    distinct = {total[3:]: total for total in reversed(totals)}
    for total in totals:
        other = next((other for other in reversed(distinct.values()) if _disagree(total, other)), None)
        if other:
            message = f"{scope.where(other.place, other.offset)} says {other.number:,} tests, not {total.number:,}."
            finding = Finding("conflict", total.place, message, Remedy.EDIT, total.written, others=(other.place,))
            yield finding.at(total.offset)


def corrected_count(written: str, right: str) -> str:
    """With the number of the right one, such as "~90 tests". It is empty if both can be true."""
    ours, theirs = _COUNT.fullmatch(written), _COUNT.fullmatch(right)
    assert ours and theirs
    (_, least, most), (_, their_least, their_most) = _range(ours), _range(theirs)
    if least <= their_most and their_least <= most:
        return ""
    our_end, their_end = (max(match.end("number"), match.end("plus")) for match in (ours, theirs))
    return right[:their_end] + written[our_end:]


def _range(match: re.Match[str]) -> tuple[int, float, float]:
    """The number, and the least and the most that it may mean."""
    number = int(match["number"].replace(",", ""))
    margin = number * _ROUGH if match["roughly"] else 0
    return number, number - margin, math.inf if match["over"] or match["plus"] else number + margin


def _disagree(one: _Total, other: _Total) -> bool:
    """A suite grows. One of a third the size is more likely another suite."""
    if one.place is other.place or (one.is_bare and other.is_bare):
        return False
    low, high = sorted((one.number, other.number))
    is_one_suite = high < 3 * low or (one.is_of_the_project and other.is_of_the_project)
    return is_one_suite and (one.most < other.least or other.most < one.least)


def _totals_in(scope: Scope, place: AnyFact) -> Iterator[_Total]:
    scope.checkpoint()
    text = place.fact.text
    if place.fact.kind is Kind.ROW:
        return
    for match in _COUNT.finditer(text):
        before = text[max(match.start() - _NEAR, 0) : match.start()].rpartition("\n")[2]
        after = text[match.end() : match.end() + _NEAR].partition("\n")[0]
        is_of_the_project = bool(_HAS.search(before))
        is_whole = is_of_the_project or _WHOLE_BEFORE.search(before) or _WHOLE_AFTER.match(after)
        if not (is_whole or _BARE.fullmatch(text)) or _PART.search(f"{heading_of(place)}\n{before}"):
            continue
        if not is_excused(scope.top, place, *match.span()) and not is_in_a_sample(place):
            yield _Total(place, match.start(), match[0], *_range(match), is_of_the_project, not is_whole)
