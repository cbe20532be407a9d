"""`duplicate` and `conflict`: facts that say the same, or the same but for a number or a negation."""

from __future__ import annotations

import math
import re
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter

from .._agents.agent import Agent
from .._model import limits
from .._model.document import Kind
from .._model.finding import Finding, Remedy
from .._model.matching import SIMILAR_OVERLAP, SIMILAR_WORDS, overlap, words
from .._model.memory import Role, Status
from .._model.pointers import names
from .scope import Scope, Stated

_LABEL = re.compile(
    r"(\*\*|__)[^*_]{1,40}(\*\*|__):?|.{1,60}:(\*\*|__)?|\W*|@\S+|(?i:none|n/a|tbd|todo|yes|no|done)\.?"
)
_FIELD = re.compile(r"[\w*]+( [\w*]+)?:\**\s+\S+")
_PATH_OR_DATE = re.compile(r"(?<![\w./~-])[\w.~-]*/[\w./-]+|\d{4}-\d\d-\d\d")
# A number that names a thing ("step 2", "#14") makes two facts about two things.
_NUMBER = re.compile(
    r"(\b(?:step|phase|stage|part|rule|case|option|example|issue|pr|tier|level) #?\d+|#\d+)"
    r"|(?<![^\W\d])v?\d+(?:[.,]\d+)*(?:\.x)?"
)
_NEGATIONS = {"not", "never", "no", "avoid", "cannot", "dont"}
_NEGATIONS |= {f"{verb}n't" for verb in ("do", "does", "is", "are", "ca", "wo", "should", "must")}
_ALIKE = "A similar fact is in {}."
_NO_DIGITS = str.maketrans("0123456789", "abcdefghij")
_DIGIT = re.compile(r"\d")
_NOT_THE_SUBJECT = _NEGATIONS | {"always", "do", "does", "is", "are", "can", "will", "should", "must", "ever"}


def _as_word(text: str) -> str:
    return re.sub(r"\W", "_", text if "/" in text else text.translate(_NO_DIGITS))


class _Group:
    """Every place of one fact."""

    __slots__ = ("claim", "first", "length", "peers", "phrase", "places", "subject", "words")

    def __init__(self, first: Stated) -> None:
        self.places = [first]
        self.first = first
        self.peers = (0, 0)  # The numbers of the groups that are in its file alone. Those are never compared.
        key = "" if first.fact.kind is Kind.CODE else first.fact.key.lower().replace("’", "'")
        if "/" in key or "-" in key:  # Each is one word, and a date is not a number that two facts disagree on.
            key = _PATH_OR_DATE.sub(lambda match: _as_word(match[0]), key)
        terms = words(key)
        self.length = len(terms)
        self.words = tuple(map(sys.intern, set(terms)))
        self.phrase = f" {' '.join(terms)} "
        numbers = tuple(m[0].lstrip("v") for m in _NUMBER.finditer(key) if not m[1]) if _DIGIT.search(key) else ()
        plain = words(_NUMBER.sub(lambda match: match[1] or " 0 ", key)) if numbers else terms
        self.subject = " ".join([word.removesuffix("s") for word in plain if word not in _NOT_THE_SUBJECT])
        self.claim = numbers, sum(map(_NEGATIONS.__contains__, plain)) % 2

    @property
    def only_file(self) -> str:
        """Empty if it is in several."""
        path = self.first.place.path
        return str(path) if len(self.places) == 1 or path == self.places[-1].place.path else ""

    def contradicts(self, other: _Group) -> bool:
        return self.subject == other.subject and self.claim != other.claim

    def outside(self, numbers: list[int]) -> list[int]:
        """Of these ascending group numbers, the nearest that are not in its own file."""
        start, end = bisect_left(numbers, self.peers[0]), bisect_left(numbers, self.peers[1])
        reach = limits.COMPARISONS_PER_WORD // 2
        return numbers[max(start - reach, 0) : start] + numbers[end : end + reach]


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        files = [file for file in agent.files if scope.is_memory(file)]
        read = {file.content.identity: file for file in files if file.status is not Status.NOT_LOADED}
        groups = _grouped(scope, chain.from_iterable(map(scope.facts_of, read.values())))
        yield from _conflicts(scope, agent, groups)
        yield from _same(scope, groups)
        yield from _contained(scope, groups)
        yield from _similar(scope, groups)
        for file in files:
            if file.content.identity not in read:
                yield from _same(scope, _grouped(scope, scope.facts_of(file)))


def _grouped(scope: Scope, facts: Iterable[Stated]) -> list[_Group]:
    groups: dict[str, _Group] = {}
    for stated in facts:
        scope.checkpoint()
        if _LABEL.fullmatch(stated.fact.text) or _is_field_of_a_note(stated):
            continue
        if stated.fact.key in groups:
            groups[stated.fact.key].places.append(stated)
        else:
            groups[stated.fact.key] = _Group(stated)
    ordered: list[_Group] = []
    for file, members in groupby(sorted(groups.values(), key=attrgetter("only_file")), attrgetter("only_file")):
        for peers in [list(members)] if file else ([member] for member in members):
            span = len(ordered), len(ordered) + len(peers)
            for group in peers:
                group.peers = span
            ordered += peers
    return ordered


def _is_field_of_a_note(stated: Stated) -> bool:
    """A line like `Status: done` is about its own note."""
    return stated.file is not None and stated.file.role is Role.NOTE and bool(_FIELD.fullmatch(stated.fact.text))


def _postings(keys_of_each: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """For each key, the numbers of the groups that have it."""
    found: defaultdict[str, list[int]] = defaultdict(list)
    for number, keys in enumerate(keys_of_each):
        for key in keys:
            found[key].append(number)
    return found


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
    is_one_file = bool(group.only_file)
    if fact.parent >= 0 and (is_one_file or group.length < SIMILAR_WORDS):
        return document.parent_key(fact)
    if is_one_file and fact.kind in (Kind.CODE, Kind.ROW):
        return document.heading_above(fact.start)
    return None


def _conflicts(scope: Scope, agent: Agent, groups: list[_Group]) -> Iterator[Finding]:
    by_subject = _postings([group.subject] if group.subject.strip("0 ") else [] for group in groups)

    def rivals(group: _Group) -> Iterator[_Group]:
        return (groups[n] for n in group.outside(by_subject.get(group.subject, [])) if group.contradicts(groups[n]))

    for group in (groups[number] for numbers in by_subject.values() if len(numbers) > 1 for number in numbers):
        scope.checkpoint()
        for stated in group.places:
            if pair := next(((other, place) for other in rivals(group) if (place := _partner(stated, other))), None):
                yield _conflict(scope, stated, group, *pair)
    for item, stated in scope.proposed:
        group = _Group(stated)
        # A rewording is meant to differ from the fact that it replaces.
        other = next((other for other in rivals(group) if not _is_replaced(scope, item.proposal.path, other)), None)
        if other and item.proposal.agent == agent.name:
            yield _conflict(scope, stated, group, other, other.first)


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


def _long_enough(group: _Group) -> tuple[str, ...]:
    return group.words if group.length >= SIMILAR_WORDS else ()


def _contained(scope: Scope, groups: list[_Group]) -> Iterator[Finding]:
    """A fact that contains another has the other's rarest word."""
    by_word = _postings(map(_long_enough, groups))
    for group in filter(_long_enough, groups):
        scope.checkpoint()
        for number in group.outside(min(map(by_word.__getitem__, group.words), key=len)):
            if group.phrase in groups[number].phrase:
                yield from _pair(scope, group, groups[number], "It is contained in {}.", "It contains the fact in {}.")


def _similar(scope: Scope, groups: list[_Group]) -> Iterator[Finding]:
    """Two facts that overlap enough share two of their few rarest words, so only those are looked up."""
    frequency = Counter(chain.from_iterable(map(_long_enough, groups)))

    def rarest(group: _Group) -> list[str]:
        ordered = sorted(sorted(_long_enough(group)), key=frequency.__getitem__)
        return ordered[: len(ordered) - math.ceil(SIMILAR_OVERLAP * len(ordered)) + 2]

    by_rare_word = _postings(map(rarest, groups))
    for group in filter(_long_enough, groups):
        scope.checkpoint()
        shared = Counter(chain.from_iterable([group.outside(by_rare_word[word]) for word in rarest(group)]))
        own = frozenset(group.words)
        for other in [groups[number] for number, times in shared.items() if times > 1]:
            if overlap(own, other.words) >= SIMILAR_OVERLAP and (found := _pair(scope, group, other, _ALIKE, _ALIKE)):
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
    """`web/` and `api/` each have their own port, and rules for different paths their own indentation."""
    if not all(s.file and s.file.role is not Role.NOTE and s.file.status is Status.ON_DEMAND for s in (one, other)):
        return False
    here, there = one.place.path.parent, other.place.path.parent
    is_scoped_apart = (
        here == there and one.file is not None and other.file is not None and one.file.reason != other.file.reason
    )
    return is_scoped_apart or (not here.is_relative_to(there) and not there.is_relative_to(here))
