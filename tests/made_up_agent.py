"""An agent that only reads instruction files, as a whole module. There is no such program."""

from functools import cached_property
from pathlib import Path

from memdeck._agents.agent import Agent, KnownProject
from memdeck._agents.folders import (
    GLOBAL_INSTRUCTIONS,
    as_rule,
    folders_up,
    markdown_below,
    marked_root,
    nested_folders,
    on_the_way_up,
)
from memdeck._agents.memory import Tier, on_demand
from memdeck._agents.settings import Layer, LayeredSettings
from memdeck._markdown.front_matter import front_matter
from memdeck._text.structured import strings


class Wombat(Agent):
    name = "wombat"
    title = "Wombat"
    programs = ("wombat",)

    @cached_property
    def config(self):
        return self.env.home / ".wombat"

    @cached_property
    def settings(self):
        paths = self.config / "settings.json", self.project / ".wombat/settings.json"
        return LayeredSettings([Layer(path, self.finder.read_json(path, "Wombat ignores it.")) for path in paths])

    def known_projects(self):
        return [KnownProject(Path(path), None) for path in self.settings.from_every_file("projects")]

    def find_files(self):
        existing = self.finder.existing
        yield from existing(Tier.GLOBAL, self.config / "AGENTS.md", GLOBAL_INSTRUCTIONS)
        root = marked_root(self.disk, self.project, strings(self.settings.value("rootMarkers")) or [".git"])
        for folder in reversed(folders_up(self.project, root)):
            verdict = on_the_way_up(folder, self.project)
            yield from existing(Tier.PROJECT, folder / "AGENTS.md", verdict)
            for rule in sorted(markdown_below(self.disk, folder / ".wombat/rules")):
                patterns = strings(front_matter(self.disk.read(rule).text).get("paths"))
                yield as_rule(self.finder.file(Tier.PROJECT, rule, verdict), patterns)
        for folder in nested_folders(self.view, ["AGENTS.md"]):
            yield from existing(Tier.PROJECT, folder / "AGENTS.md", on_demand("It loads with a file in its folder."))
