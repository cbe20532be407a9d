"""Make a waiting change replace a fact, instead of joining it."""

from collections.abc import Sequence

from ..._core.place import FileFact, Waiting
from ..._markdown.document import Block, Kind
from ..._markdown.matching import CELL_BORDER
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..edit.reword import reword
from ..writing.action import Action
from ..writing.chosen import still_editable, still_waiting
from ..writing.copies import Copy, copies_to_reword, left_alone
from ..writing.remove import remove, turn_down
from .evidence import why_cannot_supersede
from .review import apply


def supersede(action: Action, item: Waiting, old: FileFact) -> str:
    """The new text takes the place of `old` and of its copies in this project. Both may be from an earlier scan."""
    item, old = still_waiting(action.snapshot, item), still_editable(action.snapshot, old)
    if reason := why_cannot_supersede(item):
        raise Refusal(reason)
    new = item.change.facts[0]
    if new.key == old.fact.key:
        raise Refusal(f"{quoted(new.text)} is the same fact, so there is nothing to replace.")
    every = copies_to_reword(action.snapshot, old)
    copies = [copy for copy in every if copy.is_selected]
    for warning in (*left_alone(every), *item.proposal.remarks(item.change)):
        action.warn(warning)
    turn_down(action, copies)
    if _shape(new) == _shape(old.fact):
        _write_over(action, item, copies)
    else:
        _remove_and_apply(action, item, copies)
    places = f" in {count(len(copies), 'place')}" if len(copies) > 1 else ""
    return f"Replace {quoted(old.fact.text)} with {quoted(new.text)}{places}"


def _shape(fact: Block) -> str:
    """Facts of one shape can stand in each other's place."""
    if fact.kind is Kind.ROW:
        return f"a table row of {count(len(CELL_BORDER.split(fact.text.strip('|'))), 'cell')}"
    return "a code block" if fact.kind is Kind.CODE else "prose"


def _write_over(action: Action, item: Waiting, copies: Sequence[Copy]) -> None:
    needless = [copy for copy in copies if not copy.children and _stands_beside_new_fact(copy, item)]
    reword(action, [copy for copy in copies if copy not in needless], item.change.facts[0].text, is_another_fact=True)
    remove(action, needless)
    action.decisions[item.proposal].dropped.add(item.change.key)
    for copy in copies:
        if copy.children:
            children = count(len(copy.children), "child", "children")
            action.warn(f"{copy.place.where} keeps its {children}, written for the old fact.")


def _stands_beside_new_fact(copy: Copy, item: Waiting) -> bool:
    """Whether its list has the new fact already, apart from the line that the change itself wrote."""
    fact, (proposal, change) = copy.place.fact, item
    if copy.place.waiting or fact is None or copy.echoes:
        return False
    file = copy.place.file
    document, heading = file.document, file.document.heading_above(fact.start)
    twins = [
        twin
        for twin in document.by_key.get(change.facts[0].key, ())
        if twin.parent == fact.parent and document.heading_above(twin.start) == heading
    ]
    may_be_its_own = proposal.has_happened and file.content.path == change.path
    return len(twins) > 1 if may_be_its_own else bool(twins)


def _remove_and_apply(action: Action, item: Waiting, copies: Sequence[Copy]) -> None:
    mismatch = f"The new fact is {_shape(item.change.facts[0])} and cannot stand where the old one does"
    if parent := next((copy for copy in copies if copy.children), None):
        raise Refusal(f"{mismatch}, so the children at {parent.place.where} would be lost.")
    action.warn(f"{mismatch}. The old one is deleted, and the new one has its own place in {item.change.path.name}.")
    remove(action, copies)
    apply(action, [item])
