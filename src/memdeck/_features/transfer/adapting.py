"""Put another agent's notes and pointers in the form that an agent has for its own."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..._agents.parts import Notes
from ..._compare.words import words
from ..._core.offers import Offer
from ..._markdown.bans import labels
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.front_matter import field_of
from ..._markdown.inline import unlinked
from ..._markdown.outline import section_at, title_of
from ..._markdown.placing import governors, in_full
from ..._markdown.pointers import pointers, relinked
from ..._system.paths import folder_pattern, slashed
from ..._text.display import topic
from .export import without_secrets
from .pages import Page

_LONGEST_STEM = 40


def own_words(pointer: str) -> str:
    """Without the addresses."""
    return re.sub(r"(?<![^\s`])(?:[A-Za-z]:)?[/\\]\S*[/\\]", "", unlinked(pointer))


def says_more(pointer: str, note: Path, than: str) -> bool:
    said = own_words(re.sub(rf"{folder_pattern(note.parent)}|\w*…", "", pointer))  # A word may be cut short.
    return not set(words(topic(f"{than} {note.name} see for notes"))).issuperset(words(topic(said)))


def own_pointer(notes: Notes, home: Path, note: Path, text: str, pointer: str, description: str) -> str:
    """The agent's own kind of line, unless the one that came with the note says more. That one gets its address."""
    own, folder = notes.pointer(note, text), notes.index.parent
    if not says_more(pointer, note, own):
        is_told = not description or field_of(text, "description")
        return own if is_told else f"{own.rstrip()} {description}\n"
    if not re.search(folder_pattern(folder), own):
        return re.sub(folder_pattern(folder), "", pointer)
    for each in pointers(pointer, folder, home):
        if each.target == note:
            pointer = pointer.replace(f"]({each.written}", f"]({slashed(note).replace(' ', '%20')}")
    return pointer


def for_a_rebuilt_index(offer: Offer) -> Offer:
    """A fact goes to a note that is named after its heading, and a pointer under no heading."""
    if offer.is_note:
        return offer._replace(headings=(), leads=())
    heading = without_secrets(offer.headings[-1]) if offer.headings else ""
    stem = "-".join(["imported", *re.findall(r"[^\W_]+", heading.lower())])[:_LONGEST_STEM]
    return offer._replace(file=offer.file or f"{stem}.md")


def with_notes_moved(text: str, page: Path, home: Path, moves: dict[Path, Path]) -> str:
    text = relinked(text, page.parent, home, moves)
    for old, new in moves.items():
        text = text.replace(f"[[{old.stem}]]", f"[[{new.stem}]]")
    return text


def flattened(page: Page, left_out: list[str]) -> Page:
    """For an agent that keeps one line for each fact: each line says all that governs it, under one heading."""
    return Page(page.name, "".join(_flat_lines(page, left_out)), is_note=False)


def _flat_lines(page: Page, left_out: list[str]) -> Iterator[str]:
    document, heading = parse(page.text), ""
    leads = {block for fact in document.facts for block in governors(document, fact)}
    for fact in document.facts:
        text = in_full(document, fact)
        if fact.kind is Kind.CODE:
            lines = [line.strip() for line in fact.text.split("\n") if not line.startswith(("```", "~~~"))]
            if len(lines) != 1:
                left_out.append(f"{page.name}:{fact.start + 1}")
                continue
            text = f"{text.removesuffix(fact.text)}`{lines[0]}`"
        title = _heading_for(page, document, fact)
        if title and title != heading:
            yield f"\n## {(heading := title)}\n"
        if not (fact in leads and fact.is_lead_in):
            yield f"- {' '.join(text.split())}\n"


def _heading_for(page: Page, document: Document, fact: Block) -> str:
    """Never a ban: the lines that it is meant for say so themselves."""
    section = section_at(document, fact.start)
    title = section.title if section and section != title_of(document) else ""
    title = topic(Path(page.name).stem).capitalize() if page.is_note else title
    return "Notes" if labels(parse(f"## {title}\n")) else title
