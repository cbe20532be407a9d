"""How facts are read from a file and written into it. An agent with its own syntax subclasses this."""

import re
import textwrap
from collections.abc import Sequence

from .._text.encoding import chomp, is_open_ended, newline_of, split_lines, terminated, with_newlines
from .._text.patterns import on_first_use
from .document import Block, Document, Kind, parse
from .matching import LIST_MARKER
from .splice import Splice

_BLOCK_START = on_first_use(r"#{1,6} |```|~~~|\||> ")


class Dialect:
    """Plain Markdown. An edit keeps the lines that it has no need to change."""

    is_flat = False  # Each fact is one line, with no children.

    def parse(self, text: str) -> Document:
        return parse(text)

    def reword(self, document: Document, fact: Block, text: str) -> Splice:
        own = document.lines[fact.start : fact.end]
        shown = fact.text.split("\n")
        if fact.kind is Kind.ITEM and not LIST_MARKER.match(fact.text):
            text = re.sub(r"\A[-*+] ", "", text)
        text = text.strip("\r\n")
        if fact.kind is not Kind.CODE or not missing_fence(fact.text):
            text = with_fences_closed(text)
        lead = own[0][: max(own[0].rfind(shown[0]), 0)]
        hanging = re.sub(r"[^>\t]", " ", lead)
        newline = own[0][len(chomp(own[0])) :] or newline_of(document.text)
        first, *rest = map(chomp, split_lines(text))
        untouched = {old: line for old, line in zip(shown[1:], own[1:], strict=False) if not is_open_ended(line)}
        lines = [own[0] if first == shown[0] and not is_open_ended(own[0]) else lead + first + newline]
        lines += [untouched.get(line) or (hanging + line if line else hanging.rstrip()) + newline for line in rest]
        if is_open_ended(own[-1]):
            lines[-1] = chomp(lines[-1])
        return Splice(fact.start, fact.end, "".join(lines))

    def add(self, document: Document, markdown: str, at: int | None = None, beside: Block | None = None) -> Splice:
        """Put `markdown` at a line, by default the end. A list item joins the list of the block `beside` it."""
        at = end_of_text(document.lines, len(document.lines) if at is None else at)
        neighbour = beside or _top_level_above(document, at)
        markdown = with_fences_closed(markdown)
        kind = next((block.kind for block in parse(markdown).blocks), Kind.PARAGRAPH)
        joins = neighbour is not None and neighbour.stop == at and _continues(neighbour, kind, markdown)
        if neighbour and joins and neighbour.kind is Kind.ITEM:
            markdown = as_siblings(markdown, document.lines[neighbour.start])
        elif neighbour and neighbour.kind is Kind.ROW:
            while not joins and (row := document.by_start.get(at)) and row.kind is Kind.ROW:
                at += 1
        newline = newline_of(document.text)
        text = with_newlines(markdown, newline)
        if at and not joins:
            text = newline + text
        if at < len(document.lines) and document.lines[at].strip() and not joins:
            text += newline
        if neighbour and neighbour.kind is Kind.CODE and (fence := missing_fence(neighbour.text)):
            return Splice(at - 1, at, terminated(document.lines[at - 1], newline) + fence + newline + text)
        return Splice(at, at, text)

    def extract(self, document: Document, fact: Block) -> str:
        """The fact and its children as Markdown that can stand in another file."""
        if fact.kind is Kind.ROW:
            head = next(b for b in reversed(document.blocks) if b.kind is Kind.TABLE_HEAD and b.start < fact.start)
            return f"{head.text}\n{fact.text}\n"
        if fact.kind is Kind.CODE:
            return fact.text + "\n"
        return textwrap.dedent(with_newlines("".join(document.lines[fact.start : fact.stop]), "\n"))


MARKDOWN = Dialect()


def as_markdown(typed: str) -> str:
    """What a person typed as a new fact: a list item, unless it is Markdown already."""
    typed = with_newlines(typed.strip(), "\n")
    if LIST_MARKER.match(typed) or _BLOCK_START.match(typed):
        return typed
    return "- " + textwrap.indent(typed, "  ").lstrip()


def joined(pieces: Sequence[str]) -> str:
    """Pieces of Markdown as one: items as one list, rows under one head, and a blank line between all else."""
    parts: list[str] = []
    previous = ""
    for piece in (terminated(with_fences_closed(piece)) for piece in pieces):
        head = "".join(piece.splitlines(keepends=True)[:2])
        if head.startswith("|") and previous.startswith(head):
            parts.append(piece.removeprefix(head))
        elif not previous or (LIST_MARKER.match(piece) and LIST_MARKER.match(previous)):
            parts.append(piece)
        else:
            parts.append(f"\n{piece}")
        previous = piece
    return "".join(parts)


def with_fences_closed(markdown: str) -> str:
    """Close a fence that is left open, which would swallow whatever follows it."""
    last = parse(markdown).blocks[-1:] if "```" in markdown or "~~~" in markdown else []
    if last and last[0].kind is Kind.CODE and last[0].parent < 0 and (fence := missing_fence(last[0].text)):
        return markdown.rstrip("\r\n") + f"\n{fence}\n"
    return markdown


def end_of_text(lines: Sequence[str], end: int) -> int:
    """Where the blank lines above `end` begin."""
    while end and not lines[end - 1].strip():
        end -= 1
    return end


def _top_level_above(document: Document, line: int) -> Block | None:
    return next((block for block in reversed(document.blocks) if block.parent < 0 and block.start < line), None)


def _continues(neighbour: Block, kind: Kind, markdown: str) -> bool:
    if neighbour.kind is Kind.ROW:
        return markdown.startswith("|") and kind is Kind.PARAGRAPH
    return kind is Kind.ITEM and neighbour.kind in (Kind.ITEM, Kind.HEADING)


def as_siblings(markdown: str, neighbour: str) -> str:
    """The items that `markdown` begins with, under the marker and the indent of the item on the line `neighbour`."""
    marker = LIST_MARKER.match(neighbour)
    if marker is None:
        return markdown
    lead, hanging, width = marker[0], "", 0
    lines = split_lines(terminated(markdown))
    for number, line in enumerate(lines):
        if number and line[0] in " \t\r\n":
            lines[number] = textwrap.indent(line.removeprefix(" " * width), hanging)
        elif own := LIST_MARKER.match(line):
            lead = re.sub(r"\d+", lambda count: str(int(count[0]) + 1), lead)
            hanging, width = re.sub(r"\S", " ", lead), own.end()
            lines[number] = lead + line[width:]
        elif not lines[number - 1].strip():
            break
    return "".join(lines)


def missing_fence(code: str) -> str:
    opening = re.match(r"`{3,}|~{3,}", code)
    if opening is None:
        return ""
    is_closed = "\n" in code and re.fullmatch(rf"{opening[0]}+", code.rsplit("\n", 1)[1].strip())
    return "" if is_closed else opening[0]
