"""Bolt, as read from its source around version 1.20. It has never been run against memdeck."""

from .agent import Bolt

__all__ = ["Bolt"]
