"""Rank the facts that are there already by how doubtful they are. A doubt is a reason to look, and proves nothing."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..._agents.memory import MemoryFile, Role, Tier
from ..._core.place import FileFact, Place
from ..._core.snapshot import Snapshot
from ..._git import Blame
from ..._markdown.document import Block, Kind
from ..._text.display import age, count, quoted
from ..checks.finding import Finding
from ..checks.rules import RULES
from ..origins.chat_index import ChatIndex
from ..origins.chat_writes import last_write, own_line_keys
from ..origins.origin import blame_of
from ..origins.usage import is_read_on_demand, use_of
from ..search.related import RelatedIndex
from .churn import Churn
from .confirmed import unconfirmed
from .deadlines import dated_state, open_work, passed_deadline

_DAY = 86400
_OLD, _OLD_FOR_OPEN_WORK, _LONG_ENOUGH_TO_BE_READ = 90 * _DAY, 30 * _DAY, 7 * _DAY
_CLOSELY_RELATED = 0.6
_NUMBER = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*")
_NEGATION = re.compile(r"(?i)\b(?:not(?! just| only)|never|no|avoid|without)\b|n['’]t\b")


class Doubt(NamedTuple):
    words: str
    weight: float
    is_about_the_file: bool = False  # It says nothing of one fact that it does not say of the others there.


class Doubted(NamedTuple):
    located: FileFact
    doubts: Sequence[Doubt]  # The weightiest first.

    @property
    def weight(self) -> float:
        return sum(doubt.weight for doubt in self.doubts)


class Item(NamedTuple):
    """What an audit shows at a time: one fact, or a note in which no fact stands out."""

    place: Place[MemoryFile, Block | None]
    doubts: Sequence[Doubt] = ()


def ranked_by_doubt(
    snapshot: Snapshot, findings: Sequence[Finding], chats: ChatIndex, report: Callable[[float], None] = lambda _: None
) -> list[Doubted]:
    """Those that are not confirmed, the most doubtful first. `report` is told the share that is done."""
    evidence, facts = _Evidence(snapshot, findings, chats), unconfirmed(snapshot)
    found = []
    for number, located in enumerate(facts):
        report(number / len(facts))
        found.append(Doubted(located, sorted(evidence.doubts(located), key=lambda doubt: -doubt.weight)))
    return sorted(found, key=lambda each: -each.weight)


def items_of(ranked: Sequence[Doubted]) -> list[Item]:
    """A note's doubtful facts come one by one, and then the note, where its weightiest other fact would."""
    items, notes = [], set()
    for (file, fact), doubts in ranked:
        if file.role is not Role.NOTE or not all(doubt.is_about_the_file for doubt in doubts):
            items.append(Item(Place(file, fact), doubts))
        elif file.path not in notes:
            notes.add(file.path)
            items.append(Item(Place(file, None), doubts))
    return items


class _Evidence:
    def __init__(self, snapshot: Snapshot, findings: Sequence[Finding], chats: ChatIndex) -> None:
        self._now = time.time()
        self._chats = chats
        self._churn = Churn(snapshot)
        self._related = RelatedIndex(snapshot.files)
        self._blame: Callable[[MemoryFile], Mapping[int, Blame]] = cache(lambda file: blame_of(snapshot, file))
        self._of_file: Callable[[MemoryFile], list[Doubt]] = cache(lambda file: list(self._file_doubts(file)))
        self._findings: defaultdict[object, list[Finding]] = defaultdict(list)
        for finding in findings:
            fact = finding.place.fact
            self._findings[finding.path, fact and fact.start].append(finding)

    def doubts(self, located: FileFact) -> Iterator[Doubt]:
        file, fact = located
        findings = self._findings.get((file.source, fact.start), ())
        for finding in findings:
            yield Doubt(f"{finding.rule}: {finding.message}", RULES[finding.rule].weight)
        yield from self._of_file(file)
        written = self._written(located)
        if (seconds := self._now - written) > _OLD:
            yield Doubt(
                f"It last changed {age(seconds)}, or earlier.", min(seconds / (365 * _DAY), 2), is_about_the_file=True
            )
        if fact.kind is not Kind.CODE:
            yield from self._of_its_dates(fact.text, seconds)
            if not any(RULES[finding.rule].reports_differences for finding in findings):
                yield from self._differing(located)
        path, commits = self._churn.since(fact.text, written) if file.tier is not Tier.GLOBAL else ("", 0)
        if commits:
            weight = min(math.log2(1 + commits) * 0.7, 3)
            yield Doubt(f"It names {path}, which has had {count(commits, 'commit')} since.", weight)

    def _written(self, located: FileFact) -> float:
        """It has not changed since."""
        file, fact = located
        if write := last_write(self._chats, {file.path, file.content.path}, own_line_keys(located)):
            return write[0].time
        lines = self._blame(file)
        return max(lines[n].time if n in lines else file.content.modified for n in range(fact.start, fact.end))

    def _file_doubts(self, file: MemoryFile) -> Iterator[Doubt]:
        for finding in self._findings.get((file.source, None), ()):
            if weight := RULES[finding.rule].file_weight:
                yield Doubt(f"{finding.rule}: {finding.message}", weight, is_about_the_file=True)
        use = use_of(self._chats, file) if is_read_on_demand(file) else None
        if use and use.since and not use.reads:
            could_be_read = self._now - max(use.since, file.content.modified)
            if could_be_read > _LONG_ENOUGH_TO_BE_READ:
                yield Doubt(f"{file.path.name} has had {use}.", 1.5, is_about_the_file=True)

    def _of_its_dates(self, text: str, unchanged: float) -> Iterator[Doubt]:
        if date := passed_deadline(text, self._now):
            yield Doubt(f"Its date, {date}, has passed.", 4)
        elif date := dated_state(text, self._now - _OLD):
            yield Doubt(f"It says how things stood as of {date}.", 2)
        if unchanged > _OLD_FOR_OPEN_WORK and (words := open_work(text)):
            yield Doubt(f"It says {quoted(words)}, and is from {age(unchanged)}.", 2)

    def _differing(self, located: FileFact) -> Iterator[Doubt]:
        """Rows of a table, neighbours in a list and pointers differ by design."""
        file, fact = located
        numbers, is_negated = set(_NUMBER.findall(fact.text)), bool(_NEGATION.search(fact.text))
        if fact.kind is Kind.ROW or "](" in fact.text or not (numbers or is_negated):
            return
        for (other_file, other), score in self._related.related(fact.text):
            theirs = set(_NUMBER.findall(other.text))
            differs = (numbers - theirs and theirs - numbers) or (is_negated and not _NEGATION.search(other.text))
            is_neighbour = other_file is file and (other.start == fact.stop or other.stop == fact.start)
            is_comparable = other.kind not in (Kind.ROW, Kind.CODE) and "](" not in other.text
            if score >= _CLOSELY_RELATED and differs and is_comparable and not is_neighbour:
                place = f"{other_file.path.name}:{other.start + 1}"
                yield Doubt(f"A related fact differs, in {place}: {quoted(other.text)}", 2)
                return
