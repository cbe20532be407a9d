"""Claude Code's side of the agent contract."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..._disk.draft import Draft
from ..._disk.repository import repository_root
from ..._model.dialect import MARKDOWN
from ..._model.display import one_line
from ..._model.secrets import masked
from ..._model.structured import front_matter, lookup, string
from ..agent import Agent, BridgeLine, KnownProject, Site, Switch
from ..memory import MemoryFile, Role, Status, Tier, not_loaded

if TYPE_CHECKING:
    from .auto_memory import AutoMemory
    from .settings import Settings


class ClaudeCode(Agent):
    """Its other modules are imported on first use, so that a machine without Claude Code does not pay for them."""

    name = "claude"
    title = "Claude Code"

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.config = self.env.path("CLAUDE_CONFIG_DIR") or self.env.home / ".claude"

    @cached_property
    def settings(self) -> Settings:
        from .settings import Settings

        return Settings(self.weakly, self.config)

    @cached_property
    def _memory(self) -> AutoMemory:
        from .auto_memory import AutoMemory

        return AutoMemory(self.weakly, self.settings.memory_directory() or self._store(self.settings.checkout))

    def _store(self, project: Path) -> Path:
        from .stores import folder_name

        if self.project.parent == self.config / "projects":
            return self.project / "memory"
        named = self.env.path("CLAUDE_CONFIG_DIR") and self.env.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME")
        return self.config / "projects" / (named or folder_name(project)) / "memory"

    @property
    def index(self) -> Path:
        return self._memory.index

    def is_present(self) -> bool:
        folders = self.project, repository_root(self.project) or self.project
        names = "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"
        return self.disk.exists(self.config) or any(self.disk.exists(top / name) for top in folders for name in names)

    def own_folders(self) -> list[Path]:
        return [self.config, self.env.home / ".claude"]

    def find_files(self) -> Iterator[MemoryFile]:
        from .loading import Instructions

        yield from Instructions(self).files
        yield from self._memory.files()
        split_off = self._store(self.project)
        reason = f"This folder's own memory is not read: Claude Code uses {self._memory.folder}."
        for path in sorted(self.disk.files_below(split_off)) if split_off != self._memory.folder else ():
            if path.suffix == ".md":
                yield self.file(Tier.PRIVATE, path, not_loaded(reason, "split off"), role=Role.SHADOWED)

    def startup_text(self) -> str:
        from .markdown import kept_text

        def sent(file: MemoryFile) -> str:
            return self._memory.sent_text(file.content) if file.path == self.index else kept_text(file.content.as_utf8)

        return "\n\n".join(f"Contents of {file.path}:\n\n{sent(file)}" for file in self.files if file.is_sent)

    def main_path(self, tier: Tier) -> Path | None:
        if tier is not Tier.PROJECT:
            return {Tier.GLOBAL: self.config / "CLAUDE.md", Tier.PRIVATE: self.index}.get(tier)
        paths = self.project / "CLAUDE.md", self.project / ".claude/CLAUDE.md"
        return next((path for path in paths if self.disk.read(path).exists), paths[0])

    def known_projects(self) -> Iterator[KnownProject]:
        from .stores import known_projects

        return known_projects(self.disk, self.config, self.settings.state_file)

    def switch(self) -> Switch:
        return self.settings.auto_memory()

    def flip_switch(self, draft: Draft) -> None:
        self.settings.flip_auto_memory(draft)

    def pointer(self, note: Path, text: str) -> str:
        return self._memory.pointer(note, text)

    def first_text(self, path: Path) -> str:
        # An index of one line would stop Claude Code from listing the other topic files.
        return self._memory.generated_index if path == self.index else ""

    def new_note(self, name: str, body: str) -> str:
        from .auto_memory import yaml_scalar

        first = next((fact.text for fact in MARKDOWN.parse(body).facts), name)
        description = yaml_scalar(one_line(masked(first), 100))
        return f"---\nname: {yaml_scalar(name)}\ndescription: {description}\nmetadata:\n  type: project\n---\n\n{body}"

    def describe(self, file: MemoryFile) -> str:
        fields = front_matter(file.content.text) if file.role is Role.NOTE else {}
        parts = string(lookup(fields, "metadata", "type") or fields.get("type")), string(fields.get("description"))
        return " · ".join(filter(None, parts))

    def complete(self, draft: Draft) -> None:
        self._memory.complete(draft)
        creates_main = any(
            draft.creates(self.project / name) for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
        )
        if creates_main and self.settings.instruction_files != "claude-md-and-agents-md":
            for file in self.files:
                if file.path.name == "AGENTS.md" and file.status is Status.LOADED:
                    draft.warnings.append(f"A new CLAUDE.md stops Claude Code from loading {file.path}.")

    def after_write(self, paths: Sequence[Path], bridges: BridgeLine) -> str:
        return "Claude Code has no reload command: `/clear` or `/compact` reads memory again."
