"""The theme and the keys that config.yaml asks for."""

from .._core.config_file import SETTINGS, config_path, read_settings
from .._system.environment import Environment
from .._text.structured import string
from .keys import Keymap
from .theme import DEFAULT, default_theme, load_theme


class Config:
    """Whatever is wrong is listed in `problems`, and the default stands in for it."""

    def __init__(self, env: Environment) -> None:
        self.path = config_path(env)
        self.problems: list[str] = []
        try:
            settings = read_settings(env)
        except ValueError as error:
            settings = {}
            self.problems.append(f"{self.path} is not used: {error}.")
        keys = settings.get("keys") or {}
        self.keymap = Keymap(keys if isinstance(keys, dict) else {})
        faults = [f"there is no setting named {name}" for name in settings if name not in SETTINGS]
        faults += self.keymap.problems if isinstance(keys, dict) else ["keys is not a mapping"]
        if faults:
            self.problems.append(f"{self.path}: {'; '.join(faults)}.")
        try:
            self.theme = load_theme(string(settings.get("theme")) or DEFAULT, env)
        except ValueError as error:
            self.theme = default_theme()
            self.problems.append(f"{error}.")
