"""Qwen Code's settings, and whether it trusts a folder."""

import json
import os
from pathlib import Path

from ..._system import by_system
from ..._system.environment import is_below, real
from ..._text.structured import string, strings
from ..finder import Finder
from ..memory import Verdict, not_loaded
from ..parts import Switch
from ..settings import Layer, LayeredSettings, write_setting

_SYSTEM_FOLDER = by_system(
    linux="/etc/qwen-code", macos="/Library/Application Support/QwenCode", windows=r"C:\ProgramData\qwen-code"
)
_MEMORY = "memory", "enableManagedAutoMemory"


class Settings(LayeredSettings):
    def __init__(self, finder: Finder, config: Path) -> None:
        self._finder = finder
        self._user = config / "settings.json"
        self._system = finder.env.path("QWEN_CODE_SYSTEM_SETTINGS_PATH") or Path(_SYSTEM_FOLDER, "settings.json")
        super().__init__([self._read(self._user), self._read(self._system)])
        self.untrusted = self._distrust(config / "trustedFolders.json")
        if not self.untrusted:
            self.layers.insert(1, self._read(finder.project / ".qwen/settings.json"))
        named = [name.strip() for name in strings(self.value("context", "fileName")) if name.strip()]
        self.names = named or ["QWEN.md", "AGENTS.md"]

    def _read(self, path: Path) -> Layer:
        return Layer(path, self._finder.read_json(path, "memdeck takes Qwen Code's defaults.", comments=True))

    def _distrust(self, rules: Path) -> Verdict | None:
        """The rule for the deepest folder decides, and at a tie the one that distrusts."""
        if self.value("security", "folderTrust", "enabled") is not True:
            return None
        covering = []
        for written, level in self._read(rules).values.items():
            if string(written) and level in ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"):
                folder = real(os.path.dirname(written) if level == "TRUST_PARENT" else written)
                if is_below(self._finder.project, folder):
                    covering.append((len(folder.parts), level == "DO_NOT_TRUST"))
        if covering and not max(covering)[1]:
            return None
        return not_loaded(f"Folder trust is on, and {rules.name} does not trust this folder.", "untrusted")

    def switch(self) -> Switch:
        """It is flipped in the file that decides it now, else in the user's."""
        value, path = self.value_and_file(*_MEMORY)
        reason = f"{'.'.join(_MEMORY)} is {json.dumps(value)} in {path}." if path else "No setting turns it off."
        switch = Switch("Auto memory", value is not False, reason)
        if path == self._system:
            return switch
        return switch._replace(
            flip=lambda draft: write_setting(draft, path or self._user, _MEMORY, value is False, comments=True)
        )

    @property
    def memory_off(self) -> Verdict | None:
        switch = self.switch()
        return None if switch.is_on else not_loaded(f"Auto memory is off: {switch.reason}", "memory is off")

    @property
    def team_memory_off(self) -> Verdict | None:
        forced = self._finder.env.variables.get("QWEN_CODE_MEMORY_TEAM")
        if forced == "1" or (forced != "0" and self.value("memory", "enableTeamMemory") is True):
            return self.untrusted
        return not_loaded("Team memory is off. memory.enableTeamMemory turns it on.", "memory is off")
