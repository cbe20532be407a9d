"""The context files of Gemini CLI's extensions."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..._disk.environment import is_below, real
from ..._model.memory import Verdict, loaded, not_loaded
from ..._model.structured import lookup, string, strings
from ..finder import Finder
from .settings import DEFAULT_NAME


def extension_files(finder: Finder, folder: Path) -> Iterator[tuple[Path, Verdict]]:
    enablement = finder.read_json(folder / "extension-enablement.json", "Every extension counts as enabled.")
    for entry in finder.disk.entries(folder):
        if not entry.is_folder:
            continue
        root = folder / entry.name
        install = finder.disk.json_or_empty(root / ".gemini-extension-install.json")
        if install.get("type") == "link" and string(install.get("source")):
            root = Path(install["source"])
        manifest = finder.read_json(root / "gemini-extension.json", "Gemini CLI skips the extension.")
        name = string(manifest.get("name"))
        if not re.fullmatch(r"[A-Za-z0-9-]+", name) or not manifest.get("version"):
            verdict = not_loaded("Its gemini-extension.json lacks a valid name or version.", "invalid")
        elif _is_enabled(strings(lookup(enablement, name, "overrides")), finder.project):
            verdict = loaded(f"The extension {name} is enabled.")
        else:
            verdict = not_loaded(f"The extension {name} is disabled for this folder.", "disabled")
        for file_name in strings(manifest.get("contextFileName") or DEFAULT_NAME):
            path = Path(os.path.normpath(root / file_name))
            if not file_name.startswith("/") and is_below(path, root) and is_below(real(path), real(root)):
                yield path, verdict


def _is_enabled(overrides: list[str], project: Path) -> bool:
    for rule in reversed(overrides):
        pattern = re.escape(rule.removeprefix("!")).replace(r"/\*", "(/.*)?").replace(r"\*", ".*")
        if re.fullmatch(pattern, os.path.join(project, "")):
            return not rule.startswith("!")
    return True
