"""Gemini CLI's extensions, and their context files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..._system.paths import child_of, is_absolute, slashed
from ..._text.structured import lookup, string, strings
from ..finder import Finder
from ..memory import Verdict, loaded, not_loaded
from .settings import DEFAULT_NAME


class Extension(NamedTuple):
    root: Path
    verdict: Verdict
    context_files: list[Path]


def extensions_in(finder: Finder, folder: Path) -> Iterator[Extension]:
    enablement = finder.read_json(child_of(folder, "extension-enablement.json"), "Every extension counts as enabled.")
    for root in sorted(folder / entry.name for entry in finder.disk.entries(folder) if entry.is_folder):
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
        written = strings(manifest.get("contextFileName") or DEFAULT_NAME)
        names = (re.sub(r"\$\{(/|pathSeparator)\}", "/", each) for each in written)
        # Only the name has to stay inside the extension. The file may be a link to anywhere.
        relative = (each for each in names if not is_absolute(each) and not each.startswith("${extensionPath}"))
        inside = (each for each in relative if ".." not in each)
        yield Extension(root, verdict, [Path(os.path.normpath(root / each)) for each in inside])


def _is_enabled(overrides: list[str], project: Path) -> bool:
    folder = f"/{slashed(project).strip('/')}/".replace("//", "/")  # Even before a drive.
    for rule in reversed(overrides):
        pattern = re.escape(rule.removeprefix("!")).replace(r"/\*", "(/.*)?").replace(r"\*", ".*")
        if re.fullmatch(pattern, folder):
            return not rule.startswith("!")
    return True
