"""What a running Gemini CLI needs after a change, and the ways to give it that."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ...._disk.environment import Environment
from ...._model.memory import MemoryFile, Role, Status, Tier
from ...parts import BridgeLine, Reloaded, Running
from .screen import COMMAND

REGISTER = "gemini mcp add --scope user memdeck memdeck bridge"
_RESUME = "A project file's change needs `gemini --resume latest`: a reload does not give it to the model."


class Reloader(Running):
    def __init__(self, project: Path, env: Environment) -> None:
        super().__init__(f"A running Gemini CLI needs `{COMMAND}`.")
        self._project = project
        self._env = env

    def after_write(self, files: Sequence[MemoryFile], bridges: BridgeLine) -> str:
        advice = []
        if any(file.is_sent and file.tier in (Tier.GLOBAL, Tier.PRIVATE) for file in files):
            advice.append("The bridge asks the running Gemini CLI to reload." if bridges.running() else self._advice)
        in_project = (file for file in files if file.tier is Tier.PROJECT and file.role is not Role.SKILL)
        if any(file.status is not Status.NOT_LOADED for file in in_project):
            advice.append("For the project file, quit Gemini CLI and run `gemini --resume latest`.")
        return " ".join(advice)

    def reload(self, bridges: BridgeLine) -> list[Reloaded]:
        from .tmux import reload_in_tmux

        results = [_through_bridge(pid, answered) for pid, answered in bridges.ask().items()]
        results = results or reload_in_tmux(self._project, self._env)
        if not results:
            message = (
                f"No bridge or tmux pane leads to this project's Gemini CLI. Type `{COMMAND}` in it."
                f" To be spared that, run once: `{REGISTER}`."
            )
            results = [Reloaded(message, to_type=COMMAND)]
        return [*results, Reloaded(_RESUME)]


def _through_bridge(pid: int, answered: bool) -> Reloaded:
    if answered:
        return Reloaded(f"Asked Gemini CLI (process {pid}) to reload, through the bridge.")
    return Reloaded(f"Gemini CLI (process {pid}) did not answer the bridge.", is_refusal=True, to_type=COMMAND)
