"""One part, for one agent."""

from abc import ABC, abstractmethod
from enum import StrEnum
from pathlib import Path
from typing import ClassVar

from ..._agents.agent import Agent
from ..writing.action import Action


class State(StrEnum):
    ABSENT = "not set up"
    SET_UP = "set up"
    DIFFERS = "differs"  # From what this memdeck would write: it was edited, or another installation wrote it.
    UNKNOWN = "unreadable"


class Piece(ABC):
    part: ClassVar[str]
    about: ClassVar[str]

    def __init__(self, agent: Agent, path: Path, state: State) -> None:
        self.agent = agent
        self.path = path
        self.state = state

    @abstractmethod
    def put_in(self, action: Action) -> None: ...

    @abstractmethod
    def take_out(self, action: Action) -> None: ...
