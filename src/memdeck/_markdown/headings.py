"""Rewrite a heading's words or its level, in either of Markdown's two spellings."""

import re

from .._text.encoding import chomp, newline_of
from .._text.errors import Refusal
from .document import Block, Document, parse
from .outline import outline
from .splice import Splice, spliced

_DEEPEST = 6


def renamed(document: Document, heading: Block, text: str) -> Splice:
    first = document.lines[heading.start]
    if heading.end - heading.start > 1:  # It is underlined, and the line stays.
        return Splice(heading.start, heading.end - 1, text + first[len(chomp(first)) :])
    marks = re.match(r"\s*#+", first)
    lead = marks[0] if marks else ""
    rest = first[len(lead) :]
    edited = rest.replace(heading.text, text, 1) if heading.text else f" {text}{rest.lstrip(' ')}"
    return Splice(heading.start, heading.end, lead + edited)


def at_level(markdown: str, level: int) -> str:
    """Its highest headings get this level, and the others keep their distance from them."""
    document = parse(markdown)
    headings = [section.heading for section in outline(document)]
    shift = level - min((heading.depth for heading in headings), default=level)
    if not shift:
        return markdown
    if (deepest := max(headings, key=lambda heading: heading.depth)).depth + shift > _DEEPEST:
        raise Refusal(f"There, “{deepest.text}” would be deeper than Markdown's {_DEEPEST} levels of headings.")
    newline = newline_of(markdown)
    lines = (f"{'#' * (heading.depth + shift)} {' '.join(heading.text.split())}{newline}" for heading in headings)
    return spliced(document.lines, [Splice(h.start, h.end, line) for h, line in zip(headings, lines, strict=True)])
