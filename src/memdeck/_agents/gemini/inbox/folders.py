"""The folders that Gemini CLI's extractor writes its proposals to."""

import os
import time
from collections.abc import Iterator, Sequence

from ...memory import Tier
from ...parts import Inbox
from ...proposal import Proposal
from ..layout import Layout
from .patches import Patch
from .skills import NewSkill, timestamp

_LOCK_LIFETIME_SECONDS = 35 * 60


class Extractions(Inbox):
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._disk = layout.finder.disk

    def find_proposals(self) -> Sequence[Proposal]:
        layout = self._layout
        found: list[Proposal] = [*_patches(layout, Tier.PRIVATE), *_patches(layout, Tier.GLOBAL)]
        skills = layout.memory_folder / "skills"
        for entry in sorted(self._disk.entries(skills)):
            if entry.is_folder and not entry.is_link and self._disk.entries(skills / entry.name):
                found.append(NewSkill(layout, skills / entry.name))
            elif entry.name.endswith(".patch") and not entry.is_folder:
                found.append(Patch(layout, skills / entry.name, None))
        return found

    def activity(self) -> str:
        lock = self._disk.json_or_empty(self._layout.memory_folder / ".extraction.lock")
        pid = lock.get("pid")
        if isinstance(pid, int) and time.time() - timestamp(lock.get("startedAt")) < _LOCK_LIFETIME_SECONDS:
            import psutil

            if 0 < pid < 2**31 and psutil.pid_exists(pid):
                return "An extraction is running, and may rewrite the inbox."
        return ""


def global_patches_elsewhere(layout: Layout) -> Iterator[Patch]:
    """Every project's inbox may hold a patch for the one global file."""
    tmp = layout.slugs.tmp
    for slug in layout.finder.disk.names(tmp):
        if slug != layout.memory_folder.parent.name and os.path.isdir(f"{tmp}/{slug}/memory/.inbox/global"):
            yield from _patches(layout.of_slug(slug), Tier.GLOBAL)


def _patches(layout: Layout, tier: Tier) -> list[Patch]:
    found = layout.finder.disk.files_below(layout.memory_folder / f".inbox/{tier}")
    return [
        Patch(layout, path, tier) for path in sorted(found) if path.name.endswith(".patch") and not os.path.islink(path)
    ]
