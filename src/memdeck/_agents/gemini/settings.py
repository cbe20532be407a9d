"""Gemini CLI's settings, and whether it trusts a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..._system import by_system
from ..._system.environment import is_below, real
from ..._system.files import is_for_administrators
from ..._system.paths import SEPARATORS, is_absolute, slashed
from ..._text.encoding import UTF8
from ..._text.structured import lookup, strings
from ..finder import Finder
from ..memory import Verdict, not_loaded

DEFAULT_NAME = "GEMINI.md"
_SYSTEM_FOLDER = by_system(
    linux="/etc/gemini-cli", macos="/Library/Application Support/GeminiCli", windows=r"C:\ProgramData\gemini-cli"
)
_EDITOR_FOLDERS = "GEMINI_CLI_IDE_WORKSPACE_PATH"
_HOME = rf"(?i)^(?:~(?=[{SEPARATORS}]|$)|%userprofile%)"
_FATAL = "Gemini CLI will not start until that is mended."


class Settings:
    def __init__(self, finder: Finder, folder: Path, runtime: Path) -> None:
        self._finder = finder
        env = finder.env
        system = env.path("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or Path(_SYSTEM_FOLDER, "settings.json")
        defaults = env.path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or system.with_name("system-defaults.json")
        self._layers = [self._system(defaults), self._read(folder / "settings.json"), self._system(system)]
        self.distrust = self._distrust(env.path("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or runtime / "trustedFolders.json")
        if finder.disk.real(folder) != finder.project / ".gemini":
            own = self._read(finder.project / ".gemini/settings.json")
            self._layers.insert(2, {} if self.distrust else own)
        names = [os.path.normpath(name.strip()) for name in self._strings("context", "fileName") if name.strip()]
        self.names = list(dict.fromkeys([*(slashed(name).lstrip("/") for name in names), DEFAULT_NAME]))
        self.is_flat = self._strings("context", "importFormat") == ["flat"]
        self.auto_memory = self.value("experimental", "autoMemory") is True
        markers = "context", "memoryBoundaryMarkers"
        self._markers = [".git"] if self.value(*markers) is None else self._strings(*markers)

    def boundary(self, start: Path) -> Path:
        """The nearest folder at or above `start` that holds a boundary marker; with none, `start`."""
        markers = [marker for marker in self._markers if not is_absolute(marker) and ".." not in marker]
        exists = self._finder.disk.exists
        return next((above for above in (start, *start.parents) if any(exists(above / m) for m in markers)), start)

    @property
    def untrusted(self) -> Verdict | None:
        return not_loaded(f"This folder is not trusted: {self.distrust}.", "untrusted") if self.distrust else None

    def added_folders(self) -> dict[Path, str]:
        """Those whose files load like the launch folder's, each with what it is."""
        finder = self._finder
        found = {}
        for written in self.from_every_file("context", "includeDirectories"):
            folder = finder.project / re.sub(_HOME, lambda _: str(finder.env.home), self._expand(written))
            found[folder] = "a folder of context.includeDirectories"
        for written in filter(str.strip, finder.env.variables.get(_EDITOR_FOLDERS, "").split(os.pathsep)):
            found.setdefault(finder.project / written, f"a folder of the editor's workspace ({_EDITOR_FOLDERS})")
        for folder, place in found.items():
            if not self._is_folder(folder):
                finder.report(f"{folder}: {place} is missing. `gemini -p` stops at that, and its app shows an error.")
        for written in self._strings("general", "plan", "directory")[:1]:
            plans = finder.project / written
            if self.value("general", "plan", "enabled") is not False and is_below(real(plans), finder.project):
                found.setdefault(plans, "the folder of general.plan.directory")
        return {real(folder): place for folder, place in found.items() if self._is_folder(folder)}

    def _is_folder(self, path: Path) -> bool:
        return self._finder.disk.exists(path) and os.path.isdir(path)

    def mcp_servers(self) -> dict[str, Any]:
        found = (layer.get("mcpServers") for layer in self._layers)
        return {name: server for servers in found if isinstance(servers, dict) for name, server in servers.items()}

    def from_every_file(self, *keys: str) -> list[str]:
        """For the lists that add up across the files."""
        return [text for layer in self._layers for text in strings(lookup(layer, *keys))]

    def value(self, *keys: str) -> Any:
        return next((value for layer in reversed(self._layers) if (value := lookup(layer, *keys)) is not None), None)

    def _strings(self, *keys: str) -> list[str]:
        return [self._expand(text) for text in strings(self.value(*keys))]

    def _expand(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            found = self._finder.env.variables.get(match[1] or match[2])
            return (found or match[3]) if match[3] is not None else match[0] if found is None else found

        return re.sub(r"\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})", value, text, flags=re.ASCII)

    def _read(self, path: Path) -> dict[str, Any]:
        finder = self._finder
        encoding = finder.disk.read(path).encoding
        if encoding.bom or encoding.is_wide:
            saved = "with a byte order mark" if encoding.name == UTF8.name else f"as {encoding.name}"
            finder.report(f"{path}: it is saved {saved}. {_FATAL}")
        return finder.read_json(path, _FATAL, lambda path: finder.disk.json(path, comments=True))

    def _system(self, path: Path) -> dict[str, Any]:
        if not self._finder.disk.exists(path):
            return {}
        for part in (path, *path.parents, *real(path).parents):
            if not is_for_administrators(os.stat(part)):
                self._finder.report(f"{path}: Gemini CLI skips it, because {part} is not root's alone to write.")
                return {}
        return self._read(path)

    def _distrust(self, rules_file: Path) -> str:
        """Why the project is not trusted; empty if it is."""
        variables = self._finder.env.variables
        if variables.get("GEMINI_RESTRICTED_MODE") == "true":
            return "GEMINI_RESTRICTED_MODE is true"
        if variables.get("GEMINI_CLI_TRUST_WORKSPACE") in ("true", "false"):
            return "" if variables["GEMINI_CLI_TRUST_WORKSPACE"] == "true" else "GEMINI_CLI_TRUST_WORKSPACE is false"
        if self.value("security", "folderTrust", "enabled") is False:
            return ""
        rule, level = self._longest_rule(self._read(rules_file), rules_file)
        if level == "DO_NOT_TRUST":
            return f"{rules_file.name} marks {rule} as DO_NOT_TRUST"
        return "" if level else f"{rules_file.name} does not list it"

    def _longest_rule(self, rules: Mapping[str, Any], rules_file: Path) -> tuple[str, str]:
        best = "", ""
        for written, level in rules.items():
            if level not in ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST") or "\0" in written:
                self._finder.report(f"{rules_file}: {level!r} is not a trust level. {_FATAL}")
                continue
            rule = os.path.normpath(self._finder.project / written)
            covered = os.path.dirname(rule) if level == "TRUST_PARENT" else rule
            if len(rule) > len(best[0]) and is_below(self._finder.project, self._finder.disk.real(covered)):
                best = rule, level
        return best
