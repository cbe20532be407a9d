"""A new skill in Gemini CLI's inbox."""

import os
from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path

from ...._compare.changes import Change, ChangeKind
from ...._disk.draft import Draft
from ...._disk.plan import FileDiff, Purpose
from ...._markdown.dialect import MARKDOWN
from ...._markdown.front_matter import front_matter
from ...._text import limits
from ...._text.errors import NeedsTier, Refusal
from ...._text.structured import lookup, string, strings
from ...memory import Tier
from ...proposal import Decision, Proposal, Readiness
from ..layout import Layout
from ..skills import skill_name

_SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".py", ".js", ".cjs", ".mjs", ".ts", ".rb", ".pl", ".ps1", ".bat")


class NewSkill(Proposal):
    kind = "skill"
    is_skill = True
    needs_tier = True

    def __init__(self, layout: Layout, folder: Path) -> None:
        super().__init__(
            layout.finder.disk, layout.finder.agent, f"skills/{folder.name}", Tier.GLOBAL, folder / "SKILL.md"
        )
        top = layout.skill_folders[Tier.GLOBAL]
        self._places = {tier: layout.skill_folders.get(tier, top) for tier in (Tier.GLOBAL, Tier.PROJECT)}
        self._distrust = layout.settings.distrust
        self._folder = folder
        self._name = self._name_in(self.path)
        self.time = self._extracted_at() or self.time
        files = sorted(islice(self.disk.files_below(folder), limits.SKILL_FILES + 1))
        self._others = [path for path in files if path != self.path]
        self.attachments = [self.disk.read(path) for path in self._others if not os.path.islink(path)]
        content = self.disk.read(self.path)
        facts = tuple(content.document(MARKDOWN).facts)
        self.changes = [
            Change(self.id, ChangeKind.ADD, f"skill: {folder.name}", self.path, "", content.text, facts, is_file=True)
        ]
        obstacles = [obstacle for tier in self._places if (obstacle := self._obstacle(tier))]
        if len(files) > limits.SKILL_FILES:
            self.status = Readiness.BLOCKED
            self.reason = f"It has more than {limits.SKILL_FILES} files, memdeck's limit."
        elif not self._name:
            problem = content.problem or "it has no front matter with a name and a description"
            self.status = Readiness.BROKEN
            self.reason = f"Gemini CLI hides this skill, because of its SKILL.md: {problem}."
        elif len(obstacles) == 2:
            self.status, self.reason = Readiness.BLOCKED, " ".join(obstacles)
        else:
            self.reason = " ".join(obstacles) or "It can go to the global or the project skills."

    def _name_in(self, path: Path) -> str:
        return skill_name(front_matter(self.disk.read(path).text))

    def _extracted_at(self) -> float:
        runs = self.disk.json_or_empty(self._folder.parents[1] / ".extraction-state.json").get("runs")
        for run in reversed(runs if isinstance(runs, list) else []):
            if self._folder.name in strings(lookup(run, "skillsCreated")):
                return timestamp(run.get("runAt"))
        return 0.0

    def _obstacle(self, tier: Tier) -> str:
        if tier is Tier.PROJECT and self._distrust:
            return f"It cannot go to the project, which is not trusted: {self._distrust}."
        top = self._places[tier]
        others = [top / "SKILL.md", *(top / name / "SKILL.md" for name in self.disk.names(top))]
        if os.path.lexists(top / self._folder.name) or (self._name and self._name in map(self._name_in, others)):
            return f"The name {self._name or self._folder.name} is taken in the {tier} skills."
        return ""

    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        if to is None or to not in self._places:
            raise NeedsTier("A new skill needs a place, global or project.")
        if obstacle := self._obstacle(to):
            raise Refusal(obstacle)
        draft.copy(self._folder, self._places[to] / self._folder.name)

    def settle(self, draft: Draft, decision: Decision) -> None:
        if not decision.waiting(self.changes):
            draft.remove(self._folder, Purpose.BOOKKEEPING)
        elif decision.reworded:
            draft.write(self.path, decision.reworded[self.id], Purpose.BOOKKEEPING)
            draft.keep_time(self.path)

    def preview(self, changes: Sequence[Change]) -> list[FileDiff]:
        def shown(path: Path) -> str:
            if os.path.islink(path):
                return f"(a link to {os.readlink(path)})\n"
            content = self.disk.read(path)
            return f"({content.problem})\n" if content.problem else content.text

        return [FileDiff(path, None, shown(path)) for path in (self.path, *self._others)]

    def remarks(self, change: Change) -> list[str]:
        scripts = [
            content.path.name
            for content in self.attachments
            if content.path.suffix in _SCRIPT_SUFFIXES
            or content.text.startswith("#!")
            or content.path.parent.name == "scripts"
        ]
        return [f"It brings scripts that the agent may run: {', '.join(scripts)}."] if scripts else []


def timestamp(value: object) -> float:
    """Of an ISO time; 0 if it is none."""
    try:
        return datetime.fromisoformat(string(value)).timestamp()
    except (ValueError, OverflowError):
        return 0.0
