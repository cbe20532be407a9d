"""Where Gemini CLI keeps what, for one project."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from ..._system.environment import real
from ..._system.paths import child_of
from ..finder import Finder
from ..memory import Tier
from .settings import Settings
from .slugs import Slugs

INDEX = "MEMORY.md"
ANTIGRAVITYS_FOLDERS = ("config", "antigravity", "antigravity-cli")
REGISTER = "gemini mcp add --scope user memdeck memdeck bridge"
PROGRAMS = ("gemini", "gemini.js", "/gemini-cli/")


class Layout:
    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        env = finder.env
        home = env.path("GEMINI_CLI_HOME") or env.home
        self.folder = child_of(home, ".gemini")
        is_sandboxed = "sandbox-exec" in (env.variables.get("SANDBOX"), env.variables.get("GEMINI_SANDBOX"))
        self.runtime = home / ".cache/.gemini" if is_sandboxed else self.folder
        self.slugs = Slugs(finder.disk, self.runtime)

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.finder, self.folder, self.runtime)

    @cached_property
    def skill_folders(self) -> dict[Tier, Path]:
        folders = {Tier.GLOBAL: self.folder / "skills"}
        if real(self.folder) != self.finder.project / ".gemini":
            folders[Tier.PROJECT] = self.finder.project / ".gemini/skills"
        return folders

    @cached_property
    def memory_folder(self) -> Path:
        return child_of(self.slugs.folder(self.finder.project), "memory")

    @cached_property
    def memory_source(self) -> Path:
        """The memory folder, or the old one that Gemini CLI will copy to it when it next starts."""
        project = self.finder.project
        return (
            self.slugs.hash_folder(project) / "memory" if self.slugs.is_migration_due(project) else self.memory_folder
        )

    @property
    def global_file(self) -> Path:
        return self.folder / self.settings.names[0]

    def of_slug(self, slug: str) -> Layout:
        """The layout of another project, known only by its folder under `tmp`."""
        finder = self.finder
        return Layout(Finder(finder.agent, finder.title, finder.view._replace(project=self.slugs.tmp / slug)))
