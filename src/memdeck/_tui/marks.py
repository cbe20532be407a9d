"""Names for things on screen that stay the same when lines move, so that a mark or a fold can follow them."""

from pathlib import Path

from .._agents.memory import MemoryFile
from .._markdown.document import Block, Kind
from .._markdown.outline import outline, section_at

Mark = tuple[Path, str]


def mark_of(file: MemoryFile, block: Block | None = None) -> Mark:
    """A fact by its text, a section by its headings; and which one, if the file repeats it. Else the whole file."""
    if block is None:
        return file.path, ""
    document = file.document
    if block.kind is Kind.HEADING and (section := section_at(document, block.start)):
        name, twins = f"# {section.name}", [other.start for other in outline(document) if other.trail == section.trail]
    else:
        name, twins = f"- {block.text}", [t.start for t in document.by_key.get(block.key, ()) if t.text == block.text]
    return file.path, f"{twins.index(block.start) if block.start in twins else -1} {name}"
