"""Cursor, as its documentation describes it. It has never been run against memdeck.

The order of the startup text is memdeck's own.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from .._disk.repository import top_of
from .._markdown.front_matter import front_matter, split_front_matter
from .._text.encoding import split_lines
from .._text.structured import string, strings
from .agent import Agent
from .folders import as_rule, folders_up, nested_folders, on_the_way_up, why_not_edited
from .memory import MemoryFile, Role, Tier, loaded, not_loaded, on_demand
from .parts import OnDemandPlace, Running, Switch, in_a_subfolder
from .rules import split_patterns, why_unmatched

_RULES = ".cursor/rules"
_OLDER = ".cursorrules"
_SCOPE_KEYS = ("paths", "applyTo", "glob")
_OTHER_AGENTS_KEYS = (*_SCOPE_KEYS, "trigger", "inclusion", "always_apply", "always-apply")


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    programs = ("cursor-agent", "/cursor-agent/")
    project_names = (".cursor", _OLDER)
    twin_names = (_OLDER,)

    @cached_property
    def config(self) -> Path:
        return self.env.home / ".cursor"

    @cached_property
    def _top(self) -> Path:
        return top_of(self.project)

    def is_present(self) -> bool:
        signs = self.config, self.project / _RULES, self._top / _RULES, self._top / _OLDER
        return any(map(self.disk.exists, signs))

    def find_files(self) -> Iterator[MemoryFile]:
        existing, older = self.finder.existing, self._top / _OLDER
        verdict = loaded("It is the older form of a project's rules.")
        yield from existing(Tier.PROJECT, older, verdict, locked=why_not_edited(self.disk.read(older), older))
        for folder in reversed(folders_up(self.project, self._top)):
            yield from existing(Tier.PROJECT, folder / "AGENTS.md", on_the_way_up(folder, self.project))
            yield from self._rules(folder)
        nested = on_demand("It applies to the work on files below its folder.")
        for folder in nested_folders(self.view, ["AGENTS.md", ".cursor"]):
            yield from existing(Tier.PROJECT, folder / "AGENTS.md", nested)
            yield from (rule.with_verdict(nested) if rule.is_sent else rule for rule in self._rules(folder))

    def _rules(self, folder: Path) -> Iterator[MemoryFile]:
        for path in sorted(self.disk.files_below(folder / _RULES)):
            if path.suffix == ".mdc":
                yield self._rule(path)
            elif path.suffix == ".md" and path.stem.lower() != "readme":
                verdict = not_loaded("Cursor takes only .mdc files for rules.", "not .mdc")
                yield self.finder.file(Tier.PROJECT, path, verdict, role=Role.SHADOWED)

    def _rule(self, path: Path) -> MemoryFile:
        rule = self.finder.file(Tier.PROJECT, path, loaded("It has alwaysApply: true."))
        fields = {key.lower(): value for key, value in front_matter(rule.content.text).items()}
        if not rule.is_sent or string(fields.get("alwaysapply")).lower() == "true":
            return rule
        if patterns := _patterns(fields.get("globs")):
            return as_rule(rule, patterns)
        key = next((key for key in _OTHER_AGENTS_KEYS if fields.get(key.lower())), "")
        ignored = key and f"Cursor ignores its `{key}`, and reads only alwaysApply, globs and description."
        rule = rule._replace(ignored_key=key, right_key="globs" if key in _SCOPE_KEYS and "globs" not in fields else "")
        if description := " ".join(string(fields.get("description")).split()):
            reason = f"Its description is sent at startup, and the model may ask for the rest. {ignored}"
            return rule.with_verdict(on_demand(reason.rstrip()))._replace(description=f"- {path.name}: {description}\n")
        if ignored:
            return rule.with_verdict(not_loaded(ignored, f"{key} is ignored"))
        return rule.with_verdict(on_demand("It has no trigger, so it is sent only when you mention it."))

    def startup_text(self) -> str:
        sent = ((file.path, "".join(self.sent_lines(file)).strip()) for file in self.files if file.is_sent)
        parts = [f"Instructions from {path}:\n\n{text}" for path, text in sent]
        return "\n\n".join(filter(None, [*parts, "".join(file.description for file in self.files).rstrip()]))

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        lines = split_lines(file.content.as_utf8)
        body = split_lines(split_front_matter(file.content.as_utf8)[1]) if file.path.suffix == ".mdc" else lines
        return [""] * (len(lines) - len(body)) + list(body)

    def main_path(self, tier: Tier) -> Path | None:
        """The user's own rules are kept in the app."""
        return super().main_path(tier) if tier is Tier.PROJECT else None

    def on_demand_places(self) -> Sequence[OnDemandPlace]:
        rule = OnDemandPlace("A rule with globs:", "The files that it is about, such as src/api/**, *.sql", _new_rule)
        return [in_a_subfolder("AGENTS.md"), rule]

    def why_never_needed(self, file: MemoryFile) -> str:
        base = next((folder.parent for folder in file.path.parents if folder.name == ".cursor"), None)
        return why_unmatched(file.patterns, base, self.view) if base else super().why_never_needed(file)

    def switch(self) -> Switch:
        return Switch("Memory", False, "Whatever Cursor remembers is in the app or on its servers, not in files here.")

    def running(self) -> Running:
        return Running("Start a new chat in Cursor. Whether an open one sees a change has not been tried.")


def _patterns(globs: Any) -> list[str]:
    """Cursor writes `globs: *.ts,*.tsx`, which is not YAML, so a list in brackets may arrive as text too."""
    written = (re.sub(r"""\A\[(["'*].*|)\]\Z""", r"\1", item) for item in strings(globs))
    patterns = (pattern.strip("\"'") for item in written for pattern in split_patterns(item))
    return [pattern for pattern in patterns if pattern not in ("", "null")]


def _new_rule(patterns: str, name: str) -> tuple[str, str]:
    return f"{_RULES}/{name}.mdc", f"---\nglobs: {','.join(split_patterns(patterns))}\nalwaysApply: false\n---\n"
