"""Claude Code's settings, and the edit that switches auto memory."""

import copy
import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from ..._disk.repository import main_checkout
from ..._system import by_system
from ..._system.paths import is_absolute, slashed
from ..._text.structured import lookup, string, strings
from ..finder import Finder
from ..memory import Verdict, not_loaded
from ..parts import Switch
from ..settings import Layer, LayeredSettings, write_setting
from .patterns import Denials, Exclusions
from .validity import invalid_values, require_valid

MANAGED_FOLDER = Path(
    by_system(
        linux="/etc/claude-code",
        macos="/Library/Application Support/ClaudeCode",
        windows=r"C:\Program Files\ClaudeCode",
    )
)
_DISABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_ENABLED = "autoMemoryEnabled"
_LOCAL = "settings.local.json"
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


class Settings(LayeredSettings):
    def __init__(self, finder: Finder, config: Path) -> None:
        self._finder = finder
        self.config = config
        self._user = config / "settings.json"
        self.managed_folder = MANAGED_FOLDER
        self._managed = LayeredSettings([Layer(path, self._read_managed(path)) for path in self._managed_paths()])
        self.checkout = main_checkout(finder.project)
        local = [folder / ".claude" / _LOCAL for folder in (finder.project, self.checkout)]
        paths = [self._user, finder.project / ".claude/settings.json", *local]
        self._void: dict[Path, str] = {}
        super().__init__([*(Layer(path, self._read(path)) for path in dict.fromkeys(paths)), *self._managed.layers])
        self.bare = self._switched_off_by("CLAUDE_CODE_SIMPLE") or self._switched_off_by("CLAUDE_CODE_SAFE_MODE")
        self.loads_nothing = self.bare or self._switched_off_by("CLAUDE_CODE_DISABLE_CLAUDE_MDS")
        plugins = LayeredSettings([self.layers[0], *self._managed.layers]).merged("pluginConfigs")
        modes = [lookup(plugins, f"{p}agents-md@builtin", "options", "instructionFiles") for p in ("", "cc-plugin-")]
        self.instruction_files = string(modes[0] or modes[1])
        self.exclusions = Exclusions(self.from_every_file("claudeMdExcludes"))
        self.denied = set(self.from_every_file("permissions", "deny"))
        anchored = (
            (rule, config if path == self._user else finder.project)
            for path, values in self.layers
            for rule in strings(lookup(values, "permissions", "deny"))
        )
        self.denials = Denials(anchored, finder.project, finder.env.home)

    def _read(self, path: Path) -> dict[str, Any]:
        content = self._finder.disk.read(path)
        if not content.error and not content.text.strip():
            return {}
        try:
            require_valid(layer := self._finder.disk.json(path))
        except ValueError as error:
            self._void[path] = str(error)
            self._finder.report(f"{path}: {error}. Claude Code ignores the whole file.")
            return {}
        return layer

    def _managed_paths(self) -> list[Path]:
        parts = self.managed_folder / "managed-settings.d"
        names = (name for name in self._finder.disk.names(parts) if name.endswith(".json") and name[0] != ".")
        return [self.managed_folder / "managed-settings.json", *(parts / name for name in names)]

    def _read_managed(self, path: Path) -> dict[str, Any]:
        """Here an invalid value does not take the rest of the file with it."""
        content = self._finder.disk.read(path)
        if not content.error and not content.text.strip():
            return {}
        layer = copy.deepcopy(self._finder.read_json(path, "Claude Code will not start until that is mended."))
        for (*above, key), cause in list(invalid_values(layer)):
            self._finder.report(f"{path}: {cause}. Claude Code ignores that setting.")
            lookup(layer, *above).pop(key, None)
        return layer

    def managed_text(self) -> tuple[str, Path | None]:
        """Instructions that are written in the managed settings themselves, and the file that has them."""
        text, path = self._managed.value_and_file("claudeMd")
        return string(text), path

    def hooks_mention(self, text: str) -> bool:
        return any(text in json.dumps(values.get("hooks")) for _, values in self.layers)

    def why_no_hooks(self) -> str:
        """Empty if the user's own hooks run."""
        if self._user in self._void:
            return f"Claude Code ignores {self._user}, because {self._void[self._user]}."
        is_off, path = self.value_and_file("disableAllHooks")
        return f"Claude Code runs no hook while disableAllHooks is true in {path}." if is_off is True else ""

    def _variable(self, name: str) -> tuple[str, Path | None]:
        value, path = self.value_and_file("env", name)
        return str(self._finder.env.variables.get(name, "") if value is None else value).strip().lower(), path

    def _switched_off_by(self, name: str) -> Verdict | None:
        value, path = self._variable(name)
        return not_loaded(f"{name} is set in {path or 'the environment'}.", "switched off") if value in _YES else None

    @cached_property
    def state_file(self) -> Path:
        return (self._finder.env.path("CLAUDE_CONFIG_DIR") or self._finder.env.home) / ".claude.json"

    @cached_property
    def external_imports_approved(self) -> bool:
        state = self._finder.disk.json_or_empty(self.state_file)
        return lookup(state, "projects", slashed(self.checkout), "hasClaudeMdExternalIncludesApproved") is True

    def memory_directory(self) -> Path | None:
        written = slashed(string(self.value("autoMemoryDirectory")))
        if written.startswith("~/") and os.path.normpath(written[2:]).split(os.sep)[0] not in (".", ".."):
            written = f"{self._finder.env.home}/{written[2:]}"
        is_a_root = not os.path.splitdrive(written)[1].strip("/")
        return Path(os.path.abspath(written)) if is_absolute(written) and not is_a_root else None

    def auto_memory(self) -> Switch:
        """The switch for auto memory. It is flipped in the file that decides it now, else in the user's."""
        value, path = self._variable(_DISABLE)
        if value in (*_YES, *_NO):
            is_on, reason = value in _NO, f"{_DISABLE} is {value} in {path or 'the environment'}."
            # Only in the user's own files: the shared one is the team's, and a shell's variable is in no file of ours.
            is_own = path == self._user or (path is not None and path.name == _LOCAL)
            return self._switch(is_on, reason, path if is_own else None, ("env", _DISABLE), "1" if is_on else "0")
        value, path = self.value_and_file(_ENABLED)
        is_on = value is not False
        reason = f"{_ENABLED} is {json.dumps(value)} in {path}." if path else "That is the default."
        if self._user in self._void and not path:
            return Switch("Auto memory", is_on, f"Claude Code ignores {self._user}, because {self._void[self._user]}.")
        writable = None if self._managed.value(_ENABLED) is not None else path or self._user
        return self._switch(is_on, reason, writable, (_ENABLED,), not is_on)

    def _switch(self, is_on: bool, reason: str, path: Path | None, keys: tuple[str, ...], other: object) -> Switch:
        if path is None:
            return Switch("Auto memory", is_on, reason)
        return Switch("Auto memory", is_on, reason, lambda draft: write_setting(draft, path, keys, other))
