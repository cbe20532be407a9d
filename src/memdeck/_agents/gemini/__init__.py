"""Gemini CLI, as measured on 0.72.0."""

from .agent import GeminiCli

__all__ = ["GeminiCli"]
