"""Claude Code's settings, and the edit that switches auto memory."""

from __future__ import annotations

import json
import os
import re
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from ..._disk.draft import Draft
from ..._disk.repository import main_checkout
from ..._model.errors import Refusal
from ..._model.structured import json_object, lookup, string, strings
from ..._model.text import newline_of
from ..finder import Finder
from ..parts import Switch

MANAGED_FOLDER = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")
_DISABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_ENABLED = "autoMemoryEnabled"
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


class Settings:
    def __init__(self, finder: Finder, config: Path) -> None:
        self._finder = finder
        self.config = config
        self._user = config / "settings.json"
        self._managed = MANAGED_FOLDER / "managed-settings.json"
        self.checkout = main_checkout(finder.project)
        local = [folder / ".claude/settings.local.json" for folder in (finder.project, self.checkout)]
        paths = [self._user, finder.project / ".claude/settings.json", *local, self._managed]
        self._layers = {
            path: finder.read_json(path, "Claude Code ignores the whole file.", self._read) for path in paths
        }
        self.loads_nothing = self._variable("CLAUDE_CODE_DISABLE_CLAUDE_MDS")[0] in _YES
        plugins = lookup(self._layers[self._user], "pluginConfigs")
        modes = [lookup(plugins, f"{p}agents-md@builtin", "options", "instructionFiles") for p in ("", "cc-plugin-")]
        self.instruction_files = string(modes[0] or modes[1])
        patterns = [pattern for layer in self._layers.values() for pattern in strings(layer.get("claudeMdExcludes"))]
        self._exclusions = {pattern: _compiled(pattern) for pattern in patterns}

    def _read(self, path: Path) -> dict[str, Any]:
        content = self._finder.disk.read(path)
        if not content.error and not content.text.strip():
            return {}
        layer = self._finder.disk.json(path)
        excludes = layer.get("claudeMdExcludes", [])
        if not isinstance(excludes, list) or not all(isinstance(pattern, str) for pattern in excludes):
            raise ValueError("claudeMdExcludes is not a list of strings")
        return layer

    def _winner(self, *keys: str) -> tuple[Any, Path | None]:
        found = ((lookup(layer, *keys), path) for path, layer in reversed(self._layers.items()))
        return next((pair for pair in found if pair[0] is not None), (None, None))

    def _variable(self, name: str) -> tuple[str, Path | None]:
        value, path = self._winner("env", name)
        return str(self._finder.env.variables.get(name, "") if value is None else value).strip().lower(), path

    def exclusion(self, *paths: Path) -> str:
        """The pattern that excludes one of the paths, if any does."""
        return next((text for text, glob in self._exclusions.items() if any(glob.fullmatch(str(p)) for p in paths)), "")

    @cached_property
    def state_file(self) -> Path:
        return (self._finder.env.path("CLAUDE_CONFIG_DIR") or self._finder.env.home) / ".claude.json"

    @cached_property
    def external_imports_approved(self) -> bool:
        state = self._finder.disk.json_or_empty(self.state_file)
        return lookup(state, "projects", str(self.checkout), "hasClaudeMdExternalIncludesApproved") is True

    def memory_directory(self) -> Path | None:
        written = string(self._winner("autoMemoryDirectory")[0])
        if written.startswith("~/") and os.path.normpath(written[2:]).split("/")[0] not in (".", ".."):
            written = f"{self._finder.env.home}/{written[2:]}"
        return Path(os.path.normpath(written)) if written.startswith("/") and written.strip("/") else None

    def auto_memory(self) -> Switch:
        value, path = self._variable(_DISABLE)
        if value in (*_YES, *_NO):
            return Switch("Auto memory", value in _NO, f"{_DISABLE} is {value} in {path or 'the environment'}.")
        value, path = self._winner(_ENABLED)
        if path is None:
            return Switch("Auto memory", True, "No setting turns it off.", self._flip)
        reason = f"{_ENABLED} is {json.dumps(value)} in {path}."
        return Switch("Auto memory", value is not False, reason, None if path == self._managed else self._flip)

    def _flip(self, draft: Draft) -> None:
        """In the file that decides it now, else in the user's. Only that value's characters change."""
        switch = self.auto_memory()
        path = self._winner(_ENABLED)[1] or self._user
        text = draft.text(path) or ""
        text = text if text.strip() else "{}\n"
        try:
            wanted = {**json_object(text), _ENABLED: not switch.is_on}
        except ValueError as error:
            raise Refusal(f"Cannot edit {path}: {error}.") from None
        entry = f'"{_ENABLED}": {json.dumps(not switch.is_on)}'
        newline, opening = newline_of(text), text.index("{") + 1
        indent = re.match(r"\s*", text[opening:])
        spacing = indent[0] if indent and len(wanted) > 1 else f"{newline}  "
        inserted = text[:opening] + spacing + entry + ("," if len(wanted) > 1 else newline) + text[opening:]
        matches = re.finditer(rf'"{_ENABLED}"\s*:\s*(true|false|null)', text)
        candidates = [*(text[: match.start()] + entry + text[match.end() :] for match in matches), inserted]
        edited = next((candidate for candidate in candidates if json_object(candidate) == wanted), None)
        if edited is None:
            raise Refusal(f"Cannot edit {path}: {_ENABLED} is neither true nor false there.")
        draft.write(path, edited)


def _compiled(glob: str) -> re.Pattern[str]:
    """`**` crosses folders, hidden ones too; braces and character classes work."""
    simple = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts, depth = [], 0
    for token in re.findall(r"(?:\*\*/)+|\*+|\[[^\]/]+\]|\\.|.", glob, re.DOTALL):
        if token[0] in "*?":
            parts.append(simple[token[-3:] if token.endswith("/") else token[:2]])
        elif token == "{" or (token in ",}" and depth):
            depth += {"{": 1, "}": -1}.get(token, 0)
            parts.append({"{": "(?:", ",": "|", "}": ")"}[token])
        elif len(token) > 2:
            parts.append("[" + re.sub(r"^!", "^", token[1:-1]).replace("[", r"\[") + "]")
        else:
            parts.append(re.escape(token[-1]))
    try:
        return re.compile("".join(parts))
    except re.error:
        return re.compile(re.escape(glob))
