"""Rename a section, or move it whole."""

import re
from collections.abc import Sequence

from ..._agents.memory import MemoryFile
from ..._core.place import FileFact
from ..._markdown.bans import label_over
from ..._markdown.dialect import MARKDOWN, end_of_text
from ..._markdown.document import Block, Document, parse
from ..._markdown.headings import at_level, renamed
from ..._markdown.links import definitions, definitions_used
from ..._markdown.outline import Section, outline, section_of, slug, subsections, title_of
from ..._markdown.splice import Splice, removals
from ..._text.display import count, quoted
from ..._text.encoding import newline_of, split_lines, with_newlines
from ..._text.errors import Refusal
from ..writing.action import Action
from ..writing.harms.edits import gist
from ..writing.insert import insert, warn_of_imports
from ..writing.links import bring_definitions, carried_to, keep_definitions, readdress_anchors
from ..writing.places import Destination
from ..writing.unmasking import with_secrets
from .move import move_facts, outermost, place_name
from .pointers import leave_signpost, left_without, loads_at_startup, remove_if_emptied, signpost_to


def rename_section(action: Action, file: MemoryFile, heading: Block, new: str) -> str:
    """Change a heading, and the links to it."""
    new = with_secrets(re.sub(r"\A#+ ", "", " ".join(new.split())), [heading.text])
    if not new:
        raise Refusal("A heading cannot be empty.")
    document = action.document(file)
    section = section_of(document, action.find(file, heading))
    for other in outline(document):
        if other != section and other.trail[:-1] == section.trail[:-1] and other.title.casefold() == new.casefold():
            raise Refusal(f"The name {quoted(new)} is taken, by the section on line {other.start + 1}.")
    written = re.sub(r"(?<!\S)#+\Z", r"\\\g<0>", new)  # At its end, Markdown drops a bare #.
    action.splice(file, [renamed(document, section.heading, written)])
    readdress_anchors(action, file, {slug(section.title): f"#{slug(new)}"})
    warn_of_imports(action, action.snapshot.agent(file.agent), file, new, heading.text)
    return f"Rename {quoted(heading.text)} to {quoted(new)}"


def move_blocks(action: Action, blocks: Sequence[FileFact], to: Destination) -> str:
    """Any choice of facts and sections. The facts go first, so that they do not come under a section's heading."""
    tops = outermost(blocks)
    facts = [each for each in tops if each.fact.is_fact]
    labels = [move_facts(action, facts, to)] if facts else []
    labels += [move_section(action, *each, to) for each in tops if not each.fact.is_fact]
    return labels[0] if len(labels) == 1 else f"Move {count(len(tops), 'part')} to {place_name(action, to)}"


def move_section(action: Action, file: MemoryFile, heading: Block, to: Destination, leaves_pointer: bool = True) -> str:
    """Move a section. Where the destination does not load at startup, a pointer to it takes the section's place."""
    document = action.document(file)
    section = section_of(document, action.find(file, heading))
    is_own_file = file.content.identity == to.file.content.identity
    _require_fit(action, file, section, to, is_own_file)
    markdown = with_newlines("".join(document.lines[section.start : end_of_text(document.lines, section.stop)]), "\n")
    if is_own_file:
        action.splice(file, removals(document.lines, [section.block]))
    else:
        markdown = _carried_along(action, file, markdown, to)
        action.asked.to_keep |= {gist(b) for b in document.children(section.block) if not definitions(parse(b.text))}
        is_missed = leaves_pointer or any(agent.name != to.agent.name for agent in left_without(action, file, to))
        if not is_missed or loads_at_startup(action.snapshot, to) or not leave_signpost(action, file, section, to):
            action.splice(file, removals(document.lines, [section.block]))
        moved = [slug(each.title) for each in outline(parse(markdown))]
        readdress_anchors(action, file, {anchor: f"#{anchor}" for anchor in moved}, to.file)
    there = action.document(to.file)
    _arrive(action, file, section, markdown, to)
    keep_definitions(action, to.file, there)
    if not is_own_file:
        bring_definitions(action, markdown, file, to.file)
    keep_definitions(action, file, document)
    remove_if_emptied(action, file, to)
    return f"Move the section {quoted(section.title)} to {place_name(action, to)}"


def level_for(document: Document, under: Section | None, own: int) -> int:
    """That of the sections which it will stand beside."""
    parent = under or title_of(document)
    if beside := subsections(document, parent):
        return beside[-1].heading.depth
    if parent:
        return parent.heading.depth + 1
    return own if any(block.is_fact for block in document.blocks) else 1


def _require_fit(action: Action, file: MemoryFile, section: Section, to: Destination, is_own_file: bool) -> None:
    action.document(to.file)
    if file.dialect is not MARKDOWN or to.file.dialect is not MARKDOWN:
        keyed = file if file.dialect is not MARKDOWN else to.file
        raise Refusal(f"{keyed.path.name} is not plain Markdown, so a section cannot stay whole. Move its facts.")
    if is_own_file and to.under and section.start <= action.find(file, to.under.heading).start < section.stop:
        raise Refusal("A section cannot go under itself.")
    if is_own_file and not to.under and section in subsections(action.document(file), None):
        raise Refusal(f"It is in {file.path.name} already.")


def _arrive(action: Action, source: MemoryFile, section: Section, markdown: str, to: Destination) -> None:
    """A section that comes back takes the place of its own pointer."""
    document = action.document(to.file)
    if signpost := signpost_to(document, section.title, source.path, to.file.path, action.snapshot):
        text = with_newlines(at_level(markdown, signpost.heading.depth), newline_of(document.text))
        action.splice(to.file, [Splice(signpost.start, end_of_text(document.lines, signpost.stop), text)])
        return
    under = section_of(document, action.find(to.file, to.under.heading)) if to.under else None
    if any(other.title.casefold() == section.title.casefold() for other in subsections(document, under)):
        action.warn(f"{to.file.path.name} will have two sections named {quoted(section.title)} there.")
    ban = label_over(source.document, section.start)
    if ban and ban.forbids and not under:  # A subsection of "Never" arrives as one.
        markdown = f"# {ban.block.text}\n\n{at_level(markdown, 2)}"
    markdown = at_level(markdown, level_for(document, under, section.heading.depth))
    insert(action, to, [markdown], at=under.stop if under else None)


def _carried_along(action: Action, file: MemoryFile, markdown: str, to: Destination) -> str:
    """With its links and imports made right for the destination, and the link definitions that it uses."""
    document = action.document(file)
    there = definitions(parse(markdown)).keys() | definitions(action.document(to.file)).keys()
    used = [line for label, line in definitions_used(document, markdown).items() if label not in there]
    if used:
        markdown += "\n" + "".join(used)
    inside = {slug(each.title) for each in outline(parse(markdown))}
    left = {slug(each.title) for each in outline(document)} - inside
    markdown = carried_to(action, markdown, file, to.file, left)
    known = set(definitions(action.document(to.file)).values())
    return "".join(line for line in split_lines(markdown) if line not in known).rstrip("\n") + "\n"
