"""Codex CLI's settings, and whether it trusts a folder."""

import os
import re
from pathlib import Path
from typing import Any

from ..._disk.content import Content
from ..._disk.repository import main_checkout
from ..._system import by_system
from ..._system.environment import real
from ..._system.paths import is_absolute, slashed
from ..._text.encoding import newline_of
from ..._text.structured import string, strings
from ..finder import Finder
from ..folders import folders_up, marked_root
from ..settings import Layer, LayeredSettings

NAME, OVERRIDE = "AGENTS.md", "AGENTS.override.md"
_DEFAULT_CAP = 32_768
SYSTEM = Path(by_system(linux="/etc/codex", macos="/etc/codex", windows=r"C:\ProgramData\OpenAI\Codex"), "config.toml")


class Settings(LayeredSettings):
    def __init__(self, finder: Finder, home: Path) -> None:
        self._finder = finder
        self.home = home
        self.file = home / "config.toml"
        super().__init__([self._read(SYSTEM), self._read(self.file)])
        project, checkout = finder.project, main_checkout(finder.project)
        markers = self.value("project_root_markers")
        root = marked_root(finder.disk, project, [".git"] if markers is None else strings(markers))
        self.folders = folders_up(project, root)[::-1]
        # A folder is trusted by its own entry or its root's. One further up, or in between, says nothing.
        trusted = [f for f in self.folders if self._trust(f, root, checkout)[1] == "trusted"]
        self.layers += [self._read(f / ".codex/config.toml") for f in trusted if f / ".codex" != real(home)]
        entry, level = self._trust(project, checkout, any_entry=True)
        self.untrusted = entry if level == "untrusted" else None
        cap = self.value("project_doc_max_bytes")
        self.cap: int = _DEFAULT_CAP if cap is None else cap
        fallbacks = (slashed(name.strip()) for name in strings(self.value("project_doc_fallback_filenames")))
        self.names = list(dict.fromkeys([OVERRIDE, NAME, *(name for name in fallbacks if name and "/" not in name)]))

    def folder(self, key: str) -> Path | None:
        written = slashed(string(self.value(key)))
        if written.startswith("~/"):
            return self._finder.env.home / written[2:]
        return self.home / written if written else None

    def listed_projects(self) -> list[Path]:
        listed = self.layers[1].values.get("projects")
        return [Path(path) for path in strings(list(listed)) if is_absolute(path)] if isinstance(listed, dict) else []

    def _trust(self, *folders: Path, any_entry: bool = False) -> tuple[Path | None, Any]:
        """The first folder that has a level, with that. With `any_entry`, one that is listed without a level counts."""
        # On Windows a project may be listed in any letter case, and with the prefix for long paths.
        written = {os.path.normcase(name.removeprefix("\\\\?\\")): name for name in self.merged("projects")}
        names = ((folder, written.get(os.path.normcase(folder), "")) for folder in folders)
        levels = ((folder, self.value("projects", name, "trust_level")) for folder, name in names if name)
        return next(levels, (None, None)) if any_entry else next((pair for pair in levels if pair[1]), (None, None))

    def _read(self, path: Path) -> Layer:
        content = self._finder.disk.read(path)
        consequence = "Codex CLI will not start until that is mended."
        return Layer(path, self._finder.read_settings(path, consequence, lambda _: parsed(content)))


def parsed(content: Content) -> dict[str, Any]:
    """Raises ValueError with the cause."""
    import tomli  # Spares each start 2 ms, where Codex CLI has no settings.

    if content.problem or content.encoding.is_wide:
        raise ValueError(content.problem or f"it is saved as {content.encoding.name}")
    try:
        layer = tomli.loads(content.text)
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML ({error})") from None
    cap = layer.get("project_doc_max_bytes", 0)
    if type(cap) is not int or cap < 0:
        raise ValueError("project_doc_max_bytes is not a whole number")
    for key in ("project_doc_fallback_filenames", "project_root_markers"):
        if not isinstance(layer.get(key, []), list):
            raise ValueError(f"{key} is not a list")
    return layer


def with_cap(cap: int, text: str) -> str:
    """The settings with that `project_doc_max_bytes`, which has to stand above their first table."""
    setting = f"project_doc_max_bytes = {cap}"
    if "project_doc_max_bytes" not in parsed(Content(Path(), text.encode())):
        return setting + newline_of(text) + text
    return re.sub(r"(?m)^[ \t]*project_doc_max_bytes[ \t]*=[ \t]*\w+", setting, text, count=1)
