"""Text that another tool writes: a block between a start and an end comment."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from .._text.patterns import on_first_use
from .document import Block, Document, Kind

_EDGES = {"start": True, "begin": True, "end": False, "stop": False}
_JOINED_EDGE = on_first_use(r"(?<=[a-z])(?=(?:Start|Begin|End|Stop|stop)\b)")  # As in `docsEnd` and `tocstop`.
_LONGEST_NAME = 6
_FOR_THE_USER = {"manual", "custom", "user", "ignore", "keep", "preserve"}  # The tool leaves such a block alone.
_PLAINLY_A_MARKER = on_first_use(
    r"(?<!QUICK )(?<![A-Za-z])(?:START|BEGIN|END)(?![A-Za-z]| OF | HERE)|\w:(?:start|begin|end)\b|\b(?:begin|end):\w"
)
_TOOLS_TAG = on_first_use(r"</?(?:laravel-boost-guidelines|\w+-mem-context|skills_system)\b")  # Most are the user's.
SOURCE_COMMENT = on_first_use(r"(?i)<!--\s*source:\s*(\S+\.mdc?)\s*-->")


class Marked(NamedTuple):
    opening: Block
    closing: Block
    is_the_users: bool

    def holds(self, line: int) -> bool:
        """Whether text on this line, or put in before it, is between the two."""
        return self.opening.start < line <= self.closing.start


class Markers(NamedTuple):
    pairs: list[Marked]
    lone: list[Block]


class _Marker(NamedTuple):
    block: Block
    name: tuple[str, ...]
    opens: bool

    def fits(self, other: _Marker) -> bool:
        """One of the two may add a version, a hash or a plea. Without names, only a plain start fits an end."""
        if not self.name or not other.name:
            return bool(re.search(r"(?i)(?<![a-z])(?:start|begin)(?![a-z])", self.block.text))
        return all(word == theirs for word, theirs in zip(self.name, other.name, strict=False))


def comments_in(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.kind is Kind.MARKUP and block.text.startswith("<!--")]


def _may_be_marker(block: Block) -> bool:
    if block.kind is Kind.PARAGRAPH:
        return block.text.startswith("[//]: #") and "\n" not in block.text  # A comment in Markdown's own syntax.
    return (block.text.startswith("<!--") and block.text.count("-->") == 1) or bool(_TOOLS_TAG.match(block.text))


def _as_marker(comment: Block) -> _Marker:
    """Any comment may open a block that one with its name and a word or a sign for the end closes."""
    words = re.findall(r"[^\W_]+", _JOINED_EDGE.sub(" ", comment.text[:200]).lower())
    edge = next((word for word in words[:_LONGEST_NAME] if word in _EDGES), "")
    opens = _EDGES.get(edge, not re.match(r"<(?:!--\s*)?(?:/|<<)", comment.text))
    return _Marker(comment, tuple(word for word in words if word not in (edge, "of")), opens)


@lru_cache(maxsize=8)  # It is asked for each fact. Spares `check` on 10,000 copies 25 s.
def markers(document: Document) -> Markers:
    pairs: list[Marked] = []
    waiting: list[_Marker] = []
    lone: list[_Marker] = []
    kinds = Kind.MARKUP, Kind.PARAGRAPH
    for marker in (_as_marker(block) for block in document.blocks if block.kind in kinds and _may_be_marker(block)):
        fitting = [each for each in waiting if each.fits(marker)]
        if marker.opens:
            waiting.append(marker)
        elif fitting:
            waiting.remove(opening := fitting[-1])
            pairs.append(Marked(opening.block, marker.block, not _FOR_THE_USER.isdisjoint(opening.name[:3])))
        else:
            lone.append(marker)
    paired = {pair.opening.text for pair in pairs} | {pair.closing.text for pair in pairs}
    left = sorted((each.block for each in waiting + lone), key=lambda block: block.start)
    return Markers(pairs, [block for block in left if block.text in paired or _is_plainly_a_marker(block)])


def _is_plainly_a_marker(comment: Block) -> bool:
    return comment.text.count("-->") == 1 and bool(_PLAINLY_A_MARKER.search(" ".join(comment.text.split()[:5])))


def tools_blocks(document: Document) -> list[Marked]:
    return [pair for pair in markers(document).pairs if not pair.is_the_users]


def tools_block_at(document: Document, line: int) -> Marked | None:
    """The outermost one."""
    return next((pair for pair in reversed(tools_blocks(document)) if pair.holds(line)), None)


def source_comments(document: Document) -> list[Block]:
    """Each begins the part of a generated file that comes from one source."""
    return [comment for comment in comments_in(document) if SOURCE_COMMENT.fullmatch(comment.text)]
