"""OpenCode's side of the agent contract."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..._disk.repository import repository_root, top_of
from ..agent import Agent
from ..folders import folders_up
from ..memory import MemoryFile, Tier, not_loaded
from ..parts import OnDemandPlace, Running, in_a_subfolder
from ..skills import SKILLS_HEADING, with_skills
from .inherited import (
    NAMES,
    config_folder,
    data_home,
    files_of_one_name,
    global_file,
    has_bolt_run,
    has_opencode,
    is_disabled,
    nested_files,
    state_home,
)


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    programs = ("opencode", ".opencode")
    instruction_names = NAMES
    startup_frames = ("Instructions from: ", SKILLS_HEADING)

    @cached_property
    def config(self) -> Path:
        return config_folder(self.env)

    def is_present(self) -> bool:
        """Bolt uses the same folders and files. Where it has left a sign, only OpenCode's own program counts."""
        data, top = data_home(self.env), top_of(self.project)
        signs = self.config, data / "opencode", top / "opencode.json", top / "opencode.jsonc", top / ".opencode"
        return any(map(self.disk.exists, signs)) and (not has_bolt_run(self.view) or has_opencode(self.view))

    def own_folders(self) -> list[Path]:
        return [data_home(self.env) / "opencode", self.config]

    def other_places(self) -> list[Path]:
        return [state_home(self.env) / "opencode"]

    @cached_property
    def _names(self) -> list[str]:
        is_without_claude = is_disabled(self.env, "CLAUDE_CODE") or is_disabled(self.env, "CLAUDE_CODE_PROMPT")
        return [name for name in NAMES if not (is_without_claude and name == "CLAUDE.md")]

    @cached_property
    def _folders(self) -> list[Path]:
        return folders_up(self.project, repository_root(self.project))

    def find_files(self) -> Iterator[MemoryFile]:
        from .listed import Listed  # Late: most starts are without this agent.

        own, is_off = (
            files_of_one_name(self.finder, self._folders, self._names),
            is_disabled(self.env, "PROJECT_CONFIG"),
        )
        if is_off:
            own = [file.with_verdict(not_loaded("OPENCODE_DISABLE_PROJECT_CONFIG is set.", "off")) for file in own]
        listed = Listed(self.finder, [self.config] if is_off else self._folders).files()
        sent: set[Path] = set()
        for file in (*global_file(self.finder, self.config, self._names), *own, *listed):
            if file.is_sent and not file.content.as_utf8 and not file.content.error:
                yield file.with_verdict(not_loaded("It is empty, and still hides the names after its own.", "empty"))
            elif file.path not in sent:
                sent |= {file.path} if file.is_sent else set()
                yield file
        yield from nested_files(self.finder, self._names)

    def find_skills(self) -> Iterator[MemoryFile]:
        from .skills import skills

        return skills(self.finder)

    def startup_text(self) -> str:
        sent = (file for file in self.files if file.is_sent)
        texts = ((file.path, file.content.as_utf8.removeprefix("\ufeff")) for file in sent)
        instructions = "\n".join(f"Instructions from: {path}\n{text}" for path, text in texts).rstrip()
        return with_skills(instructions, self.own_files)

    def main_path(self, tier: Tier) -> Path | None:
        """Not a listed file, nor a new one that would hide those that load now."""
        if tier is Tier.GLOBAL:
            files = global_file(self.finder, self.config, self._names)
            return next((file.path for file in files), self.config / NAMES[0])
        if tier is not Tier.PROJECT:
            return None
        first = next((file.path for file in files_of_one_name(self.finder, self._folders, self._names)), None)
        is_within = first and first.is_relative_to(top_of(self.project))
        return first if is_within else self.project / (first.name if first else NAMES[0])

    def on_demand_places(self) -> Sequence[OnDemandPlace]:
        return [in_a_subfolder(NAMES[0])]

    def running(self) -> Running:
        return Running("OpenCode needs no reload: it reads its instructions before every turn.", is_automatic=True)
