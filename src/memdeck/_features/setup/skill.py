"""The skill with which an agent verifies its memory from inside a chat."""

from __future__ import annotations

from pathlib import Path

from ..._agents.agent import Agent
from ..._core.store.history import digest
from ..._system.programs import own_command_line
from ..writing.action import Action
from .made import note_made, put_file, take_file, take_made
from .piece import Piece, State

NAME = "memdeck-verify"


class Skill(Piece):
    part = "skill"
    about = "The agent verifies its memory from inside a chat"

    def __init__(self, agent: Agent, folder: Path) -> None:
        template = Path(__file__).with_name("skill.txt").read_text("utf-8")
        self._text = template.format(name=NAME, agent=agent.name, memdeck=own_command_line(agent.uses_powershell))
        path = folder / NAME / "SKILL.md"
        content = agent.disk.read(path)
        state = State.SET_UP if content.text == self._text else State.DIFFERS if content.exists else State.ABSENT
        super().__init__(agent, path, State.UNKNOWN if content.error else state)

    @classmethod
    def of(cls, agent: Agent) -> Skill | None:
        folder = agent.skills_folder()
        return cls(agent, folder) if folder else None

    def put_in(self, action: Action) -> None:
        self._give_up(action)
        put_file(action, self.path, self._text)
        note_made(action, self.path, digest=digest(self._text))

    def take_out(self, action: Action) -> None:
        self._give_up(action)
        take_file(action, self.path)

    def _give_up(self, action: Action) -> None:
        """What is there now may go, if memdeck wrote it."""
        written, text = take_made(action, self.path).get("digest"), action.draft.text(self.path)
        if text not in (None, self._text) and digest(text) != written:
            action.harm(f"{self.path} is not as memdeck wrote it, and that text would be lost.")
