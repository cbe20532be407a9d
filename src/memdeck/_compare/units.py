"""A text as whole facts and single other lines, so that no diff or merge cuts a fact in two."""

import re
from itertools import takewhile
from typing import NamedTuple

from .._markdown.dialect import MARKDOWN, Dialect
from .._markdown.document import Block
from .._text.diff import differences
from .._text.encoding import chomp, is_open_ended, newline_of, terminated


class Units(NamedTuple):
    texts: list[str]
    blocks: list[Block | None]


def units(text: str, dialect: Dialect) -> Units:
    document = dialect.parse(terminated(text))
    lines = document.lines
    found = Units([], [])
    at = 0
    while at < len(lines):
        block = document.by_start.get(at)
        end = block.end if block else at + 1
        found.texts.append("".join(lines[at:end]))
        found.blocks.append(block)
        at = end
    return found


def merge(base: str, ours: str, theirs: str, dialect: Dialect = MARKDOWN) -> str:
    """Make in `ours` the changes that lead from `base` to `theirs`. Where both changed a fact, both versions stay."""
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    original = units(base, dialect).texts
    our_gone, our_new = _changes(original, units(ours, dialect).texts)
    their_gone, their_new = _changes(original, units(theirs, dialect).texts)
    # A diff sees a move as a removal and an insertion, which must not bring back what we removed.
    moved_but_gone = {original[at] for at in our_gone & their_gone if original[at].strip()}
    their_new = {at: [text for text in texts if text not in moved_but_gone] for at, texts in their_new.items()}
    newline = newline_of(ours)
    restyle = bool(ours) and newline != newline_of(base or theirs)
    merged: list[str] = []
    for at in range(len(original) + 1):
        if at in our_new or at in their_new:
            mine = our_new.get(at, [])
            added = [text.replace(newline_of(text), newline) if restyle else text for text in their_new.get(at, [])]
            if _has_lost_parent(at, original, our_gone, our_new):
                added = _promoted(added)
            merged += _both(mine, added, ours_first=not original or at - 1 in our_gone)
        if at < len(original) and at not in our_gone and at not in their_gone:
            merged.append(original[at])
    text = "".join(merged)
    decides_ending = theirs if is_open_ended(theirs) != is_open_ended(base) else ours
    return chomp(text) if is_open_ended(decides_ending) else text


def _changes(old: list[str], new: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    spans = differences(old, new)
    gone = {at for span in spans for at in range(span.old_start, span.old_end)}
    return gone, {span.old_end: new[span.new_start : span.new_end] for span in spans}


def _has_lost_parent(at: int, original: list[str], gone: set[int], inserted: dict[int, list[str]]) -> bool:
    top = next((number for number in reversed(range(at)) if not original[number][0].isspace()), None)
    return top is not None and top in gone and not any(inserted.get(number) for number in range(top + 1, at + 1))


def _promoted(texts: list[str]) -> list[str]:
    """Unindent children that have lost their parent, or the fact above would adopt them."""
    nested = list(takewhile(lambda text: text[0].isspace(), texts))
    indent = min((len(text) - len(text.lstrip(" \t")) for text in nested if text.strip()), default=0)
    return [re.sub(rf"(?m)^[ \t]{{0,{indent}}}", "", text) for text in nested] + texts[len(nested) :]


def _both(ours: list[str], theirs: list[str], ours_first: bool) -> list[str]:
    """Two insertions at one place, with what they share once."""
    merged: list[str] = []
    at = 0
    for span in differences(ours, theirs):
        mine, other = ours[span.old_start : span.old_end], theirs[span.new_start : span.new_end]
        merged += ours[at : span.old_start] + (mine + other if ours_first else other + mine)
        at = span.old_end
    return merged + ours[at:]
