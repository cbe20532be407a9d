"""config.yaml: the theme and the keys. Format 1."""

from __future__ import annotations

import json
import re
from typing import Any

from .._disk.content import Content
from .._disk.draft import Draft
from .._disk.environment import Environment
from .._disk.view import Disk
from .._model.errors import Refusal
from .._model.plan import Plan, Purpose
from .._model.structured import require_version, string, yaml_mapping
from .._model.text import newline_of, terminated
from .keys import Keymap
from .theme import DEFAULT, default_theme, load_theme

VERSION = 1


class Config:
    """Whatever is wrong is listed in `problems`, and the default stands in for it."""

    def __init__(self, env: Environment) -> None:
        self.path = env.config_folder / "config.yaml"
        self.problems: list[str] = []
        try:
            settings = _settings(Content.read(self.path))
        except ValueError as error:
            settings = {}
            self.problems.append(f"{self.path} is not used: {error}.")
        keys = settings.get("keys") or {}
        self.keymap = Keymap(keys if isinstance(keys, dict) else {})
        faults = [f"there is no setting named {name}" for name in settings if name not in ("version", "theme", "keys")]
        faults += self.keymap.problems if isinstance(keys, dict) else ["keys is not a mapping"]
        self.problems += [f"{self.path}: {'; '.join(faults)}."] if faults else []
        try:
            self.theme = load_theme(string(settings.get("theme")) or DEFAULT, env)
        except ValueError as error:
            self.theme = default_theme()
            self.problems.append(f"{error}.")

    def remembering(self, theme: str) -> Plan:
        """Only the theme's line changes, so the user's comments stay."""
        draft = Draft(Disk())
        text = terminated(draft.text(self.path) or f"version: {VERSION}")
        line = f"theme: {theme if re.fullmatch(r'[A-Za-z][A-Za-z0-9_-]*', theme) else json.dumps(theme)}"
        edited, found = re.subn(r"(?m)^theme:[^#\r\n]*?(?=\s*(#|\r?$))", lambda _: line, text)
        edited += "" if found else line + newline_of(text)
        try:
            if yaml_mapping(edited) != {**yaml_mapping(text), "theme": theme}:
                raise ValueError("its theme is not on a line of its own")
            require_version(yaml_mapping(edited), VERSION)
        except ValueError as error:
            raise Refusal(f"The theme is not saved in {self.path}: {error}.") from None
        draft.write(self.path, edited, Purpose.OWN)
        return draft.plan("Choose a theme")


def _settings(content: Content) -> dict[str, Any]:
    if content.problem:
        raise ValueError(content.problem)
    settings = yaml_mapping(content.text) if content.exists else {}
    require_version(settings, VERSION)
    return settings
