"""`duplicate` and `conflict`: facts that say the same, or the same but for a number or a negation."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from .._agents.agent import Agent
from .._agents.memory import Role, Status, Tier
from .._model import limits
from .._model.document import Kind
from .._model.finding import Finding, Remedy
from .._model.matching import SIMILAR_OVERLAP, SIMILAR_WORDS, overlap, words
from .._model.pointers import names
from .scope import Scope, Stated

_LABEL = re.compile(r"(\*\*|__)[^*_]{1,40}(\*\*|__):?|.{1,60}:(\*\*|__)?|\W*|@\S+")
_PATH = re.compile(r"(?<![\w./~-])[\w.~-]*/[\w./-]+")
# A number that names a thing ("step 2", "#14") makes two facts about two things.
_NUMBER = re.compile(
    r"(\b(?:step|phase|stage|part|rule|case|option|example|issue|pr|tier|level) #?\d+|#\d+)"
    r"|(?<![^\W\d])v?\d+(?:[.,]\d+)*(?:\.x)?"
)
_NEGATIONS = {
    "not",
    "never",
    "no",
    "don't",
    "doesn't",
    "dont",
    "isn't",
    "aren't",
    "can't",
    "cannot",
    "won't",
    "shouldn't",
    "mustn't",
    "avoid",
}
_EMPHATIC = {"always", "do", "does", "is", "are", "can", "will", "should", "must", "ever"}


class _Group:
    """Every place of one fact."""

    def __init__(self, first: Stated) -> None:
        self.places = [first]
        self.first = first
        key = first.fact.key.lower().replace("’", "'")
        if "/" in key:
            key = _PATH.sub(lambda path: re.sub(r"\W", "_", path[0]), key)
        self.terms = [] if first.fact.kind is Kind.CODE else words(key)
        self.words = frozenset(self.terms)
        self.phrase = f" {' '.join(self.terms)} "
        numbers = (
            tuple(match[0].lstrip("v") for match in _NUMBER.finditer(key) if not match[1])
            if self.terms and re.search(r"\d", key)
            else ()
        )
        plain = words(_NUMBER.sub(lambda match: match[1] or " 0 ", key)) if numbers else self.terms
        self.subject = " ".join(
            word.removesuffix("s") for word in plain if word not in _NEGATIONS and word not in _EMPHATIC
        )
        self.claim = numbers, sum(word in _NEGATIONS for word in plain) % 2

    @property
    def bucket(self) -> object:
        """Its file, if it has only one. Facts of one file are never compared."""
        return self.first.place.path if self.first.place.path == self.places[-1].place.path else self

    def contradicts(self, other: _Group) -> bool:
        return self.subject == other.subject and self.claim != other.claim


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        files = [file for file in agent.files if scope.is_memory(file)]
        read = {file.content.identity: file for file in files if file.status is not Status.NOT_LOADED}
        groups = _grouped(scope, chain.from_iterable(map(scope.facts_of, read.values())))
        yield from _conflicts(scope, agent, groups)
        yield from _same(scope, groups)
        yield from _similar(scope, [group for group in groups if len(group.terms) >= SIMILAR_WORDS])
        for file in files:
            if file.content.identity not in read:
                yield from _same(scope, _grouped(scope, scope.facts_of(file)))


def _grouped(scope: Scope, facts: Iterable[Stated]) -> list[_Group]:
    groups: dict[str, _Group] = {}
    for stated in facts:
        scope.checkpoint()
        if stated.fact.key in groups:
            groups[stated.fact.key].places.append(stated)
        elif not _LABEL.fullmatch(stated.fact.text):
            groups[stated.fact.key] = _Group(stated)
    return list(groups.values())


def _same(scope: Scope, groups: list[_Group]) -> Iterator[Finding]:
    for group in (group for group in groups if len(group.places) > 1):
        by_context: dict[object, list[Stated]] = {}
        for stated in group.places:
            by_context.setdefault(_context(group, stated), []).append(stated)
        for twins in by_context.values():
            if len(twins) == 1 or (len(twins) == 2 and _is_index_line_and_note(*twins)):
                continue
            places = tuple(stated.place for stated in twins)
            more = f" and {len(places) - 2:,} more places" if len(places) > 2 else ""
            where = [scope.where(place) for place in places[:2]]
            for place in places:
                message = f"The same fact is in {where[place is places[0]]}{more}."
                yield Finding("duplicate", place, message, Remedy.KEEP_ONE, others=places)


def _context(group: _Group, stated: Stated) -> object:
    """Within one file, a nested line or a code sample is about what stands above it, and repeats with reason."""
    assert stated.file is not None
    fact, document = stated.fact, stated.file.document
    is_one_file = group.bucket is not group
    if fact.parent >= 0 and (is_one_file or len(group.terms) < SIMILAR_WORDS):
        return document.parent_key(fact)
    if is_one_file and fact.kind in (Kind.CODE, Kind.ROW):
        return document.heading_above(fact.start)
    return None


def _conflicts(scope: Scope, agent: Agent, groups: list[_Group]) -> Iterator[Finding]:
    by_subject: dict[str, dict[object, list[_Group]]] = {}
    for group in groups:
        if group.subject.strip("0 "):
            by_subject.setdefault(group.subject, {}).setdefault(group.bucket, []).append(group)
    for buckets in (buckets for buckets in by_subject.values() if len(buckets) > 1):
        for group in chain.from_iterable(buckets.values()):
            scope.checkpoint()
            for stated in group.places:
                rivals = (other for other in _outside(buckets, group) if group.contradicts(other))
                if pair := next(((other, place) for other in rivals if (place := _partner(stated, other))), None):
                    yield _conflict(scope, stated, group, *pair)
    for item, stated in scope.proposed:
        group = _Group(stated)
        # A rewording is meant to differ from the fact that it replaces.
        candidates = _outside(by_subject.get(group.subject, {}), group) if item.proposal.agent == agent.name else ()
        for other in candidates:
            if group.contradicts(other) and not _is_replaced(scope, item.proposal.path, other):
                yield _conflict(scope, stated, group, other, other.first)
                break


def _is_replaced(scope: Scope, proposal: object, group: _Group) -> bool:
    first = group.first.fact.text.partition("\n")[0]
    return any(item.proposal.path == proposal and first in item.change.removed for item in scope.proposed_changes)


def _conflict(scope: Scope, stated: Stated, group: _Group, other: _Group, partner: Stated) -> Finding:
    (numbers, negated), (their_numbers, they_negate) = group.claim, other.claim
    differing = [
        f"{theirs}, not {ours}" for ours, theirs in zip(numbers, their_numbers, strict=False) if ours != theirs
    ]
    says = "the opposite" if negated != they_negate or not differing else differing[0]
    return Finding(
        "conflict", stated.place, f"{scope.where(partner.place)} says {says}.", Remedy.DELETE, others=(partner.place,)
    )


def _similar(scope: Scope, groups: list[_Group]) -> Iterator[Finding]:
    """Two facts that overlap enough share one of their few rarest words, so only those are looked up."""
    frequency = Counter(word for group in groups for word in group.words)
    by_rare_word: dict[str, dict[object, list[_Group]]] = {}
    by_word: dict[str, dict[object, list[_Group]]] = {}
    rarest: dict[_Group, list[str]] = {}
    for group in groups:
        scope.checkpoint()
        ordered = sorted(sorted(group.words), key=frequency.__getitem__)
        rarest[group] = ordered[: len(ordered) - math.ceil(SIMILAR_OVERLAP * len(ordered)) + 1]
        for word in rarest[group]:
            by_rare_word.setdefault(word, {}).setdefault(group.bucket, []).append(group)
    wanted = {prefix[0] for prefix in rarest.values()}
    for group in groups:
        for word in group.words & wanted:
            by_word.setdefault(word, {}).setdefault(group.bucket, []).append(group)
    for group in groups:
        scope.checkpoint()
        for other in _outside(by_word[rarest[group][0]], group):
            if group.phrase in other.phrase:
                yield from _pair(scope, group, other, "It is contained in {}.", "It contains the fact in {}.")
        candidates = chain.from_iterable(
            _outside(by_rare_word[word], group) for word in rarest[group] if frequency[word] > 1
        )
        for other in islice(candidates, limits.COMPARISONS_PER_FACT):
            if overlap(group.words, other.words) >= SIMILAR_OVERLAP and (
                found := _pair(scope, group, other, *["A similar fact is in {}."] * 2)
            ):
                yield from found
                break


def _pair(scope: Scope, one: _Group, other: _Group, forth: str, back: str) -> list[Finding]:
    """A fact with several places has its findings already, so only a lone one gets this."""
    found = []
    for group, partners, message in () if one.contradicts(other) else ((one, other, forth), (other, one, back)):
        if len(group.places) == 1 and (partner := _partner(group.first, partners)):
            text = message.format(scope.where(partner.place))
            found.append(Finding("duplicate", group.first.place, text, Remedy.DELETE, others=(partner.place,)))
    return found


def _outside(buckets: dict[object, list[_Group]], group: _Group) -> Iterator[_Group]:
    own = group.bucket
    others = chain.from_iterable(members for bucket, members in buckets.items() if bucket is not own and bucket != own)
    return islice(others, limits.COMPARISONS_PER_FACT)


def _partner(stated: Stated, group: _Group) -> Stated | None:
    for other in (group.first, group.places[-1]):
        if (
            other.place.path != stated.place.path
            and not _is_index_line_and_note(stated, other)
            and not _are_siblings(stated, other)
        ):
            return other
    return None


def _is_index_line_and_note(one: Stated, other: Stated) -> bool:
    return any(
        line.file
        and line.file.role is Role.INDEX
        and note.file
        and names(line.fact.text, note.file.path, line.file.path.parent)
        for line, note in ((one, other), (other, one))
    )


def _are_siblings(one: Stated, other: Stated) -> bool:
    """`web/` and `api/` each have their own port and their own test command."""
    if not all(s.file and s.tier is Tier.PROJECT and s.file.status is Status.ON_DEMAND for s in (one, other)):
        return False
    here, there = one.place.path.parent, other.place.path.parent
    return not here.is_relative_to(there) and not there.is_relative_to(here)
