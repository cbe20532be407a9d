"""The entry in Gemini CLI's settings that makes it start the bridge."""

import shutil
import sys

from ...._disk.draft import Draft
from ...._text.structured import lookup, string, strings
from ...parts import Setup
from ...settings import write_setting
from ..layout import Layout

_NAME = "memdeck"


def registration(layout: Layout) -> Setup | None:
    """The edit that registers the bridge; None if it is registered already, under whatever name."""
    if any(name == _NAME or _starts_bridge(server) for name, server in layout.settings.merged("mcpServers").items()):
        return None
    path = layout.folder / "settings.json"

    def write(draft: Draft) -> None:
        # From a virtual environment that is not on the PATH, Gemini CLI would not find the bare name.
        is_on_path = shutil.which(_NAME, path=layout.finder.env.variables.get("PATH", ""))
        command, *arguments = [_NAME] if is_on_path else [sys.executable, "-P", "-m", _NAME]
        entry = {"command": command, "args": [*arguments, "bridge"]}
        write_setting(draft, path, ("mcpServers", _NAME), entry, comments=True)
        draft.warnings.append("A Gemini CLI that is running has to be restarted once, to start the bridge.")

    return Setup("Register the bridge with Gemini CLI", "It then reloads by itself when its memory changes.", write)


def _starts_bridge(server: object) -> bool:
    words = [string(lookup(server, "command")), *strings(lookup(server, "args"))]
    return "bridge" in words and any(_NAME in word for word in words)
