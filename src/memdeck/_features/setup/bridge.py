"""The entry in an agent's settings that makes it start the bridge."""

from __future__ import annotations

from ..._agents.agent import Agent
from ..._agents.parts import BridgeEntry
from ..._text.errors import Refusal
from ..writing.action import Action
from .made import put_setting, take_setting
from .piece import Piece, State


class Bridge(Piece):
    part = "bridge"
    about = "The agent reloads by itself when its memory changes"

    def __init__(self, agent: Agent, entry: BridgeEntry) -> None:
        super().__init__(agent, entry.path, State.SET_UP if entry.is_there else State.ABSENT)
        self._entry = entry

    @classmethod
    def of(cls, agent: Agent) -> Bridge | None:
        entry = agent.bridge_entry()
        return cls(agent, entry) if entry else None

    def put_in(self, action: Action) -> None:
        put_setting(action, self.path, self._entry.keys, self._entry.value, comments=True)
        action.warn(f"A {self.agent.title} that is running has to be restarted once, to start the bridge.")

    def take_out(self, action: Action) -> None:
        if self.path.parent != self.agent.config:
            raise Refusal(f"The bridge is registered in {self.path}, which others may rely on. Take it out by hand.")
        take_setting(action, self.path, self._entry.keys)
