"""Which files a patch may touch."""

import os
from pathlib import Path

from ...._system.environment import is_below, real
from ...._system.paths import is_absolute, path_key, why_impossible
from ...._text.errors import Refusal
from ...memory import Tier
from ..layout import Layout
from .grammar import PatchError, Section

NEW_FILE = "/dev/null"


def checked_target(layout: Layout, section: Section, tier: Tier | None) -> tuple[Path, Tier]:
    """The file with links resolved, and its tier. `tier` is None for a skill update. Refuses what is not allowed."""
    old, new, _ = section
    if new == NEW_FILE or old not in (new, NEW_FILE):
        raise Refusal(f"A patch may not delete or rename a file, and this one does that to {old}.")
    if not is_absolute(new) or "\0" in new:
        raise PatchError(f"{new} is not an absolute path")
    if reason := why_impossible(Path(new).name):  # First, as resolving would turn a name such as NUL into its device.
        raise Refusal(f"It aims at {new}, but {reason}.")
    written = Path(os.path.abspath(new))
    resolved = real(written)
    if tier is None:
        tier = next((tier for tier, top in layout.skill_folders.items() if is_below(resolved, real(top))), None)
        if tier is Tier.PROJECT and layout.settings.distrust:
            raise Refusal(f"It changes a project skill, and this folder is not trusted: {layout.settings.distrust}.")
        is_allowed, allowed = True, "files in the skill folders"
    elif tier is Tier.GLOBAL:
        is_allowed, allowed = _spells(written, layout.global_file), str(layout.global_file)
    else:
        folder = layout.memory_folder
        is_allowed = all(
            _spells(path.parent, folder) and path.name.lower().endswith(".md") and not path.name.startswith(".")
            for path in (written, resolved)
        )
        allowed = "Markdown files directly in the memory folder"
    if tier is None or not is_allowed:
        raise Refusal(f"It aims at {resolved}, and may only change {allowed}.")
    require_editable(layout, written)
    return resolved, tier


def _spells(path: Path, allowed: Path) -> bool:
    return path_key(path) == path_key(allowed) or path_key(path) == path_key(real(allowed))


def require_editable(layout: Layout, path: Path) -> None:
    finder = layout.finder
    if problem := finder.disk.read(path).problem or finder.view.why_link_is_left_alone(path):
        raise Refusal(f"It changes {path}, but {problem}.")
