"""Which of a twin's headings and facts the source has already, in a place where they mean the same."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from ..._compare.words import words
from ..._markdown.bans import ban_over
from ..._markdown.document import Block, Document, Kind
from ..._markdown.nodes import Node, tree_of
from .scopes import are_apart, is_a_condition
from .steps import all_procedures, has_one_order, procedures

_PLAIN_BANS = ("never", "do not", "don't", "avoid")


def key_of(block: Block) -> str:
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
    is_general = not stem or stem in key_of(title.block) or any(node.is_section for node in title.children)
    return title if is_general else None


class Pairing:
    """`matches` leads from a node of the twin to the source's. `parts` are the names of the project's folders."""

    def __init__(self, source: Document, twin: Document, twins_name: str, parts: Collection[str]) -> None:
        self._source, self._twin, self._parts = source, twin, parts
        self.matches: dict[Node, Node] = {}
        self.joining: dict[Node, tuple[Node, int]] = {}  # A new step: its neighbour, and the line that it goes to.
        self._taken: set[Node] = set()
        self.root, ours = tree_of(twin), tree_of(source)
        every = (*all_procedures(twin, self.root), *all_procedures(source, ours))
        self.steps = {step for steps in every for step in steps}  # Of both.
        title, our_title = title_node(self.root, twins_name), title_node(ours)
        if our_title and not title and title_node(self.root) and self._is_like(self.root.children[-1], our_title):
            title = self.root.children[-1]
        if title and not _bans(twin, title):
            self.root.children = [node for top in self.root.children for node in _unwrapped(top, title)]
        self._titles = title, our_title
        self._pair(self.root, our_title if our_title and not _bans(source, our_title) else ours)
        self._pair_elsewhere(ours)

    def _pair(self, node: Node, ours: Node) -> None:
        """Note that they are the same, and so are their children that are alike."""
        self.matches[node] = ours
        self._taken.add(ours)
        for steps in procedures(self._twin, node):
            if fit := self._fit(steps, ours):
                self._pair_steps(steps, *fit)
        free: dict[str, list[Node]] = {}
        for other in ours.children:
            free.setdefault(key_of(other.block), []).append(other)
        for child in (child for child in node.children if child not in self.steps):
            alike = (other for other in free.get(key_of(child.block), ()) if other not in self._taken)
            if match := next((other for other in alike if self._is_like(child, other)), None):
                self._pair(child, match)

    def _is_like(self, node: Node, ours: Node) -> bool:
        if ours.is_sealed or key_of(node.block) != key_of(ours.block) or node.block.is_fact != ours.block.is_fact:
            return False
        is_banned_alike = self._is_banned_alike(node.block, ours.block)
        return is_banned_alike and (not node.block.is_fact or not node.children or self._has_room(node, ours))

    def _has_room(self, node: Node, ours: Node) -> bool:
        """Whether our lead-in can govern all that this one does. It is for one list, table, text or run of code."""
        if not all(self._fit(steps, ours) for steps in procedures(self._twin, node)):
            return False
        if node.block.has_children and (ours.block.has_children or not ours.children):
            return True
        kinds = {child.block.kind for each in (node, ours) for child in each.children}
        is_one_run = kinds in ({Kind.ITEM}, {Kind.CODE}) and node.block.has_children == ours.block.has_children
        return is_one_run or _keys(node.children) == _keys(ours.children)

    def _is_banned_alike(self, block: Block, ours: Block) -> bool:
        return not block.is_fact or bool(ban_over(self._twin, block)) == bool(ban_over(self._source, ours))

    def _fit(self, steps: Sequence[Node], parent: Node) -> tuple[Sequence[Node], dict[Node, Node]] | None:
        """The list of ours that these steps can become one with, and which of them it has."""
        fits = []
        for ours in self._lists(parent):
            same: dict[Node, Node] = {}
            for step in steps:
                free = (own for own in ours if own not in self._taken and own not in same.values())
                if match := next((own for own in free if self._is_like(step, own)), None):
                    same[step] = match
            is_plain = all(map(self._source.is_numbered, (own.block for own in ours)))
            is_plain &= all(self._twin.is_numbered(step.block) for step in steps)
            if (is_plain or len(same) == len(steps)) and has_one_order(steps, ours, same):
                fits.append((ours, same))
        return max(fits, key=lambda fit: len(fit[1]), default=None)

    def _lists(self, parent: Node) -> Iterator[Sequence[Node]]:
        yield from procedures(self._source, parent)
        runs = groupby(parent.children, lambda node: node.block.kind is Kind.ITEM and node not in self.steps)
        yield from (list(run) for are_bullets, run in runs if are_bullets)

    def _pair_steps(self, steps: Sequence[Node], ours: Sequence[Node], same: dict[Node, Node]) -> None:
        """A new step goes just above the next one that both have."""
        below = len(ours)
        for step in reversed(steps):
            if step in same:
                self._pair(step, same[step])
                below = ours.index(same[step])
            else:
                self.joining[step] = ours[max(below - 1, 0)], ours[below - 1].stop if below else ours[0].block.start
        self._taken.update(ours if len(same) < len(steps) else ())

    def _pair_elsewhere(self, root: Node) -> None:
        """A fact that the source has under another heading is not new. Steps are known only as a whole list."""
        free: dict[str, list[Node]] = {}
        for ours in root.below():
            if ours.is_sealed:
                inside = (fact for fact in self._source.facts if ours.block.start < fact.start < ours.block.end)
                for fact in inside:
                    free.setdefault(key_of(fact), []).append(Node(fact, None, is_sealed=True))
            elif ours.block.is_fact:
                free.setdefault(key_of(ours.block), []).append(ours)
        lists = {steps[0]: steps for steps in all_procedures(self._twin, self.root)}
        for node in self.root.below():
            if node in self.matches or not node.block.is_fact or self._needs_its_place(node, free):
                continue
            for ours in free.get(key_of(node.block), ()):
                if ours in self._taken or not self._covers(ours, node):
                    continue
                if node in self.steps:
                    steps = lists.get(node, [])
                    fit = self._fit(steps, ours.parent) if ours.parent and not self.matches.keys() & steps else None
                    if fit and fit[0][0] is ours and _keys(fit[0]) == _keys(steps) and len(fit[1]) == len(steps):
                        self._pair_steps(steps, *fit)
                        break
                elif self._is_like(node, ours) or (not node.children and self._is_banned_alike(node.block, ours.block)):
                    self._pair(node, ours)
                    break

    def _needs_its_place(self, node: Node, known: dict[str, list[Node]]) -> bool:
        """A lead-in, a step's own text or a piece of code means little away from the new text that it stands with."""
        assert node.parent
        if any(above in self.steps for above in node.above()):
            return True
        if node.block.is_lead_in:
            company = list(node.below())
        elif node.block.kind is Kind.CODE:
            company = [other for other in node.parent.children if not other.is_section] + [node.parent]
        else:
            return False
        return any(other.block.is_fact and key_of(other.block) not in known for other in company)

    def _covers(self, ours: Node, node: Node) -> bool:
        """Whether our copy holds wherever this one does: "Skip lint" below "In CI:" says less than it does alone."""
        if are_apart(self._headings(ours), self._headings(node), self._parts):
            return False
        if theirs := _lead_ins(node):
            return list(map(_sense, theirs)) == list(map(_sense, _lead_ins(ours)))
        return not any(block.kind is Kind.ITEM or is_a_condition(block.text, self._parts) for block in _lead_ins(ours))

    def _headings(self, node: Node) -> Iterator[str]:
        """A title such as "The shop's API server" confines nothing."""
        sections = (above for above in node.above() if above.is_section)
        return (each.block.text for each in sections if each not in self._titles or " " not in each.block.text)


def _keys(nodes: Sequence[Node]) -> list[str]:
    return [key_of(node.block) for node in nodes]


def _lead_ins(node: Node) -> list[Block]:
    return [above.block for above in node.above() if above.block.is_fact or above.block.kind is Kind.TABLE_HEAD]


def _sense(lead_in: Block) -> str:
    """The same for "Never:" and "Do not:"."""
    key = key_of(lead_in)
    return _PLAIN_BANS[0] if lead_in.is_lead_in and key.rstrip(":") in _PLAIN_BANS else key


def _unwrapped(node: Node, title: Node) -> list[Node]:
    return node.children if node is title else [node]


def _bans(document: Document, title: Node) -> bool:
    bans = (ban_over(document, fact) for fact in document.facts)
    return any(ban and ban.start == title.block.start for ban in bans)
