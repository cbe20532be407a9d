"""Keep reference links and links to headings working when text goes, moves or is renamed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from urllib.parse import unquote

from .._model.dialect import end_of_text
from .._model.document import Document
from .._model.links import address_of, carried, definitions, definitions_used, readdressed
from .._model.memory import MemoryFile
from .._model.outline import outline, slug
from .._model.splice import Splice
from .._model.text import newline_of, with_newlines
from .action import Action


def keep_definitions(action: Action, file: MemoryFile, before: Document) -> None:
    """Link definitions gather at a file's end, in its last section, and serve all of the file."""
    document = action.document(file)
    present = definitions(document)
    needed = [line for label, line in definitions_used(before, document.text).items() if label not in present]
    _append(action, file, needed)


def bring_definitions(action: Action, markdown: str, source: MemoryFile, target: MemoryFile) -> None:
    """Those of `source` that `markdown` uses, now that it is in `target`."""
    earlier, present = definitions(target.document), definitions(action.document(target))
    used = {
        label: carried(line, source.path, target.path, action.snapshot.top)
        for label, line in definitions_used(source.document, markdown).items()
    }
    for label, line in used.items():
        if _address(earlier.get(label, line)) != _address(line):
            action.warn(f"{target.path.name} has another address for [{label}], so that link may lead elsewhere.")
    _append(action, target, [line for label, line in used.items() if label not in present])


def _address(definition: str) -> str:
    return definition.partition("]:")[2].split()[0]


def _append(action: Action, file: MemoryFile, lines: Sequence[str]) -> None:
    if lines:
        document = action.document(file)
        end = end_of_text(document.lines, len(document.lines))
        action.splice(file, [Splice(end, end, with_newlines("\n" + "".join(lines), newline_of(document.text)))])


def readdress_anchors(action: Action, file: MemoryFile, addresses: dict[str, str]) -> None:
    """Links within the file to headings that it no longer has."""
    document = action.document(file)
    still_there = {slug(section.title) for section in outline(document)}

    def readdress(address: str) -> str:
        anchor = unquote(address[1:]) if address.startswith("#") else ""
        return address if anchor in still_there else addresses.get(anchor, address)

    if splices := readdressed(document, readdress):
        action.splice(file, splices)


def bring_anchors_home(action: Action, file: MemoryFile, source: MemoryFile, anchors: Collection[str]) -> None:
    """Links from `file` to headings that it has just been given by `source`."""
    address = address_of(source.path, file.path, action.snapshot.top)
    addresses = {f"{address}#{anchor}": f"#{anchor}" for anchor in anchors}
    if splices := readdressed(action.document(file), lambda written: addresses.get(written, written)):
        action.splice(file, splices)
