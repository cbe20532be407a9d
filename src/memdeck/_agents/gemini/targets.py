"""Which files a patch may touch."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..._disk.environment import is_below, real
from ..._model.errors import Refusal
from ..._model.patch import PatchError, Section
from ..memory import Tier

if TYPE_CHECKING:
    from .agent import GeminiCli

NEW_FILE = "/dev/null"


def checked_target(agent: GeminiCli, section: Section, tier: Tier | None) -> tuple[Path, Tier]:
    """The file with links resolved, and its tier. `tier` is None for a skill update. Refuses what is not allowed."""
    old, new, _ = section
    if new == NEW_FILE or old not in (new, NEW_FILE):
        raise Refusal(f"A patch may not delete or rename a file, and this one does that to {old}.")
    if not new.startswith("/") or "\0" in new:
        raise PatchError(f"{new} is not an absolute path")
    written = Path(os.path.normpath(new))
    resolved = real(written)
    if tier is None:
        tier = next((tier for tier, top in agent.skill_folders.items() if is_below(resolved, real(top))), None)
        if tier is Tier.PROJECT and agent.settings.distrust:
            raise Refusal(f"It changes a project skill, and this folder is not trusted: {agent.settings.distrust}.")
        is_allowed, allowed = True, "files in the skill folders"
    elif tier is Tier.GLOBAL:
        is_allowed, allowed = written in (agent.global_file, real(agent.global_file)), str(agent.global_file)
    else:
        folders = agent.memory_folder, real(agent.memory_folder)
        is_allowed = all(
            path.parent in folders and path.name.lower().endswith(".md") and not path.name.startswith(".")
            for path in (written, resolved)
        )
        allowed = "Markdown files directly in the memory folder"
    if tier is None or not is_allowed:
        raise Refusal(f"It aims at {resolved}, and may only change {allowed}.")
    if problem := agent.disk.read(resolved).problem:
        raise Refusal(f"It changes {written}, but {problem}.")
    return resolved, tier
