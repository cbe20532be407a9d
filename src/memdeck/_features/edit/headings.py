"""Under which headings of a file something can sensibly go. With only one, there is nothing to ask."""

from collections.abc import Sequence

from ..._core.place import FileFact
from ..._core.snapshot import Snapshot
from ..._markdown.document import Document
from ..._markdown.markers import tools_block_at
from ..._markdown.outline import Section, outline, section_at, subsections, title_of
from ..writing.places import Destination
from .pointers import signpost_to


def places_within(snapshot: Snapshot, to: Destination, moving: Sequence[FileFact] = ()) -> list[Destination]:
    """Never none. `to` itself stands for the end of the file, and `moving` is empty for a waiting change."""
    document = to.file.document
    own = [block for file, block in moving if file.content.identity == to.file.content.identity]
    sections = [
        section
        for section in outline(document)
        if not tools_block_at(document, section.start)
        and not any(block.start <= section.start < block.stop for block in own)
    ]
    if own and len(own) == len(moving):
        return _elsewhere_in_its_file(to, sections, moving) or [to]
    if not own:
        parts = [section for section in sections if section != title_of(document)]
        if moving and all(_has_its_place(snapshot, each, to) for each in moving):
            return [to]
        if len(parts) < 2:  # The end of the file may stand under the heading of another tool's block.
            is_end_taken = parts and parts[0] != outline(document)[-1] and all(block.is_fact for _, block in moving)
            return [to._replace(under=parts[0]) if is_end_taken else to]
        if namesake := _namesake(document, parts, moving):
            return [to._replace(under=namesake)]
    return [to, *(to._replace(under=section) for section in sections)]


def _elsewhere_in_its_file(
    to: Destination, sections: Sequence[Section], moving: Sequence[FileFact]
) -> list[Destination]:
    document, blocks = to.file.document, [block for _, block in moving]
    if not any(block.is_fact for block in blocks):
        tops = {section.start for section in subsections(document, None)}
        end = [] if any(block.start in tops for block in blocks) else [to]
        return [*end, *(to._replace(under=section) for section in sections)]
    present = {section_at(document, block.start) if block.is_fact else None for block in blocks}
    others = [section for section in sections if {section} != present]
    title = title_of(document)
    if title and not any(fact.start < title.own_stop for fact in document.facts):
        others = [section for section in others if section != title] or others
    return [to._replace(under=section) for section in others]


def _has_its_place(snapshot: Snapshot, moved: FileFact, to: Destination) -> bool:
    """A fact that is there already is not written again, and a section takes the place of its own pointer."""
    (file, block), document = moved, to.file.document
    if block.is_fact:
        return any(twin.parent < 0 for twin in document.by_key.get(block.key, ()))
    section = section_at(file.document, block.start)
    return bool(section and signpost_to(document, section.title, file.path, to.file.path, snapshot))


def _namesake(document: Document, sections: Sequence[Section], moving: Sequence[FileFact]) -> Section | None:
    """The one section that is called what the facts' own is."""
    if not all(block.is_fact and block.key not in document.by_key for _, block in moving):
        return None
    homes = (section_at(file.document, block.start) for file, block in moving)
    titles = {home.title.casefold() if home else None for home in homes}
    alike = [section for section in sections if {section.title.casefold()} == titles]
    return alike[0] if len(alike) == 1 else None
