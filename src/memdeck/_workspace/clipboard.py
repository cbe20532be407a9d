"""Put text on the system's clipboard."""

from __future__ import annotations

import subprocess

from .._disk.environment import Environment

# Each with the variable that says its display is there.
_TOOLS = (
    ("HOME", ["pbcopy"]),
    ("WAYLAND_DISPLAY", ["wl-copy"]),
    ("DISPLAY", ["xclip", "-selection", "clipboard"]),
    ("DISPLAY", ["xsel", "--input", "--clipboard"]),
)
COPIED = "It is on your clipboard."
SENT_TO_TERMINAL = "It was sent to your terminal's clipboard."


def copy_with_tool(text: str, env: Environment) -> bool:
    """False if there is no tool for it; a front end can then ask its terminal."""
    for variable, command in _TOOLS:
        if variable in env.variables:
            try:
                quiet = subprocess.DEVNULL
                subprocess.run(
                    command, input=text.encode(), env=env.variables, stdout=quiet, stderr=quiet, timeout=2, check=True
                )
            except (OSError, subprocess.SubprocessError):
                continue
            return True
    return False
