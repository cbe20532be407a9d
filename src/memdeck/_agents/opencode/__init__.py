"""OpenCode, as measured with version 1.19.5."""

from .agent import OpenCode

__all__ = ["OpenCode"]
