"""Codex CLI's side of the agent contract."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..._disk.content import Content
from ..._disk.draft import Draft
from ..._text.encoding import split_lines
from ..agent import Agent, KnownProject
from ..memory import MemoryFile, Role, Tier, loaded
from ..parts import BridgeLine, Process, Running, StartHooks, Switch, Wire, hook_after_a_start
from .instructions import Instructions
from .memories import Memories
from .settings import SYSTEM, Settings, with_cap
from .skills import skills

if TYPE_CHECKING:
    from ..headless import Headless

_SKILLS = "### Available skills"


class Codex(Agent):
    name = "codex"
    title = "Codex CLI"
    startup_frames = ("# AGENTS.md instructions", "<INSTRUCTIONS>", "</INSTRUCTIONS>", "--- project-doc", "=========")
    programs = ("codex", "codex.js")
    project_names = ("AGENTS.md", "AGENTS.override.md")

    @cached_property
    def config(self) -> Path:
        return self.env.path("CODEX_HOME") or self.env.home / ".codex"

    @cached_property
    def _settings(self) -> Settings:
        return Settings(self.finder, self.config)

    @cached_property
    def _instructions(self) -> Instructions:
        return Instructions(self.finder, self._settings)

    @cached_property
    def _memories(self) -> Memories:
        return Memories(self.finder, self._settings)

    def is_present(self) -> bool:
        # An AGENTS.md says nothing: many agents read it.
        return super().is_present() or self.disk.exists(self.project / ".codex/config.toml")

    def other_places(self) -> list[Path]:
        """The folders of its databases and its logs, which can each be kept elsewhere."""
        named = (self._settings.folder(key) for key in ("sqlite_home", "log_dir"))
        return [self.env.home / ".codex", *filter(None, [self.env.path("CODEX_SQLITE_HOME"), *named])]

    def known_projects(self) -> Iterator[KnownProject]:
        return (KnownProject(path, None) for path in self._settings.listed_projects())

    def find_files(self) -> Iterator[MemoryFile]:
        yield from self._instructions.files
        yield from self._memories.files()
        yield from self._developer_instructions

    def find_skills(self) -> Iterator[MemoryFile]:
        return skills(self.finder, self._settings)

    @cached_property
    def _developer_instructions(self) -> list[MemoryFile]:
        text, path = self._settings.value_and_file("developer_instructions")
        if not path or not isinstance(text, str) or not text.strip():
            return []
        tier = Tier.GLOBAL if path in (SYSTEM, self._settings.file) else Tier.PROJECT
        verdict, content = loaded("This is the text of its developer_instructions."), Content(path, text.encode())
        return [self.finder.file(tier, path, verdict, content, role=Role.DERIVED, locked="it is a setting")]

    def startup_text(self) -> str:
        parts = [*(file.content.text.strip() for file in self._developer_instructions), self._memories.message()]
        if listed := "".join(file.description for file in self.own_files):
            parts.append(f"{_SKILLS}\n{listed.rstrip()}")
        return "\n\n".join(filter(None, [*parts, self._instructions.message()]))

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        if file.path == self._memories.summary:
            return self._memories.sent_lines(file)
        if file in self._developer_instructions:
            return super().sent_lines(file)
        return split_lines(self._instructions.sent[file.tier].get(file.path, ""))

    def main_path(self, tier: Tier) -> Path | None:
        """Its memories are one for all projects, so it has no private tier."""
        return self._instructions.main_paths.get(tier)

    def wires(self, source: Path, tier: Tier, top: Path) -> Sequence[Wire]:
        """It has no imports. The project's settings count only where it is trusted."""
        needed = max((file.gauge.used for file in self.memory_files if file.gauge and file.tier is tier), default=0)
        if tier is Tier.GLOBAL or not 0 < self._settings.cap < needed:
            return super().wires(source, tier, top)
        raising = partial(with_cap, 2 ** (needed * 5 // 4).bit_length())
        return [Wire(path, edit=raising) for path in (top / ".codex/config.toml", self._settings.file)]

    def trusting_files(self) -> Mapping[Path, str]:
        name = json.dumps(str(self.project), ensure_ascii=False)
        return {self._settings.file: f'[projects.{name}]\ntrust_level = "trusted"\n'}

    def switch(self) -> Switch:
        return self._memories.switch

    def headless(self) -> Headless:
        from .headless import HeadlessCodex

        return HeadlessCodex(self.finder, self.config)

    def running(self) -> Running:
        return _RunningCodex(self.config)

    def start_hooks(self) -> StartHooks:
        caveat = "Codex CLI asks you to trust the hook at its next start, and shows the notice after the first prompt."
        return StartHooks(self.config / "hooks.json", hook_after_a_start, caveat=caveat)

    def skills_folder(self) -> Path:
        return self.config / "skills"

    def complete(self, draft: Draft) -> None:
        self._memories.warn(draft)


class _RunningCodex(Running):
    def __init__(self, home: Path) -> None:
        super().__init__(
            "Codex CLI has no reload command. Its global file arrives by itself, "
            "a project file with `codex resume --last`, and its memories in a new chat."
        )
        self._home = home

    def _arrives(self, file: MemoryFile) -> bool:
        return file.tier is Tier.GLOBAL and file.path.parent == self._home

    def after_write(self, files: Sequence[MemoryFile], bridges: BridgeLine) -> str:
        tiers = {file.tier for file in files if file.is_sent and not self._arrives(file)}
        if Tier.GLOBAL in tiers:
            return "A running Codex CLI gets its memories again only in a new chat."
        return "For the project file, quit Codex CLI and run `codex resume --last`." if tiers else ""

    def read_at(self, files: Sequence[MemoryFile], process: Process) -> list[float]:
        return [math.inf if self._arrives(file) else process.started for file in files]
