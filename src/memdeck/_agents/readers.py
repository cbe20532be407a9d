"""Which reader each agent's transcripts need."""

from __future__ import annotations

from .agent import Agent
from .claude.agent import ClaudeCode
from .claude.transcripts import Chats as ClaudeChats
from .gemini.agent import GeminiCli
from .gemini.transcripts import Chats as GeminiChats
from .transcripts import Transcripts


def transcripts_of(agent: Agent) -> Transcripts | None:
    if isinstance(agent, GeminiCli):
        return GeminiChats(agent._layout)
    return ClaudeChats(agent.config, agent.settings.checkout, agent.env.home) if isinstance(agent, ClaudeCode) else None
