"""How much of the shared text reaches each agent, and why the rest does not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._markdown.document import Block
from ..._markdown.outline import section_at
from ..._text.display import quoted, short_path
from ..writing.delivery import Deliveries, Delivery
from ..writing.harms.edits import some
from ..writing.harms.reach import Reach

ONCE, REPEATED, ON_DEMAND, CUT_OFF, MISSING = "once", "twice or more", "on demand", "cut off", "not at all"
_SENT = (ONCE, REPEATED)


class Wanted(NamedTuple):
    """A fact that every agent should get. A file may say the same in two of its sections, on purpose."""

    path: Path
    fact: Block
    times: int


class Coverage:
    def __init__(self, agent: Agent, wanted: Mapping[str, Wanted]) -> None:
        self.agent = agent
        self._wanted = wanted
        deliveries = Deliveries(agent)
        self.ways = {key: _way(deliveries.of(key), each.times) for key, each in wanted.items()}
        self._counts = Counter(self.ways.values())

    @property
    def repeated(self) -> int:
        return self._counts[REPEATED]

    @property
    def lacking(self) -> int:
        return len(self.ways) - self._counts[ONCE] - self.repeated

    def __str__(self) -> str:
        ways = (way for way in (ONCE, REPEATED, ON_DEMAND, CUT_OFF, MISSING) if self._counts[way])
        return ", ".join(f"{self._counts[way]:,} {way}" for way in ways)

    def lost_since(self, before: Coverage) -> list[Block]:
        """The facts that it got at startup, and no longer gets."""
        had = (key for key, way in before.ways.items() if way in _SENT)
        return [self._wanted[key].fact for key in had if self.ways.get(key, ONCE) not in _SENT]

    def shortfalls(self) -> Iterator[tuple[str, str]]:
        """What it lacks or gets again, and why."""
        found: dict[tuple[str, str], list[Block]] = {}
        reach, project = Reach(self.agent), self.agent.project
        for key, (path, fact, _) in self._wanted.items():
            if self.ways[key] == REPEATED:
                found.setdefault(("would get {} more than once", self._why_repeated(key)), []).append(fact)
            elif self.ways[key] != ONCE:
                found.setdefault(("would not get {}", reach.why_not(path, project)), []).append(fact)
        return ((what.format(some(facts)), why) for (what, why), facts in found.items())

    def _why_repeated(self, key: str) -> str:
        holders = [file for file in self.agent.files if file.is_sent and key in file.document.by_key]
        first, *others = (short_path(file.path, self.agent.env.home, self.agent.project) for file in holders)
        if others:
            return f"There is a copy in {first} and in {' and '.join(others)}."
        if self.agent.times_sent(holders[0]) > 1:
            return f"{first} would be loaded twice."
        document = holders[0].document
        sections = filter(None, (section_at(document, copy.start) for copy in document.by_key[key]))
        if (headings := list(dict.fromkeys(quoted(section.title) for section in sections)))[1:]:
            return f"In {first}, a copy stays under {' and under '.join(headings)}, since each needs its own."
        return f"In {first}, each copy belongs to a different lead-in or list of steps."


def table(before: Iterable[Coverage], after: Iterable[Coverage]) -> list[str]:
    rows = [("Facts that reach", "Before", "After")]
    rows += [(old.agent.title, str(old), str(new)) for old, new in zip(before, after, strict=True)]
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    return [f"{who:{widths[0]}}  {old:{widths[1]}}  {new}" for who, old, new in rows]


def _way(how: Delivery, times: int) -> str:
    if how.times:
        return REPEATED if how.times > times else ONCE
    return ON_DEMAND if how.is_on_demand else CUT_OFF if how.is_cut_off else MISSING
