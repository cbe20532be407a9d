"""What reaches each agent: does any text stop reaching one?"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...._agents.agent import Agent
from ...._agents.memory import MemoryFile, Role, Status
from ...._disk.plan import Imagined
from ...._markdown.document import Block, is_markdown
from ...._markdown.pointers import pointers
from ...._text.display import short_path
from ..delivery import Deliveries, started_in, started_where_it_cuts
from .edits import Asked, Edit, gist, some


class Way(IntEnum):
    """How a file's text gets to the model."""

    NONE = 0
    WHEN_NEEDED = 1
    AT_STARTUP = 2


class Reach:
    """What one agent gets, in one state of the disk. Files are known by their real paths."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._deliveries = Deliveries(agent)
        self._pointed_to: dict[Path, bool] = {}

    @cached_property
    def files(self) -> dict[Path, MemoryFile]:
        own = sorted((file for file in self.agent.files if file.role is not Role.DERIVED), key=_own_way)
        return {file.content.path: file for file in own}

    def loads(self, path: Path) -> bool:
        """By itself, with no pointer."""
        file = self.files.get(path)
        if file is None or file.role in (Role.LINKED, Role.NOTE):
            return file is not None and file.is_sent
        return self._deliveries.of_file(file).arrives

    def way(self, path: Path) -> Way:
        file = self.files.get(path)
        if file and (self.loads(path) or (file.role is Role.NOTE and _own_way(file))):
            return _own_way(file)
        return Way.WHEN_NEEDED if self._is_pointed_to(path) else Way.NONE

    def way_of(self, path: Path, fact: Block) -> Way:
        file = self.files.get(path)
        return Way.NONE if file and file.is_cut_off(fact) else self.way(path)

    def why_not(self, path: Path, project: Path) -> str:
        file, where = self.files.get(path), short_path(path, self.agent.env.home, project)
        if file is None or file.role is Role.LINKED:
            return f"It would not load {where}."
        if file.cut is not None and file.is_sent:
            return f"It cuts {where} at line {file.cut + 1}" + (f" ({file.gauge})." if file.gauge else ".")
        return f"{where}: {self.agent.why_never_needed(file) or file.reason}"

    def _is_pointed_to(self, path: Path) -> bool:
        if path not in self._pointed_to:
            self._pointed_to[path] = any(self._points_to(file, path) for file in self.files.values() if _own_way(file))
        return self._pointed_to[path]

    def _points_to(self, file: MemoryFile, path: Path) -> bool:
        spellings = path.name, path.name.replace(" ", "%20")
        if file.content.path == path or not any(name in file.content.text for name in spellings):
            return False
        return any(
            self.agent.disk.read(pointer.target).path == path
            for fact in file.document.facts
            if any(name in fact.text for name in spellings) and not file.is_cut_off(fact)
            for folder in (file.path.parent, self.agent.project)
            for pointer in pointers(fact.text, folder, self.agent.env.home)
        )

    def has(self, wanted: str, way: Way) -> bool:
        """Whether a fact with this gist gets to the model at least in this way."""
        return any(self.way_of(path, fact) >= way for path, fact in self.by_gist.get(wanted, ()))

    @cached_property
    def by_gist(self) -> dict[str, list[tuple[Path, Block]]]:
        found: dict[str, list[tuple[Path, Block]]] = {}
        for path, file in self.files.items():
            for fact in file.document.facts:
                found.setdefault(gist(fact), []).append((path, fact))
        return found


def _own_way(file: MemoryFile) -> Way:
    return Way.AT_STARTUP if file.is_sent else Way.WHEN_NEEDED if file.status is Status.ON_DEMAND else Way.NONE


class Loss(NamedTuple):
    who: str
    what: str
    why: str = ""


def worded(losses: Iterable[Loss]) -> Iterator[str]:
    """One sentence for all the agents that lose the same, for the same reason."""
    agents: dict[tuple[str, str], list[str]] = {}
    for who, what, why in dict.fromkeys(losses):
        agents.setdefault((what, why), []).append(who)
    for (what, why), (*others, last) in agents.items():
        if others:
            why = re.sub(r"\AIt (?:(would)|(cut)s)", r"They \1\2", why)
        yield f"{' and '.join(filter(None, [', '.join(others), last]))} {what}. {why}".rstrip()


class Reader(NamedTuple):
    before: Reach
    after: Reach

    def loses(self, facts: Sequence[Block], path: Path, project: Path) -> Loss:
        agent = self.after.agent
        who = agent.title if agent.project == project else f"{agent.title} in {agent.project.name}"
        when = " at startup" if all(self.after.way_of(path, fact) is Way.WHEN_NEEDED for fact in facts) else ""
        return Loss(who, f"would not get {some(facts)}{when}", self.after.why_not(path, project))


def readers_of(agents: Sequence[Agent], files: Imagined) -> list[Reader]:
    """Each agent as it is, and as it would be with these files written."""
    views = {agent.project: agent.view for agent in reversed(agents)}
    after = {project: view.imagining(files) for project, view in views.items()}
    return [Reader(Reach(agent), Reach(type(agent)(after[agent.project]))) for agent in agents]


def losses_in_place(readers: Sequence[Reader], edits: Sequence[Edit], asked: Asked, project: Path) -> Iterator[str]:
    """Facts that stay where they are, in a file that loads less than it did; and new ones beyond a cut."""
    return worded(_in_place(readers, edits, asked, project))


def _in_place(readers: Sequence[Reader], edits: Sequence[Edit], asked: Asked, project: Path) -> Iterator[Loss]:
    edited = {edit.path: edit for edit in edits}
    for reader in chain(readers, *map(_started_further_down, readers)):
        for path, file in reader.before.files.items():
            now = reader.after.files.get(path)
            # An import loads when its importer does, wherever that has gone.
            is_as_before = now and _own_way(now) >= (Way.WHEN_NEEDED if now.role is Role.IMPORT else _own_way(file))
            if file.role is Role.LINKED or (is_as_before and now and now.cut is None):
                continue
            edit = edited.get(path)
            ways = {fact.text: reader.before.way_of(path, fact) for fact in reversed(file.document.facts)}
            lost = []
            for fact in edit.new.facts if edit else file.document.facts:
                is_new = fact.text not in ways and edit is not None and gist(fact) not in asked.to_keep
                way = ways.get(fact.text, _own_way(file) if is_new and edit and not edit.left else Way.NONE)
                if reader.after.way_of(path, fact) < way and not reader.after.has(gist(fact), way):
                    lost.append(fact)
            if lost:
                yield reader.loses(lost, path, project)
            elif not is_markdown(path) and not file.document.facts and reader.after.way(path) < _own_way(file):
                yield Loss(reader.after.agent.title, f"would no longer load {path.name}")


def _started_further_down(reader: Reader) -> Iterator[Reader]:
    """Where the project's files share one limit, a file at the top can push a subfolder's past it."""
    for after in started_where_it_cuts(reader.after.agent):
        yield Reader(Reach(started_in(reader.before.agent, after.project)), Reach(after))


def losses_on_the_way(readers: Sequence[Reader], edits: Sequence[Edit], asked: Asked, project: Path) -> Iterator[str]:
    """Facts that leave one file for another. Handing them over to other agents, or another project, is no loss."""
    arrivals = {gist(fact): (edit.path, fact) for edit in edits for fact in edit.arrived}
    departures: dict[str, list[tuple[Path, Block]]] = {}
    for edit in edits:
        for fact in filter(gist, edit.left):  # An import alone says nothing. What it loads is judged in place.
            departures.setdefault(gist(fact), []).append((edit.path, fact))
    lost: dict[tuple[Reader, Path], list[Block]] = {}
    for wanted, places in departures.items():
        arrival = arrivals.get(wanted)
        is_reworded_in_place = arrival and any(path == arrival[0] for path, _ in places)
        if is_reworded_in_place or (arrival is None and wanted not in asked.to_keep):
            continue
        had = [reader for reader in readers if any(reader.before.way_of(*place) for place in places)]
        has = [reader for reader in readers if arrival and reader.after.way_of(*arrival)]
        if not set(has).issuperset(had):
            has += [reader for reader in readers if reader.after.has(wanted, Way.WHEN_NEEDED)]
        is_handed_over = has and set(has).isdisjoint(had)
        for reader in (reader for reader in had if reader not in has and not is_handed_over):
            holders = (place for each in readers for place in each.after.by_gist.get(wanted, ()))
            path, _ = arrival or next(holders, places[0])
            lost.setdefault((reader, path), []).append(places[0][1])
    yield from worded(reader.loses(facts, path, project) for (reader, path), facts in lost.items())
