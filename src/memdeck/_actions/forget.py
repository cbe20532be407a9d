"""Delete facts and notes, wherever they are, as one step."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from .._model.display import count, one_line, quoted
from .._model.document import Block, Kind, parse
from .._model.errors import LeftAlone, Refusal
from .._model.memory import MemoryFile, Tier
from .._model.secrets import secrets
from .._model.splice import removals
from .._store.forgotten import How
from .._workspace.snapshot import Snapshot, Waiting
from .._workspace.traces import Traces
from .action import Action
from .copies import Copy, by_holder, pointers_to
from .decisions import TurnedDown
from .echoes import rewrite_echo
from .masks import unmasked_even_if_gone
from .review import revision_of, warn_of_pointer
from .surroundings import keep_definitions


def forget(action: Action, copies: Sequence[Copy], for_good: bool = False) -> str:
    action.asked.is_deletion = True
    remove(action, copies)
    turn_down(action, copies)
    if for_good:
        action.erases += _texts_of(copies)
    first = copies[0]
    what = quoted(first.text) if first.fact else first.path.name
    if first.fact and first.fact.kind is Kind.HEADING:
        what = f"the section {what}"
    return f"Delete {what}" + (f" and {count(len(copies) - 1, 'other')}" if len(copies) > 1 else "")


def turn_down(action: Action, copies: Sequence[Copy]) -> None:
    """Note their facts as unwanted. A label such as `**Why:**` may well stand somewhere else one day."""
    for copy in (copy for copy in copies if not copy.echoes):
        holder = copy.holder
        tier = holder.proposal.tier if isinstance(holder, Waiting) else holder.tier
        project = (copy.agent or action.snapshot).project
        facts = [block for block in _blocks_of(copy) if block.is_fact and not block.is_lead_in]
        action.turned_down += [TurnedDown(fact.text, How.DELETED, project, tier is Tier.GLOBAL) for fact in facts]


def erase_forgotten(action: Action, text: str) -> str:
    """For a fact that no file has any more, and that the history may."""
    text = unmasked_even_if_gone(action.snapshot, text)
    facts = [fact.text for fact in parse(text).facts]
    texts = [text, *facts] if len(facts) == 1 else [text]
    if holders := _facts_with_secret(action.snapshot, Traces(texts)):
        raise Refusal("\n".join(["That secret is still in memory. Forget the whole fact that holds it:", *holders]))
    action.erases += texts
    return f"Clear {quoted(text)} from memdeck's own state"


def require_no_other_children(copies: Sequence[Copy], keys: Collection[str]) -> None:
    for copy in copies:
        if any(child.key not in keys for child in copy.children):
            children = count(len(copy.children), "child", "children")
            raise Refusal(f"In {copy.where} it has {children}, which would go too. Add --with-children to allow that.")


def holds_secret(copy: Copy) -> bool:
    return any(any(secrets(text)) for text in _texts_of([copy]))


def remove(action: Action, copies: Sequence[Copy]) -> None:
    """A note takes its plain pointers with it."""
    whole = [copy.holder for copy in copies if copy.fact is None and isinstance(copy.holder, MemoryFile)]
    pointers = [c for note in whole for c in pointers_to(action.snapshot.agent(note.agent), note) if c.is_selected]
    for holder, facts in by_holder(action, [copy for copy in (*copies, *pointers) if not copy.echoes]):
        if isinstance(holder, Waiting):
            _remove_from_change(action, holder, facts)
        elif holder not in whole:
            before, present = action.document(holder), list(filter(None, action.find_all(holder, facts)))
            action.splice(holder, removals(before.lines, present))
            if any(block.is_section for block in present):
                keep_definitions(action, holder, before)
    for copy in copies:
        if copy.echoes and copy.holder not in whole:
            rewrite_echo(action, copy)
    for file in whole:
        if file.locked:
            raise LeftAlone(file.path, file.locked)
        action.draft.remove(file.source)


def _texts_of(copies: Sequence[Copy]) -> list[str]:
    """Every fact that goes with these copies."""
    texts = [copy.echoes for copy in copies if copy.echoes]
    blocks = (block for copy in copies if not copy.echoes for block in _blocks_of(copy))
    return texts + [block.text for block in blocks if block.is_fact or any(secrets(block.text))]


def _blocks_of(copy: Copy) -> Sequence[Block]:
    if copy.fact:
        return [copy.fact, *copy.children]
    return copy.holder.document.blocks if isinstance(copy.holder, MemoryFile) else []


def _facts_with_secret(snapshot: Snapshot, traces: Traces) -> list[str]:
    found = [
        f"  {file.source}:{block.start + 1}: {one_line(block.text, 80)}"
        for file in snapshot.files
        if traces.has_secret(file.content.text)
        for block in file.document.blocks
        if traces.has_secret(block.text)
    ]
    for proposal, change in snapshot.waiting():
        if not proposal.has_happened and traces.has_secret(change.added):
            found.append(f"  {proposal.path}: {one_line(change.title, 80)}")
    return found


def _remove_from_change(action: Action, item: Waiting, facts: Sequence[Block]) -> None:
    proposal, change = item
    if all(any(gone.start <= fact.start < gone.stop for gone in facts) for fact in change.facts):
        action.decisions[proposal].dropped.add(change.key)
        warn_of_pointer(action, change)
    else:
        revision = revision_of(change)
        revision.splice(removals(revision.document.lines, facts))
        action.decisions[proposal].reworded[change.key] = revision.document.text
