"""`lapsed`: the code that a fact's verdict rested on has changed."""

from collections.abc import Iterator

from ...verify.sentences import headline
from ...verify.standing import verdicts_of
from ...verify.verdict import NEED_EVIDENCE, Ruling
from ..finding import LAPSED, Finding
from ..scope import Scope


def check(scope: Scope) -> Iterator[Finding]:
    """Only when the rule is named, since most such facts are still true."""
    if LAPSED in scope.selection.rules:
        for place, standing in verdicts_of(scope.snapshot).in_files(*NEED_EVIDENCE, checkpoint=scope.checkpoint):
            if standing.ruling is Ruling.LAPSED and scope.takes_in(place.file):
                yield Finding(LAPSED, place, headline(standing), None)
