"""How each agent gets a fact, counting every copy of it."""

from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import Role, Status
from ..._core.snapshot import Snapshot


class Delivery(NamedTuple):
    times: int = 0  # How often it is sent whole at startup.
    is_cut_off: bool = False  # A copy lies beyond a limit of the agent's.
    is_on_demand: bool = False  # A copy is in a file that loads when the work calls for it.

    def __str__(self) -> str:
        """By the best way in which it arrives."""
        if self.times:
            return {1: "once", 2: "twice"}.get(self.times, f"{self.times} times")
        return "on demand" if self.is_on_demand else "cut off" if self.is_cut_off else "not at all"


def deliveries(snapshot: Snapshot, key: str) -> dict[Agent, Delivery]:
    """For the fact with this `Block.key`. The snapshot may be an imagined one."""
    return {agent: delivery(agent, key) for agent in snapshot.agents}


def delivery(agent: Agent, key: str) -> Delivery:
    times, is_cut_off, is_on_demand = 0, False, False
    for file in agent.files:
        if file.role is Role.DERIVED or (file.status is Status.NOT_LOADED and file.cut is None):
            continue
        for copy in file.document.by_key.get(key, ()):
            if file.is_cut_off(copy):
                is_cut_off = True
            elif file.is_sent:
                times += agent.times_sent(file)
            elif file.status is Status.ON_DEMAND and not agent.why_never_needed(file):
                is_on_demand = True
    return Delivery(times, is_cut_off, is_on_demand)
