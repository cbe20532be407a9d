"""What a running Gemini CLI needs after a change, and the ways to give it that."""

import json
import math
from collections.abc import Sequence
from datetime import datetime

from ...._disk.reading import read_content
from ...memory import MemoryFile, Role, Status, Tier
from ...parts import BridgeLine, Process, Reloaded, Running
from ..layout import REGISTER, Layout
from .registration import registration
from .screen import COMMAND

_RESUME = "A project file's change needs `gemini --resume latest`: a reload does not give it to the model."
_RELOADED_TIERS = (Tier.GLOBAL, Tier.PRIVATE)


class Reloader(Running):
    def __init__(self, layout: Layout) -> None:
        super().__init__(f"A running Gemini CLI needs `{COMMAND}`.")
        self._layout = layout

    def read_at(self, files: Sequence[MemoryFile], process: Process) -> list[float]:
        """The other tiers reach the model only if the chat is cleared after a reload."""
        reloaded = math.inf if process.has_bridge else process.started
        delivered = process.started
        for time, typed in self._typed() if process.is_alone else ():
            if typed in (COMMAND, "/memory refresh"):
                reloaded = max(reloaded, time)
            elif typed == "/clear":
                delivered = max(delivered, min(reloaded, time))
        return [reloaded if file.tier in _RELOADED_TIERS else delivered for file in files]

    def _typed(self) -> list[tuple[float, str]]:
        """The commands in Gemini CLI's log. It is read past the scan, which would start again at each prompt."""
        log = read_content(self._layout.memory_folder.with_name("logs.json"))
        try:
            entries = json.loads(log.text)
            return [(datetime.fromisoformat(e["timestamp"]).timestamp(), e["message"].strip()) for e in entries]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return []

    def after_write(self, files: Sequence[MemoryFile], bridges: BridgeLine) -> str:
        advice = []
        if any(file.is_sent and file.tier in _RELOADED_TIERS for file in files):
            advice.append("The bridge asks the running Gemini CLI to reload." if bridges.running() else self._advice)
        in_project = (file for file in files if file.tier is Tier.PROJECT and file.role is not Role.SKILL)
        if any(file.status is not Status.NOT_LOADED for file in in_project):
            advice.append("For the project file, quit Gemini CLI and run `gemini --resume latest`.")
        return " ".join(advice)

    def reload(self, bridges: BridgeLine) -> list[Reloaded]:
        from .tmux import reload_in_tmux  # With psutil. Spares `list` 12 ms of 112.

        results = [_through_bridge(pid, answered) for pid, answered in bridges.ask().items()]
        results = results or reload_in_tmux(self._layout.finder.project, self._layout.finder.env)
        if not results:
            message = f"No bridge or tmux pane leads to this project's Gemini CLI. Type `{COMMAND}` in it."
            if registration(self._layout):
                message += f" To be spared that, run once: `{REGISTER}`."
            results = [Reloaded(message, to_type=COMMAND)]
        return [*results, Reloaded(_RESUME)]


def _through_bridge(pid: int, answered: bool) -> Reloaded:
    if answered:
        return Reloaded(f"Asked Gemini CLI (process {pid}) to reload, through the bridge.")
    return Reloaded(f"Gemini CLI (process {pid}) did not answer the bridge.", is_refusal=True, to_type=COMMAND)
