"""Which agents are running in the project, and whether their memory has changed since they read it."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile
from ..._agents.parts import BridgeLine, Process
from ..._core.snapshot import Snapshot

_START_SECONDS = 1.0  # The system gives the start of a process only to the second.
LoadedSince = Callable[[Agent, float], Iterable[Path]]


class Presence(NamedTuple):
    changed: tuple[Path, ...]  # Since one of the agent's processes read them.


class Presences:
    """Watches the running agents. A deleted file leaves no time behind, so it counts if seen here or in a chat."""

    def __init__(self, bridges: BridgeLine) -> None:
        self._bridges = bridges
        self._seen: dict[int, dict[Path, tuple[MemoryFile, float | None]]] = {}  # With when it was missed.

    def look(self, snapshot: Snapshot, now: float, loaded_since: LoadedSince | None = None) -> dict[str, Presence]:
        """By the agent's name, for those that are running."""
        found = {}
        for agent, processes in self._running(snapshot):
            changed = {path for process in processes for path in self._changed(agent, process, now)}
            if loaded_since:
                since = min(map(agent.running().started_afresh, processes))
                loaded = loaded_since(agent, since)
                changed.update(path for path in loaded if path.is_absolute() and not os.path.exists(path))
            found[agent.name] = Presence(tuple(sorted(changed)))
        return found

    def _running(self, snapshot: Snapshot) -> Iterator[tuple[Agent, list[Process]]]:
        import psutil  # Late: it spares the first paint 9 ms of 335.

        from ..._system.processes import processes_in, runs

        here = list(processes_in(snapshot.project))
        for agent in snapshot.agents:
            own = [process for process in here if runs(process, agent.programs)]
            with contextlib.suppress(psutil.Error):  # One has just ended, and the next look will tell.
                # A launcher starts the agent proper, and the two are one.
                launchers = {process.ppid() for process in own}
                own = [process for process in own if process.pid not in launchers]
                if own:
                    bridged = self._bridges.running()
                    started = {process.pid: process.create_time() + _START_SECONDS for process in own}
                    yield agent, [Process(pid, time, pid in bridged, len(own) == 1) for pid, time in started.items()]

    def _changed(self, agent: Agent, process: Process, now: float) -> list[Path]:
        sent = {file.path: file for file in agent.files if file.is_sent}
        seen = self._seen.setdefault(process.pid, {})
        for path, (file, gone_since) in seen.items():
            seen[path] = file, gone_since or now
        seen |= {path: (file, None) for path, file in sent.items()}
        times = agent.running().read_at([file for file, _ in seen.values()], process)
        return [
            file.path
            for (file, gone_since), read_at in zip(seen.values(), times, strict=True)
            if (gone_since or file.content.modified) > read_at
        ]
