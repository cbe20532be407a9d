"""`conflict` between facts that each give the size of the test suite, in whatever words.

Most counts of tests are the result of one run or of one part, so only a few ways of saying it count.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._model.document import Kind
from .._model.finding import Finding, Remedy
from .._model.memory import MemoryFile, Status, Tier
from .context import is_excused, is_in_a_sample
from .position import heading_of
from .scope import Scope
from .stated import Stated

_COUNT = re.compile(r"(?<![\w.,+/#-])(\d{1,3}(?:,\d{3})+|\d{2,6}) tests\b")
_WHOLE_BEFORE = re.compile(r"(?i)\b(?:(?:project|suite|repo|repository|codebase) has|runs? all|total\W{0,4}) ~?\Z")
_WHOLE_AFTER = re.compile(r"(?i) (?:(?:in|across) ~?\d|(?:in )?total\b|should pass\b)")
_PART = re.compile(
    r"(?i)\b(?:unit|e2e|integration|smoke|front-?end|back-?end|client|server|api|web|ui|python|rust|go|new|added)\b"
    r"|\w/\w|\w\.(?:test|spec|py)\b"
)
_NEAR = 100


class _Total(NamedTuple):
    stated: Stated
    offset: int
    number: int


def disagreeing_totals(scope: Scope, files: Sequence[MemoryFile]) -> Iterator[Finding]:
    """A file for a subfolder counts that folder's tests."""
    general = [file for file in files if file.tier is Tier.PRIVATE or file.status is not Status.ON_DEMAND]
    totals = []
    for file in general:
        if file.tier is not Tier.GLOBAL and " tests" in file.content.text:
            totals += [total for stated in scope.facts_of(file) for total in _totals_in(scope, stated)]
    by_number = {total.number: total for total in reversed(totals)}
    for total in totals:
        other = next((other for other in by_number.values() if _disagree(total, other)), None)
        if other:
            place, rival = total.stated.at(total.offset), other.stated.at(other.offset)
            message = f"{scope.where(rival)} says {other.number:,} tests, not {total.number:,}."
            yield Finding("conflict", place, message, Remedy.EDIT, others=(rival,))


def _disagree(one: _Total, other: _Total) -> bool:
    """A suite grows. One of a third the size is more likely another suite."""
    low, high = sorted((one.number, other.number))
    return one.stated is not other.stated and low < high < 3 * low


def _totals_in(scope: Scope, stated: Stated) -> Iterator[_Total]:
    scope.checkpoint()
    text = stated.fact.text
    if stated.fact.kind is Kind.ROW:
        return
    for match in _COUNT.finditer(text):
        before = text[max(match.start() - _NEAR, 0) : match.start()].rpartition("\n")[2]
        after = text[match.end() : match.end() + _NEAR].partition("\n")[0]
        is_whole = _WHOLE_BEFORE.search(before) or _WHOLE_AFTER.match(after)
        if not is_whole or _PART.search(f"{heading_of(stated)}\n{before}"):
            continue
        if not is_excused(stated, *match.span()) and not is_in_a_sample(stated):
            yield _Total(stated, match.start(), int(match[1].replace(",", "")))
