"""Claude Code's side of the agent contract."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..._disk.draft import Draft
from ..._disk.repository import top_of
from ..._system import by_system
from ..._system.environment import Environment, is_below
from ..._system.files import user_number
from ..._system.paths import path_from, slashed
from ..._text.display import short_path
from ..agent import Agent, Import, KnownProject
from ..folders import markdown_below
from ..memory import MemoryFile, Role, Status, Tier, Verdict, not_loaded, on_demand
from ..parts import OnDemandPlace, Running, StartHooks, Switch, Wire, hook_after_a_start, in_a_subfolder
from ..rules import rule_with_paths, why_unmatched
from .auto_memory import AutoMemory
from .header import fields_of, waits_for_paths
from .loading import AGENTS, Instructions
from .markdown import find_imports, kept_lines, kept_text
from .running import RunningClaude
from .settings import Settings
from .skills import Skills
from .stores import folder_name, known_projects, name_under, sharing_store
from .subagent_memory import memory_folders, subagent_memories

if TYPE_CHECKING:
    from ..headless import Headless
    from ..transcripts import Transcripts

_DESCRIPTIONS = "Descriptions of skills, commands and subagents:"


class ClaudeCode(Agent):
    name = "claude"
    title = "Claude Code"
    startup_frames = ("Contents of ", _DESCRIPTIONS)
    programs = ("claude", "/claude-code/")
    project_names = ("CLAUDE.md", "CLAUDE.local.md", ".claude")
    twin_names = ("CLAUDE.md", ".claude/CLAUDE.md")
    drops_comments = True
    uses_powershell = False

    @cached_property
    def config(self) -> Path:
        return self.env.path("CLAUDE_CONFIG_DIR") or self.env.home / ".claude"

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.finder, self.config)

    @cached_property
    def notes(self) -> AutoMemory:
        return AutoMemory(
            self.finder, self.settings, self.settings.memory_directory() or self._store(self.settings.checkout)
        )

    @cached_property
    def notebooks(self) -> Sequence[AutoMemory]:
        return [self.notes, *subagent_memories(self.finder, self.settings, self._skills.subagents)]

    def subagent_notes(self, name: str) -> AutoMemory | None:
        folder = memory_folders(self.config, self.project)[Tier.PRIVATE] / name
        is_plain = folder.name == name and self.disk.real(folder) == folder  # A link may lead anywhere.
        return AutoMemory(self.finder, self.settings, folder) if is_plain else None

    @cached_property
    def _skills(self) -> Skills:
        return Skills(self.finder, self.settings)

    def _memory_indexed_by(self, path: Path) -> AutoMemory | None:
        return next((memory for memory in self.notebooks if memory.index == path), None)

    def _store(self, project: Path) -> Path:
        if self.project.parent == self.config / "projects":
            return self.project / "memory"
        named = self.env.path("CLAUDE_CONFIG_DIR") and self.env.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME")
        return self.config / "projects" / (named or name_under(self.config / "projects", project)) / "memory"

    def is_present(self) -> bool:
        folders = self.project, top_of(self.project)
        names = "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules", ".claude/agent-memory"
        return super().is_present() or any(self.disk.exists(top / name) for top in folders for name in names)

    def own_folders(self) -> list[Path]:
        return [self.config, self.env.home / ".claude"]

    def other_places(self) -> list[Path]:
        return [self.notes.folder, *_outside_config(self.env)]

    def find_files(self) -> Iterator[MemoryFile]:
        files = Instructions(self.finder, self.settings).files
        yield from files
        yield from (file for memory in self.notebooks for file in memory.files())
        yield from self._skills.files()
        reason = f"This folder's own memory is not read: Claude Code uses {self.notes.folder}."
        yield from self._outside_memory(Tier.PRIVATE, self._store(self.project), not_loaded(reason, "split off"))
        yield from self._outside_memory(Tier.GLOBAL, self.config / "memory", self._global_memory_verdict(files))
        if self._sharing:
            self.finder.report(self._sharing)

    def _outside_memory(self, tier: Tier, folder: Path, verdict: Verdict) -> Iterator[MemoryFile]:
        role = Role.SHADOWED if verdict.status is Status.NOT_LOADED else Role.INSTRUCTIONS
        for path in sorted(markdown_below(self.disk, folder)) if folder != self.notes.folder else ():
            yield self.finder.file(tier, path, verdict, role=role)

    def _global_memory_verdict(self, instructions: Sequence[MemoryFile]) -> Verdict:
        """Whether `~/.claude/memory` is read. Claude Code has no such folder, but some people tell the model of one."""
        name = f"{self.config.name}/memory"
        for file in instructions:
            if file.is_sent and name in file.content.text:
                return on_demand(f"{file.path.name} names this folder, so the model may read it.")
        if self.settings.hooks_mention(name):
            return on_demand("A hook names this folder, and may pass it on.")
        reason = (
            f"Nothing reads this folder. Import the file from {self.config / 'CLAUDE.md'}, or move its facts there."
        )
        return not_loaded(reason, "never read")

    @cached_property
    def _sharing(self) -> str:
        checkout, folder = self.settings.checkout, self.notes.folder
        is_by_name = folder.parent.name == folder_name(checkout) and self.disk.entries(folder)
        others = sharing_store(checkout) if is_by_name else []
        names = " and ".join(map(str, others))
        return names and f"{folder}: it is also the memory of {names}, since Claude Code spells these paths alike."

    def written_folders(self) -> list[tuple[Tier, Path]]:
        return [*super().written_folders(), *memory_folders(self.config, self.project).items()]

    def startup_text(self) -> str:
        def sent(file: MemoryFile) -> str:
            if self._is_sent_as_written(file):
                return file.content.as_utf8.strip()
            memory = self._memory_indexed_by(file.path)
            return memory.sent_text(file.content) if memory else kept_text(file.content.as_utf8)

        parts = [f"Contents of {file.path}:\n\n{sent(file)}" for file in self.files if file.is_sent]
        if descriptions := "".join(file.description for file in self.files):
            parts.append(f"{_DESCRIPTIONS}\n\n{descriptions.rstrip()}")
        return "\n\n".join(parts)

    def _is_sent_as_written(self, file: MemoryFile) -> bool:
        return file.path == self.settings.managed_text()[1]

    def main_path(self, tier: Tier) -> Path | None:
        if tier is not Tier.PROJECT:
            return {Tier.GLOBAL: self.config / "CLAUDE.md", Tier.PRIVATE: self.index}.get(tier)
        paths = self.project / "CLAUDE.md", self.project / ".claude/CLAUDE.md"
        if existing := next((path for path in paths if self.disk.read(path).exists), None):
            return existing
        # A new CLAUDE.md would hide each AGENTS.md that loads now.
        loading = [file.path for file in self.memory_files if file.status is Status.LOADED and file.path.name == AGENTS]
        if not loading or self.settings.instruction_files == "claude-md-and-agents-md":
            return paths[0]
        return next((path for path in loading if is_below(path, self.project)), self.project / AGENTS)

    def wires(self, source: Path, tier: Tier, top: Path) -> Sequence[Wire]:
        """Other agents read CLAUDE.md too, and leave the one in `.claude` alone."""
        wires = []
        for path in self.twin_paths(tier, top):
            address = short_path(source, self.env.home) if tier is Tier.GLOBAL else path_from(path.parent, source)
            wires.append(Wire(path, "@" + slashed(address).replace(" ", "\\ ")))
        return wires

    def known_projects(self) -> Iterator[KnownProject]:
        return known_projects(self.disk, self.config, self.settings.state_file)

    def switch(self) -> Switch:
        return self.settings.auto_memory()

    def transcripts(self) -> Transcripts:
        from .transcripts import Chats  # The readers of transcripts would cost each start 3 ms.

        return Chats(self.config, self.settings.checkout, self.env.home)

    def headless(self) -> Headless:
        from .headless import HeadlessClaude

        return HeadlessClaude(self.finder, self.config)

    def running(self) -> Running:
        return RunningClaude(self.config / "history.jsonl", self.project)

    def start_hooks(self) -> StartHooks:
        return StartHooks(self.config / "settings.json", hook_after_a_start, caveat=self.settings.why_no_hooks())

    def skills_folder(self) -> Path:
        return self.config / "skills"

    def imports(self, text: str, path: Path) -> Sequence[Import]:
        if "@" not in text or self.notes_holding(path):
            return ()
        return [Import(mention.line, mention.written) for mention in find_imports(text)]

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        if self._is_sent_as_written(file):
            return super().sent_lines(file)
        memory = self._memory_indexed_by(file.path)
        lines = (memory.lines_of if memory else kept_lines)(file.content.as_utf8)
        kept = {number: line for number, line in lines if not file.cut or number < file.cut}
        return [kept.get(number, "") for number in range(max(kept, default=-1) + 1)]

    def on_demand_places(self) -> Sequence[OnDemandPlace]:
        return [in_a_subfolder("CLAUDE.md"), rule_with_paths(".claude/rules", "src/api/**, *.sql")]

    def why_never_needed(self, file: MemoryFile) -> str:
        patterns = waits_for_paths(fields_of(file.content.as_utf8)) if "rules" in file.path.parts else []
        if not patterns:
            return super().why_never_needed(file)
        base = next((folder.parent for folder in file.path.parents if folder.name == ".claude"), self.project)
        return "" if file.tier is Tier.GLOBAL else why_unmatched(patterns, base, self.view)

    def complete(self, draft: Draft) -> None:
        for memory in self.notebooks:
            memory.complete(draft)
        if any(map(draft.touches, (self.notes.index, *self.notes.topics))) and self._sharing:
            draft.warnings.append(self._sharing)


def _outside_config(env: Environment) -> Iterator[Path]:
    """Its state file with the backups, the output of background commands, and the logs of MCP servers."""
    yield from env.home.glob(".claude.json*")
    scratch = by_system(linux=f"claude-{user_number()}", macos=f"claude-{user_number()}", windows="claude")
    yield from env.temporary_files(scratch)
    if chosen := env.path("CLAUDE_CODE_TMPDIR"):
        yield chosen / scratch
    caches = by_system(
        linux=env.path("XDG_CACHE_HOME") or env.home / ".cache",
        macos=env.home / "Library/Caches",
        windows=env.path("LOCALAPPDATA") or env.home / "AppData/Local",
    )
    yield caches / "claude-cli-nodejs"
