"""Gemini CLI's side of the agent contract."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..._disk.draft import Draft
from ..._disk.environment import is_below, real
from ..._model.plan import Purpose
from ..agent import Agent, BridgeLine, KnownProject, Reloaded, Site, Switch
from ..memory import MemoryFile, Role, Status, Tier
from ..proposal import Decision, Proposal
from .imports import find_imports
from .loading import INDEX, INDEX_HEADING, Loading, pointer_to
from .settings import DEFAULT_NAME, Settings
from .slugs import MARKER, Slugs

_LOCK_LIFETIME_SECONDS = 35 * 60
_RESUME = "A project file's change needs `gemini --resume latest`: a reload does not give it to the model."


class GeminiCli(Agent):
    name = "gemini"
    title = "Gemini CLI"
    index_heading = INDEX_HEADING

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        home = self.env.path("GEMINI_CLI_HOME") or self.env.home
        self.folder = home / ".gemini"
        is_sandboxed = "sandbox-exec" in (self.env.variables.get("SANDBOX"), self.env.variables.get("GEMINI_SANDBOX"))
        self._runtime = home / ".cache/.gemini" if is_sandboxed else self.folder
        self.slugs = Slugs(self.disk, self._runtime)
        self.skill_folders = {Tier.GLOBAL: self.folder / "skills"}
        if real(self.folder) != self.project / ".gemini":
            self.skill_folders[Tier.PROJECT] = self.project / ".gemini/skills"

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.weakly, self.folder, self._runtime)

    @cached_property
    def memory_folder(self) -> Path:
        return self.slugs.folder(self.project) / "memory"

    @cached_property
    def memory_source(self) -> Path:
        """The memory folder, or the old one that Gemini CLI will copy to it when it next starts."""
        is_due = self.slugs.is_migration_due(self.project)
        return self.slugs.hash_folder(self.project) / "memory" if is_due else self.memory_folder

    @cached_property
    def _loading(self) -> Loading:
        return Loading(self.weakly)

    @property
    def global_file(self) -> Path:
        return self.folder / self.settings.names[0]

    @property
    def index(self) -> Path:
        return self.memory_folder / INDEX

    def is_present(self) -> bool:
        folders = self.project, self.settings.boundary(self.project)
        return self.disk.exists(self.folder) or any(self.disk.exists(folder / DEFAULT_NAME) for folder in folders)

    def own_folders(self) -> list[Path]:
        return [self.folder, self._runtime]

    def find_files(self) -> Iterator[MemoryFile]:
        if not self.disk.exists(self.folder):
            self.report(f"{self.folder}: there is no such folder. Gemini CLI creates it when it first runs.")
        return iter(self._loading.files)

    def startup_text(self) -> str:
        return self._loading.startup_text()

    def main_path(self, tier: Tier) -> Path | None:
        folder = {Tier.GLOBAL: self.folder, Tier.PROJECT: self.project}.get(tier)
        if folder is None:
            return self.index if tier is Tier.PRIVATE else None
        paths = [folder / name for name in self.settings.names]
        return next((path for path in paths if self.disk.read(path).exists), paths[0])

    def known_projects(self) -> Iterator[KnownProject]:
        return self.slugs.known()

    def pointer(self, note: Path, text: str) -> str:
        return pointer_to(note)

    def find_proposals(self) -> Iterator[Proposal]:
        from .patches import Patch
        from .skills import NewSkill

        for tier in (Tier.PRIVATE, Tier.GLOBAL):
            yield from (Patch(self, path, tier) for path in self._patch_files(tier))
        skills = self.memory_folder / "skills"
        for entry in sorted(self.disk.entries(skills)):
            if entry.is_folder and not entry.is_link and self.disk.entries(skills / entry.name):
                yield NewSkill(self, skills / entry.name)
            elif entry.name.endswith(".patch") and not entry.is_folder:
                yield Patch(self, skills / entry.name, None)

    def _patch_files(self, tier: Tier) -> list[Path]:
        found = self.disk.files_below(self.memory_folder / ".inbox" / tier)
        return sorted(path for path in found if path.name.endswith(".patch") and not path.is_symlink())

    def inbox_note(self) -> str:
        from .skills import timestamp

        lock = self.disk.json_or_empty(self.memory_folder / ".extraction.lock")
        pid = lock.get("pid")
        if isinstance(pid, int) and time.time() - timestamp(lock.get("startedAt")) < _LOCK_LIFETIME_SECONDS:
            import psutil

            if 0 < pid < 2**31 and psutil.pid_exists(pid):
                return "An extraction is running, and may rewrite the inbox."
        return ""

    def switch(self) -> Switch:
        if self.settings.auto_memory:
            return Switch("Auto Memory", True, "experimental.autoMemory is true.")
        how = f'To turn it on, put "experimental": {{"autoMemory": true}} in {self.folder / "settings.json"}.'
        return Switch("Auto Memory", False, f"Nothing new will arrive. {how}")

    def import_risks(self, text: str, path: Path) -> list[str]:
        is_context = path.name in (INDEX, *self.settings.names)
        is_expanded = is_context or any(file.content.path == path and file.depth for file in self.files)
        if not is_expanded or self.settings.is_flat:
            return []
        return [match[0] for match in find_imports(text) if not os.path.isfile(path.parent / match[1])]

    def _global_patches_elsewhere(self) -> Iterator[Proposal]:
        from .patches import Patch

        for name in self.disk.names(self.slugs.tmp):
            inbox = self.slugs.tmp / name / "memory/.inbox/global"
            if name != self.memory_folder.parent.name and os.path.isdir(inbox):
                owner = GeminiCli(self.site._replace(project=self.slugs.tmp / name))
                yield from (Patch(owner, path, Tier.GLOBAL) for path in owner._patch_files(Tier.GLOBAL))

    def complete(self, draft: Draft) -> None:
        for patch in self._global_patches_elsewhere() if draft.touches(self.global_file) else ():
            if not draft.touches(patch.path):
                patch.settle(draft, Decision())
        if draft.creates(self.index):
            for file in self.files:
                if file.tier is Tier.PRIVATE and file.status is Status.LOADED and file.role is Role.INSTRUCTIONS:
                    draft.warnings.append(f"A new {INDEX} hides the legacy private file {file.path}, which loads now.")
        slug = self.memory_folder.parent
        if any(is_below(step.path, real(slug)) for step in draft.steps if step.before is None and step.after):
            if self.memory_source != self.memory_folder:
                draft.warnings.append(
                    f"A new {slug} stops Gemini CLI from copying this project's memory out of {self.memory_source}."
                )
            if not self.disk.exists(slug):
                # Without its marker, the next project of the same name would be given this folder.
                draft.write(slug / MARKER, str(self.project), Purpose.BOOKKEEPING)

    def after_write(self, paths: Sequence[Path], bridges: BridgeLine) -> str:
        files = [file for file in self.files if file.content.path in paths]
        advice = []
        if any(file.is_sent and file.tier in (Tier.GLOBAL, Tier.PRIVATE) for file in files):
            bridged = "The bridge asks the running Gemini CLI to reload."
            advice.append(bridged if bridges.running() else "A running Gemini CLI needs `/memory reload`.")
        if any(
            file.tier is Tier.PROJECT and file.role is not Role.SKILL and file.status is not Status.NOT_LOADED
            for file in files
        ):
            advice.append("For the project file, quit Gemini CLI and run `gemini --resume latest`.")
        return " ".join(advice)

    def reload(self, bridges: BridgeLine) -> list[Reloaded]:
        from .screen import COMMAND
        from .tmux import reload_in_tmux

        results = [
            Reloaded(f"Asked Gemini CLI (process {pid}) to reload, through the bridge.")
            if answered
            else Reloaded(f"Gemini CLI (process {pid}) did not answer the bridge.", is_refusal=True, to_type=COMMAND)
            for pid, answered in bridges.ask().items()
        ]
        results = results or reload_in_tmux(self.project, self.env)
        if not results:
            message = (
                f"No bridge or tmux pane leads to this project's Gemini CLI. Type `{COMMAND}` in it."
                " To be spared that, run once: `gemini mcp add --scope user memdeck memdeck bridge`."
            )
            results = [Reloaded(message, to_type=COMMAND)]
        return [*results, Reloaded(_RESUME)]
