"""Bolt's `- key :: text` lines."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from ..._markdown.dialect import MARKDOWN, Dialect
from ..._markdown.document import Block, Document, Kind
from ..._markdown.splice import Splice
from ..._text import limits
from ..._text.encoding import chomp, newline_of, split_lines
from ..._text.secrets import remember_secrets

_SEPARATOR = " :: "


class Saved(NamedTuple):
    section: str
    key: str
    fact: Block

    def identifier(self, file: str) -> str:
        return ":".join(slug(part, 120) for part in (file, self.section, self.key))


def slug(text: str, length: int) -> str:
    return re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFKC", text)).strip("_")[:length]


def key_for(key: str, text: str) -> str:
    wanted = key or "_".join(slug(text.lower(), 1000).split("_")[:5])
    return slug(wanted.lower(), 80) or "memory_" + hashlib.sha1(wanted.encode("utf-8", "replace")).hexdigest()[:10]


def saved_facts(document: Document) -> list[Saved]:
    found, section = [], "Facts"
    for block in document.blocks:
        if block.kind is Kind.HEADING and block.depth == 2:
            section = block.text
        elif block.kind is Kind.ITEM:
            found.append(
                Saved(section, document.lines[block.start].strip()[2:].partition(_SEPARATOR)[0].strip(), block)
            )
    return found


def under_heading(document: Document, section: str, facts: Mapping[str, str]) -> Splice:
    """A line for each key and text, directly under the section's heading, which is appended if it is missing."""
    newline, end = newline_of(document.text), len(document.lines)
    lines = "".join(f"- {key}{_SEPARATOR}{text}{newline}" for key, text in facts.items())
    for block in document.blocks:
        if block.kind is Kind.HEADING and block.depth == 2 and block.text == section:
            return Splice(block.end, block.end, lines)
    gap = newline if end and document.lines[-1].strip() else ""
    return Splice(end, end, f"{gap}## {section}{newline}{lines}")


def without_keys(text: str) -> list[str]:
    """Each keyed line as a plain item."""
    return [f"- {line.partition(_SEPARATOR)[2]}" for line in split_lines(text) if _SEPARATOR in line]


class Digest(Dialect):
    """All above `## Summary` is a header that Bolt needs in order to read the digest."""

    def parse(self, text: str) -> Document:
        document = MARKDOWN.parse(text)
        summary = next((b.start for b in document.blocks if b.kind is Kind.HEADING and b.text == "Summary"), 0)
        blocks = [b._replace(kind=Kind.MARKUP) if b.is_fact and b.start < summary else b for b in document.blocks]
        return Document(document.lines, blocks, document.problem)


DIGEST = Digest()


class KeyedLines(Dialect):
    """The fact is the text after `::`. Other lines are kept, but Bolt never reads them, so they are not facts."""

    is_flat = True

    def __init__(self, section: str) -> None:
        self.section = section

    def parse(self, text: str) -> Document:
        lines = split_lines(text)
        if len(lines) > limits.FILE_LINES:
            return MARKDOWN.parse(text)
        remember_secrets(text)
        blocks = []
        for number, line in enumerate(line.strip() for line in lines):
            key, _, fact = line[2:].partition(_SEPARATOR)
            span = number, number + 1, number + 1
            if line.startswith("- ") and key.strip() and fact.strip():
                blocks.append(Block(Kind.ITEM, *span, fact.strip()))
            elif heading := re.match(r"(#{1,6}) (.*)", line):
                blocks.append(Block(Kind.HEADING, *span, heading[2].strip(), len(heading[1])))
            elif line:
                blocks.append(Block(Kind.MARKUP, *span, line))
        return Document(lines, blocks)

    def reword(self, document: Document, fact: Block, text: str) -> Splice:
        if not fact.is_fact:
            return super().reword(document, fact, text)
        line = document.lines[fact.start]
        edited = line.partition(_SEPARATOR)[0] + _SEPARATOR + " ".join(text.split()) + line[len(chomp(line)) :]
        return Splice(fact.start, fact.end, edited)

    def add(self, document: Document, markdown: str, at: int | None = None, beside: Block | None = None) -> Splice:
        heading = None if at is None else document.heading_above(at)
        section = heading.text if heading and heading.depth == 2 else self.section
        taken = {saved.key for saved in saved_facts(document) if saved.section == section}
        facts: dict[str, str] = {}
        for fact in MARKDOWN.parse(markdown).facts:
            named = re.fullmatch(r"([\w.-]+) :: (.+)", " ".join(fact.text.split()))
            text = named[2] if named else " ".join(fact.text.split())
            key = stem = key_for(named[1] if named else "", text)
            # Bolt would overwrite a fact with the same key; a person adding one means to keep both.
            numbers = itertools.count(2)
            while key in taken or key in facts:
                key = f"{stem[:75]}_{next(numbers)}"
            facts[key] = text
        return under_heading(document, section, facts)

    def extract(self, document: Document, fact: Block) -> str:
        return f"- {fact.text}\n"
