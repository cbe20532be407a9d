"""How each agent gets a fact, counting every copy of it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Status
from ..._core.snapshot import Snapshot
from ..._disk.tree import Tree
from ..._markdown.document import Block

_MOST_NAMED_IN_FULL = 3
# How a way is put at the start of a sentence, and further on.
_WORDINGS = {
    "once": ("Reaches {}", "{}"),
    "cut off": ("Cut off for {}", "cut off for {}"),
    "not at all": ("Does not reach {}", "not {}"),
}


class Delivery(NamedTuple):
    times: int = 0  # How often it is sent whole at startup.
    is_cut_off: bool = False  # A copy lies beyond a limit of the agent's.
    is_on_demand: bool = False  # A copy is in a file that loads when the work calls for it.

    @property
    def arrives(self) -> bool:
        return bool(self.times or self.is_on_demand)

    def __str__(self) -> str:
        """By the best way in which it arrives."""
        if self.times:
            return {1: "once", 2: "twice"}.get(self.times, f"{self.times} times")
        return "on demand" if self.is_on_demand else "cut off" if self.is_cut_off else "not at all"


def deliveries(snapshot: Snapshot, key: str) -> dict[Agent, Delivery]:
    """For the fact with this `Block.key`. The snapshot may be an imagined one."""
    return {agent: delivery(agent, key) for agent in snapshot.agents}


def delivery(agent: Agent, key: str) -> Delivery:
    return Deliveries(agent).of(key)


class Deliveries:
    """For many questions about one agent. What takes time is found out once for each file."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._by_path: dict[Path, Delivery] = {}

    def of(self, key: str) -> Delivery:
        copies = [self.of_copy(file, copy) for file, by_key in self._facts for copy in by_key.get(key, ())]
        return Delivery(
            sum(each.times for each in copies),
            any(each.is_cut_off for each in copies),
            any(each.is_on_demand for each in copies),
        )

    def of_copy(self, file: MemoryFile, fact: Block) -> Delivery:
        return Delivery(is_cut_off=True) if file.is_cut_off(fact) else self.of_file(file)

    def of_file(self, file: MemoryFile) -> Delivery:
        if file.is_sent and file.path not in self._by_path:
            self._by_path[file.path] = Delivery(self.agent.times_sent(file))
        elif file.path not in self._by_path:
            is_needed = file.status is Status.ON_DEMAND and not self.agent.why_never_needed(file)
            self._by_path[file.path] = Delivery(is_on_demand=is_needed)
        return self._by_path[file.path]

    def prepared(self, checkpoint: Callable[[], None]) -> Self:
        """After this, no answer reads or parses anything."""
        for file in self.agent.files:
            checkpoint()
            self.of_file(file)
            _ = file.document.by_key
        _ = self._facts
        return self

    @cached_property
    def _facts(self) -> list[tuple[MemoryFile, Mapping[str, Sequence[Block]]]]:
        own = (file for file in self.agent.files if file.role is not Role.DERIVED)
        read = (file for file in own if file.status is not Status.NOT_LOADED or file.cut is not None)
        return [(file, file.document.by_key) for file in read]


def in_a_sentence(by_title: Mapping[str, Delivery]) -> str:
    """Such as "Reaches A and B; C twice; not D". Many agents get short names, or are counted if all is well."""
    are_many = len(by_title) > _MOST_NAMED_IN_FULL
    ways: dict[str, list[str]] = {}
    for title, each in sorted(by_title.items(), key=lambda item: _order(item[1])):
        ways.setdefault(str(each), []).append(re.sub(r" (?:CLI|Code)\Z", "", title) if are_many else title)
    parts: list[str] = []
    for way, titles in ways.items():
        who = _joined(titles, "or" if way == "not at all" else "and")
        if len(titles) > 2 and len(ways) == 1:
            who = "any agent" if way == "not at all" else f"all {len(titles)} agents"
        elif len(titles) > 2 and way == "once":
            who = f"{len(titles)} agents"
        opening, later = _WORDINGS.get(way, (f"Reaches {{}} {way}", f"{{}} {way}"))
        parts.append((later if parts else opening).format(who))
    return "; ".join(parts)


def _order(each: Delivery) -> tuple[bool, int, bool, bool]:
    return not each.times, each.times, not each.is_on_demand, not each.is_cut_off


def _joined(names: Sequence[str], word: str) -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def started_where_it_cuts(agent: Agent) -> Iterator[Agent]:
    """The agent as it is when started in each subfolder whose file, with those above it, is past its limit."""
    for file in agent.files:
        if file.status is Status.ON_DEMAND and file.role is Role.INSTRUCTIONS and file.gauge and file.gauge.share > 1:
            yield started_in(agent, file.path.parent)


def started_in(agent: Agent, folder: Path) -> Agent:
    """Without the files that are nested there."""
    return type(agent)(agent.view._replace(project=folder, tree=Tree()))
