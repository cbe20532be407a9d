"""Give one document what another has and it lacks, each piece under the heading and the lead-in that it had."""

import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from itertools import groupby, takewhile

from ..._markdown.bans import ban_over
from ..._markdown.dialect import MARKDOWN, as_siblings, joined
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.matching import LIST_MARKER
from ..._markdown.nodes import Node
from ..._markdown.outline import outline
from ..._markdown.splice import Splice, spliced
from ..._text.encoding import newline_of, terminated, with_newlines
from ..._text.errors import Refusal
from .pairing import Pairing, key_of
from .steps import number_of, renumbered, with_number

_RULE = "---\n"  # Ends what a lead-in governs, and parts two lists of steps.
_IS_RULE = re.compile(r"[-*_ ]{3,}")


class _Order(IntEnum):
    """Of the pieces that go in at one line, after those that belong further in."""

    SIBLING = 0
    STEP = 1
    TEXT = 2
    SECTION = 3


def merged(source: Document, twin: Document, twins_name: str, parts: Collection[str] = ()) -> Document:
    """Where the pieces cannot be fitted in so that every fact reads as it did, all of `twin` goes to the end."""
    if not source.blocks:
        return twin
    pairing = Pairing(source, twin, twins_name, parts)
    for splices in (_Merge(source, twin, pairing).splices(), [_at_the_end(source, twin, twins_name)]):
        result = parse(spliced(source.lines, splices))
        result = renumbered(result, source, twin) if pairing.joining else result
        if not _senses(source) - _senses(result) and _senses(twin).keys() <= _senses(result).keys():
            return result
    cause = result.problem or "one of the files may have a comment or a tag that is never closed"
    raise Refusal(f"The facts of {twins_name} would not read as they do once merged: {cause}.")


def _at_the_end(source: Document, twin: Document, twins_name: str) -> Splice:
    text = twin.text if twin.blocks[0].kind is Kind.HEADING else f"# From {twins_name}\n\n{twin.text}"
    level = min((section.heading.depth for section in outline(source)), default=1)
    return MARKDOWN.add(source, _at_level(with_newlines(text, "\n"), level))


def _senses(document: Document) -> Counter[tuple[str, bool]]:
    return Counter((key_of(fact), bool(ban_over(document, fact))) for fact in document.facts)


class _Merge:
    def __init__(self, source: Document, twin: Document, pairing: Pairing) -> None:
        self._source, self._twin = source, twin
        self._root, self._matches = pairing.root, pairing.matches
        self._steps, self._joining = pairing.steps, pairing.joining
        self._last_added: dict[tuple[Node, int], Node] = {}  # Above each of a node's children.
        self._found: list[tuple[int, int, _Order, Splice]] = []

    def splices(self) -> list[Splice]:
        self._place_below(self._root)
        return [splice for *_, splice in sorted(self._found, key=lambda found: found[:3])]

    def _place_below(self, node: Node) -> None:
        """Of a node that the source has: its children that the source lacks."""
        target, anchor = self._matches[node], None
        for is_known, run in groupby(node.children, lambda child: child in self._matches or child in self._joining):
            if is_known:
                for child in run:
                    if child in self._joining:
                        self._add_step(child, *self._joining[child])
                        continue
                    self._place_below(child)
                    anchor = self._matches[child] if self._matches[child].parent is target else anchor
                continue
            new = [(child, text) for child in run if (text := self._new_text(child))]
            own = [(child, text) for child, text in new if not child.is_section]
            while own and _IS_RULE.fullmatch(own[-1][0].block.text):
                own.pop()
            while own and _IS_RULE.fullmatch(own[0][0].block.text):
                own.pop(0)
            self._place_own(own, target, anchor)
            self._place_sections([text for child, text in new if child.is_section], target, anchor)

    def _new_text(self, node: Node) -> str:
        """Without what the source has. Empty if that leaves only a heading or a table's head."""
        text = node.text(self._twin, gone := list(self._known_below(node)))
        return "" if node in gone else terminated(with_newlines(text, "\n").rstrip("\n"))

    def _known_below(self, node: Node) -> Iterator[Node]:
        facts = [other for other in node.below() if other.block.is_fact]
        is_emptied = bool(facts) and all(
            other in self._matches or self._has_known_parent(other, node) for other in facts
        )
        if is_emptied and node.block.is_fact:  # A new lead-in needs something to lead to.
            return
        for child in node.children:
            if child in self._matches:
                self._place_below(child)
                yield child
            else:
                yield from self._known_below(child)
        if is_emptied:
            yield node

    def _has_known_parent(self, node: Node, top: Node) -> bool:
        return any(parent in self._matches for parent in takewhile(lambda parent: parent is not top, node.above()))

    def _place_sections(self, texts: Sequence[str], target: Node, anchor: Node | None) -> None:
        siblings = [node for node in target.children if node.is_section]
        after = anchor if anchor and anchor.is_section else siblings[-1] if siblings else None
        level = after.block.depth if after and not after.is_sealed else target.block.depth + 1
        for text in texts:
            fitted = _at_level(text, level) if after or target.parent else text
            self._add(target, (after or target).stop, fitted, _Order.SECTION)

    def _place_own(self, new: Sequence[tuple[Node, str]], target: Node, anchor: Node | None) -> None:
        own = [node for node in target.children if not node.is_section]
        anchor = anchor if anchor in own else None
        run = list(takewhile(lambda each: self._style(each[0]), new))
        alike = [node for node in own if run and self._style(node) == self._style(new[0][0])]
        if alike:
            beside = anchor if anchor and anchor in alike else alike[-1]
            self._add_beside(target, beside, "".join(textwrap.dedent(text) for _, text in run))
            new = new[len(run) :]
        if not new:
            return
        at = own.index(anchor) + 1 if anchor else len(own)
        while at < len(own) and (own[at] in self._steps or _runs_on(own[at].block)):
            at += 1
        if target.is_section and not anchor and len(run) == len(new) and own and _may_take_in(own[-1], new[0][0]):
            at = 0
        above = self._last_added.get((target, at), own[at - 1] if at else None)
        self._last_added[target, at] = new[-1][0]
        pieces = [_RULE] if above and self._would_join(above, new[0][0]) else []
        for (node, text), below in zip(new, [*(node for node, _ in new[1:]), *own[at : at + 1], None], strict=False):
            pieces.append(textwrap.dedent(text) if node.block.kind is not Kind.CODE else f"{node.block.text}\n")
            if below and self._would_join(node, below) and not _follows(node, below):
                pieces.append(_RULE)
        self._add(target, own[at - 1].stop if at else target.block.end, joined(pieces))

    def _would_join(self, above: Node, below: Node) -> bool:
        return _may_take_in(above, below) or (above in self._steps and below in self._steps)

    def _style(self, node: Node) -> str:
        """Of a bullet or a row, which can join others of its style."""
        if node in self._steps:
            return ""
        if node.block.kind is Kind.ITEM and (node.block.has_children or not node.block.is_lead_in):
            return "bullet"
        return "row" if node.block.kind is Kind.ROW else ""

    def _add_step(self, step: Node, beside: Node, at: int) -> None:
        """With the number of the step beside it, so that the list begins as it did."""
        line = with_number(self._source.lines[beside.block.start], max(number_of(self._source, beside) - 1, 0))
        splice = self._as_lines(at, as_siblings(textwrap.dedent(self._new_text(step)), line))
        self._found.append((at, 1 - len(list(beside.above())), _Order.STEP, splice))

    def _add_beside(self, target: Node, beside: Node, markdown: str) -> None:
        if beside.block.kind is Kind.ROW:
            line = self._source.lines[beside.block.start]
            splice = self._as_lines(beside.stop, textwrap.indent(markdown, line[: len(line) - len(line.lstrip())]))
        else:
            splice = MARKDOWN.add(self._source, markdown, beside.stop, beside.block)
        self._found.append((splice.start, -len(list(target.above())), _Order.SIBLING, splice))

    def _add(self, target: Node, at: int, markdown: str, order: _Order = _Order.TEXT) -> None:
        item = next((node for node in (target, *target.above()) if node.block.has_children), None)
        is_item = target.block.kind is Kind.ITEM and not target.block.is_lead_in
        marker = LIST_MARKER.match(self._source.lines[(item or target).block.start]) if item or is_item else None
        if marker and order is _Order.TEXT:
            gap = "" if markdown.startswith(("- ", "* ", "+ ", "1. ")) else "\n"
            splice = self._as_lines(at, gap + textwrap.indent(markdown, re.sub(r"\S", " ", marker[0])))
        else:
            # Beside a paragraph, it joins no list.
            splice = MARKDOWN.add(self._source, markdown, at, Block(Kind.PARAGRAPH, 0, 0, 0, ""))
        self._found.append((splice.start, -len(list(target.above())), order, splice))

    def _as_lines(self, at: int, markdown: str) -> Splice:
        return Splice(at, at, with_newlines(markdown, newline_of(self._source.text)))


def _runs_on(block: Block) -> bool:
    return block.kind in (Kind.ITEM, Kind.CODE) or block.shares_paragraph


def _may_take_in(above: Node, below: Node) -> bool:
    """Whether a block would read as more of what a lead-in right above it is for."""
    if above.block.kind is Kind.MARKUP or above.block.has_children:
        return False
    if above.children:
        return below.block.kind in (Kind.ITEM, Kind.CODE) and above.block.kind is not Kind.TABLE_HEAD
    return above.block.is_lead_in


def _follows(node: Node, below: Node) -> bool:
    siblings = node.parent.children if node.parent else []
    return below in siblings and siblings.index(below) == siblings.index(node) + 1


def _at_level(markdown: str, level: int) -> str:
    """With its highest headings at that level, and the others as far below them as they were."""
    document = parse(markdown)
    headings = [section.heading for section in outline(document)]
    shift = level - min((heading.depth for heading in headings), default=level)
    lines = (f"{'#' * min(heading.depth + shift, 6)} {' '.join(heading.text.split())}\n" for heading in headings)
    splices = [Splice(heading.start, heading.end, line) for heading, line in zip(headings, lines, strict=True)]
    return spliced(document.lines, splices if shift else ())
