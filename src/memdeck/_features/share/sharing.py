"""Merge a tier's instruction files into one source, and wire the agents to it."""

import re
from collections.abc import Iterator

from ..._agents.memory import Tier
from ..._core.place import FileFact
from ..._system.environment import is_below
from ..._text.display import count, one_line, quoted
from ..writing.action import Action
from ..writing.harms.edits import gist, some
from ..writing.harms.reach import Loss, worded
from ..writing.places import import_warning
from .coverage import table
from .disagreements import Choices, as_said
from .twins import Twins
from .wiring import Search

TIERS = (Tier.PROJECT, Tier.GLOBAL)


class Sharing:
    """The best way that was found, with what it does for each agent."""

    def __init__(self, twins: Twins, choices: Choices) -> None:
        self._twins, self._choices = twins, choices
        self._short = twins.snapshot.short
        search = Search(twins)
        self._layout, self._after = search.best(choices)
        self._before = search.before
        self.is_needed = bool(self._layout.joining and len(twins.holders) > 1) or (
            self._after.cost[:-1] < self._before.cost[:-1]
        )
        if not self.is_needed:
            self._after = self._before

    @property
    def table(self) -> list[str]:
        return table(self._before.own, self._after.own)

    @property
    def nothing_to_do(self) -> str:
        if not any(each.lacking or each.repeated for each in self._after.own):
            return "There is nothing to do: every agent gets each fact once."
        return " ".join(["There is nothing more that wiring can do.", *self.shortfalls()])

    def shortfalls(self) -> Iterator[str]:
        """What no wiring mends."""
        own = [Loss(each.agent.title, *said) for each in self._after.own for said in each.shortfalls()]
        team = (Loss(each.agent.title, *said) for each in self._after.team for said in each.shortfalls())
        yield from worded([*own, *(loss._replace(who=f"A teammate's {loss.who}") for loss in team if loss not in own)])
        yield from (f"{self._short(path)} is left alone: {why}." for path, why in self._twins.left_alone)

    def share(self, action: Action) -> str:
        layout = self._layout
        layout.write(action.draft, self._after.wires)
        action.asked.to_keep |= {gist(fact) for fact in layout.document.facts}
        pairs = zip((*self._before.own, *self._before.team), (*self._after.own, *self._after.team), strict=True)
        losses = [(new.agent.title, facts) for old, new in pairs if (facts := new.lost_since(old))]
        for harm in worded(Loss(who, f"would no longer get {some(facts)} at startup") for who, facts in losses):
            action.harm(harm)
        for pair in (pair for pair in self._choices.open if all(side.file in self._twins.holders for side in pair)):
            one, other = (f"{self._short(side.path)}:{side.fact.start + 1} “{_whole(side)}”" for side in pair)
            action.harm(f"{one} disagrees with {other}, and agents would get both.")
        for warning in (*self.shortfalls(), *self._remarks()):
            action.warn(warning)
        what = count(len(layout.wanted), f"{self._twins.tier} fact")
        return f"Share {what} through {self._short(layout.source.path)}"

    def _remarks(self) -> Iterator[str]:
        layout, source = self._layout, self._layout.source
        for path, reasons in layout.reasons.items():
            if reasons:
                yield f"{self._short(path)} keeps {' and '.join(reasons)}."
        for wire in self._after.wires:
            if wire.edit and not is_below(wire.path, self._twins.snapshot.top):
                yield f"This changes your own settings too, in {self._short(wire.path)}."
        emptied = (file.path.name for file in self._twins.holders if file.path.name != source.path.name)
        for name in dict.fromkeys(emptied):
            if naming := [fact for fact in layout.document.facts if re.search(rf"(?<![\w/]){name}", fact.text)]:
                yield f"{quoted(naming[0].text)} speaks of {name}. Check that it still holds."
        for each in self._after.own:
            loaded = (file for file in each.agent.memory_files if file.content.path == source.content.path)
            imports = (found for file in loaded for found in each.agent.imports(layout.document.text, file.path))
            if garbled := [found.written for found in imports if found.garbles]:
                yield import_warning(each.agent, list(dict.fromkeys(garbled)))


def _whole(side: FileFact) -> str:
    """Two facts may differ only at their ends."""
    return one_line(as_said(side), 300)
