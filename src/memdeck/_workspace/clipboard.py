"""Put text on the system's clipboard."""

from __future__ import annotations

from .._disk.environment import Environment
from .._system import copy_to_clipboard

COPIED = "It is on your clipboard."
SENT_TO_TERMINAL = "It was sent to your terminal's clipboard."


def copy_with_tool(text: str, env: Environment) -> bool:
    """False if there is no tool for it; a front end can then ask its terminal."""
    return copy_to_clipboard(text, env.variables)
