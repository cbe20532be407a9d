"""Which rules Antigravity loads, how much of each, and why the others do not."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..._disk.repository import top_of
from ..._markdown.front_matter import split_front_matter
from ..._system.paths import slashed
from ..._text.structured import string, strings, yaml_mapping
from ..agent import Agent
from ..folders import (
    GLOBAL_INSTRUCTIONS,
    as_rule,
    folders_up,
    markdown_below,
    marked_root,
    nested_folders,
    on_the_way_up,
    with_ignored_scope,
)
from ..gemini.layout import ANTIGRAVITYS_FOLDERS
from ..inlining import Inlined
from ..memory import Gauge, MemoryFile, Role, Status, Tier, Verdict, not_loaded, on_demand
from ..parts import LeftBehind, Running, Switch
from ..rules import split_patterns, why_unmatched_anywhere
from .from_gemini import lost_imports, lost_memory, private_memory
from .includes import FILE_BYTES, NAMES, Includes

_FOLDERS = (".agents", ".agent", "_agents", "_agent")
_RULES = tuple(f"{folder}/rules" for folder in _FOLDERS)
_ALL_BYTES = 60_000  # Its 20,000 tokens, of 3 bytes each.
_NESTED = on_demand("Its manual says that it loads with a file in its folder. The SDK's engine did not send it.")


class Antigravity(Agent):
    name = "antigravity"
    title = "Antigravity"
    programs = ("agy",)
    instruction_names = NAMES
    project_names = (*_RULES, *(f"{folder}/{name}" for folder in _FOLDERS for name in NAMES))
    startup_frames = ("Instructions from ", "Rules to read when needed:")

    @cached_property
    def config(self) -> Path:
        return self.env.home / ".gemini"

    def own_folders(self) -> list[Path]:
        """The rest of `config` is Gemini CLI's too."""
        return [self.config / name for name in ANTIGRAVITYS_FOLDERS]

    def is_present(self) -> bool:
        paths = (top / name for top in {self.project, top_of(self.project)} for name in _RULES[:2])
        return self.has_run() or any(map(self.disk.exists, paths))

    def find_files(self) -> Iterator[MemoryFile]:
        private = {file.path: file for file in private_memory(self)}
        for file in (file for each in self._rules for file in each.files):
            yield file._replace(tier=Tier.PRIVATE, locked="") if file.path in private and file.is_sent else file
        yield from private.values()
        yield from self.finder.wrong_case(Tier.PROJECT, self.project, NAMES)

    def startup_text(self) -> str:
        sent = (each for each in self._rules if each.files[0].is_sent)
        parts = [f"Instructions from {each.files[0].path}:\n\n{_cut(each).strip()}" for each in sent]
        listed = "".join(file.description for file in self.memory_files)
        return "\n\n".join([*parts, f"Rules to read when needed:\n\n{listed.rstrip()}"] if listed else parts)

    def main_path(self, tier: Tier) -> Path | None:
        """A new global file goes to the folder that is Antigravity's alone."""
        path = super().main_path(tier)
        is_new_global = tier is Tier.GLOBAL and path and not self.disk.exists(path)
        return self.config / "config" / NAMES[0] if is_new_global else path

    def twin_paths(self, tier: Tier, top: Path) -> list[Path]:
        folders = (top, top / _FOLDERS[0]) if tier is Tier.PROJECT else (self.config / "config", self.config)
        return [folder / name for folder in folders for name in NAMES]

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        return self._includes.own_lines(file)[: file.cut]

    def why_never_needed(self, file: MemoryFile) -> str:
        return why_unmatched_anywhere(file, self.view) if file.patterns else super().why_never_needed(file)

    def switch(self) -> Switch:
        return Switch("Memory", False, "Antigravity's /learn writes rules only after you approve them.")

    def running(self) -> Running:
        return Running("Antigravity reads its rules again before each turn.", is_automatic=True)

    def left_behind(self) -> Iterable[LeftBehind]:
        return [*lost_imports(self, self._includes), *lost_memory(self)]

    @cached_property
    def _includes(self) -> Includes:
        return Includes(self.finder)

    @cached_property
    def _rules(self) -> list[Inlined]:
        rules, first = [], dict[object, MemoryFile]()
        for file in self._candidates():
            known = first.setdefault(file.content.identity, file) if file.is_sent else file
            if known.path != file.path:
                reason = f"It is the same file as {known.path}, which is sent once."
                rules.append(Inlined([file.with_verdict(not_loaded(reason, "same file"))], []))
            elif known is file:
                rules.append(_gauged(self._includes.load(file)))
        sizes = {at: len(_cut(rule).encode()) for at, rule in enumerate(rules) if rule.files[0].is_sent}
        while sum(sizes.values()) > _ALL_BYTES:
            largest = max(sizes, key=sizes.__getitem__)
            rules[largest] = _only_named(rules[largest])
            del sizes[largest]
        return rules

    def _candidates(self) -> Iterator[MemoryFile]:
        for path in (folder / name for folder in (self.config, self.config / "config") for name in NAMES):
            yield from self.finder.existing(Tier.GLOBAL, path, GLOBAL_INSTRUCTIONS)
        files = list(self._rules_in(Tier.GLOBAL, self.config / "config/rules", GLOBAL_INSTRUCTIONS))
        for folder in folders_up(self.project, marked_root(self.disk, self.project)):
            files += self._in_folder(folder, on_the_way_up(folder, self.project))
        yield from sorted(files, key=lambda file: (len(file.path.parts), slashed(file.path)))
        for folder in nested_folders(self.view, (*NAMES, *_FOLDERS)):
            if set(_FOLDERS).isdisjoint(folder.relative_to(self.project).parts):
                yield from self._in_folder(folder, _NESTED)

    def _in_folder(self, folder: Path, verdict: Verdict) -> Iterator[MemoryFile]:
        own = [folder / name for name in _FOLDERS if self.disk.exists(folder / name)]
        for path in (holder / name for holder in (folder, *own) for name in NAMES):
            yield from self.finder.existing(Tier.PROJECT, path, verdict)
        for holder in own:
            yield from self._rules_in(Tier.PROJECT, holder / "rules", verdict)
            yield from (self._rule(Tier.PROJECT, path, verdict) for path in self._listed_in(holder / "rules.json"))

    def _rules_in(self, tier: Tier, folder: Path, verdict: Verdict) -> Iterator[MemoryFile]:
        too_deep = not_loaded(f"Antigravity does not look in the subfolders of {folder}.", "never read")
        for path in sorted(markdown_below(self.disk, folder)):
            yield self._rule(tier, path, verdict) if path.parent == folder else self.finder.file(tier, path, too_deep)

    def _listed_in(self, listing: Path) -> Iterator[Path]:
        entries = self.finder.read_json(listing, "The rules that it lists are not shown.").get("entries")
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict) and string(entry.get("path")):
                path = Path(os.path.normpath(listing.parent.parent / entry["path"]))
                names = set(self.disk.names(path)) - set(strings(entry.get("exclude")))
                names &= set(strings(entry.get("include_only")) or names)
                paths = [path / name for name in sorted(names)] if os.path.isdir(path) else [path]
                yield from (path for path in paths if path.suffix == ".md" and self.disk.exists(path))

    def _rule(self, tier: Tier, path: Path, verdict: Verdict) -> MemoryFile:
        file = self.finder.file(tier, path, verdict)
        return file if path.name in NAMES or file.status is Status.NOT_LOADED else _triggered(file)


def _triggered(file: MemoryFile) -> MemoryFile:
    def ignored(reason: str, key: str = "trigger") -> MemoryFile:
        return file.with_verdict(not_loaded(reason, f"no valid {key}"))._replace(ignored_key=key)

    if file.content.as_utf8.startswith("\ufeff"):
        return ignored("A byte order mark hides its trigger from Antigravity.")
    try:
        # Unlike YAML, it takes a pattern that begins with a star as it stands.
        source = re.sub(r"(?m)^(globs?:[ \t]*)(\*[^'\r\n]*)", r"\1'\2'", split_front_matter(file.content.text)[0])
        fields = yaml_mapping(source) if source.strip() else {}
    except ValueError:
        return ignored("Its front matter is not valid YAML, so Antigravity finds no trigger.")
    match fields.get("trigger"):
        case "always_on":
            return file
        case "model_decision":
            row = f"- {file.path}: {string(fields.get('description'))}\n" if file.is_sent else ""
            verdict = on_demand("The model gets its path and description, and may read it.")
            return file.with_verdict(verdict)._replace(description=row)
        case "manual":
            return file.with_verdict(on_demand("It loads when you mention it with @ in the app. The CLI cannot."))
        case "glob":
            if patterns := string(fields.get("globs") or fields.get("glob")):
                return as_rule(file, split_patterns(patterns))
            meant = with_ignored_scope(file, fields, "Antigravity", "globs").ignored_key
            return ignored(
                "Its trigger is glob, and Antigravity reads patterns only from a text in globs.", meant or "globs"
            )
    return ignored("Antigravity needs a trigger of always_on, model_decision, glob or manual in its front matter.")


def _gauged(rule: Inlined) -> Inlined:
    (file, *imports), lines = rule
    if file.cut is not None:
        file = file._replace(reason=f"{file.reason} Only its first {FILE_BYTES:,} bytes load, imports included.")
    gauge = Gauge(len("".join(lines).encode()), FILE_BYTES, "bytes") if file.is_sent else None
    return Inlined([file._replace(gauge=gauge), *imports], lines)


def _cut(rule: Inlined) -> str:
    data = "".join(rule.lines).encode()
    kept = data if len(data) <= FILE_BYTES else data[: data.rfind(b"\n", 0, FILE_BYTES) + 1 or FILE_BYTES]
    return kept.decode(errors="ignore")


def _only_named(rule: Inlined) -> Inlined:
    reason = "The rules share 20,000 tokens, and of the largest the model gets only the path."
    files = [file.with_verdict(not_loaded(reason, "over the limit")) if file.is_sent else file for file in rule.files]
    imports = (file for file in files if file.role is Role.IMPORT)
    return Inlined([files[0]._replace(cut=0, description=f"- {files[0].path}\n"), *imports], [])
