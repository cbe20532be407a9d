"""The entry in Gemini CLI's settings that makes it start the bridge."""

import shutil

from ...._system.programs import OWN_COMMAND
from ...._text.structured import lookup, string, strings
from ...parts import BridgeEntry
from ..layout import Layout

_NAME = "memdeck"


def registration(layout: Layout) -> BridgeEntry:
    """Where it is registered, under whatever name, or else where it would be."""
    # From a virtual environment that is not on the PATH, Gemini CLI would not find the bare name.
    is_on_path = shutil.which(_NAME, path=layout.finder.env.variables.get("PATH", ""))
    command, *arguments = [_NAME] if is_on_path else OWN_COMMAND
    value = {"command": command, "args": [*arguments, "bridge"]}
    own = layout.folder / "settings.json"
    for name, server in layout.settings.merged("mcpServers").items():
        if name == _NAME or _starts_bridge(server):
            path = layout.settings.value_and_file("mcpServers", name)[1] or own
            return BridgeEntry(path, ("mcpServers", name), value, is_there=True)
    return BridgeEntry(own, ("mcpServers", _NAME), value, is_there=False)


def _starts_bridge(server: object) -> bool:
    words = [string(lookup(server, "command")), *strings(lookup(server, "args"))]
    return "bridge" in words and any(_NAME in word for word in words)
