"""config.yaml: the theme and the keys. Format 1."""

from __future__ import annotations

from typing import Any

from .._disk.environment import Environment
from .._disk.reading import read_content
from .._model.content import Content
from .._model.structured import require_version, string, yaml_mapping
from .keys import Keymap
from .theme import DEFAULT, default_theme, load_theme

VERSION = 1


class Config:
    """Whatever is wrong is listed in `problems`, and the default stands in for it."""

    def __init__(self, env: Environment) -> None:
        self.path = env.config_folder / "config.yaml"
        self.problems: list[str] = []
        try:
            settings = _settings(read_content(self.path))
        except ValueError as error:
            settings = {}
            self.problems.append(f"{self.path} is not used: {error}.")
        keys = settings.get("keys") or {}
        self.keymap = Keymap(keys if isinstance(keys, dict) else {})
        faults = [f"there is no setting named {name}" for name in settings if name not in ("version", "theme", "keys")]
        faults += self.keymap.problems if isinstance(keys, dict) else ["keys is not a mapping"]
        if faults:
            self.problems.append(f"{self.path}: {'; '.join(faults)}.")
        try:
            self.theme = load_theme(string(settings.get("theme")) or DEFAULT, env)
        except ValueError as error:
            self.theme = default_theme()
            self.problems.append(f"{error}.")


def _settings(content: Content) -> dict[str, Any]:
    if content.problem:
        raise ValueError(content.problem)
    settings = yaml_mapping(content.text) if content.exists else {}
    require_version(settings, VERSION)
    return settings
