"""Numbered lists: where each ends, whether two can become one, and their numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..._compare.words import overlap, words
from ..._markdown.document import Document, parse
from ..._markdown.nodes import Node, tree_of

_NUMBER = re.compile(r"\d+")
_REWORDED_OVERLAP = 0.6


def procedures(document: Document, parent: Node) -> list[list[Node]]:
    """Each numbered list among its children, with any text between two steps that count on across it."""
    found: list[list[Node]] = []
    steps = [at for at, node in enumerate(parent.children) if document.is_numbered(node.block)]
    for above, at in pairwise([-1, *steps]):
        node = parent.children[at]
        if found and (at == above + 1 or number_of(document, node) == number_of(document, found[-1][-1]) + 1):
            found[-1] += parent.children[above + 1 : at + 1]
        else:
            found.append([node])
    return found


def all_procedures(document: Document, root: Node) -> Iterator[list[Node]]:
    """The outer ones first."""
    return (steps for node in (root, *root.below()) for steps in procedures(document, node))


def number_of(document: Document, step: Node) -> int:
    return int(_NUMBER.findall(document.lines[step.block.start])[0])


def with_number(line: str, number: int) -> str:
    return _NUMBER.sub(str(number), line, count=1)


def has_one_order(theirs: Sequence[Node], ours: Sequence[Node], same: dict[Node, Node]) -> bool:
    """Whether the steps that both have tell where each of the others goes. Two wordings of a step go side by side."""
    marks = [(-1, -1), *((theirs.index(step), ours.index(own)) for step, own in same.items()), (len(theirs), len(ours))]
    for (start, our_start), (stop, our_stop) in pairwise(marks):
        new, old = theirs[start + 1 : stop], ours[our_start + 1 : our_stop]
        if our_stop <= our_start or (new and old and not _is_reworded(new, old)):
            return False
    return bool(same)


def _is_reworded(new: Sequence[Node], old: Sequence[Node]) -> bool:
    one, other = (frozenset(words(steps[0].block.text)) for steps in (new, old))
    return len(new) == len(old) == 1 and bool(one) and overlap(one, other) >= _REWORDED_OVERLAP


def renumbered(merged: Document, *originals: Document) -> Document:
    """Each list that has gained a step counts up from its first number."""
    untouched = {_as_written(each, steps) for each in originals for steps in all_procedures(each, tree_of(each))}
    lines = list(merged.lines)
    for steps in all_procedures(merged, tree_of(merged)):
        if _as_written(merged, steps) in untouched:
            continue
        numbered = [step.block for step in steps if merged.is_numbered(step.block)]
        for number, step in enumerate(numbered, number_of(merged, steps[0])):
            line = with_number(lines[step.start], number)
            wider, lines[step.start] = len(line) - len(lines[step.start]), line
            for at in range(step.start + 1, step.stop):  # From 9 to 10, what is below it moves too.
                if lines[at].startswith(" ") and lines[at].strip():
                    lines[at] = " " * wider + lines[at].removeprefix(" " * -wider)
    return parse("".join(lines))


def _as_written(document: Document, steps: Sequence[Node]) -> tuple[tuple[int, str], ...]:
    return tuple((number_of(document, step), step.block.key) for step in steps if document.is_numbered(step.block))
