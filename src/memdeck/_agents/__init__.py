"""One package for each agent, with all that is known of it. Nothing outside names one."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from .agent import Agent
from .antigravity import Antigravity
from .bolt import Bolt
from .claude import ClaudeCode
from .codex import Codex
from .copilot import Copilot
from .cursor import Cursor
from .gemini import GeminiCli
from .opencode import OpenCode
from .qwen import QwenCode

AGENTS: dict[str, type[Agent]] = {
    agent.name: agent
    for agent in (GeminiCli, ClaudeCode, Bolt, Codex, Antigravity, Copilot, OpenCode, QwenCode, Cursor)
}


def store_lock(path: Path, token: str, recovering: bool) -> AbstractContextManager[None]:
    """Hold a lock that a plan names, by the protocol of the agent whose lock it is."""
    locks = (agent.store_lock(path, token, recovering) for agent in AGENTS.values())
    return next(filter(None, locks), nullcontext())
