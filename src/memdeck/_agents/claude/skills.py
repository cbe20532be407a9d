"""The skills, commands and subagents that Claude Code lists for the model, and the output style that it sends."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..._disk.repository import repository_root
from ..._markdown.front_matter import split_front_matter
from ..._system.environment import is_below
from ..._text.structured import lookup, string, strings
from ..finder import Finder
from ..folders import folders_up, markdown_below, nested_paths
from ..memory import MemoryFile, Role, Status, Tier, Verdict, not_loaded, on_demand
from ..skills import Skill, first_of_each_name, skill_files
from .header import fields_of, text_field, waits_for_paths
from .settings import Settings

_LONGEST_DESCRIPTION = 1536
_LONGEST_FIRST_LINE = 100
_WINDOW, _BUILT_IN = 3_000_000, 6_300  # In characters: the default model's context, and 2.1.358's own skills.


class _Source(NamedTuple):
    """A `.claude` folder, or a plugin."""

    tier: Tier
    folder: Path
    instead: Verdict | None = None
    prefix: str = ""


class Skills:
    def __init__(self, finder: Finder, settings: Settings) -> None:
        self._finder = finder
        self._settings = settings
        self._root = repository_root(finder.project)
        self._user = _Source(Tier.GLOBAL, settings.config, settings.bare)
        managed = _Source(Tier.GLOBAL, settings.managed_folder / ".claude", settings.bare)
        self._managed = [managed] if finder.disk.entries(managed.folder) else []
        folders = takewhile(lambda folder: folder != finder.env.home, folders_up(finder.project, self._root))
        self._project = [_Source(Tier.PROJECT, folder / ".claude", settings.bare) for folder in folders]
        self._plugins = list(self._installed_plugins())
        # Managed ones win. Else, of two subagents with one name the project's does; of skills, the user's.
        sources = *self._managed, *self._project, self._user, *self._plugins
        found = [each for source in sources for each in self._subagents(source)]
        self.subagents = {each.name: each.path for each in reversed(found) if each.name and not each.instead}
        main = self.subagents.get(string(settings.value("agent")))
        self._subagent_files = [
            _in_prompt(file, "The agent setting makes it the main agent") if file.path == main else file
            for file in first_of_each_name(finder, found)
        ]

    def files(self) -> Iterator[MemoryFile]:
        sources = *self._managed, self._user, *self._project, *self._plugins
        skills = (each for source in (*sources, *self._nested()) for each in self._skills(source))
        commands = (each for source in sources for each in self._commands(source))
        yield from self._within_budget(list(first_of_each_name(self._finder, [*skills, *commands])))
        yield from self._subagent_files
        yield from self._output_style()

    def _within_budget(self, files: list[MemoryFile]) -> Iterator[MemoryFile]:
        """Every name is listed, and as many descriptions as fit."""
        share = self._settings.value("skillListingBudgetFraction")
        names = [re.sub(r"(?s): .*", "\n", file.description) for file in files]
        room = _WINDOW * (share if isinstance(share, int | float) else 0.01) - _BUILT_IN - sum(map(len, names))
        for file, name in zip(files, names, strict=True):
            more = len(file.description) - len(name)
            if more and more > room:
                yield file._replace(description=name, reason="The list of skills is full, so only its name is sent.")
            else:
                room -= more
                yield file

    def _nested(self) -> Iterator[_Source]:
        verdict = self._settings.bare or on_demand("A skill that is found once a file in its folder is touched.")
        for folder in nested_paths(self._finder.view, ".claude"):
            yield _Source(Tier.PROJECT, folder, verdict, f"{folder.parent}:")

    def _installed_plugins(self) -> Iterator[_Source]:
        finder, settings = self._finder, self._settings
        installed = finder.disk.json_or_empty(settings.config / "plugins/installed_plugins.json").get("plugins")
        for name, installs in installed.items() if isinstance(installed, dict) else ():
            places = None, str(finder.project), str(settings.checkout)
            listed = installs if isinstance(installs, list) else [installs]
            here = [string(lookup(each, "installPath")) for each in listed if lookup(each, "projectPath") in places]
            if here and here[0] and settings.value("enabledPlugins", name):
                yield _Source(Tier.EXTENSION, Path(here[0]), settings.bare, f"{name.partition('@')[0]}:")

    def _places(self, source: _Source, kind: str) -> list[Path]:
        """Where a source keeps this kind: a worktree may borrow its main checkout's, and a plugin name its own."""
        if (
            source in self._project
            and source.folder.parent == self._root
            and not self._finder.disk.exists(source.folder / kind)
        ):
            return [self._settings.checkout / ".claude" / kind]
        manifest = source.folder / ".claude-plugin/plugin.json"
        named = strings(self._finder.disk.json_or_empty(manifest).get(kind)) if source.tier is Tier.EXTENSION else []
        names = [kind, *named] if kind == "skills" else named or [kind]
        places = (Path(os.path.normpath(source.folder / name)) for name in names)
        return [place for place in dict.fromkeys(places) if is_below(place, source.folder)]

    def _markdown(self, source: _Source, kind: str) -> Iterator[tuple[Path, str]]:
        """Each file with the name that its path gives it."""
        for place in self._places(source, kind):
            if place.suffix == ".md" and self._finder.disk.read(place).exists:
                yield place, place.stem
            for path in sorted(markdown_below(self._finder.disk, place, follow_links=True)):
                yield path, ":".join(path.relative_to(place).with_suffix("").parts)

    def _skills(self, source: _Source) -> Iterator[Skill]:
        for place in self._places(source, "skills"):
            is_one = source.tier is Tier.EXTENSION and self._finder.disk.read(place / "SKILL.md").exists
            for path in [place / "SKILL.md"] if is_one else skill_files(self._finder, place):
                yield self._invocable(source, path, "skill", path.parent.name)

    def _commands(self, source: _Source) -> Iterator[Skill]:
        return (self._invocable(source, path, "command", name) for path, name in self._markdown(source, "commands"))

    def _invocable(self, source: _Source, path: Path, kind: str, name: str) -> Skill:
        text, name = self._finder.disk.read(path).as_utf8, source.prefix + name
        fields = fields_of(text)
        override, instead = self._settings.value("skillOverrides", name), source.instead
        if override == "off":
            instead = instead or not_loaded("skillOverrides turns it off.", "disabled")
        elif override == "user-invocable-only" or text_field(fields, "disable-model-invocation") == "true":
            instead = instead or Verdict(Status.ON_DEMAND, f"A {kind} that only you can start.", kind)
        elif kind == "skill" and (patterns := waits_for_paths(fields)):
            reason = f"A skill that is listed once a file matching {', '.join(patterns)} is read."
            instead = instead or Verdict(Status.ON_DEMAND, reason, kind)
        parts = text_field(fields, "description") or _first_line(text), text_field(fields, "when_to_use")
        description = _shortened(" - ".join(filter(None, parts)), _LONGEST_DESCRIPTION, "…")
        entry = f"- {name}\n" if override == "name-only" else f"- {name}: {description}\n"
        return Skill(source.tier, path, kind, name, entry, instead)

    def _subagents(self, source: _Source) -> Iterator[Skill]:
        for path, stem in self._markdown(source, "agents"):
            fields, instead = fields_of(self._finder.disk.read(path).as_utf8), source.instead
            name, description = text_field(fields, "name"), text_field(fields, "description")
            if source.prefix:
                name = source.prefix + (name or stem)
            elif not name or not description:
                instead = instead or not_loaded("A subagent needs a name and a description.", "invalid")
            if rules := self._settings.denied & {f"Agent({name})", f"Task({name})"}:
                instead = instead or not_loaded(f"permissions.deny has the rule {min(rules)}.", "denied")
            tools = ", ".join(strings(fields.get("tools"))) or "All tools"
            yield Skill(source.tier, path, "subagent", name, f"- {name}: {description} (Tools: {tools})\n", instead)

    def _output_style(self) -> Iterator[MemoryFile]:
        chosen = string(self._settings.value("outputStyle"))
        for source in (*self._project, self._user) if chosen and not self._settings.bare else ():
            for path, stem in self._markdown(source, "output-styles"):
                if (text_field(fields_of(self._finder.disk.read(path).as_utf8), "name") or stem) == chosen:
                    locked = "it is an output style"
                    file = self._finder.file(source.tier, path, on_demand(""), role=Role.SKILL, locked=locked)
                    yield _in_prompt(file, "It is the active output style")
                    return


def _in_prompt(file: MemoryFile, why: str) -> MemoryFile:
    reason = f"{why}, so all of it is sent in the system prompt."
    return file._replace(status=Status.IN_PROMPT, reason=reason, brief="", description="")


def _first_line(text: str) -> str:
    line = split_front_matter(text)[1].strip().partition("\n")[0].strip()
    return _shortened(re.sub(r"^#+\s+", "", line), _LONGEST_FIRST_LINE, "...")


def _shortened(text: str, longest: int, mark: str) -> str:
    return text if len(text) <= longest else text[: longest - len(mark)] + mark
