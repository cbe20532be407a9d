"""A document as a tree: each heading, lead-in, item, table head and pair of tags, over what it governs."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, takewhile

from .bans import end_of_introduced, labels
from .document import Block, Document, Kind
from .markers import markers
from .outline import outline
from .splice import without

_LABEL = re.compile(r"\*\*[^*.!]+\*\*|__[^_.!]+__")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?(?<!/)>")


class Node:
    """`block.start:stop` are its lines with all below it. A sealed one is a pair of marker comments and their text."""

    def __init__(self, block: Block, parent: Node | None, is_sealed: bool = False) -> None:
        self.block = block
        self.parent = parent
        self.is_sealed = is_sealed
        self.children: list[Node] = []
        self.stop = block.stop

    @property
    def is_section(self) -> bool:
        return self.block.kind is Kind.HEADING and self.block.parent < 0

    def below(self) -> Iterator[Node]:
        for child in self.children:
            yield child
            yield from child.below()

    def above(self) -> Iterator[Node]:
        if self.parent:
            yield self.parent
            yield from self.parent.above()

    def text(self, document: Document, left_out: Collection[Node] = ()) -> str:
        start, stop = self.block.start, self.stop if self.parent else len(document.lines)
        gone = (node.block._replace(kind=Kind.MARKUP, stop=node.stop).shifted(-start) for node in left_out)
        return without(document.lines[start:stop], gone)


def tree_of(document: Document) -> Node:
    """Its root is a heading of level 0, without lines of its own."""
    root = Node(Block(Kind.HEADING, 0, 0, 0, ""), None)
    blocks, sealed = _with_pairs_as_one(document)
    reach, closing = _reach(document, blocks)
    path = [root]
    for block in blocks:
        while path[-1] is not root and block.start >= reach[path[-1].block.start]:
            path.pop()
        if block.start not in closing:
            node = Node(block, path[-1], block.start in sealed)
            path[-1].children.append(node)
            path.append(node)
        for holder in path:
            holder.stop = max(holder.stop, block.stop)
    return root


def _with_pairs_as_one(document: Document) -> tuple[list[Block], set[int]]:
    """A marked block with a heading counts as that heading, since what follows it stands below that."""
    ends = {pair.opening.start: pair.closing.end for pair in markers(document).pairs}
    headings = [section.heading for section in outline(document)]
    blocks: list[Block] = []
    for block in document.blocks:
        if blocks and block.start < blocks[-1].end:
            continue
        if end := ends.get(block.start):
            levels = [heading.depth for heading in headings if block.start < heading.start < end]
            kind = Kind.HEADING if levels else Kind.MARKUP
            block = block._replace(kind=kind, end=end, stop=end, depth=min(levels, default=0))
        blocks.append(block)
    return blocks, set(ends)


def _reach(document: Document, blocks: Sequence[Block]) -> tuple[dict[int, int], set[int]]:
    """For the first line of each block, the line up to which it governs; and the lines of tags that close one."""
    reach = {label.block.start: label.stop for label in labels(document) if label.block.kind is not Kind.HEADING}
    closing: set[int] = set()
    open_tags: dict[str, int] = {}
    for at, block in enumerate(blocks):
        stop, tag = block.stop, _TAG.fullmatch(block.text) if block.kind is Kind.MARKUP and block.parent < 0 else None
        if block.kind is Kind.HEADING and block.parent < 0:
            rest = (b for b in blocks[at + 1 :] if b.kind is Kind.HEADING and b.parent < 0 and b.depth <= block.depth)
            stop = next((other.start for other in rest), len(document.lines))
            open_tags.clear()
        elif block.kind is Kind.TABLE_HEAD:
            stop = next((other.start for other in blocks[at + 1 :] if other.kind is not Kind.ROW), len(document.lines))
        elif block.kind is Kind.PARAGRAPH and (block.is_lead_in or _LABEL.fullmatch(block.text)):
            stop = end_of_introduced(block, blocks[at + 1 :])
        elif block.kind is Kind.PARAGRAPH or (block.kind is Kind.ITEM and block.is_lead_in and not block.has_children):
            below = takewhile(lambda other: other.kind is Kind.CODE, islice(blocks, at + 1, None))
            stop = max((code.stop for code in below if code.parent == block.parent), default=stop)
        elif tag and not tag[1]:
            open_tags[tag[2]] = block.start
        elif tag and tag[2] in open_tags:
            reach[open_tags.pop(tag[2])] = block.end
            closing.add(block.start)
        reach[block.start] = max(stop, reach.get(block.start, 0))
    return reach, closing
