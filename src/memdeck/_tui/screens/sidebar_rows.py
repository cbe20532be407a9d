"""What the left side lists: files, and the outlines that files unfold into."""

import time
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..._agents.memory import MemoryFile, Role, Status, Tier
from ..._core.place import FileFact, Place
from ..._markdown.outline import Section, outline, subsections, title_of
from ..._text.display import compact, count, short_age
from ..choices import NoteOrder
from ..marks import Mark, mark_of
from ..queue.rows import Queued
from ..state import AppState
from ..widgets.lines import Line, Span
from .draw import FLAG, GLYPHS, MARK, gauge_span, name_of, section_lead

_HEIGHTS = "▁▂▃▄▅▆▇█"
_NEW_SECONDS = 86400  # That so new a file has not been read says nothing.
_LONG_LINES, _LONG_SECTIONS = 60, 4  # A loaded file with as many of both starts unfolded.


class Outlined(NamedTuple):
    file: MemoryFile
    section: Section
    depth: int
    tokens: int
    share: float  # Of the file's largest section.

    @property
    def located(self) -> FileFact:
        return Place(self.file, self.section.block)


class Linked(NamedTuple):
    """One row for the documents that memory names, which are not memory themselves."""

    files: Sequence[MemoryFile]


LINKED: Mark = Path(), "linked documents"
Row = Queued | MemoryFile | Outlined | Linked | Line


def key_of(row: Row | None) -> Hashable:
    if isinstance(row, Queued):
        return row.key
    if isinstance(row, Linked):
        return LINKED
    if isinstance(row, Outlined):
        return mark_of(*row.located)
    return mark_of(row) if isinstance(row, MemoryFile) else None


def tier_files(state: AppState, tier: Tier) -> list[MemoryFile]:
    """Notes take the places that notes have, in the order that the user chose."""
    files = [file for file in state.agent.files if file.tier is tier]
    if state.note_order is NoteOrder.NAME:
        return files
    notes = [file for file in files if _is_plain_note(file)]
    by_size = state.note_order is NoteOrder.SIZE
    ordered = iter(sorted(notes, key=lambda note: -note.content.tokens if by_size else note.content.modified))
    return [next(ordered) if _is_plain_note(file) else file for file in files]


def with_linked_folded(state: AppState, files: Sequence[MemoryFile]) -> list[MemoryFile | Linked]:
    linked = [file for file in files if file.role is Role.LINKED]
    if len(linked) < 2:
        return list(files)
    own = [file for file in files if file.role is not Role.LINKED]
    return [*own, Linked(linked), *(linked if state.unfolded.get(LINKED) else ())]


def linked_line(state: AppState, row: Linked) -> Line:
    gutter = [("▾ " if state.unfolded.get(LINKED) else "▸ ", "muted")]
    right = [FLAG] if any(map(state.has_findings, row.files)) else []
    size = (f"{compact(sum(file.content.tokens for file in row.files)):>4}", "muted")
    return Line(count(len(row.files), "linked document"), "muted", gutter, [*right, size], wraps=False)


def _is_plain_note(file: MemoryFile) -> bool:
    return file.role is Role.NOTE and not file.depth


def is_unfolded(state: AppState, file: MemoryFile, section: Section | None = None) -> bool:
    chosen = state.unfolded.get(mark_of(file, section and section.heading))
    if chosen is not None or section or not file.is_sent or not file.content.is_parsed(file.dialect):
        return bool(chosen)
    return len(file.document.lines) >= _LONG_LINES and len(subsections(file.document, None)) >= _LONG_SECTIONS


def outline_rows(state: AppState, file: MemoryFile) -> Iterator[Outlined]:
    """A title that all else stands under is left out, unless it is the only heading."""
    if not is_unfolded(state, file):
        return
    from ..._features.budget.parts import section_parts

    title = title_of(file.document) if len(outline(file.document)) > 1 else None
    parts = [part for part in section_parts(state.agent, file) if part.section != title]
    largest, hidden_until = max((part.tokens for part in parts), default=0), 0
    for _, section, _, tokens in parts:
        if section and section.start >= hidden_until:
            yield Outlined(file, section, len(section.trail) - (2 if title else 1), tokens, tokens / max(largest, 1))
            hidden_until = 0 if is_unfolded(state, file, section) else section.stop


def outline_line(state: AppState, row: Outlined) -> Line:
    lead = section_lead(row.section, state.is_marked(*row.located), is_unfolded(state, row.file, row.section))
    size = [(_HEIGHTS[round(row.share * (len(_HEIGHTS) - 1))], "accent"), (f"{compact(row.tokens):>6}", "muted")]
    return Line(row.section.title, "text", [("  " * (row.file.depth + row.depth + 1), "text"), lead], size, wraps=False)


def file_line(state: AppState, file: MemoryFile) -> Line:
    if not file.content.exists and file not in state.agent.files:
        return Line(f"No {file.path.name} yet", "muted", wraps=False)
    glyph, role = GLYPHS[file.status]
    gutter: Span = ("  " * file.depth + ("↳" if file.depth else glyph) + " ", role)
    right = [MARK] if state.has_marks(file) else []
    if state.has_findings(file):
        right.append(FLAG)
    if file.gauge:
        right.append((f"{compact(file.gauge.used)}/{compact(file.gauge.limit)} ", gauge_span(file)[1]))
    if file.role is Role.NOTE:
        right.append((f"{short_age(time.time() - file.content.modified)} ", "muted"))
    brief = "" if file.role is Role.NOTE and file.status is Status.ON_DEMAND else file.brief
    if state.chats and (use := state.chats.uses.get(file.path)) and file.status is Status.ON_DEMAND:
        if use.last_read:
            brief = f"read {short_age(max(time.time() - use.last_read, 60))} ago"
        elif time.time() - file.content.modified > _NEW_SECONDS:
            brief = str(use) or brief
    if brief and file.role is Role.NOTE:
        brief += " ·"  # Its age follows.
    what, by, whom = brief.partition(" by ")  # "hidden" can stand alone.
    git_state = state.git_states.get(file.content.path, "")
    aside = [(git_state, "warning"), (what, "muted"), (f"{by}{whom}".lstrip(), "muted")]
    return Line(
        name_of(state.snapshot, file) + (" →" if file.link_target else ""),
        "muted" if file.status is Status.NOT_LOADED else "text",
        [gutter],
        [*right, (f"{compact(file.content.tokens):>4}", "text" if file.is_sent else "muted")],
        wraps=False,
        keeps_end=file.role is not Role.NOTE,
        aside=[(f" {text}", role) for text, role in aside if text],
    )
