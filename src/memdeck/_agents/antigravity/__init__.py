"""Antigravity, as measured on the engine in its SDK 0.1.22. Its CLI has never been run."""

from .agent import Antigravity

__all__ = ["Antigravity"]
