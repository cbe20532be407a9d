"""Codex CLI, as measured on 0.177.3."""

from .agent import Codex

__all__ = ["Codex"]
