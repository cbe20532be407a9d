"""Gemini CLI's settings, and whether it trusts a folder."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..._system import by_system
from ..._system.environment import is_below, real
from ..._system.files import is_for_administrators
from ..._system.paths import SEPARATORS, child_of, is_absolute, slashed
from ..._text.encoding import UTF8
from ..._text.structured import strings
from ..finder import Finder
from ..folders import marked_root
from ..memory import Verdict, not_loaded
from ..settings import Layer, LayeredSettings

DEFAULT_NAME = "GEMINI.md"
_SYSTEM_FOLDER = by_system(
    linux="/etc/gemini-cli", macos="/Library/Application Support/GeminiCli", windows=r"C:\ProgramData\gemini-cli"
)
_SYSTEM_SETTINGS = Path(_SYSTEM_FOLDER, "settings.json")
_EDITOR_FOLDERS = "GEMINI_CLI_IDE_WORKSPACE_PATH"
_HOME = rf"(?i)^(?:~(?=[{SEPARATORS}]|$)|%userprofile%)"
_FATAL = "Gemini CLI will not start until that is mended."


class Settings(LayeredSettings):
    def __init__(self, finder: Finder, folder: Path, runtime: Path) -> None:
        self._finder = finder
        env = finder.env
        system = env.path("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or _SYSTEM_SETTINGS
        defaults = env.path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or system.with_name("system-defaults.json")
        super().__init__([self._system(defaults), self._read(child_of(folder, "settings.json")), self._system(system)])
        rules_file = env.path("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or child_of(runtime, "trustedFolders.json")
        self.distrust = self._distrust(rules_file)
        if finder.disk.real(folder) != finder.project / ".gemini":
            own = self._read(finder.project / ".gemini/settings.json")
            if not self.distrust:
                self.layers.insert(2, own)
        names = [os.path.normpath(name.strip()) for name in self._strings("context", "fileName") if name.strip()]
        self.names = list(dict.fromkeys([*(slashed(name).lstrip("/") for name in names), DEFAULT_NAME]))
        self.is_flat = self._strings("context", "importFormat") == ["flat"]
        self.auto_memory = self.value("experimental", "autoMemory") is True
        markers = "context", "memoryBoundaryMarkers"
        self._markers = [".git"] if self.value(*markers) is None else self._strings(*markers)

    def boundary(self, start: Path) -> Path:
        """Where its walk up from `start` ends."""
        markers = [marker for marker in self._markers if not is_absolute(marker) and ".." not in marker]
        return marked_root(self._finder.disk, start, markers)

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

    def _strings(self, *keys: str) -> list[str]:
        return [self._expand(text) for text in strings(self.value(*keys))]

    def _expand(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            found = self._finder.env.variables.get(match[1] or match[2])
            return (found or match[3]) if match[3] is not None else match[0] if found is None else found

        return re.sub(r"\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})", value, text, flags=re.ASCII)

    def _read(self, path: Path) -> Layer:
        finder = self._finder
        encoding = finder.disk.read(path).encoding
        if encoding.bom or encoding.is_wide:
            saved = "with a byte order mark" if encoding.name == UTF8.name else f"as {encoding.name}"
            finder.report(f"{path}: it is saved {saved}. {_FATAL}")
        return Layer(path, finder.read_json(path, _FATAL, comments=True))

    def _system(self, path: Path) -> Layer:
        if not self._finder.disk.exists(path):
            return Layer(path, {})
        for part in (path, *path.parents, *real(path).parents):
            if not is_for_administrators(os.stat(part)):
                self._finder.report(f"{path}: Gemini CLI skips it, because {part} is not root's alone to write.")
                return Layer(path, {})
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
        rule, level = self._longest_rule(self._read(rules_file).values, rules_file)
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
            if len(rule) > len(best[0]) and is_below(self._finder.project, self._finder.disk.real(Path(covered))):
                best = rule, level
        return best
