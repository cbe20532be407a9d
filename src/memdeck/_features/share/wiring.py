"""Choose the source and the wires, by asking each agent what it would load from the imagined disk."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..._agents import AGENTS
from ..._agents.agent import Agent
from ..._agents.memory import Tier
from ..._agents.parts import Wire
from ..._disk.draft import Draft
from ..._disk.plan import Imagined
from ..._system import IS_WINDOWS
from ..._system.environment import Environment
from ..._text.errors import Refusal
from .coverage import Coverage, Wanted
from .disagreements import Choices
from .layout import Layout, wanted_of
from .twins import Twins


class Cost(NamedTuple):
    """In the order in which they matter."""

    lacking: int
    lacking_in_the_team: int
    repeated: int
    repeated_in_the_team: int
    links: int = 0


class Trial(NamedTuple):
    wires: Sequence[Wire]
    own: Sequence[Coverage]
    team: Sequence[Coverage]  # For a teammate, who has only the repository's files.

    @property
    def cost(self) -> Cost:
        return Cost(
            sum(each.lacking for each in self.own),
            sum(each.lacking for each in self.team),
            sum(each.repeated for each in self.own),
            sum(each.repeated for each in self.team),
            sum(not wire.line and not wire.edit for wire in self.wires),
        )


class Search:
    def __init__(self, twins: Twins) -> None:
        self._twins = twins
        self._agents = [agent for agent in twins.agents if agent.twin_paths(twins.tier, twins.folder)]
        self._team = list(self._teammates(self._wanted_now())) if twins.tier is Tier.PROJECT else []
        self.before = self._tried((), {}, self._wanted_now())

    def _wanted_now(self) -> dict[str, Wanted]:
        return wanted_of(self._twins, {file.path: file.document for file in self._twins.holders})

    def _teammates(self, wanted: dict[str, Wanted]) -> Iterator[Agent]:
        """Newly installed: each agent that has a file here, or that the user has yet to let load any.

        A file that many agents read speaks only for those that are present.
        """
        twins, view = self._twins, self._twins.snapshot.view
        used = {agent.name for agent in self._agents if agent.twin_names == Agent.twin_names}
        used |= {agent.name for agent in self._agents if Coverage(agent, wanted).lacking == len(wanted)}
        for name, kind in AGENTS.items():
            own = (twins.folder / each for each in kind.twin_names if each not in Agent.twin_names)
            if name in used or any(map(view.disk.exists, own)):
                env = Environment.inside(view.env.state_folder / "no one's home")
                yield kind(view._replace(env=env, project=twins.folder))

    def best(self, choices: Choices) -> tuple[Layout, Trial]:
        """A twin stays as it is if no wire brings the source to an agent that reads it."""
        layout, trial = self._cheapest(choices)
        for old, new in zip(self.before.own, trial.own, strict=True):
            if layout.source.content.path not in _loaded(new.agent):
                for file in (file for file in layout.joining if file.content.path in _loaded(old.agent)):
                    why = f"no wiring brings {self._twins.snapshot.short(layout.source.path)} to {old.agent.title}"
                    self._twins.leave_alone(file, why)
                    self.before = self._tried((), {}, self._wanted_now())
                    return self.best(choices)
        return layout, trial

    def _cheapest(self, choices: Choices) -> tuple[Layout, Trial]:
        found = []
        for source in self._twins.sources():
            layout = Layout(self._twins, choices, source)
            found.append((layout, self._wired(layout)))
            if not any(found[-1][1].cost):
                break
        return min(found, key=lambda each: each[1].cost)

    def _wired(self, layout: Layout) -> Trial:
        """Each agent in turn takes the wires that help most."""
        twins, trial = self._twins, self._try(layout, ())
        offering = {each.agent.name: each.agent for each in (*reversed(trial.team), *reversed(trial.own))}
        for agent in reversed(offering.values()):
            offered = [wire for wire in agent.wires(layout.source.path, twins.tier, twins.folder) if _is_possible(wire)]
            offered = [wire for wire in offered if layout.can_take(wire)]
            # An agent that has a file keeps one, since its fallback to another's is easily lost.
            has_a_file = any(wire.path in layout.rests for wire in offered)
            while trials := list(self._with_each(layout, trial.wires, offered)):
                best = min(trials, key=lambda each: each.cost)
                is_as_good = has_a_file and best.wires[-1].line and best.cost == trial.cost
                if best.cost >= trial.cost and not is_as_good:
                    break
                trial, has_a_file = best, False
        return trial

    def _with_each(self, layout: Layout, wires: Sequence[Wire], offered: Sequence[Wire]) -> Iterator[Trial]:
        for wire in (wire for wire in offered if all(wire.path != taken.path for taken in wires)):
            with suppress(Refusal):  # Such as settings that cannot be read.
                yield self._try(layout, [*wires, wire])

    def _try(self, layout: Layout, wires: Sequence[Wire]) -> Trial:
        view = self._twins.snapshot.view
        draft = Draft(view.disk, True, view.why_link_is_left_alone)
        layout.write(draft, wires)
        return self._tried(wires, draft.files(), layout.wanted)

    def _tried(self, wires: Sequence[Wire], files: Imagined, wanted: dict[str, Wanted]) -> Trial:
        twins = self._twins
        view = twins.snapshot.view.imagining(files)
        own = [Coverage(type(agent)(view), wanted) for agent in self._agents]
        if self._team:
            is_in_git = any(twins.repository(file.path) for file in twins.holders)
            unshared = (path for path in (*twins.paths, *files) if is_in_git and not twins.repository(path))
            homes = {path: os.fsencode(text) for agent in self._team for path, text in agent.trusting_files().items()}
            view = twins.snapshot.view.imagining({**files, **dict.fromkeys(unshared), **homes})
        team = (type(agent)(view._replace(env=agent.env, project=agent.project)) for agent in self._team)
        return Trial(wires, own, [Coverage(agent, wanted) for agent in team])


def _loaded(agent: Agent) -> set[Path]:
    return {file.content.path for file in agent.memory_files if file.is_sent}


def _is_possible(wire: Wire) -> bool:
    """On Windows, making a link takes a right that most users lack."""
    return bool(wire.line or wire.edit) or not IS_WINDOWS
