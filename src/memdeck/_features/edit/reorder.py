"""Move a fact or a section up or down, past its neighbour."""

from collections import Counter

from ..._agents.memory import MemoryFile
from ..._markdown.dialect import end_of_text, with_fences_closed
from ..._markdown.document import Block, Document, Kind
from ..._markdown.matching import LIST_MARKER
from ..._markdown.outline import outline, section_of
from ..._markdown.splice import Splice
from ..._text.display import quoted
from ..._text.encoding import chomp, is_open_ended, newline_of, with_newlines
from ..._text.errors import Refusal
from ..writing.action import Action


def reorder(action: Action, file: MemoryFile, block: Block, is_down: bool) -> str:
    document, block = action.document(file), action.find(file, block)
    siblings = _sections_beside(document, block) if block.kind is Kind.HEADING else _facts_beside(document, block)
    at = [sibling.start for sibling in siblings].index(block.start) + (1 if is_down else -1)
    if not 0 <= at < len(siblings):
        raise Refusal(f"{quoted(block.text)} is the {'last' if is_down else 'first'} of its kind here.")
    upper, lower = siblings[at - 1 : at + 1] if is_down else siblings[at : at + 2]
    action.splice(file, _swapped(document, upper, lower))
    if changed := _texts(document) - _texts(action.document(file)):
        raise Refusal(f"{quoted(next(iter(changed)))} would not read as it does in that place.")
    return f"Move {quoted(block.text)} {'down' if is_down else 'up'}"


def _texts(document: Document) -> Counter[str]:
    return Counter(fact.text for fact in document.facts)


def _sections_beside(document: Document, heading: Block) -> list[Block]:
    """Of its own level, with nothing between them, or they would take each other in."""
    own = section_of(document, heading)
    peers = [s for s in outline(document) if s.heading.depth == heading.depth]
    return [s.block for s in peers if s == own or s.stop == own.start or s.start == own.stop]


def _facts_beside(document: Document, fact: Block) -> list[Block]:
    """Under the same parent and heading. A row stays in its table, and a table is passed whole."""
    if fact.kind is Kind.ROW:
        rows = (document.by_start.get(fact.start + step) for step in (-1, 0, 1))
        return [row for row in rows if row and row.kind is Kind.ROW]
    run: list[Block] = []
    for block in (block for block in document.blocks if block.parent == fact.parent):
        if block.kind in (Kind.HEADING, Kind.FRONT_MATTER):
            if block.start > fact.start:
                break
            run = []
        elif block.kind is Kind.ROW:
            run[-1] = run[-1]._replace(stop=block.stop)
        else:
            run.append(block)
    return run


def _swapped(document: Document, upper: Block, lower: Block) -> list[Splice]:
    """Each keeps its place's list marker, and whatever stood between them stays between them."""
    lines, newline = document.lines, newline_of(document.text)
    upper, lower = (block._replace(stop=end_of_text(lines, block.stop)) for block in (upper, lower))
    first, second = ("".join(lines[block.start : block.stop]) for block in (upper, lower))
    ends_open = is_open_ended(second)
    if ends_open or with_fences_closed(second) != second:
        second = with_newlines(with_fences_closed(second), newline)
    markers = [LIST_MARKER.match(text) for text in (first, second)]
    is_list = upper.kind is lower.kind is Kind.ITEM
    if is_list and markers[0] and markers[1] and len(markers[0][0]) == len(markers[1][0]):
        first, second = markers[1][0] + first[markers[1].end() :], markers[0][0] + second[markers[0].end() :]
    is_tight = is_list or upper.kind is lower.kind is Kind.ROW or lower.shares_paragraph or upper.kind is Kind.HEADING
    if upper.stop == lower.start and not is_tight:
        second += newline
    return [
        Splice(upper.start, upper.stop, second),
        Splice(lower.start, lower.stop, chomp(first) if ends_open else first),
    ]
