"""Which AGENTS.md files Codex CLI loads, how much of each, and why the others do not."""

import errno
from collections.abc import Callable, Iterator
from pathlib import Path

from ..._text.display import count
from ..finder import Finder
from ..folders import GLOBAL_INSTRUCTIONS, nested_folders, on_the_way_up
from ..memory import Gauge, MemoryFile, Tier, Verdict, loaded, not_loaded, on_demand
from .settings import NAME, OVERRIDE, Settings
from .text import line_after, trimmed

_BLANK = not_loaded("It is blank.", "empty")


class Instructions:
    def __init__(self, finder: Finder, settings: Settings) -> None:
        self._finder = finder
        self._disk = finder.disk
        self._settings = settings
        self._used = 0
        self.sent: dict[Tier, dict[Path, str]] = {Tier.GLOBAL: {}, Tier.PROJECT: {}}
        self.files = [*self._global(), *self._project(), *self._nested(), *self._never_read()]
        # A new AGENTS.md would be hidden by an override, or would hide a file with a fallback name.
        self.main_paths = {
            Tier.GLOBAL: next(iter(self.sent[Tier.GLOBAL]), settings.home / NAME),
            Tier.PROJECT: self._chosen(finder.project) or finder.project / NAME,
        }

    def message(self) -> str:
        own, project = ("\n\n".join(texts.values()) for texts in self.sent.values())
        text = "\n\n--- project-doc ---\n\n".join(filter(None, [own, project]))
        place = f" for {self._finder.project}" if project else ""
        return text and f"# AGENTS.md instructions{place}\n\n<INSTRUCTIONS>\n{text}\n</INSTRUCTIONS>"

    def _global(self) -> Iterator[MemoryFile]:
        sent = self.sent[Tier.GLOBAL]
        for path in (self._settings.home / OVERRIDE, self._settings.home / NAME):
            if sent:
                yield from self._hidden(Tier.GLOBAL, path, path.with_name(OVERRIDE))
                continue
            if text := trimmed(self._disk.read(path).as_utf8):
                sent[path] = text
            verdict = GLOBAL_INSTRUCTIONS if text else _BLANK
            yield from self._finder.existing(Tier.GLOBAL, path, verdict)

    def _project(self) -> Iterator[MemoryFile]:
        for folder in self._settings.folders:
            yield from self._one_of(folder, self._within_cap)

    def _one_of(self, folder: Path, as_file: Callable[[Path], MemoryFile]) -> Iterator[MemoryFile]:
        chosen = self._chosen(folder)
        for path in (folder / name for name in self._settings.names):
            if path == chosen:
                yield as_file(path)
            else:
                yield from self._hidden(Tier.PROJECT, path, chosen or path)

    def _chosen(self, folder: Path) -> Path | None:
        """The one file that Codex CLI reads in a folder. A dead link or a folder of that name is passed over."""
        paths = (folder / name for name in self._settings.names)
        return next((p for p in paths if self._disk.read(p).exists and self._disk.read(p).code != errno.EISDIR), None)

    def _hidden(self, tier: Tier, path: Path, by: Path) -> Iterator[MemoryFile]:
        verdict = not_loaded(f"Codex CLI reads one file a folder, and here that is {by.name}.", f"hidden by {by.name}")
        return self._finder.existing(tier, path, verdict)

    def _within_cap(self, path: Path) -> MemoryFile:
        content, cap = self._disk.read(path), self._settings.cap
        if off := self._off() or (None if trimmed(content.as_utf8) or content.error else _BLANK):
            return self._finder.file(Tier.PROJECT, path, off)
        gauge, room = Gauge(self._used + content.size, cap, "bytes"), cap - self._used
        if room <= 0:
            reason = f"The files above it use up all {cap:,} bytes of project_doc_max_bytes."
            return self._finder.file(Tier.PROJECT, path, not_loaded(reason, "over the limit"), cut=0, gauge=gauge)
        text = (content.data or b"")[:room].decode("utf-8", "replace")
        verdict = on_the_way_up(path.parent, self._finder.project)
        cut = None
        if trimmed((content.data or b"")[room:].decode("utf-8", "replace")):
            cut = line_after(text)
            limit = f"the project's files share project_doc_max_bytes ({cap:,})"
            verdict = loaded(f"{verdict.reason} Only its first {count(room, 'byte')} load: {limit}.")
        if trimmed(text):
            self.sent[Tier.PROJECT][path] = text
            self._used += min(content.size, room)
        elif not content.error:
            verdict = not_loaded("All of it that fits in project_doc_max_bytes is blank.", "over the limit")
        return self._finder.file(Tier.PROJECT, path, verdict, cut=cut, gauge=gauge)

    def _off(self) -> Verdict | None:
        if self._settings.untrusted:
            return not_loaded(f"config.toml marks {self._settings.untrusted} as untrusted.", "untrusted")
        return None if self._settings.cap else not_loaded("project_doc_max_bytes is 0.", "switched off")

    def _nested(self) -> Iterator[MemoryFile]:
        reason = "It loads when Codex CLI starts in or below its folder. From here, only if the model opens it."
        verdict = self._off() or on_demand(reason)
        sizes: dict[Path, int] = {}

        def as_file(path: Path) -> MemoryFile:
            """Its gauge is for a start in its folder."""
            sizes[path.parent] = self._disk.read(path).size
            used = self._used + sum(sizes.get(folder, 0) for folder in path.parents)
            gauge = None if self._off() else Gauge(used, self._settings.cap, "bytes")
            return self._finder.file(Tier.PROJECT, path, verdict, gauge=gauge)

        for folder in nested_folders(self._finder.view, self._settings.names):
            if folder != self._finder.project / ".codex":
                yield from self._one_of(folder, as_file)

    def _never_read(self) -> Iterator[MemoryFile]:
        finder, home = self._finder, self._settings.home
        yield from finder.never_read(Tier.GLOBAL, home / "instructions.md")
        yield from finder.never_read(Tier.PROJECT, finder.project / ".codex" / NAME)
        yield from finder.wrong_case(Tier.GLOBAL, home, [OVERRIDE, NAME])
        for folder in self._settings.folders:
            yield from finder.wrong_case(Tier.PROJECT, folder, self._settings.names)
