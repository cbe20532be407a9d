"""What the transcripts say of how a file is used."""

import contextlib
import time
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role
from ..._agents.transcripts import EventKind
from ..._text.display import age, count, day
from .chat_cache import CachedEvent
from .chat_index import ChatIndex


class Use(NamedTuple):
    reads: int
    last_read: float | None
    since: float | None  # When the oldest chat that is left in this project began.

    def __str__(self) -> str:
        """Chats expire, so nothing is known of the time before."""
        if self.last_read:
            return f"read {count(self.reads, 'time')}, last {age(time.time() - self.last_read)}"
        return f"no read since {day(self.since)}" if self.since else ""


def is_read_on_demand(file: MemoryFile) -> bool:
    return not file.is_sent and file.role in (Role.NOTE, Role.INSTRUCTIONS, Role.IMPORT, Role.LINKED)


def use_of(index: ChatIndex, file: MemoryFile) -> Use | None:
    """None where the agent's chats are not read."""
    if file.agent not in index.readers:
        return None
    events = index.cache.events({file.path, file.content.path})
    times = {event.call: event.time for event in events if event.kind == EventKind.READ and event.agent == file.agent}
    return Use(len(times), max(times.values(), default=None), index.oldest_chat.get(file.agent))


def changed_since_last_chat(index: ChatIndex, agent: Agent) -> dict[Path, str]:
    """A sentence for each file that the last chat in this folder had otherwise, if its agent records that."""
    starts = _starts(index, agent)
    if not starts:
        return {}
    last = starts[0]
    had: dict[Path, str] = {}
    with contextlib.suppress(OSError):
        positions = sorted(event.position for event in starts if event.transcript == last.transcript)
        had |= index.readers[agent.name].memory_at_start(last.transcript, positions)
    chat = f"The last chat, {age(time.time() - last.time)}, started"
    sent = {file.path: file for file in agent.files if file.is_sent and had}
    found = {path: f"{chat} with {path.name}, which does not load now." for path in had if path not in sent}
    for path, file in sent.items():
        now, then = "".join(agent.sent_lines(file)).split(), had.get(path, "").split()
        if now != (then if file.cut is None else then[: len(now)]):  # A warning follows the cut.
            found[path] = f"{chat} {'with another version of' if path in had else 'without'} {path.name}."
    return found


def loaded_since(index: ChatIndex, agent: Agent, since: float) -> set[Path]:
    """The files that chats in this folder have started with, if their agent records that."""
    found: set[Path] = set()
    for start in _starts(index, agent):
        if start.time > since:
            with contextlib.suppress(OSError):
                found.update(index.readers[agent.name].memory_at_start(start.transcript, [start.position]))
    return found


def _starts(index: ChatIndex, agent: Agent) -> list[CachedEvent]:
    return [e for e in index.cache.events([agent.project]) if e.kind == EventKind.STARTED and e.agent == agent.name]
