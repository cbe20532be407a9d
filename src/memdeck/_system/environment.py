"""The home folder and the environment, read once and passed down."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import platformdirs

from . import IS_WINDOWS
from .paths import real_path

_NEEDED_VARIABLES = ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP") if IS_WINDOWS else ("PATH",)


class Environment(NamedTuple):
    home: Path
    variables: Mapping[str, str]
    state_folder: Path
    config_folder: Path
    encoding: str = ""  # Of files that are not UTF-8, if the user has named it.

    @classmethod
    def current(cls) -> Environment:
        def ours(variable: str, default: Path) -> Path:
            # The XDG variables count on macOS and Windows too.
            base = os.environ.get(variable, "")
            return Path(base, "memdeck") if os.path.isabs(base) else default

        state = ours("XDG_STATE_HOME", platformdirs.user_state_path("memdeck", appauthor=False))
        config = ours("XDG_CONFIG_HOME", platformdirs.user_config_path("memdeck", appauthor=False))
        return cls(Path(os.path.abspath(Path.home())), dict(os.environ), real(state), config)

    @classmethod
    def inside(cls, home: Path, **variables: str) -> Environment:
        """One that knows nothing outside `home`."""
        known = {name: os.environ.get(name, "") for name in _NEEDED_VARIABLES}
        known |= {"HOME": str(home), "TMPDIR": str(home), "TMUX_TMPDIR": str(home), **variables}
        return cls(home, known, home / ".local/state/memdeck", home / ".config/memdeck")

    def path(self, variable: str) -> Path | None:
        value = self.variables.get(variable)
        return Path(os.path.abspath(value)) if value else None

    @property
    def temporary_folder(self) -> Path:
        return next(filter(None, map(self.path, ("TMPDIR", "TEMP", "TMP"))), Path("/tmp"))

    def temporary_files(self, pattern: str) -> list[Path]:
        """Those in the folder for temporary files that match, and that this user may read."""
        return [path for path in self.temporary_folder.glob(pattern) if os.access(path, os.R_OK)]


def real(path: Path | str) -> Path:
    """With links resolved, as far as the path exists."""
    return Path(real_path(path))


def is_below(path: Path, folder: Path) -> bool:
    """True for the folder itself too."""
    return f"{os.path.normcase(path)}{os.sep}".startswith(os.path.normcase(folder).rstrip(os.sep) + os.sep)
