"""One package for each agent: where its files are, what loads and why. They only read."""

from .agent import Agent
from .bolt import Bolt
from .claude import ClaudeCode
from .gemini import GeminiCli

AGENTS: dict[str, type[Agent]] = {agent.name: agent for agent in (GeminiCli, ClaudeCode, Bolt)}
