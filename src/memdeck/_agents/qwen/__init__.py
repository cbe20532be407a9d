"""Qwen Code, as measured with version 0.24.4."""

from .agent import QwenCode

__all__ = ["QwenCode"]
