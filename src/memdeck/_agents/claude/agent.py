"""Claude Code's side of the agent contract."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..._disk.draft import Draft
from ..._disk.environment import is_below
from ..._disk.repository import repository_root
from ..._disk.site import Site
from ..._model.memory import MemoryFile, Role, Status, Tier, not_loaded
from ..agent import Agent, Import, KnownProject
from ..parts import Running, Shelf, Switch, nested_shelf

if TYPE_CHECKING:
    from .auto_memory import AutoMemory
    from .settings import Settings


class ClaudeCode(Agent):
    """Its other modules are imported on first use, so that a machine without Claude Code does not pay for them."""

    name = "claude"
    title = "Claude Code"
    startup_frames = ("Contents of /",)

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.config = self.env.path("CLAUDE_CONFIG_DIR") or self.env.home / ".claude"

    @cached_property
    def settings(self) -> Settings:
        from .settings import Settings

        return Settings(self.finder, self.config)

    @cached_property
    def notes(self) -> AutoMemory:
        from .auto_memory import AutoMemory

        return AutoMemory(
            self.finder, self.settings, self.settings.memory_directory() or self._store(self.settings.checkout)
        )

    def _store(self, project: Path) -> Path:
        from .stores import folder_name

        if self.project.parent == self.config / "projects":
            return self.project / "memory"
        named = self.env.path("CLAUDE_CONFIG_DIR") and self.env.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME")
        return self.config / "projects" / (named or folder_name(project)) / "memory"

    def is_present(self) -> bool:
        folders = self.project, repository_root(self.project) or self.project
        names = "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"
        return self.disk.exists(self.config) or any(self.disk.exists(top / name) for top in folders for name in names)

    def own_folders(self) -> list[Path]:
        return [self.config, self.env.home / ".claude"]

    def find_files(self) -> Iterator[MemoryFile]:
        from .loading import Instructions

        yield from Instructions(self.finder, self.settings).files
        yield from self.notes.files()
        split_off = self._store(self.project)
        reason = f"This folder's own memory is not read: Claude Code uses {self.notes.folder}."
        if split_off == self.notes.folder:
            return
        for path in sorted(self.disk.files_below(split_off)):
            if path.suffix == ".md":
                yield self.finder.file(Tier.PRIVATE, path, not_loaded(reason, "split off"), role=Role.SHADOWED)

    def startup_text(self) -> str:
        from .markdown import kept_text

        def sent(file: MemoryFile) -> str:
            return self.notes.sent_text(file.content) if file.path == self.index else kept_text(file.content.as_utf8)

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

    def running(self) -> Running:
        return Running("Claude Code has no reload command: `/clear` or `/compact` reads memory again.")

    def imports(self, text: str, path: Path) -> Sequence[Import]:
        from .markdown import find_imports

        if "@" not in text or is_below(path, self.notes.folder):
            return ()
        return [Import(mention.line, mention.written) for mention in find_imports(text)]

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        from .markdown import kept_lines

        kept = {number: line for number, line in kept_lines(file.content.as_utf8) if not file.cut or number < file.cut}
        return [kept.get(number, "") for number in range(max(kept, default=-1) + 1)]

    def shelves(self) -> Sequence[Shelf]:
        rule = Shelf("A rule with paths:", "The files that it is about, such as src/api/**, *.sql", _rule)
        return [nested_shelf("CLAUDE.md"), rule]

    def complete(self, draft: Draft) -> None:
        self.notes.complete(draft)
        creates_main = any(
            draft.creates(self.project / name) for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
        )
        if creates_main and self.settings.instruction_files != "claude-md-and-agents-md":
            for file in self.files:
                if file.path.name == "AGENTS.md" and file.status is Status.LOADED:
                    draft.warnings.append(f"A new CLAUDE.md stops Claude Code from loading {file.path}.")


def _rule(patterns: str, name: str) -> tuple[str, str]:
    from .markdown import split_patterns

    listed = "".join(f"  - {json.dumps(pattern, ensure_ascii=False)}\n" for pattern in split_patterns(patterns))
    return f".claude/rules/{name}.md", f"---\npaths:\n{listed}---\n"
