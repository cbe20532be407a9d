"""Offer an agent, in its inbox, what the sources have and it lacks."""

import time
from collections.abc import Iterator, Mapping, Sequence

from ..._agents import AGENTS
from ..._agents.agent import Agent
from ..._agents.memory import Tier
from ..._core.imported import Imported
from ..._core.offers import Offer
from ..._core.snapshot import Snapshot
from ..._text import limits
from ..._text.display import count, first_few
from ..._text.errors import LeftAlone, NeedsAgent, Refusal
from ..writing.action import Action
from ..writing.places import main_file
from .export import UpToDate
from .lacking import Lacking
from .pages import Source, by_subagent, memory_folder

Routes = Mapping[str, Sequence[Source]]  # By the name of the agent that is to get them.


def receivers(snapshot: Snapshot, giver: str = "") -> list[Agent]:
    return [agent for agent in snapshot.agents if agent.name != giver and memory_folder(agent)]


def routes(snapshot: Snapshot, sources: Sequence[Source], giver: str = "", chosen: str = "") -> Routes:
    """Unless an agent is `chosen`, an export goes back to the agents that it came from, and else to the only one."""
    if chosen and chosen == giver:
        raise Refusal(f"{AGENTS[giver].title} has its own memory already. Choose another agent to get it.")
    able = [agent.name for agent in receivers(snapshot, giver)]
    if chosen or len(able) == 1:
        name = chosen or able[0]
        return {name: sorted(sources, key=lambda source: source.agent != name)}
    if any(source.agent in able for source in sources):
        return {source.agent: [source] for source in sources if source.agent in able}
    raise NeedsAgent(f"Which agent is to get it: {' or '.join(able)}?" if able else "No agent here could take it.")


def offer(action: Action, sources: Sequence[Source], found: Routes, warnings: Sequence[str] = ()) -> str:
    action.draft.warnings += warnings
    if left := [source.agent for source in sources if not any(source in routed for routed in found.values())]:
        action.warn(f"Not offered: the memory of {first_few(left)}, which cannot take it here. Another agent can.")
    labels = [label for name, sources in found.items() if (label := _offer_to(action, name, sources))]
    if not labels:
        titles = " and ".join(AGENTS[name].title for name in found)
        raise UpToDate(" ".join([f"There is nothing new for {titles}.", *action.draft.warnings]))
    return f"Offer {' and '.join(labels)}"


def _offer_to(action: Action, name: str, sources: Sequence[Source]) -> str:
    agent = action.snapshot.agent(name)
    if memory_folder(agent) is None:
        raise Refusal(f"{agent.title} has no private memory of this project to write to. {agent.why_no_private_memory}")
    if (main := main_file(agent, Tier.PRIVATE)).why_read_only:
        raise LeftAlone(main.path, main.why_read_only)
    waiting = Imported(agent)
    if not waiting.can_apply:
        raise Refusal(f"An earlier import is {waiting.status}. {waiting.reason}")
    offers = list(_offers(action, agent, sources))
    if len(offers) > limits.IMPORTED_CHANGES:
        raise Refusal(f"That makes {len(offers):,} changes, and memdeck's limit is {limits.IMPORTED_CHANGES:,}.")
    if offers:
        waiting.extend(action.draft, offers)
        after = Imported(type(agent)(agent.view.imagining(action.draft.files())))
        action.draft.warnings += (
            text for each in after.changes[-len(offers) :] for text in after.import_warnings(each)
        )
    return f"{agent.title} {count(len(offers), 'change')}" if offers else ""


def _offers(action: Action, agent: Agent, sources: Sequence[Source]) -> Iterator[Offer]:
    parts: dict[str, list[Source]] = {}
    for source in sources:
        for subagent, pages in by_subagent(source.pages).items():
            parts.setdefault(subagent, []).append(source._replace(pages=pages))
    for subagent, own in parts.items():
        if memory_folder(agent, subagent) is None:
            action.warn(f"Not offered: the memory of the subagent {subagent}, for which {agent.title} has no place.")
            continue
        lacking = Lacking(action.snapshot, agent, subagent)
        for source in own:
            for each in lacking.of(source):
                yield each._replace(source=source.title, time=time.time(), subagent=subagent)
        action.draft.warnings += lacking.remarks()
