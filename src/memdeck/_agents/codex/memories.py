"""Codex CLI's memories: one folder for all projects, which a second model rewrites in the background."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ..._disk.draft import Draft
from ..._markdown.dialect import Dialect
from ..._markdown.document import Document, Kind, parse
from ..._system.environment import is_below, real
from ..._text.encoding import split_lines
from ..finder import Finder
from ..memory import Gauge, MemoryFile, Role, Tier, Verdict, loaded, not_loaded, on_demand
from ..parts import Switch
from .settings import Settings
from .text import leading_space, line_after, trimmed

_SUMMARY = "memory_summary.md"
_SUMMARY_BYTES = 10_000
_REGENERATED = ("raw_memories.md", "rollout_summaries", "phase2_workspace_diff.md")
_FORMAT = "v1"
_OWN_COPY = (
    "Codex CLI keeps its own copy of its memories, in a database and a git repository, "
    "and may write a deleted fact back. To make it last, also ask Codex to forget it."
)


class _Summary(Dialect):
    """Markdown whose first line names the format and is no fact: without it, Codex has the whole file rewritten."""

    def parse(self, text: str) -> Document:
        document = parse(text)
        blocks = [b._replace(kind=Kind.MARKUP) if (b.start, b.text) == (0, _FORMAT) else b for b in document.blocks]
        return Document(document.lines, blocks, document.problem)


_SUMMARY_DIALECT = _Summary()


class Memories:
    def __init__(self, finder: Finder, settings: Settings) -> None:
        self._finder = finder
        self._settings = settings
        self._folder = settings.home / ("memories_v2" if settings.value("memories", "version") == "v2" else "memories")
        self.summary = self._folder / _SUMMARY
        self._text = finder.disk.read(self.summary).as_utf8

    @cached_property
    def switch(self) -> Switch:
        # The feature's older name still works, and wins.
        key = "memories" if self._settings.value("features", "memory_tool") is None else "memory_tool"
        if self._settings.value("features", key) is True:
            return Switch("Memories", True, f"features.{key} is true.")
        if key != "memories":
            return Switch("Memories", False, f"features.{key} is false, and overrides features.memories.")
        return Switch(
            "Memories", False, f"To turn them on, put memories = true under [features] in {self._settings.file}."
        )

    @cached_property
    def _off(self) -> Verdict | None:
        if not self.switch.is_on:
            return not_loaded(f"Memories are off. {self.switch.reason}", "memory is off")
        if self._settings.value("memories", "use_memories") is False:
            return not_loaded("memories.use_memories is false, so they are written but not read.", "memory is off")
        if not trimmed(self._text):
            return not_loaded(f"Without a {_SUMMARY}, the model is not told of its memories.", "no summary")
        return None

    @cached_property
    def _ends(self) -> tuple[str, str] | None:
        """What is left of a summary that is too long. A character is never split."""
        data, half = trimmed(self._text).encode(), _SUMMARY_BYTES // 2
        if len(data) <= _SUMMARY_BYTES:
            return None
        return data[:half].decode(errors="ignore"), data[-half:].decode(errors="ignore")

    def message(self) -> str:
        """The summary in its frame, without the fixed guidance around that."""
        if self._off:
            return ""
        text = trimmed(self._text)
        if self._ends:
            text = f"…{math.ceil((len(text.encode()) - _SUMMARY_BYTES) / 4)} tokens truncated…".join(self._ends)
        return f"========= MEMORY_SUMMARY BEGINS =========\n{text}\n========= MEMORY_SUMMARY ENDS ========="

    def sent_lines(self, summary: MemoryFile) -> list[str]:
        lost = range(summary.cut or 0, summary.cut_end or 0)
        return ["" if number in lost else line for number, line in enumerate(split_lines(self._text))]

    def files(self) -> Iterator[MemoryFile]:
        yield from self._summary_file()
        for name in self._finder.disk.names(self._folder):
            if not name.startswith(".") and name != _SUMMARY:
                for path in [self._folder / name, *sorted(self._finder.disk.files_below(self._folder / name))]:
                    if path.suffix == ".md" and not self._is_own_prompt(path):
                        yield self._searched_file(path, is_regenerated=name in _REGENERATED)

    def _is_own_prompt(self, path: Path) -> bool:
        """Each extension has one, which Codex CLI writes for the model that consolidates. It is no memory."""
        return path.name == "instructions.md" and path.parent.parent == self._folder / "extensions"

    def _summary_file(self) -> Iterator[MemoryFile]:
        verdict = self._off or loaded(f"Memories are on, and their summary loads in every project. {_OWN_COPY}")
        for file in self._finder.existing(Tier.GLOBAL, self.summary, verdict, dialect=_SUMMARY_DIALECT):
            text, above = trimmed(self._text), leading_space(self._text)
            if not self._off:
                file = file._replace(gauge=Gauge(len(text.encode()), _SUMMARY_BYTES, "bytes"))
            if not self._off and self._ends:
                head, tail = self._ends
                cut_end = len(split_lines(above + text.removesuffix(tail)))
                file = file._replace(cut=line_after(above + head), cut_end=cut_end)
            yield file

    def _searched_file(self, path: Path, is_regenerated: bool) -> MemoryFile:
        if is_regenerated:
            verdict = self._off or on_demand("Codex CLI writes it anew from its own records. The model may search it.")
            return self._finder.file(Tier.GLOBAL, path, verdict, role=Role.DIGEST, locked="Codex CLI regenerates it")
        verdict = self._off or on_demand(f"The model is told to search its memories for what it needs. {_OWN_COPY}")
        return self._finder.file(Tier.GLOBAL, path, verdict)

    def warn(self, draft: Draft) -> None:
        folder = real(self._folder)
        diffs = (diff for diff in draft.diffs() if is_below(diff.path, folder))
        if any(set(split_lines(old or "")) - set(split_lines(new or "")) for _, old, new in diffs):
            draft.warnings.append(_OWN_COPY)
        if draft.touches(self.summary) and _has_format(self._text) and not _has_format(draft.text(self.summary) or ""):
            draft.warnings.append(f"Without {_FORMAT} as its first line, Codex CLI has all of {_SUMMARY} rewritten.")


def _has_format(text: str) -> bool:
    return text.partition("\n")[0].strip() == _FORMAT
