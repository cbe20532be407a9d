"""How facts are read from a file and written into it. An agent with its own syntax subclasses this."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence

from .document import Block, Document, Kind, parse
from .matching import LIST_MARKER
from .text import chomp, is_open_ended, newline_of, split_lines, terminated, with_newlines

_BLOCK_START = re.compile(r"#{1,6} |```|~~~|\||> ")


class Dialect:
    """Plain Markdown. Every method returns the whole new text and keeps the lines it has no need to change."""

    def parse(self, text: str) -> Document:
        return parse(text)

    def reword(self, document: Document, fact: Block, text: str) -> str:
        own = document.lines[fact.start : fact.end]
        shown = fact.text.split("\n")
        if fact.kind is Kind.ITEM and not LIST_MARKER.match(fact.text):
            text = re.sub(r"\A[-*+] ", "", text)
        last = parse(text).blocks[-1:] if fact.kind is Kind.CODE and not _missing_fence(fact.text, "\n") else []
        text = text.rstrip("\r\n") + "".join(f"\n{_missing_fence(block.text, '')}" for block in last)
        lead = own[0][: max(own[0].rfind(shown[0]), 0)]
        hanging = re.sub(r"[^>\t]", " ", lead)
        newline = own[0][len(chomp(own[0])) :] or newline_of(document.text)
        first, *rest = map(chomp, split_lines(text.strip("\r\n")))
        untouched = {old: line for old, line in zip(shown[1:], own[1:], strict=False) if not is_open_ended(line)}
        lines = [own[0] if first == shown[0] and not is_open_ended(own[0]) else lead + first + newline]
        lines += [untouched.get(line) or (hanging + line if line else hanging.rstrip()) + newline for line in rest]
        if is_open_ended(own[-1]):
            lines[-1] = chomp(lines[-1])
        return "".join([*document.lines[: fact.start], *lines, *document.lines[fact.end :]])

    def add(self, document: Document, markdown: str, after: Block | None = None) -> str:
        """Put `markdown` below `after` and its children, or at the end."""
        neighbour = after or _last_top_level(document)
        at = after.stop if after else _end_of_text(document.lines)
        kind = next((block.kind for block in parse(markdown).blocks), Kind.PARAGRAPH)
        joins = neighbour is not None and neighbour.stop == at and _continues(neighbour, kind, markdown)
        if neighbour and joins and neighbour.kind is Kind.ITEM:
            markdown = _as_sibling(markdown, document.lines[neighbour.start])
        elif neighbour and neighbour.kind is Kind.ROW:
            while not joins and (row := document.by_start.get(at)) and row.kind is Kind.ROW:
                at += 1
        newline = newline_of(document.text)
        before, below = "".join(document.lines[:at]), document.lines[at:]
        if is_open_ended(before):
            before += newline
        if not after and neighbour and neighbour.kind is Kind.CODE:
            before += _missing_fence(neighbour.text, newline)
        above_gap = newline if before and not joins else ""
        below_gap = newline if below and below[0].strip() and not joins else ""
        return before + above_gap + with_newlines(markdown, newline) + below_gap + "".join(below)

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


def without(lines: Sequence[str], facts: Iterable[Block]) -> str:
    """Remove each fact with its children, and the following blank line if it stood between two."""
    doomed = {number for fact in facts for number in range(fact.start, fact.stop)}
    kept: list[str] = []
    for number, line in enumerate(lines):
        closes_gap = number - 1 in doomed and not line.strip() and kept and not kept[-1].strip()
        if number not in doomed and not closes_gap:
            kept.append(line)
    return "".join(kept)


def _end_of_text(lines: Sequence[str]) -> int:
    return next((number + 1 for number in reversed(range(len(lines))) if lines[number].strip()), 0)


def _last_top_level(document: Document) -> Block | None:
    return next((block for block in reversed(document.blocks) if block.parent < 0), None)


def _continues(neighbour: Block, kind: Kind, markdown: str) -> bool:
    if neighbour.kind is Kind.ROW:
        return markdown.startswith("|") and kind is Kind.PARAGRAPH
    return kind is Kind.ITEM and neighbour.kind in (Kind.ITEM, Kind.HEADING)


def _as_sibling(markdown: str, neighbour: str) -> str:
    theirs, ours = LIST_MARKER.match(neighbour), LIST_MARKER.match(markdown)
    if not theirs or not ours:
        return markdown
    lead = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), theirs[0])
    hanging = re.sub(r"\S", " ", lead)
    first, *rest = split_lines(terminated(markdown))
    own = next((number for number, line in enumerate(rest) if line[0] not in " \t\n"), len(rest))
    nested = "".join(line.removeprefix(" " * ours.end()) for line in rest[:own])
    others = _as_sibling("".join(rest[own:]), lead) if rest[own:] else ""
    return lead + first[ours.end() :] + textwrap.indent(nested, hanging) + others


def _missing_fence(code: str, newline: str) -> str:
    """A fence that was never closed would swallow whatever is added after it."""
    opening = re.match(r"`{3,}|~{3,}", code)
    closed = opening and "\n" in code and code.rsplit("\n", 1)[1].strip().startswith(opening[0])
    return opening[0] + newline if opening and not closed else ""
