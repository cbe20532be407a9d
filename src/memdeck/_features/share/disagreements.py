"""Facts of two twins that cannot both be meant, and what the user chose."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ..._agents.memory import MemoryFile
from ..._compare.words import stem
from ..._core.place import FileFact, Place
from ..._markdown.bans import ban_over
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.markers import markers
from ..._markdown.matching import same_key
from ..._markdown.splice import spliced, without
from ..._text.secrets import secrets
from ..checks.prose.position import heading_of, lead_ins_of
from ..checks.prose.statements import Statement
from .twins import Twins

_RIVALS = (
    "tabs spaces",
    "single double",
    "true false",
    "enable disable",
    "required optional",
    "npm pnpm yarn bun",
    "pip uv poetry",
    "jest vitest",
    "merge rebase",
    "main master",
)
_STAND_INS = {stem(word): rivals for rivals in _RIVALS for word in rivals.split()}


class Disagreement(NamedTuple):
    one: FileFact
    other: FileFact


class Choice(NamedTuple):
    kept: FileFact
    dropped: FileFact


class Choices:
    """The disagreements among the twins, to be settled one by one."""

    def __init__(self, twins: Twins) -> None:
        self.open = [pair for files in combinations(twins.holders, 2) for pair in _between(*files)]
        self.made: list[Choice] = []

    def settle(self, pair: Disagreement, kept: FileFact | None) -> None:
        """None keeps both."""
        self.open.remove(pair)
        if kept:
            dropped = pair.other if kept is pair.one else pair.one
            self.made.append(Choice(kept, dropped))
            self.open = [other for other in self.open if _claim(dropped) not in map(_claim, other)]
        self.open = [other for other in self.open if set(map(_claim, other)) != set(map(_claim, pair))]

    def applied_to(self, document: Document) -> Document:
        """A dropped fact takes the words of the one that is kept, so that the two merge with their children."""
        for kept, dropped in self.made:
            key, is_banned = _claim(dropped)
            copies = [fact for fact in document.by_key.get(key, ()) if bool(ban_over(document, fact)) == is_banned]
            copies = [fact for fact in copies if _is_the_users(document, fact)]
            if _claim(kept)[1] == is_banned:
                splices = [MARKDOWN.reword(document, fact, kept.fact.text) for fact in copies]
                document = parse(spliced(document.lines, splices))
            else:
                document = parse(without(document.lines, [fact for fact in copies if not fact.has_children]))
        return document


def as_said(place: FileFact) -> str:
    """After its heading, lead-in and ban."""
    ban = ban_over(place.file.document, place.fact)
    above = [heading_of(place), *(block.text for block in (ban, *_conditions(place)) if block)]
    return " › ".join([*filter(None, dict.fromkeys(above)), place.fact.text])


def _conditions(place: FileFact) -> list[Block]:
    return [block for block in reversed(lead_ins_of(place)) if block.is_lead_in or block.has_children]


def _claim(place: FileFact) -> tuple[str, bool]:
    return place.fact.key, bool(ban_over(place.file.document, place.fact))


def _is_the_users(document: Document, fact: Block) -> bool:
    return not any(pair.holds(fact.start) for pair in markers(document).pairs)


def _between(one: MemoryFile, other: MemoryFile) -> Iterator[Disagreement]:
    by_subject: dict[str, list[tuple[FileFact, Statement]]] = {}
    for place, statement in _only_in(other, one):
        by_subject.setdefault(_subject(statement), []).append((place, statement))
    for place, statement in _only_in(one, other):
        rivals = by_subject.get(_subject(statement), [])
        # Many of a kind are a series, such as a table of ports, and only their headings can pair them.
        if len(rivals) > 1:
            rivals = [rival for rival in rivals if _context(rival[0]) == _context(place)]
        for rival, theirs in rivals[:1]:
            if _disagree(place, statement, rival, theirs):
                yield Disagreement(place, rival)


def _only_in(file: MemoryFile, other: MemoryFile) -> Iterator[tuple[FileFact, Statement]]:
    theirs = {_claim(Place(other, fact)) for fact in other.document.facts}
    for fact in file.document.facts:
        place = Place(file, fact)
        is_prose = fact.kind is not Kind.CODE and not fact.is_lead_in and not any(secrets(fact.text))
        if is_prose and _claim(place) not in theirs and _is_the_users(file.document, fact):
            statement = Statement(place)
            if statement.subject.strip("0 "):
                yield place, statement


def _subject(statement: Statement) -> str:
    """Equal for facts that differ only in a number, a negation, or a word in the place of its rival."""
    return " ".join(_STAND_INS.get(word, word) for word in statement.subject.split())


def _disagree(one: FileFact, ours: Statement, other: FileFact, theirs: Statement) -> bool:
    (_, is_banned), (_, they_are_banned) = _claim(one), _claim(other)
    if is_banned != they_are_banned and (one.fact.has_children or other.fact.has_children):
        return False
    conditions = [tuple(block.key for block in _conditions(place)) for place in (one, other)]
    if all(conditions) and len(set(conditions)) > 1 and not is_banned and not they_are_banned:
        return False  # As under "In CI:" and "Locally:".
    is_opposite = (ours.is_negated != is_banned) != (theirs.is_negated != they_are_banned)
    if ours.subject != theirs.subject:  # "Use tabs" and "Never use spaces" agree.
        return not is_opposite and ours.is_negated == is_banned
    return is_opposite or ours.claim[0] != theirs.claim[0]


def _context(place: FileFact) -> Sequence[str]:
    return [same_key(heading_of(place)), *(block.key for block in lead_ins_of(place))]
