"""The memory that a subagent keeps for itself: an index and topic files, in a folder of its name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from ..._disk.repository import top_of
from ..finder import Finder
from ..folders import folders_up, nested_folders
from ..memory import MemoryFile, Status, Tier, Verdict, not_loaded, on_demand
from .auto_memory import AutoMemory
from .header import fields_of, text_field
from .markdown import Numbered, all_lines
from .settings import Settings

_TIERS = {"user": Tier.GLOBAL, "project": Tier.PROJECT, "local": Tier.PRIVATE}


def memory_folders(config: Path, project: Path) -> dict[Tier, Path]:
    folders = {Tier.GLOBAL: config / "agent-memory", Tier.PRIVATE: project / ".claude/agent-memory-local"}
    if project / ".claude" != config:
        folders[Tier.PROJECT] = project / ".claude/agent-memory"
    return folders


def subagent_memories(finder: Finder, settings: Settings, subagents: Mapping[str, Path]) -> Iterator[SubagentMemory]:
    owners = {}
    for name, path in subagents.items():
        scope = text_field(fields_of(finder.disk.read(path).as_utf8), "memory")
        owners[_TIERS.get(scope), re.sub(r"[^A-Za-z0-9_-]", "-", name)] = name
    for tier, top in memory_folders(settings.config, finder.project).items():
        for entry in sorted(finder.disk.entries(top)):
            if entry.is_folder:
                yield SubagentMemory(finder, settings, top / entry.name, tier, owners.get((tier, entry.name), ""))
    for launch in _other_launch_folders(finder):
        for tier, top in memory_folders(settings.config, launch).items():
            for entry in sorted(finder.disk.entries(top)) if tier is not Tier.GLOBAL else ():
                if entry.is_folder:
                    yield _LeftByAnotherLaunch(finder, settings, top / entry.name, tier, entry.name)


def _other_launch_folders(finder: Finder) -> list[Path]:
    """Where else in the repository Claude Code may have been started, and so have kept a subagent's memory."""
    root = top_of(finder.project)
    return [*folders_up(finder.project, root)[1:], *nested_folders(finder.view, [".claude"])]


class SubagentMemory(AutoMemory):
    def __init__(self, finder: Finder, settings: Settings, folder: Path, tier: Tier, owner: str) -> None:
        super().__init__(finder, settings, folder)
        self.tier = tier
        self._owner = owner

    @cached_property
    def generated_index(self) -> str:
        return ""

    def files(self) -> Iterator[MemoryFile]:
        return (file._replace(subagent=self.folder.name) for file in super().files())

    def lines_of(self, text: str) -> Numbered:
        return all_lines(text)

    def _why_off(self) -> Verdict | None:
        scope = next(scope for scope, tier in _TIERS.items() if tier is self.tier)
        reason = f"No subagent here is named {self.folder.name} and has `memory: {scope}`."
        unowned = None if self._owner else not_loaded(reason, "no such subagent")
        return self._settings.bare or self._switched_off() or unowned

    def _verdict(self) -> Verdict:
        if self._owner == self._settings.value("agent"):
            reason = f"It is the memory of {self._owner}, which the agent setting makes the main agent."
            return Verdict(Status.IN_PROMPT, f"{reason} It is sent in the system prompt.")
        return on_demand(f"It is the memory of the subagent {self._owner}, which gets it each time it starts.")


class _LeftByAnotherLaunch(SubagentMemory):
    def files(self) -> Iterator[MemoryFile]:
        """It is never read together with that of its namesake here, so the two cannot repeat each other."""
        return (file._replace(subagent=str(self.folder)) for file in super().files())

    def _verdict(self) -> Verdict:
        launch = self.folder.parents[2]
        return on_demand(f"It is the memory of the subagent {self._owner}, when Claude Code is started in {launch}.")
