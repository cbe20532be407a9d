"""Gemini CLI's side of the agent contract."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..._disk.draft import Draft
from ..._disk.plan import Purpose
from ..._disk.project_view import ProjectView
from ..._system.environment import is_below, real
from ..._system.paths import child_of, path_from
from ..._text.tokens import estimate
from ..agent import Agent, Import, KnownProject
from ..memory import MemoryFile, Status, Tier
from ..parts import (
    Bridge,
    BridgeEntry,
    FactsToErase,
    Inbox,
    Notes,
    OnDemandPlace,
    Running,
    StartHooks,
    Switch,
    Wire,
    in_a_subfolder,
)
from ..proposal import Decision
from .imports import numbered_imports
from .layout import ANTIGRAVITYS_FOLDERS, INDEX, PROGRAMS, REGISTER, Layout
from .loading import Loading
from .notes import PrivateNotes
from .running.bridge import serve
from .settings import DEFAULT_NAME
from .skills import skills_and_subagents
from .slugs import MARKER

if TYPE_CHECKING:
    from ..headless import Headless
    from ..transcripts import Transcripts


class GeminiCli(Agent):
    """What reads its inbox is imported on first use, which spares `list` 3 ms."""

    name = "gemini"
    title = "Gemini CLI"
    startup_frames = ("--- ", "<!-- Imported from", "<!-- End of import")
    startup_errors = ("<!-- Import failed",)
    programs = PROGRAMS
    project_names = (DEFAULT_NAME,)
    twin_names = (DEFAULT_NAME,)
    bridge = Bridge(
        f"Run the MCP server that makes Gemini CLI reload when its memory changes.\n\nTo add it by hand: `{REGISTER}`",
        serve,
    )

    def __init__(self, view: ProjectView) -> None:
        super().__init__(view)
        self._layout = Layout(self.finder)

    @cached_property
    def config(self) -> Path:
        return self._layout.folder

    @cached_property
    def _loading(self) -> Loading:
        return Loading(self._layout)

    @cached_property
    def notes(self) -> Notes:
        return PrivateNotes(child_of(self._layout.memory_folder, INDEX))

    @cached_property
    def inbox(self) -> Inbox:
        from .inbox.folders import Extractions

        return Extractions(self._layout)

    def transcripts(self) -> Transcripts:
        from .transcripts import Chats  # The readers of transcripts would cost each start 3 ms.

        return Chats(self._layout)

    def headless(self) -> Headless:
        from .headless import HeadlessGemini

        return HeadlessGemini(self.finder, self.config)

    def running(self) -> Running:
        from .running.reload import Reloader

        return Reloader(self._layout)

    def bridge_entry(self) -> BridgeEntry:
        from .running.registration import registration

        return registration(self._layout)

    def start_hooks(self) -> StartHooks:
        def group(command: str) -> dict[str, object]:
            # Without a name, the whole command is shown beside its message.
            return {"hooks": [{"name": "memdeck", "type": "command", "command": command}]}

        is_on, path = self._layout.settings.value_and_file("hooksConfig", "enabled")
        caveat = f"Gemini CLI runs no hook while hooksConfig.enabled is false in {path}." if is_on is False else ""
        return StartHooks(self.config / "settings.json", group, has_comments=True, caveat=caveat)

    def skills_folder(self) -> Path:
        return self.config / "skills"

    def is_present(self) -> bool:
        """Antigravity uses the same folder and file names. Where it has run, only Gemini CLI's own files count."""
        if any(self.disk.exists(self.config / name) for name in ANTIGRAVITYS_FOLDERS):
            return any(map(self.disk.exists, (self._layout.runtime / "tmp", self.config / "settings.json")))
        if super().is_present():
            return True
        folders = self.project, self._layout.settings.boundary(self.project)
        return any(self.disk.exists(folder / DEFAULT_NAME) for folder in folders)

    def own_folders(self) -> list[Path]:
        return [self.config, self._layout.runtime]

    def other_places(self) -> list[Path]:
        """Its folder under the macOS sandbox, and the report of a failed request, which quotes the chat."""
        folders = self.env.home / ".gemini", self.config.parent / ".cache/.gemini"
        return [*folders, *self.env.temporary_files("gemini-client-error-*.json")]

    def known_projects(self) -> Iterator[KnownProject]:
        return self._layout.slugs.known()

    def find_files(self) -> Iterator[MemoryFile]:
        folder = self.config
        if not self.disk.exists(folder):
            self.finder.report(f"{folder}: there is no such folder. Gemini CLI creates it when it first runs.")
        return iter(self._loading.files)

    def find_skills(self) -> Iterator[MemoryFile]:
        return skills_and_subagents(self._layout, self._loading.extensions)

    def startup_text(self) -> str:
        return self._loading.startup_text()

    @cached_property
    def startup_tokens(self) -> int:
        """With the descriptions of skills, which `/memory show` and so the startup text leave out."""
        return estimate(self.startup_text()) + sum(estimate(file.description) for file in self.files)

    def main_path(self, tier: Tier) -> Path | None:
        folder = {Tier.GLOBAL: self.config, Tier.PROJECT: self.project}.get(tier)
        if tier is Tier.PRIVATE:  # A new index would hide the legacy file that loads now.
            loading = (file.path for file in self.memory_files if file.tier is tier and file.status is Status.LOADED)
            return self.notes.index if self.disk.read(self.notes.index).exists else next(loading, self.notes.index)
        if folder is None:
            return None
        paths = [child_of(folder, name) for name in self._layout.settings.names]
        return next((path for path in paths if self.disk.read(path).exists), paths[0])

    def wires(self, source: Path, tier: Tier, top: Path) -> Sequence[Wire]:
        from ..._text.json_edit import with_value

        (own,) = self.twin_paths(tier, top)
        name = path_from(own.parent, source)
        if name.startswith("../"):  # An import cannot leave its folder.
            return super().wires(source, tier, top)

        def naming_it(settings: str) -> str:
            return with_value(settings, ("context", "fileName"), [*self._layout.settings.names, name], comments=True)

        in_settings = [Wire(self.project / ".gemini/settings.json", edit=naming_it)] if tier is Tier.PROJECT else []
        return [Wire(own, f"@./{name}"), *in_settings]

    def trusting_files(self) -> Mapping[Path, str]:
        return {self._layout.runtime / "trustedFolders.json": json.dumps({str(self.project): "TRUST_FOLDER"})}

    def switch(self) -> Switch:
        if self._layout.settings.auto_memory:
            return Switch("Auto Memory", True, "experimental.autoMemory is true.")
        how = f'To turn it on, put "experimental": {{"autoMemory": true}} in {self.config / "settings.json"}.'
        return Switch("Auto Memory", False, f"Nothing new will arrive. {how}")

    def imports(self, text: str, path: Path) -> Sequence[Import]:
        if "@" not in text:
            return ()
        settings = self._layout.settings
        is_context = path.name in (INDEX, *settings.names)
        if not is_context and not any(path in (file.path, file.content.path) and file.depth for file in self.files):
            return ()
        return [
            Import(line, match[0], garbles=not settings.is_flat and not os.path.isfile(path.parent / match[1]))
            for line, match in numbered_imports(text)
        ]

    def on_demand_places(self) -> Sequence[OnDemandPlace]:
        return [in_a_subfolder(self._layout.settings.names[0])]

    @staticmethod
    def as_markdown(path: Path, text: str) -> Sequence[str]:
        from .inbox.grammar import sides_of

        return sides_of(text) if path.suffix == ".patch" else ()

    @staticmethod
    def without(path: Path, text: str, unwanted: FactsToErase) -> str:
        from .patch_lines import without_lines

        return without_lines(text, unwanted.lines_in) if path.suffix == ".patch" and text != unwanted.present else text

    def complete(self, draft: Draft) -> None:
        from .inbox.folders import global_patches_elsewhere

        if draft.touches(self._layout.global_file):
            for patch in global_patches_elsewhere(self._layout):
                if not draft.touches(patch.path):
                    patch.settle(draft, Decision())
        self._claim_slug(draft)

    def _claim_slug(self, draft: Draft) -> None:
        layout = self._layout
        slug = layout.memory_folder.parent
        if not any(is_below(step.path, real(slug)) for step in draft.steps if step.before is None and step.after):
            return
        if layout.memory_source != layout.memory_folder:
            draft.warnings.append(
                f"A new {slug} stops Gemini CLI from copying this project's memory out of {layout.memory_source}."
            )
        if not self.disk.exists(slug):
            # Without its marker, the next project of the same name would be given this folder.
            draft.write(slug / MARKER, str(self.project), Purpose.BOOKKEEPING)
