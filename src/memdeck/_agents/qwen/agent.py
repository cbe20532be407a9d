"""Qwen Code's side of the agent contract. Its other modules are imported late, since most starts are without it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..._disk.draft import Draft
from ..._disk.repository import top_of
from ..._system import by_system
from ..._system.paths import respelled
from ..agent import Agent, Import, KnownProject
from ..dashed_names import dashed, folders_of_chat, spelled
from ..gemini.imports import numbered_imports
from ..memory import MemoryFile, Tier
from ..parts import OnDemandPlace, Running, Switch
from ..rules import rule_with_paths, why_unmatched
from ..skills import SKILLS_HEADING, with_skills

if TYPE_CHECKING:
    from .loading import Loading
    from .notes import Notebook
    from .settings import Settings


class QwenCode(Agent):
    name = "qwen"
    title = "Qwen Code"
    programs = ("qwen", "/qwen-code/")
    project_names = ("QWEN.md", ".qwen")
    twin_names = ("QWEN.md",)
    startup_frames = ("--- Context from: ", "--- Rule from: ", "--- End of ", SKILLS_HEADING)
    startup_errors = ("<!-- Import failed: ",)

    @cached_property
    def config(self) -> Path:
        return self.env.path("QWEN_HOME") or self.env.home / ".qwen"

    @cached_property
    def _base(self) -> Path:
        return self.env.path("QWEN_CODE_MEMORY_BASE_DIR") or self.env.path("QWEN_RUNTIME_DIR") or self.config

    @cached_property
    def _top(self) -> Path:
        return top_of(self.project)

    @cached_property
    def _settings(self) -> Settings:
        from .settings import Settings

        return Settings(self.finder, self.config)

    @cached_property
    def _loading(self) -> Loading:
        from .loading import Loading

        return Loading(self.finder, self.config, self._settings)

    @cached_property
    def notebooks(self) -> Sequence[Notebook]:
        """The user's, the project's and the team's."""
        from .notes import Notebook

        off = self._settings.memory_off
        return [
            Notebook(self.finder, Tier.GLOBAL, self._base / "memories", off),
            Notebook(self.finder, Tier.PRIVATE, self._store(), off),
            Notebook(self.finder, Tier.PROJECT, self._top / ".qwen/team-memory", off or self._settings.team_memory_off),
        ]

    @cached_property
    def notes(self) -> Notebook:
        return self.notebooks[1]

    def _store(self) -> Path:
        if self.project.parent == self._base / "projects":
            return self.project / "memory"
        if self.env.variables.get("QWEN_CODE_MEMORY_LOCAL") == "1":
            return self.project / ".qwen/memory"
        return self._base / "projects" / _slug(self._top) / "memory"

    def is_present(self) -> bool:
        signs = (folder / name for folder in (self.project, self._top) for name in self.project_names)
        return super().is_present() or any(map(self.disk.exists, signs))

    def own_folders(self) -> list[Path]:
        return [self.config, self._base]

    def known_projects(self) -> Iterator[KnownProject]:
        """A launch in a subfolder leaves a folder with chats, but no memory."""
        for folder in (self._base / "projects" / name for name in self.disk.names(self._base / "projects")):
            if self.disk.entries(folder / "memory"):
                yield KnownProject(next(self._projects_of(folder), folder), folder / "memory")

    def _projects_of(self, folder: Path) -> Iterator[Path]:
        for name in self.disk.names(folder / "chats")[:3]:
            ran_in = map(Path, folders_of_chat(folder / "chats" / name))
            yield from (path for path in ran_in if _slug(path) == folder.name)
        yield from (Path(respelled(path)) for path in spelled(folder.name))

    def find_files(self) -> Iterator[MemoryFile]:
        yield from self._loading.files
        yield from (file for notebook in self.notebooks for file in notebook.files())

    def find_skills(self) -> list[MemoryFile]:
        from .skills import skills

        return skills(self.finder, self.config, self._settings)

    def startup_text(self) -> str:
        indexes = (notebook.sent_text() for notebook in self.notebooks)
        return with_skills("\n\n".join(filter(None, [*self._loading.blocks, *indexes])), self.own_files)

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        return self._loading.rule_lines.get(file.path) or super().sent_lines(file)[: file.cut]

    def twin_paths(self, tier: Tier, top: Path) -> list[Path]:
        return [*super().twin_paths(tier, top), *([self.config / "AGENTS.md"] if tier is Tier.GLOBAL else [])]

    def main_path(self, tier: Tier) -> Path | None:
        folder = {Tier.GLOBAL: self.config, Tier.PROJECT: self.project}.get(tier)
        if folder is None:
            return self.index if tier is Tier.PRIVATE else None
        folders = [folder, self._top] if tier is Tier.PROJECT else [folder]
        paths = [each / name for each in folders for name in self._settings.names]
        return next((path for path in paths if self.disk.read(path).exists), paths[0])

    def written_folders(self) -> list[tuple[Tier, Path]]:
        user, own, team = self.notebooks
        folders = [(Tier.GLOBAL, self.config), (own.tier, own.folder)]
        folders += [(user.tier, user.folder)] if self._base != self.config else []
        return folders if team.off else [*folders, (team.tier, team.folder)]

    def switch(self) -> Switch:
        return self._settings.switch()

    def imports(self, text: str, path: Path) -> Sequence[Import]:
        if "@" not in text or not self._loading.expands(path):
            return ()
        from .imports import find_imports

        return [Import(line, match[0]) for line, match in numbered_imports(text, find_imports)]

    def on_demand_places(self) -> Sequence[OnDemandPlace]:
        return [rule_with_paths(".qwen/rules", "src/api/**, **/*.sql")] if self.project == self._top else []

    def why_never_needed(self, file: MemoryFile) -> str:
        """Its patterns start at the root: `*.sql` matches nothing in a subfolder."""
        return why_unmatched(file.patterns, self._top, self.view, is_anchored=True) if file.tier is Tier.PROJECT else ""

    def running(self) -> Running:
        return Running("Qwen Code reads its files when it starts: quit it, and run `qwen --continue`.")

    def complete(self, draft: Draft) -> None:
        for notebook in self.notebooks:
            notebook.complete(draft)


def _slug(project: Path) -> str:
    name = dashed(str(project))
    return by_system(linux=name, macos=name, windows=name.lower())
