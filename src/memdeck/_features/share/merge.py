"""Give one document what another has and it lacks, each piece under the heading and the lead-in that it had."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import groupby, takewhile

from ..._compare.words import words
from ..._markdown.bans import ban_over
from ..._markdown.dialect import MARKDOWN, joined
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.matching import LIST_MARKER
from ..._markdown.nodes import Node, tree_of
from ..._markdown.outline import outline
from ..._markdown.splice import Splice, spliced
from ..._text.encoding import newline_of, terminated, with_newlines
from ..._text.errors import Refusal

_RULE = "---\n"  # Ends what a lead-in governs.
_IS_RULE = re.compile(r"[-*_ ]{3,}")


class _Order(IntEnum):
    """Of the pieces that go in at one line, after those that belong further in."""

    TEXT = 0
    SECTION = 1
    LEAD_IN = 2


def merged(source: Document, twin: Document, twins_name: str) -> Document:
    """Where the pieces cannot be fitted in so that every fact reads as it did, all of `twin` goes to the end."""
    if not source.blocks:
        return twin
    for splices in (_Merge(source, twin, twins_name).splices(), [_at_the_end(source, twin, twins_name)]):
        result = parse(spliced(source.lines, splices))
        if not _senses(source) - _senses(result) and _senses(twin).keys() <= _senses(result).keys():
            return result
    cause = result.problem or "one of the files may have a comment or a tag that is never closed"
    raise Refusal(f"The facts of {twins_name} would not read as they do once merged: {cause}.")


def _at_the_end(source: Document, twin: Document, twins_name: str) -> Splice:
    text = twin.text if twin.blocks[0].kind is Kind.HEADING else f"# From {twins_name}\n\n{twin.text}"
    level = min((section.heading.depth for section in outline(source)), default=1)
    return MARKDOWN.add(source, _at_level(with_newlines(text, "\n"), level))


def _senses(document: Document) -> Counter[tuple[str, bool]]:
    return Counter((_key(fact), bool(ban_over(document, fact))) for fact in document.facts)


def _key(block: Block) -> str:
    if block.kind is Kind.HEADING:  # Twins number and adorn the same heading differently.
        return " ".join(words(re.sub(r"\A\d+[.)] ", "", block.text))) or block.text
    if block.kind is Kind.TABLE_HEAD:
        return " ".join(words(block.text))
    return block.key.replace("@./", "@")


def title_node(root: Node, file_name: str = "") -> Node | None:
    """The heading that is about the whole file: the only one of the first level, over others or named after it."""
    sections = [node for node in root.children if node.is_section and not node.is_sealed]
    if len(sections) != 1 or sections[0].block.depth != 1:
        return None
    title, stem = sections[0], file_name.lower().removesuffix(".md")
    is_general = not stem or stem in _key(title.block) or any(node.is_section for node in title.children)
    return title if is_general else None


class _Merge:
    def __init__(self, source: Document, twin: Document, twins_name: str) -> None:
        self._source, self._twin = source, twin
        self._matches: dict[Node, Node] = {}
        self._taken: set[Node] = set()
        self._found: list[tuple[int, int, _Order, Splice]] = []
        self._root, ours = tree_of(twin), tree_of(source)
        title, our_title = title_node(self._root, twins_name), title_node(ours)
        if our_title and not title and title_node(self._root) and self._is_like(self._root.children[-1], our_title):
            title = self._root.children[-1]
        if title and not _bans(twin, title):
            self._root.children = [node for top in self._root.children for node in _unwrapped(top, title)]
        self._pair(self._root, our_title if our_title and not _bans(source, our_title) else ours)
        self._pair_lead_ins(ours)
        self._pair_elsewhere(ours)

    def splices(self) -> list[Splice]:
        self._place_below(self._root)
        return [splice for *_, splice in sorted(self._found, key=lambda found: found[:3])]

    def _pair(self, node: Node, ours: Node) -> None:
        """Note that they are the same, and so are their children that are alike."""
        self._matches[node] = ours
        self._taken.add(ours)
        free: dict[str, list[Node]] = {}
        for other in ours.children:
            free.setdefault(_key(other.block), []).append(other)
        for child in node.children:
            alike = (other for other in free.get(_key(child.block), ()) if other not in self._taken)
            if match := next((other for other in alike if self._is_like(child, other)), None):
                self._pair(child, match)

    def _is_like(self, node: Node, ours: Node) -> bool:
        if ours.is_sealed or _key(node.block) != _key(ours.block) or node.block.is_fact != ours.block.is_fact:
            return False
        # A list that joined a lead-in's code would no longer be under it.
        kinds = {_kind_governed(each) for each in (node, ours) if each.children}
        return len(kinds) <= 1 and self._is_banned_alike(node.block, ours.block)

    def _is_banned_alike(self, block: Block, ours: Block) -> bool:
        return not block.is_fact or bool(ban_over(self._twin, block)) == bool(ban_over(self._source, ours))

    def _pair_lead_ins(self, root: Node) -> None:
        """A list that each file introduces in its own words gets both lead-ins, and is not repeated."""
        free = {_led_to(self._source, ours): ours for ours in root.below() if _is_lead_in(ours)}
        for node in filter(_is_lead_in, self._root.below()):
            ours = free.get(_led_to(self._twin, node))
            if ours and ours.parent and node.parent and node not in self._matches and ours not in self._taken:
                is_the_same_list = len(node.children) > 1 or self._matches.get(node.parent) is ours.parent
                if is_the_same_list and _key(node.block) != _key(ours.block):
                    self._pair(node, ours)
                    self._add(ours.parent, ours.block.start, f"{node.block.text}\n", _Order.LEAD_IN)

    def _pair_elsewhere(self, root: Node) -> None:
        """A fact that the source has under another heading is not new."""
        free: dict[str, list[Node]] = {}
        for ours in root.below():
            if ours.is_sealed:
                inside = (fact for fact in self._source.facts if ours.block.start < fact.start < ours.block.end)
                for fact in inside:
                    free.setdefault(_key(fact), []).append(Node(fact, None, is_sealed=True))
            elif ours.block.is_fact:
                free.setdefault(_key(ours.block), []).append(ours)
        for node in self._root.below():
            if node in self._matches or not node.block.is_fact or self._needs_its_place(node, free):
                continue
            for ours in free.get(_key(node.block), ()):
                is_same = not node.children and self._is_banned_alike(node.block, ours.block)
                if ours not in self._taken and _covers(ours, node) and (is_same or self._is_like(node, ours)):
                    self._pair(node, ours)
                    break

    def _needs_its_place(self, node: Node, known: dict[str, list[Node]]) -> bool:
        """A lead-in, a step or a piece of code means little away from the new text that it stands with."""
        assert node.parent
        if node.block.is_lead_in:
            company = list(node.below())
        elif self._twin.is_numbered(node.block) or node.block.kind is Kind.CODE:
            company = [other for other in node.parent.children if not other.is_section] + [node.parent]
        else:
            return False
        return any(other.block.is_fact and _key(other.block) not in known for other in company)

    def _place_below(self, node: Node) -> None:
        """Of a node that the source has: its children that the source lacks."""
        target, anchor = self._matches[node], None
        for is_known, run in groupby(node.children, self._matches.__contains__):
            if is_known:
                for child in run:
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
        run = list(takewhile(lambda each: self._style(self._twin, each[0]), new))
        style = self._style(self._twin, new[0][0]) if run else None
        alike = [node for node in own if style and self._style(self._source, node) == style]
        if alike:
            beside = anchor if anchor and anchor in alike else alike[-1]
            self._add_beside(target, beside, "".join(textwrap.dedent(text) for _, text in run))
            new = new[len(run) :]
        if not new:
            return
        at = own.index(anchor) + 1 if anchor else len(own)
        while at < len(own) and (own[at].block.kind in (Kind.ITEM, Kind.CODE) or own[at].block.shares_paragraph):
            at += 1
        if target.is_section and not anchor and len(run) == len(new) and own and _may_take_in(own[-1], new[0][0]):
            at = 0
        pieces = [_RULE] if at and _may_take_in(own[at - 1], new[0][0]) else []
        for (node, text), below in zip(new, [*(node for node, _ in new[1:]), *own[at : at + 1], None], strict=False):
            pieces.append(textwrap.dedent(text) if node.block.kind is not Kind.CODE else f"{node.block.text}\n")
            if below and _may_take_in(node, below) and not _follows(node, below):
                pieces.append(_RULE)
        self._add(target, own[at - 1].stop if at else target.block.end, joined(pieces))

    @staticmethod
    def _style(document: Document, node: Node) -> str:
        """Of an item or a row that can join others of its style."""
        if node.block.kind is Kind.ITEM and (node.block.has_children or not node.block.is_lead_in):
            return "numbered" if document.is_numbered(node.block) else "bullet"
        return "row" if node.block.kind is Kind.ROW else ""

    def _add_beside(self, target: Node, beside: Node, markdown: str) -> None:
        if beside.block.kind is Kind.ROW:
            line = self._source.lines[beside.block.start]
            splice = self._as_lines(beside.stop, textwrap.indent(markdown, line[: len(line) - len(line.lstrip())]))
        else:
            splice = MARKDOWN.add(self._source, markdown, beside.stop, beside.block)
        self._found.append((splice.start, -len(list(target.above())), _Order.TEXT, splice))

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


def _unwrapped(node: Node, title: Node) -> list[Node]:
    return node.children if node is title else [node]


def _bans(document: Document, title: Node) -> bool:
    bans = (ban_over(document, fact) for fact in document.facts)
    return any(ban and ban.start == title.block.start for ban in bans)


def _is_lead_in(node: Node) -> bool:
    return node.block.kind is Kind.PARAGRAPH and node.block.parent < 0 and bool(node.children)


def _led_to(document: Document, lead_in: Node) -> frozenset[tuple[str, bool]]:
    return frozenset((_key(node.block), bool(ban_over(document, node.block))) for node in lead_in.below())


def _kind_governed(node: Node) -> Kind | None:
    return node.children[0].block.kind if node.block.kind is Kind.PARAGRAPH else None


def _covers(ours: Node, node: Node) -> bool:
    """Whether our copy holds wherever this one does: "Skip the tests" below "In CI:" says less than it does alone."""
    our_parent, parent = (each.parent if each.parent and not each.parent.is_section else None for each in (ours, node))
    if our_parent and parent:
        return _key(our_parent.block) == _key(parent.block) or all(map(_only_forbids, (our_parent, parent)))
    return our_parent is None or our_parent.block.kind is not Kind.ITEM


def _only_forbids(node: Node) -> bool:
    """As "Never:" and "Do not:" both do, with no condition."""
    return node.block.is_lead_in and _key(node.block).rstrip(":") in ("never", "do not", "don't", "avoid")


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
