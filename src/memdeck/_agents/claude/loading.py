"""Which instruction files Claude Code loads, in what order, and why the others do not."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._disk.content import Content
from ..._disk.repository import repository_root
from ..._system.environment import is_below, real
from ..._text import limits
from ..._text.structured import strings
from ..finder import Finder, looks_accidental
from ..folders import as_rule, folders_up, markdown_below, nested_folders, on_the_way_up, with_ignored_scope
from ..memory import Fault, MemoryFile, Role, Status, Tier, Verdict, loaded, not_loaded, on_demand
from .header import fields_of, text_field, waits_for_paths
from .markdown import find_imports, is_importable, kept_text
from .settings import Settings

MAIN, LOCAL, AGENTS = "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"
_HOPS = 4
_LARGEST_FILE = 4 * 1024 * 1024
_NEEDS_APPROVAL = "it is outside the launch folder, and external imports are not approved for this project"


class Instructions:
    def __init__(self, finder: Finder, settings: Settings) -> None:
        self._finder = finder
        self._disk = finder.disk
        self._settings = settings
        self._seen: dict[Path, Path] = {}
        self.files = list(self._global())
        walked = folders_up(finder.project)[:-1]  # It stops short of the file system's root.
        folders = {folder: on_the_way_up(folder, finder.project) for folder in reversed(walked)}
        own = {folder: list(self._folder(folder, verdict)) for folder, verdict in folders.items()}
        hiding = _hiding([file for files in own.values() for file in files], Status.LOADED)
        for folder, verdict in folders.items():
            self.files += [*own[folder], *self._agents_files(folder, verdict, hiding)]
        for folder in nested_folders(finder.view, (MAIN, LOCAL, AGENTS, ".claude")):
            if folder.name != ".claude":
                self.files += self._nested(folder, hiding)
        self.files += self._never_read()

    def _global(self) -> Iterator[MemoryFile]:
        yield from (file._replace(locked="it is managed policy") for file in self._managed())
        verdict = loaded("Your own instructions load in every project.")
        yield from self._load(Tier.GLOBAL, self._settings.config / MAIN, verdict)
        yield from self._rules(Tier.GLOBAL, self._settings.config / "rules", verdict)

    def _managed(self) -> Iterator[MemoryFile]:
        folder, policy = self._settings.managed_folder, loaded("Managed policy loads for everyone on this machine.")
        yield from self._load(Tier.GLOBAL, folder / MAIN, policy, is_policy=True)
        text, path = self._settings.managed_text()
        if path and text.strip():
            verdict = self._settings.loads_nothing or loaded(f"{policy.reason} This is the text of its claudeMd.")
            yield self._finder.file(Tier.GLOBAL, path, verdict, Content(path, text.encode(errors="replace")))
        for rule in markdown_below(self._disk, folder / ".claude/rules", follow_links=True):
            yield from self._load(Tier.GLOBAL, rule, policy, is_rule=True, is_policy=True)

    def _shared(self, folder: Path, verdict: Verdict) -> Verdict:
        """The verdict for a file that is checked in, which a worktree has its own copy of."""
        root, checkout = repository_root(self._finder.project), self._settings.checkout
        if root and is_below(root, checkout) and is_below(folder, checkout) and not is_below(folder, root):
            return not_loaded("It belongs to the main checkout, and this is a worktree inside it.", "main checkout's")
        return verdict

    def _folder(self, folder: Path, verdict: Verdict) -> Iterator[MemoryFile]:
        shared = self._shared(folder, verdict)
        yield from self._load(Tier.PROJECT, folder / MAIN, shared)
        if folder != self._finder.env.home or folder == self._finder.project:
            yield from self._load(Tier.PROJECT, folder / ".claude" / MAIN, shared)
            yield from self._rules(Tier.PROJECT, folder / ".claude/rules", shared)
        yield from self._load(Tier.PROJECT, folder / LOCAL, verdict)

    def _agents_files(self, folder: Path, verdict: Verdict, hiding: list[MemoryFile]) -> Iterator[MemoryFile]:
        mode = self._settings.instruction_files
        for path in (folder / AGENTS, folder / ".claude" / AGENTS):
            own = self._shared(folder, verdict)
            beside = self._disk.read(path.with_name(MAIN))
            if mode == "claude-md":
                own = not_loaded("The instructionFiles setting is claude-md.", "switched off")
            elif mode != "claude-md-and-agents-md" and hiding:
                own = not_loaded(
                    f"{AGENTS} loads only where there is no {MAIN}, and there is {hiding[-1].path}.",
                    f"hidden by {MAIN}",
                )
            elif beside.exists and kept_text(beside.as_utf8) == kept_text(self._disk.read(path).as_utf8):
                own = not_loaded(f"It is identical to the {MAIN} beside it.", "identical")
            yield from self._load(Tier.PROJECT, path, own)

    def _nested(self, folder: Path, hiding: list[MemoryFile]) -> list[MemoryFile]:
        """That `.claude/CLAUDE.md` and `CLAUDE.local.md` hide an AGENTS.md here too is inferred, not measured."""
        verdict = on_demand("It loads when Claude Code first touches a file in its folder.")
        beside = list(self._folder(folder, verdict))
        return [*beside, *self._agents_files(folder, verdict, hiding + _hiding(beside, Status.ON_DEMAND))]

    def _rules(self, tier: Tier, folder: Path, verdict: Verdict) -> Iterator[MemoryFile]:
        for link in markdown_below(self._disk, folder, follow_links=True):
            path = real(link)
            own = verdict
            if path != link and not self._may_read(tier is Tier.GLOBAL, path):
                own = not_loaded(f"It is a link to {path}: {_NEEDS_APPROVAL}.", "not approved")
            elif pattern := self._settings.exclusions.matching(link):
                own = _excluded(pattern)
            for file in self._load(tier, path if own is verdict else link, own, is_rule=True):
                yield self._as_linked_rule(file, link) if file.path == path != link else file

    def _as_linked_rule(self, file: MemoryFile, link: Path) -> MemoryFile:
        """Note that a rule is a link. Claude Code names it by its target, which hides that."""
        locked = file.locked or self._finder.view.why_link_is_left_alone(link)
        return file._replace(locked=locked, reason=f"{file.reason} The rule {link} is a link to it.")

    def _may_read(self, is_users_own: bool, path: Path) -> bool:
        return is_users_own or is_below(real(path), self._finder.project) or self._settings.external_imports_approved

    def _load(
        self, tier: Tier, path: Path, verdict: Verdict, is_rule: bool = False, is_policy: bool = False, depth: int = 0
    ) -> Iterator[MemoryFile]:
        """The file, then its imports. `verdict` holds unless something about the file itself speaks against it."""
        content = self._disk.read(path)
        if not content.exists:
            yield from self._finder.existing(tier, path, verdict)  # It may be a dead link.
            return
        if verdict.status is not Status.NOT_LOADED:
            verdict = self._objection(tier, path, is_policy) or verdict
        locked = "it is not Markdown" if depth and path.suffix.lower() != ".md" else ""
        file = self._finder.file(
            tier, path, verdict, role=Role.IMPORT if depth else Role.INSTRUCTIONS, depth=depth, locked=locked
        )
        if file.status is Status.NOT_LOADED:
            yield file
            return
        self._seen[content.path] = path
        if is_rule:
            file = _scoped(file, fields_of(content.as_utf8))
        targets, faults = self._imports(file, tier is Tier.GLOBAL and not is_policy)
        yield file._replace(faults=tuple(faults))
        status = Status.ON_DEMAND if verdict.status is Status.ON_DEMAND else Status.IMPORTED
        for target, obstacle in targets.items():
            imported = Verdict(status, f"It is imported by {path.name}.", verdict.brief)
            if obstacle:
                imported = not_loaded(f"{path.name} imports it, but {obstacle}.", "not imported")
            if real(target) not in self._seen:
                for inner in self._load(tier, target, imported, is_rule, is_policy, depth + 1):
                    # What a repository points at outside the project is not ours to edit until it is approved.
                    yield inner._replace(locked=inner.locked or "it is not imported") if obstacle else inner

    def _objection(self, tier: Tier, path: Path, is_policy: bool) -> Verdict | None:
        content = self._disk.read(path)
        if self._settings.loads_nothing:
            return self._settings.loads_nothing
        if self._settings.instruction_files == "managed-only" and not is_policy:
            return not_loaded("The instructionFiles setting is managed-only.", "switched off")
        if not is_policy and (pattern := self._settings.exclusions.matching(path)):
            return _excluded(pattern)
        if tier is Tier.PROJECT and (rule := self._settings.denials.matching(path)):
            return not_loaded(f"permissions.deny has the rule {rule}.", "denied")
        if content.path in self._seen:
            return not_loaded(f"It is the same file as {self._seen[content.path]}, which is sent once.", "same file")
        if content.size > _LARGEST_FILE:
            return not_loaded("Claude Code skips a file over 4 MiB.", "too large")
        if not kept_text(content.as_utf8):
            return not_loaded("Nothing is left of it without front matter and comments.", "empty")
        return None

    def _imports(self, file: MemoryFile, is_users_own: bool) -> tuple[dict[Path, str], list[Fault]]:
        """Each target that exists, with what keeps it from loading; and the imports that were meant and fail."""
        targets: dict[Path, str] = {}
        faults = []
        found = find_imports(file.content.as_utf8)
        if len(found) + len(self._seen) > limits.IMPORTS:
            why = self._finder.imports_left[file.path] = f"there are more than {limits.IMPORTS:,}, memdeck's limit"
            self._finder.report(f"{file.path}: its imports are not followed here, because {why}.")
            found = []
        for line, written, name in found:
            target = self._finder.env.home / name[2:] if name.startswith("~/") else file.content.path.parent / name
            target = Path(os.path.normpath(target))
            if not self._disk.exists(target) or os.path.isdir(target):
                obstacle = "there is no such file"
            elif not is_importable(target):
                obstacle = f"Claude Code does not import {target.suffix} files"
            else:
                obstacle = "" if self._may_read(is_users_own, target) else _NEEDS_APPROVAL
                obstacle = f"it is more than {_HOPS} imports deep" if file.depth >= _HOPS else obstacle
                targets.setdefault(target, obstacle)
            # A stray @word is harmless here: it is passed over, and stays in the text.
            if obstacle and not looks_accidental(name):
                faults.append(Fault(line, written, obstacle, is_accidental=False))
        return targets, faults

    def _never_read(self) -> Iterator[MemoryFile]:
        finder, settings = self._finder, self._settings
        for tier, folder in ((Tier.GLOBAL, settings.config), (Tier.PROJECT, finder.project / ".claude")):
            yield from finder.never_read(tier, folder / LOCAL)
            yield from finder.wrong_case(tier, folder, [MAIN])
        yield from finder.wrong_case(Tier.PROJECT, finder.project, [MAIN, LOCAL])


def _scoped(rule: MemoryFile, fields: dict[str, Any]) -> MemoryFile:
    """Rules are often copied from another agent's folder, with keys that were to keep them from always loading."""
    if "paths" in fields or text_field(fields, "alwaysApply") == "true" or text_field(fields, "trigger") == "always_on":
        return as_rule(rule, waits_for_paths(fields))
    narrowing = [key for key, value in fields.items() if set(strings(value)) - {"**", "**/*", "*", "null"}]
    rule = with_ignored_scope(rule, narrowing, "Claude Code", "paths")
    if not rule.ignored_key and (key := next((key for key in ("alwaysApply", "trigger") if fields.get(key)), "")):
        reason = f"{rule.reason} Claude Code ignores its {key}: a rule without paths always loads."
        return rule._replace(reason=reason, ignored_key=key)
    return rule


def _hiding(files: list[MemoryFile], status: Status) -> list[MemoryFile]:
    """Those that keep an AGENTS.md from loading."""
    return [file for file in files if file.status is status and not file.depth and file.path.name in (MAIN, LOCAL)]


def _excluded(pattern: str) -> Verdict:
    return not_loaded(f"claudeMdExcludes has the pattern {pattern}.", "excluded")
