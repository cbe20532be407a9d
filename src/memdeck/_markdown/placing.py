"""Where a fact stands, as words that can go to another file, and the place that fits them there."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from .._text.encoding import newline_of, with_newlines
from .bans import as_lead_in, ban_at, ban_over
from .dialect import MARKDOWN, Dialect, end_of_text
from .document import Block, Document, Kind, parse
from .markers import tools_block_at
from .matching import LIST_MARKER, same_key
from .outline import Section, outline, section_at, subsections, title_of
from .splice import Splice, spliced


class Setting(NamedTuple):
    """Each is Markdown, and the outermost comes first."""

    headings: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()  # Lead-ins, bans and parent items.


def governors(document: Document, fact: Block) -> list[Block]:
    """Its ban, its lead-in and its parents, the outermost first."""
    found, top = {ban_over(document, fact)}, fact
    while top.parent in document.by_start:
        found.add(top := document.by_start[top.parent])
    return sorted(filter(None, {*found, document.lead_ins.get(top.start)}), key=lambda block: block.start)


def in_full(document: Document, fact: Block) -> str:
    """The fact after all that governs it, as in "Never: Push to main"."""
    return " ".join([*map(as_lead_in, governors(document, fact)), fact.text])


def sense(document: Document, fact: Block) -> str:
    """A key that is equal for the same fact under the same ban, lead-in and parents."""
    return same_key(in_full(document, fact))


def setting_of(document: Document, fact: Block) -> Setting:
    around = [section for section in outline(document) if section.start < fact.start < section.stop]
    headings = tuple(f"{'#' * each.heading.depth} {' '.join(each.heading.text.split())}" for each in around)
    leads = []
    for block in _leads(document, fact):
        # As a parent item, a ban cannot take in what an agent appends later.
        is_parent = fact.kind is Kind.ITEM and block == ban_over(document, fact)
        words = block.text if block.is_lead_in or block.has_children else as_lead_in(block)
        leads.append(f"- {textwrap.indent(words, '  ').lstrip()}" if is_parent or block.kind is Kind.ITEM else words)
    return Setting(headings, tuple(leads))


def _leads(document: Document, fact: Block) -> list[Block]:
    return [block for block in governors(document, fact) if block.kind is not Kind.HEADING]


def below(leads: Sequence[str], markdown: str) -> str:
    for lead in reversed(leads):
        if marker := LIST_MARKER.match(lead):
            gap = "" if LIST_MARKER.match(markdown) else "\n"
            markdown = f"{lead}\n{gap}{textwrap.indent(markdown, ' ' * marker.end())}"
        else:
            markdown = f"{lead}\n\n{markdown}"
    return markdown


def placed(text: str, dialect: Dialect, setting: Setting, markdown: str) -> str:
    """`text` with `markdown` in that setting. What it lacks of the setting is added too."""
    document = dialect.parse(text)
    section, missing = _nearest_section(document, setting.headings)
    if not missing:
        return spliced(document.lines, [_within(document, dialect, section, setting.leads, markdown)])
    beside = subsections(document, section)
    level = beside[-1].heading.depth if beside else section.heading.depth + 1 if section else missing[0].depth
    headings = "".join(f"{'#' * min(level + down, 6)} {each.text}\n\n" for down, each in enumerate(missing))
    at = section.stop if section else len(document.lines)
    if dialect.is_flat:  # It writes facts only.
        return placed(
            spliced(document.lines, [MARKDOWN.add(document, headings.strip(), at)]), dialect, setting, markdown
        )
    return spliced(document.lines, [dialect.add(document, headings + below(setting.leads, markdown), at)])


def _nearest_section(document: Document, headings: Sequence[str]) -> tuple[Section | None, list[Block]]:
    """The innermost of them that it has, or else its title; and the headings that it lacks below that."""
    found, wanted = title_of(document), parse("\n".join(headings)).blocks
    for number, heading in enumerate(wanted):
        inside = (each for each in outline(document) if found is None or found.start <= each.start < found.stop)
        alike = [each for each in inside if each.heading.key == heading.key]
        if not alike:
            return found, list(wanted[number:])
        found = min(alike, key=lambda each: len(each.trail))
    return found, []


def _within(document: Document, dialect: Dialect, section: Section | None, leads: Sequence[str], new: str) -> Splice:
    start = section.start if section else -1
    stop = section.own_stop if section else next((each.start for each in outline(document)), len(document.lines))
    own = [fact for fact in document.facts if start < fact.start < stop and not tools_block_at(document, fact.start)]
    keys = [_lead_key(block) for lead in leads for block in parse(lead).blocks[:1]]
    for known in range(len(keys), 0, -1):
        markdown = below(leads[known:], new)
        under = [fact for fact in own if list(map(_lead_key, _leads(document, fact))) == keys[:known]]
        if under and under[-1].kind is Kind.ITEM and LIST_MARKER.match(markdown):
            return dialect.add(document, markdown, under[-1].stop, under[-1])
        for fact in (fact for fact in own if fact.kind is Kind.ITEM and _lead_key(fact) == keys[known - 1]):
            marker = LIST_MARKER.match(document.lines[fact.start])
            if marker and list(map(_lead_key, _leads(document, fact))) == keys[: known - 1]:
                nested = below([f"{marker[0]}parent"], markdown).partition("\n")[2]
                return Splice(fact.stop, fact.stop, with_newlines(nested, newline_of(document.text)))
    markdown = below(leads, new)
    if row := _last_row_of(document, start, stop, markdown):
        return dialect.add(document, markdown.split("\n", 2)[2], row.stop, row)
    splice = dialect.add(document, markdown, _clear_of_leads(document, start, stop, markdown))
    if section and splice.start == section.heading.end and not dialect.is_flat:
        return splice._replace(text=newline_of(document.text) + splice.text.lstrip("\r\n"))
    return splice


def _lead_key(block: Block) -> str:
    return same_key(as_lead_in(block))


def _last_row_of(document: Document, start: int, stop: int, markdown: str) -> Block | None:
    """If `markdown` is nothing but rows of a table that is there."""
    head, *rows = parse(markdown).blocks
    if head.kind is not Kind.TABLE_HEAD or any(row.kind is not Kind.ROW for row in rows):
        return None
    last, is_alike = None, False
    for block in (block for block in document.blocks if start < block.start < stop):
        if block.kind is Kind.TABLE_HEAD:
            is_alike = same_key(block.text.partition("\n")[0]) == same_key(head.text.partition("\n")[0])
        elif block.kind is Kind.ROW and is_alike:
            last = block
    return last


def _clear_of_leads(document: Document, heading: int, at: int, markdown: str) -> int:
    """From this line up to the heading: outside other tools' blocks, and where no lead-in would take the text in."""
    while True:
        end = end_of_text(document.lines, at)
        above = next((b for b in reversed(document.blocks) if b.parent < 0 and b.start < end), None)
        block, obstacle = tools_block_at(document, at), ban_at(document, at)
        if block:
            obstacle = block.opening
        elif above and not obstacle and LIST_MARKER.match(markdown):
            obstacle = document.lead_ins.get(above.start)
        if obstacle is None or obstacle.start <= heading:
            return at
        at = obstacle.start


def heading_over(document: Document, fact: Block) -> str:
    """Its key; empty under the title or no heading."""
    section = section_at(document, fact.start)
    return section.heading.key if section and section != title_of(document) else ""
