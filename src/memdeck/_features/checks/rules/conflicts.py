"""`conflict`: facts that say the same but for a number or a negation."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from ...._agents.agent import Agent
from ...._agents.memory import Role, Tier
from ...._core.place import AnyFact
from ...._markdown.document import Kind
from ...._system.paths import path_from
from ...._text import limits
from ..finding import Finding, Remedy
from ..prose.context import is_in_a_sample, is_not_about_today
from ..prose.position import is_a_step, surroundings
from ..prose.statements import Statement, is_skill, partner, postings
from ..scope import Scope

_OPENING_WORDS = 2
_A_COUNT = re.compile(r"(?i)\b(?:has|have|contains|there are) (?:about |~)?\d[\d,]* (?:\w+ )?\w+s\b")


def conflicts(scope: Scope, agent: Agent, statements: list[Statement]) -> Iterator[Finding]:
    by_subject = postings([each.subject] if each.subject.strip("0 ") else [] for each in statements)

    def rivals(statement: Statement) -> Iterator[Statement]:
        others = (statements[number] for number in statement.outside(by_subject.get(statement.subject, [])))
        return (other for other in others if statement.contradicts(other) and not is_skill(other.first))

    for alike in ([statements[number] for number in numbers] for numbers in by_subject.values() if len(numbers) > 1):
        yield from _corrections(scope, alike)
        for statement in alike:
            for place in statement.places:
                scope.checkpoint()
                pairs = ((other, rival) for other in rivals(statement) if (rival := partner(scope, place, other)))
                pair = next(
                    (pair for pair in pairs if not _is_a_folders_own_number(scope, place, statement, *pair)), None
                )
                if pair and not is_skill(place):
                    yield _conflict(scope, place, statement, *pair)
    for place in scope.proposed:
        statement = Statement(place)
        # A rewording is meant to differ from the fact that it replaces.
        other = next((other for other in rivals(statement) if not _is_replaced(scope, place.path, other)), None)
        if other and place.agent == agent.name:
            yield _conflict(scope, place, statement, other, other.first)


def _is_a_folders_own_number(
    scope: Scope, place: AnyFact, statement: Statement, other: Statement, rival: AnyFact
) -> bool:
    """A package has its own version and its own port, whatever the file above it says."""
    if statement.is_negated != other.is_negated or not place.tier is rival.tier is Tier.PROJECT:
        return False
    if not all(each.role is Role.INSTRUCTIONS for each in (place, rival)):
        return False
    return _folder_governed_by(scope, place) != _folder_governed_by(scope, rival)


def _folder_governed_by(scope: Scope, place: AnyFact) -> list[str]:
    """A file in an agent's hidden folder is for the folder above."""
    folder = Path(path_from(scope.top, place.path.parent))
    return list(takewhile(lambda name: not name.startswith("."), folder.parts))


def _corrections(scope: Scope, alike: list[Statement]) -> Iterator[Finding]:
    """A fact and its correction in one file. Three values that are no counts are a series, such as a list of ports."""
    by_context: dict[object, list[tuple[AnyFact, Statement]]] = {}
    for statement in alike:
        for place in statement.places:
            scope.checkpoint()
            if place.fact.kind is not Kind.ROW and not is_skill(place):
                by_context.setdefault(surroundings(place), []).append((place, statement))
    for members in by_context.values():
        values = {statement.claim for _, statement in members}
        if len(values) < 2 or (len(values) > 2 and not _A_COUNT.search(members[0][0].fact.text)):
            continue
        asserted = [(place, statement) for place, statement in members if _is_asserted(scope, place)]
        for one, ours in asserted:
            scope.checkpoint()
            for other, theirs in asserted[: limits.COMPARISONS_PER_WORD]:
                if ours.contradicts(theirs) and _names_one_thing(ours, theirs):
                    yield _conflict(scope, one, ours, theirs, other)
                    break


def _names_one_thing(one: Statement, other: Statement) -> bool:
    """A number among the opening words tells two things apart, as in `Client 1 joins` and `Client 2 joins`."""
    opening = one.subject.split()[:_OPENING_WORDS]
    numbers = opening.count("0")
    return len(opening) == _OPENING_WORDS and one.claim[0][:numbers] == other.claim[0][:numbers]


def _is_asserted(scope: Scope, place: AnyFact) -> bool:
    return not is_a_step(place) and not is_in_a_sample(place) and not is_not_about_today(scope.top, place)


def _is_replaced(scope: Scope, proposal: object, statement: Statement) -> bool:
    first = statement.first.fact.text.partition("\n")[0]
    return any(item.proposal.path == proposal and first in item.change.removed for item in scope.proposed_changes)


def _conflict(scope: Scope, place: AnyFact, statement: Statement, other: Statement, rival: AnyFact) -> Finding:
    (numbers, negated), (their_numbers, they_negate) = statement.claim, other.claim
    differing = [
        f"{theirs}, not {ours}" for ours, theirs in zip(numbers, their_numbers, strict=False) if ours != theirs
    ]
    says = "the opposite" if negated != they_negate or not differing else differing[0]
    return Finding("conflict", place, f"{scope.where(rival)} says {says}.", Remedy.DELETE, others=(rival,))
