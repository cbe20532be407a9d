"""Claude Code, as measured on 2.1.358."""

from .agent import ClaudeCode

__all__ = ["ClaudeCode"]
