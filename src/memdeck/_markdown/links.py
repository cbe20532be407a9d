"""Keep links right when their text, or what they lead to, moves."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from urllib.parse import unquote

from .._system.paths import is_absolute, path_from, slashed
from .document import Block, Document, Kind, parse
from .inline import Look, replaced, spans
from .splice import Splice, spliced

# The addresses that are not in an inline link: a definition's, with or without angle brackets, and an HTML tag's.
_OTHER_ADDRESS = re.compile(
    r"(?m)^ {0,3}\[(?!\^)[^\]\n]{1,200}\]:[ \t]*(?:<([^<>\n]{1,1000})>|([^\s<>]{1,1000}))(?=[ \t]+[\"'(]|[ \t]*\r?$)"
    r"|\b(?:src|href)=\"([^\"\n]{1,1000})\""
)
_DEFINITION = re.compile(r" {0,3}\[([^\]\n]{1,200})\]:[ \t]*\S")
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:")
Readdress = Callable[[str], str]


def readdressed(document: Document, readdress: Readdress) -> list[Splice]:
    """The splices that give each local link outside code the address that `readdress` returns for it."""

    def edit(source: str) -> str:
        local = (part for part in _addresses(source) if source[part] and not _is_url(source[part]))
        return replaced(source, [(part, readdress(source[part])) for part in local])

    return edited_blocks(document, edit)


def _addresses(source: str) -> Iterator[slice]:
    yield from (link.address for link in spans(source, Look.LINK))
    prose = replaced(source, [(code.inner, "`" * len(source[code.inner])) for code in spans(source, Look.CODE)])
    yield from (slice(*match.span(match.lastindex or 0)) for match in _OTHER_ADDRESS.finditer(prose))


def _is_url(address: str) -> bool:
    """Whether it names a host or a scheme. A drive's letter is not a scheme."""
    return address.startswith("//") or (bool(_SCHEME.match(address)) and not is_absolute(address))


def edited_blocks(document: Document, edit: Callable[[str], str]) -> list[Splice]:
    splices = []
    for block in _outside_code(document):
        source = "".join(document.lines[block.start : block.end])
        if (edited := edit(source)) != source:
            splices.append(Splice(block.start, block.end, edited))
    return splices


def _outside_code(document: Document) -> Iterator[Block]:
    return (block for block in document.blocks if block.kind not in (Kind.CODE, Kind.FRONT_MATTER))


def address_of(target: Path, written_in: Path, top: Path) -> str:
    """A link's address: relative within one project or one folder. From elsewhere only a full path stays right."""
    is_near = (target.is_relative_to(top) and written_in.is_relative_to(top)) or target.is_relative_to(
        written_in.parent
    )
    address = path_from(written_in.parent, target) if is_near else slashed(target)
    return address.replace("%", "%25").replace(" ", "%20").replace("(", "%28").replace(")", "%29")


def carried(markdown: str, source: Path, target: Path, top: Path, anchors_left: Collection[str] = ()) -> str:
    """Text of the file `source`, as it has to read in `target`. `anchors_left` are the headings that stay behind."""

    def readdress(address: str) -> str:
        path, mark, anchor = address.partition("#")
        if not path:
            return address_of(source, target, top) + address if unquote(anchor) in anchors_left else address
        linked = Path(os.path.normpath(source.parent / unquote(path)))
        if linked == target and anchor:
            return mark + anchor
        # Any other address that begins with a slash is a site's, or is right wherever it stands.
        is_fixed = path.startswith("~") or (is_absolute(path) and not linked.is_relative_to(top))
        if is_fixed or source.parent == target.parent:
            return address
        return address_of(linked, target, top) + ("/" if path.endswith("/") else "") + mark + anchor

    if "]" not in markdown and "=" not in markdown:  # No link. It spares sending 2,000 changes 80 ms of 400.
        return markdown
    document = parse(markdown)
    return spliced(document.lines, readdressed(document, readdress))


def definitions(document: Document) -> dict[str, str]:
    """The line of each link definition, such as `[guide]: docs/guide.md`, by its label."""
    lines = (line for block in _outside_code(document) for line in document.lines[block.start : block.end])
    return {match[1].casefold(): line.strip() + "\n" for line in lines if (match := _DEFINITION.match(line))}


def definitions_used(document: Document, markdown: str) -> dict[str, str]:
    """Those of `document` whose label is in `markdown`."""
    text = markdown.casefold()
    return {label: line for label, line in definitions(document).items() if f"[{label}]" in text}
