"""One package for each agent, with all that is known of it. Nothing outside names one."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pathlib import Path

from .agent import Agent
from .known import KNOWN


class _Agents(Mapping[str, type[Agent]]):
    """Each is imported when it is first asked for. Together they are 60 modules, and most people use one or two."""

    def __getitem__(self, name: str) -> type[Agent]:
        kind: type[Agent] = getattr(import_module(KNOWN[name].module, __name__), KNOWN[name].class_name)
        return kind

    def __iter__(self) -> Iterator[str]:
        return iter(KNOWN)

    def __len__(self) -> int:
        return len(KNOWN)


AGENTS = _Agents()


def store_lock(path: Path, token: str, recovering: bool) -> AbstractContextManager[None]:
    """Hold a lock that a plan names, by the protocol of the agent whose lock it is."""
    locks = (agent.store_lock(path, token, recovering) for agent in AGENTS.values())
    return next(filter(None, locks), nullcontext())
