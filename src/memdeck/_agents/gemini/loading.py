"""Which files Gemini CLI loads, in what order, and why the others do not."""

import errno
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

from ..._disk.repository import main_checkout, repository_root
from ..._markdown.document import is_markdown
from ..._markdown.pointers import referrers
from ..._system.environment import is_below
from ..._system.paths import child_of, path_key, slashed
from ..folders import folders_up, nested_paths
from ..javascript import js_trim, utf16_units
from ..memory import MemoryFile, Role, Status, Tier, Verdict, loaded, not_loaded, on_demand, unlinked
from .extensions import extensions_in
from .imports import Expansion
from .layout import INDEX, Layout

_SECTIONS = {
    Tier.GLOBAL: "Global",
    Tier.PRIVATE: "Private Project Memory",
    Tier.EXTENSION: "Extension",
    Tier.PROJECT: "Project",
}


class Loading:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._finder = layout.finder
        self._disk = layout.finder.disk
        self._settings = layout.settings
        self._texts: dict[Tier, dict[Path, str]] = {tier: {} for tier in _SECTIONS}
        self._untrusted = self._settings.untrusted
        self.extensions = list(extensions_in(self._finder, child_of(layout.folder, "extensions")))
        before, project, after = (
            [*self._global(), *self._extension_files()],
            list(self._project()),
            [*self._private(), *self._nested()],
        )
        # Of two names for one file the one found first wins, and only then are the project's files sorted.
        self._first_names = {
            file.content.identity: file.path
            for file in reversed(before + project + after)
            if file.status is not Status.NOT_LOADED
        }
        roots = before + sorted(project, key=lambda file: utf16_units(slashed(file.path))) + after
        self.files = [file for root in roots for file in self._with_imports(root)]
        self.files += self._left_behind()

    def startup_text(self) -> str:
        lines = []
        for tier, title in _SECTIONS.items():
            texts = {slashed(path): text for path, raw in self._texts[tier].items() if (text := js_trim(raw))}
            if texts:
                lines.append(f"--- {title} ---")
            for name, text in texts.items():
                lines += [f"--- Context from: {name} ---", text, f"--- End of Context from: {name} ---", ""]
        return "\n".join(lines[:-1])

    def _with_imports(self, root: MemoryFile) -> Iterator[MemoryFile]:
        if root.role in (Role.NOTE, Role.SHADOWED) or not root.content.is_readable:
            yield root
            return
        first = self._first_names.get(root.content.identity, root.path)
        if first != root.path and root.status is not Status.NOT_LOADED:
            yield root.with_verdict(not_loaded(f"It is the same file as {first}, which loads once.", "same file"))
            return
        boundary = partial(self._settings.boundary, root.path.parent)
        expansion = Expansion(self._disk, root.path, root.content, boundary, self._settings.is_flat)
        if root.status is Status.LOADED:
            # A file in two tiers under one name is listed once, and sent in both.
            self._texts[root.tier][root.path] = expansion.text
        if why := expansion.why_unexpanded:
            self._finder.imports_left[root.path] = why
            problem = f"its imports are not expanded here, because {why}"
            self._finder.report(f"{root.path}: {problem}.")
            root = root._replace(reason=f"{root.reason} But {problem}.")
        yield root._replace(faults=tuple(expansion.faults.get(root.path, {}).values()))
        status = Status.IMPORTED if root.status is Status.LOADED else root.status
        reason = f"It is imported through {root.path.name}." + ("" if root.is_sent else f" {root.reason}")
        for path, depth in expansion.imported.items():
            locked = root.locked or ("" if is_markdown(path) else "it is not Markdown")
            faults = tuple(expansion.faults.get(path, {}).values())
            is_note = is_below(path, self._layout.memory_folder) and not locked
            role = Role.NOTE if is_note else Role.IMPORT
            verdict = Verdict(status, reason, root.brief)
            yield self._finder.file(root.tier, path, verdict, role=role, depth=depth, locked=locked, faults=faults)

    def _global(self) -> Iterator[MemoryFile]:
        for name in self._settings.names:
            yield from self._finder.existing(
                Tier.GLOBAL, child_of(self._layout.folder, name), loaded("Global memory loads in every project.")
            )
        yield from self._finder.wrong_case(Tier.GLOBAL, self._layout.folder, self._settings.names)

    def _extension_files(self) -> Iterator[MemoryFile]:
        found = {path: extension.verdict for extension in self.extensions for path in extension.context_files}
        for path in sorted(found, key=lambda path: utf16_units(slashed(path))):
            yield from self._finder.existing(Tier.EXTENSION, path, found[path], locked="it belongs to an extension")

    def _project(self) -> Iterator[MemoryFile]:
        places = {self._finder.project: "this folder"}
        places |= {path: place for path, place in self._settings.added_folders().items() if path not in places}
        for start, place in places.items():
            for folder in self._folders_down_to(start):
                where = place if folder == start else f"a folder above {place}, within its repository"
                verdict = self._untrusted or loaded(f"It is in {where}, and the project is trusted.")
                for name in self._settings.names:
                    yield from self._finder.existing(Tier.PROJECT, folder / name, verdict)
                yield from self._finder.wrong_case(Tier.PROJECT, folder, self._settings.names)

    def _folders_down_to(self, start: Path) -> list[Path]:
        folders = folders_up(start, self._settings.boundary(start))
        return list(takewhile(lambda folder: folder != self._layout.folder, folders))[::-1]

    def _nested(self) -> Iterator[MemoryFile]:
        verdict = self._untrusted or on_demand("It loads when a tool first touches its folder.")
        for name in self._settings.names:
            for path in nested_paths(self._finder.view, Path(name).name):
                if path != self._finder.project / name:
                    if self._is_named(path, name):
                        yield from self._finder.existing(Tier.PROJECT, path, verdict)
                    elif _is_misspelt_memory(path):
                        yield from self._finder.wrong_case(Tier.PROJECT, path.parent, [name])

    def _is_named(self, path: Path, name: str) -> bool:
        """Whether Gemini CLI takes the path for `name`. Where the file system ignores letter case, so does it."""
        if slashed(path).endswith(f"/{name}"):
            return True
        rightly_named = path.with_name(Path(name).name)
        return path_key(path).endswith(path_key(f"/{name}")) and self._finder.is_also(path, rightly_named)

    def _private(self) -> Iterator[MemoryFile]:
        folder = self._layout.memory_source
        index = child_of(folder, INDEX)
        has_index = self._disk.read(index).exists and self._disk.read(index).code != errno.EACCES
        legacy = [name for name in self._settings.names if name != INDEX]
        index_text = "\n".join(self._text(child_of(folder, name)) for name in ([INDEX] if has_index else legacy))
        main_names = [INDEX, *legacy]
        paths = self._private_paths(folder, main_names)
        notes = [path for name, path in paths.items() if name not in main_names and name.lower().endswith(".md")]
        is_in_place = folder == self._layout.memory_folder
        reached = referrers(index, index_text, notes, self._text, self._finder.env.home)
        for name, path in paths.items():
            if name == INDEX:
                role, verdict = Role.INDEX, loaded("The index of this project's private memory always loads.")
            elif name in legacy and not has_index:
                role, verdict = (
                    Role.INSTRUCTIONS,
                    loaded(f"This legacy private file loads because there is no {INDEX}."),
                )
            elif name.startswith(".") or not name.lower().endswith(".md"):
                continue
            elif path in reached:
                reason = f"The model reads this note when it follows the line in {reached[path].name}."
                role, verdict = Role.NOTE, on_demand(reason)
            elif name in legacy:
                role, verdict = Role.SHADOWED, not_loaded(f"{INDEX} hides this legacy private file.", "hidden by index")
            elif name.lower() in (INDEX.lower(), *map(str.lower, legacy)):
                yield from self._finder.wrong_case(Tier.PRIVATE, folder, main_names)
                continue
            else:
                reason = f"Nothing links it: {INDEX} does not name it, nor does a note that it leads to."
                role, verdict = Role.NOTE, unlinked(reason)
            for file in self._finder.existing(Tier.PRIVATE, path, verdict, role=role):
                if is_in_place:
                    yield file
                else:
                    reason = f"{file.reason} Gemini CLI copies it here from {folder} when it next starts."
                    yield file._replace(path=self._layout.memory_folder / name, reason=reason, awaits_copy=True)

    def _private_paths(self, folder: Path, main_names: list[str]) -> dict[str, Path]:
        """By name. The main files come first, and not again in a letter case that this system takes for theirs."""
        paths = {name: child_of(folder, name) for name in main_names}
        mains = {path_key(name): path for name, path in paths.items()}
        for name in self._names_in(folder):
            path, main = child_of(folder, name), mains.get(path_key(name))
            if not (main and self._finder.is_also(path, main)):
                paths[name] = path
        return paths

    def _names_in(self, folder: Path) -> list[str]:
        """The names in a memory folder and its subfolders, but for those that hold the inbox."""
        entries = sorted(self._disk.entries(folder))
        inner = [e.name for e in entries if e.is_folder and e.name != "skills" and not e.name.startswith(".")]
        below = sorted(
            slashed(path.relative_to(folder)) for name in inner for path in self._disk.files_below(folder / name)
        )
        return [entry.name for entry in entries] + [name for name in below if "/." not in name]

    def _text(self, path: Path) -> str:
        return self._disk.read(path).text

    def _left_behind(self) -> Iterator[MemoryFile]:
        old = self._layout.slugs.hash_folder(self._finder.project) / "memory"
        if old != self._layout.memory_source:
            reason = "An older Gemini CLI kept this project's memory here. It is no longer read."
            yield from self._unread(old, not_loaded(reason, "old hash folder"), Role.SHADOWED)
        top = repository_root(self._finder.project)
        if top is None:
            return
        for root in dict.fromkeys([top, main_checkout(top)]):
            if root != self._finder.project:
                reason = (
                    f"It is the private memory of {root}. To Gemini CLI, a subfolder or a worktree is another project."
                )
                yield from self._unread(
                    self._layout.slugs.folder(root) / "memory", not_loaded(reason, "repository root's"), Role.FOREIGN
                )

    def _unread(self, folder: Path, verdict: Verdict, role: Role) -> Iterator[MemoryFile]:
        for name in self._names_in(folder):
            if name.lower().endswith(".md") and not name.startswith("."):
                yield self._finder.file(Tier.PRIVATE, folder / name, verdict, role=role)


def _is_misspelt_memory(path: Path) -> bool:
    """Whether a file was meant as memory. `docs/providers/gemini.md` is only a page about Gemini."""
    return not {"docs", "doc", "content", "pages", "wiki", "site"} & {part.lower() for part in path.parts[-5:-1]}
