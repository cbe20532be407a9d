"""A file's sections: each a heading and all below it, up to the next heading of its level or higher."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from .._text.errors import Refusal
from .._text.secrets import MASK, masked
from .document import Block, Document, Kind
from .inline import as_read
from .markers import markers, source_comments, tools_block_at

_CANDIDATES_NAMED = 12


class Section(NamedTuple):
    heading: Block
    own_stop: int  # Where its first subsection begins, or else `stop`.
    stop: int
    trail: tuple[str, ...]  # The headings above it and its own, as they read on screen.

    @property
    def start(self) -> int:
        return self.heading.start

    @property
    def block(self) -> Block:
        """Its heading, with all the rest of it as children."""
        return self.heading._replace(stop=self.stop)

    @property
    def title(self) -> str:
        return self.trail[-1]

    @property
    def has_subsections(self) -> bool:
        return self.own_stop < self.stop

    @property
    def name(self) -> str:
        return " > ".join(self.trail)


@lru_cache(maxsize=8)  # It is asked for each fact. Spares `check` on 10,000 copies 37 s.
def outline(document: Document) -> list[Section]:
    """In the file's order. A heading within a list item or a quote begins no section."""
    headings = [
        block
        for block in document.blocks
        if block.kind is Kind.HEADING and block.parent < 0 and not document.lines[block.start].lstrip().startswith(">")
    ]
    stops = [len(document.lines)] * len(headings)
    still_open: list[int] = []
    for number, block in enumerate(headings):
        while still_open and headings[still_open[-1]].depth >= block.depth:
            stops[still_open.pop()] = block.start
        still_open.append(number)
    sections: list[Section] = []
    parents: list[Section] = []
    sources = [comment.start for comment in source_comments(document)]
    for block, below, stop in zip(headings, [*headings[1:], None], stops, strict=False):
        parents = [parent for parent in parents if block.start < parent.stop]
        stop = min([stop, *(line for line in sources if line > block.start)])  # No section spans two sources.
        own_stop, stop = (_with_markers_whole(document, block, end) for end in (below.start if below else stop, stop))
        trail = (*(parents[-1].trail if parents else ()), " ".join(as_read(block.text).split()))
        sections.append(Section(block, min(own_stop, stop), stop, trail))
        parents.append(sections[-1])
    return sections


def _with_markers_whole(document: Document, heading: Block, stop: int) -> int:
    """`stop`, moved up so that the section takes both comments of a pair, or neither."""
    for pair in markers(document).pairs:
        if pair.holds(heading.start):
            stop = min(stop, pair.closing.start)
        elif pair.holds(stop):
            stop = pair.opening.start
    return stop


def section_at(document: Document, line: int) -> Section | None:
    """The innermost section that holds the line."""
    sections = outline(document)
    at = bisect_right(sections, line, key=attrgetter("start"))
    return sections[at - 1] if at else None


def section_begun_by(document: Document, block: Block) -> Section | None:
    section = section_at(document, block.start) if block.kind is Kind.HEADING else None
    return section if section and section.start == block.start else None


def section_of(document: Document, heading: Block) -> Section:
    section = section_begun_by(document, heading)
    if section is None:
        raise Refusal("A heading within a list or a quote begins no section.")
    return section


def title_of(document: Document) -> Section | None:
    """The heading that all of the file's others stand under, if it is the only one of the first level."""
    sections = outline(document)
    is_title = sections and sections[0].heading.depth == 1 and sections[0].stop == len(document.lines)
    return sections[0] if is_title else None


def subsections(document: Document, of: Section | None) -> list[Section]:
    """One level down. Those of the whole file leave out its title."""
    of = of or title_of(document)
    depth = len(of.trail) + 1 if of else 1
    return [s for s in outline(document) if len(s.trail) == depth and (of is None or of.start < s.start < of.stop)]


def next_boundary(document: Document, line: int, level: int) -> int:
    """The first line from there at which a heading of this level would take nothing under it."""
    starts = (s.start for s in outline(document) if s.start >= line and s.heading.depth <= level)
    line = next(starts, len(document.lines))
    return block.opening.start if (block := tools_block_at(document, line)) else line


def slug(title: str) -> str:
    """The title as a link to its heading spells it."""
    return re.sub(r"[^\w\- ]", "", title.strip().lower()).replace(" ", "-")


def section_named(document: Document, name: str, file_name: str) -> Section:
    """`name` is a heading in any letter case, or `Parent > Child`."""
    sections = outline(document)
    if MASK in name:
        sections = [section._replace(trail=tuple(map(masked, section.trail))) for section in sections]
    found = [section for section in sections if _spelled(section.title) == _spelled(name)]
    found = found or [section for section in sections if _leads_to(section, name)]
    if len(found) == 1:
        return section_of(document, found[0].heading)
    if found:
        raise Refusal(f"“{name}” fits {len(found)} sections of {file_name}: {_listed(found)}.")
    if not sections:
        raise Refusal(f"{file_name} has no headings.")
    near = [section for section in sections if _spelled(name) in _spelled(section.name)]
    raise Refusal(f"{file_name} has no heading “{name}”. It has: {_listed(near or sections)}.")


def _spelled(heading: str) -> str:
    text = unicodedata.normalize("NFC", as_read(heading.lstrip("# "))).replace("`", "").replace("›", ">")
    return " ".join(text.casefold().split())


def _leads_to(section: Section, name: str) -> bool:
    """The parents may be any of those above it, in their order."""
    rest, title = _spelled(name).replace(" >", ">").replace("> ", ">"), _spelled(section.title)
    parts = [_spelled(part).replace(" >", ">").replace("> ", ">") for part in (*section.trail[:-1], title)]
    for parent in parts[:-1]:
        rest = rest.removeprefix(f"{parent}>")
    return rest == parts[-1]


def _listed(sections: list[Section]) -> str:
    names = [f"“{section.name}” (line {section.start + 1})" for section in sections[:_CANDIDATES_NAMED]]
    if len(sections) > _CANDIDATES_NAMED:
        names.append(f"and {len(sections) - _CANDIDATES_NAMED} more")
    return ", ".join(names)
