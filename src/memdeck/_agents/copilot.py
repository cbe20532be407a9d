"""GitHub Copilot CLI, as measured on 1.0.102.

That was through `copilot -p`, offline and signed out. No limit on the text's size is known.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from .._disk.repository import top_of
from .._markdown.front_matter import front_matter, split_front_matter
from .._system.environment import is_below, real
from .._system.paths import is_absolute
from .._text.encoding import split_lines
from .._text.structured import string, strings, yaml_mapping
from .agent import Agent, Import
from .folders import (
    GLOBAL_INSTRUCTIONS,
    as_rule,
    folders_up,
    markdown_below,
    marked_root,
    nested_folders,
    on_the_way_up,
    with_ignored_scope,
)
from .inlining import Inlined, Inliner, Mention
from .memory import MemoryFile, Role, Status, Tier, Verdict, loaded, not_loaded, on_demand
from .parts import Running, Switch
from .rules import split_patterns, why_unmatched_anywhere
from .skills import ONLY_BY_HAND, SKILLS_HEADING, Skill, as_element, escaped, first_of_each_name, with_skills

_OWN, _RULES, _RULE_SUFFIX = "copilot-instructions.md", ".github/instructions", ".instructions.md"
_BORROWED = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_IN_OTHER_FOLDERS = (f".github/{_OWN}", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")
_EVERY_FILE = (["**"], ["**/*"], ["*"])
_CODE_OR_IMPORT = r"`[^`]*`|(?<![\w*])@(?!\[)([^\s`\0]*[./][^\s`\0]*)"
_LONGEST_DESCRIPTION = 1024
_NESTED = on_demand("It loads when Copilot CLI reads a file in its folder.")


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    programs = ("copilot", "/@github/copilot/")
    instruction_names = (_OWN, *_BORROWED)
    twin_names = (".github/copilot-instructions.md",)
    project_names = (_OWN, _RULES)
    startup_frames = ("Instructions from ", "<imported_custom_instruction", "Rules for some files:", SKILLS_HEADING)

    @cached_property
    def config(self) -> Path:
        return self.env.path("COPILOT_HOME") or self.env.home / ".copilot"

    def is_present(self) -> bool:
        paths = (top / name for top in (self.project, top_of(self.project)) for name in (f".github/{_OWN}", _RULES))
        return super().is_present() or any(map(self.disk.exists, paths))

    def find_files(self) -> Iterator[MemoryFile]:
        for each in self._instructions:
            yield from each.files
        yield from self.finder.never_read(Tier.GLOBAL, self.config / "AGENTS.md")

    def find_skills(self) -> Iterator[MemoryFile]:
        folders = folders_up(self.project, self._root)
        tops = (folder / name for name in (".github", ".agents", ".claude") for folder in folders)
        places = dict.fromkeys(tops, Tier.PROJECT) | dict.fromkeys(
            [self.config, self.env.home / ".agents"], Tier.GLOBAL
        )
        found = (self._skill(tier, path) for top, tier in places.items() for path in self._skill_paths(top / "skills"))
        return first_of_each_name(self.finder, found)

    def startup_text(self) -> str:
        sent = (each for each in self._instructions if each.files[0].is_sent)
        parts = [f"Instructions from {files[0].path}:\n\n{''.join(lines).strip()}" for files, lines in sent]
        rows = "".join(file.description for file in self.memory_files)
        text = "\n\n".join([*parts, f"Rules for some files:\n\n{rows.rstrip()}"] if rows else parts)
        return with_skills(text, self.own_files)

    def main_path(self, tier: Tier) -> Path | None:
        path = super().main_path(tier)
        return self.project / ".github" / _OWN if tier is Tier.PROJECT and path == self.project / _OWN else path

    def imports(self, text: str, path: Path) -> Sequence[Import]:
        mentions = self._inliner.mentions(text) if "@" in text and _may_import(path) else ()
        return [Import(mention.line, mention.written) for mention in mentions]

    def why_never_needed(self, file: MemoryFile) -> str:
        return why_unmatched_anywhere(file, self.view) if file.patterns else super().why_never_needed(file)

    def switch(self) -> Switch:
        return Switch("Memory", False, "GitHub keeps Copilot's memory, not files here. See its settings, or /memory.")

    def running(self) -> Running:
        return Running("Copilot CLI reads its instructions when it starts. Quit it, and run `copilot --continue`.")

    @cached_property
    def _root(self) -> Path:
        return marked_root(self.disk, self.project)

    @cached_property
    def _inliner(self) -> Inliner:
        return _Imports(self, self._root)

    @cached_property
    def _instructions(self) -> list[Inlined]:
        found, first_with = [], dict[str, Path]()
        for file in self._main_files():
            if file.is_sent:
                first = first_with.setdefault(file.content.as_utf8.removeprefix("\ufeff"), file.path)
                if first != file.path:
                    reason = f"It has exactly the text of {first}, which is sent once."
                    file = file.with_verdict(not_loaded(reason, "identical"))
            found.append(self._inliner.load(file) if _may_import(file.path) else _as_written(file))
        return found + [_as_written(rule) for rule in self._rules()]

    def _main_files(self) -> Iterator[MemoryFile]:
        ends, between = dict.fromkeys([self._root, self.project]), folders_up(self.project, self._root)[1:-1]
        places = [(folder, f".github/{_OWN}") for folder in ends]
        places += [(folder, name) for folder in ends for name in _BORROWED]
        places += [(folder, name) for folder in between for name in _IN_OTHER_FOLDERS]
        yield from self.finder.existing(Tier.GLOBAL, self.config / _OWN, GLOBAL_INSTRUCTIONS)
        for folder, name in places:
            yield from self._in_any_case(folder / name, on_the_way_up(folder, self.project))
        for folder in self._nested_folders:
            for name in _IN_OTHER_FOLDERS:
                yield from self._in_any_case(folder / name, _NESTED)

    def _in_any_case(self, path: Path, verdict: Verdict) -> Iterator[MemoryFile]:
        names = [name for name in self.disk.names(path.parent) if name.lower() == path.name.lower()]
        if names:
            yield self.finder.file(Tier.PROJECT, path if path.name in names else path.with_name(names[0]), verdict)

    @cached_property
    def _nested_folders(self) -> list[Path]:
        folders = nested_folders(self.view, (*_BORROWED, ".github", ".claude"))
        return [folder for folder in folders if folder.name != ".claude"]

    def _rules(self) -> Iterator[MemoryFile]:
        yield from self._rules_in(Tier.GLOBAL, self.config / "instructions", GLOBAL_INSTRUCTIONS)
        for folder in dict.fromkeys([self._root, self.project]):
            yield from self._rules_in(Tier.PROJECT, folder / _RULES, on_the_way_up(folder, self.project))
            yield from self._rules_in(
                Tier.PROJECT, folder / ".claude/rules", on_the_way_up(folder, self.project), ".md"
            )
        named = loaded("COPILOT_CUSTOM_INSTRUCTIONS_DIRS names its folder.")
        for name in filter(None, self.env.variables.get("COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "").split(",")):
            folder = Path(os.path.abspath(self.project / name.strip()))
            rules = self._rules_in(Tier.GLOBAL, folder, named)
            yield from (rule for rule in rules if rule.role is not Role.SHADOWED)
            only_named = on_demand(f"{named.reason} The model is told of it, and may read it.")
            yield from self.finder.existing(Tier.GLOBAL, folder / "AGENTS.md", only_named)
        for folder in self._nested_folders:
            yield from self._rules_in(Tier.PROJECT, folder / _RULES, _NESTED)

    def _rules_in(self, tier: Tier, folder: Path, verdict: Verdict, suffix: str = _RULE_SUFFIX) -> Iterator[MemoryFile]:
        for path in sorted(markdown_below(self.disk, folder)):
            if path.name.endswith(suffix):
                yield self._rule(self.finder.file(tier, path, verdict))
            elif path.name.lower() != "readme.md":
                never = not_loaded(f"In this folder {self.title} reads only names that end in {suffix}.", "never read")
                yield self.finder.file(tier, path, never, role=Role.SHADOWED)

    def _skill_paths(self, folder: Path) -> Iterator[Path]:
        """At any depth, but not in a hidden folder or in another skill."""
        paths = {path for path in self.disk.files_below(folder, follow_links=True) if path.name == "SKILL.md"}
        for path in sorted(paths):
            is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if not is_hidden and paths.isdisjoint(up / path.name for up in path.parents[1:]):
                yield path

    def _skill(self, tier: Tier, path: Path) -> Skill:
        head, body = split_front_matter(self.disk.read(path).text)
        try:
            fields = yaml_mapping(head)
        except ValueError:
            fields = {}
        name = (string(fields.get("name")) or path.parent.name).replace(" ", "-")
        description = string(fields.get("description")) or body.strip().partition("\n")[0]
        instead = ONLY_BY_HAND if fields.get("disable-model-invocation") == "true" else None
        if not fields or len(description) > _LONGEST_DESCRIPTION:
            reason = f"It needs valid front matter, and a description of at most {_LONGEST_DESCRIPTION:,} characters."
            instead = not_loaded(reason, "invalid")
        level = "user" if tier is Tier.GLOBAL else "project"
        entry = as_element("skill", name=name, description=escaped(description), location=level)
        return Skill(tier, path, "skill", name, entry, instead)

    def _rule(self, file: MemoryFile) -> MemoryFile:
        fields = front_matter(file.content.text)
        if {"coding-agent", "cloud-agent"} & set(strings(fields.get("excludeAgent"))):
            return file.with_verdict(not_loaded(f"Its excludeAgent keeps it from {self.title}.", "excluded"))
        scope = strings(fields.get("applyTo") or fields.get("paths"))
        if not scope:
            right_key = "applyTo" if file.path.name.endswith(_RULE_SUFFIX) else "paths"  # Claude Code's rules.
            return with_ignored_scope(file, fields.keys() - {"applyTo", "paths"}, self.title, right_key)
        rule = as_rule(file, [] if scope in _EVERY_FILE else split_patterns(",".join(scope)))
        if not file.is_sent or rule.status is not Status.ON_DEMAND:
            return rule
        path = file.path.relative_to(self._root).as_posix() if is_below(file.path, self._root) else file.path
        return rule._replace(description=f"| {', '.join(scope)} | {path} | {string(fields.get('description'))} |\n")


class _Imports(Inliner):
    hops = 8

    def __init__(self, agent: Agent, root: Path) -> None:
        super().__init__(agent.finder)
        self._bounds = {Tier.GLOBAL: agent.config, Tier.PROJECT: root}

    def mentions(self, text: str) -> Iterator[Mention]:
        fence = ""
        for number, line in enumerate(split_lines(text)):
            if line.lstrip().startswith(fence or ("```", "~~~")):
                fence = "" if fence else line.lstrip()[:3]
            elif not fence and "@" in line:
                for match in re.finditer(_CODE_OR_IMPORT, line):
                    name = (match[1] or "").rstrip(".,;:!?)]\"'")
                    if "." in name or "/" in name:
                        yield Mention(number, slice(match.start(), match.start(1) + len(name)), f"@{name}", name)

    def obstacle(self, top: MemoryFile, mention: Mention, target: Path) -> str:
        if mention.name.startswith("~/") or is_absolute(mention.name):
            return "Copilot CLI imports only by a relative path"
        bound = self._bounds[top.tier]
        return "" if is_below(real(target), real(bound)) else f"Copilot CLI imports nothing from outside {bound}"

    def placed(self, mention: Mention, target: Path, text: str) -> str:
        tag = "imported_custom_instruction"
        return f'{mention.written}\n\n<{tag} source="{target}">\n{text.rstrip()}\n</{tag}>'


def _may_import(path: Path) -> bool:
    is_rule = path.name.endswith(_RULE_SUFFIX) or "/.claude/rules/" in path.as_posix()
    return not is_rule and path.name.lower() != "gemini.md"


def _as_written(file: MemoryFile) -> Inlined:
    return Inlined([file], [file.content.as_utf8.removeprefix("\ufeff")])
