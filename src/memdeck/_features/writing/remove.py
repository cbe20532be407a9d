"""Take facts and notes out of files and waiting changes."""

from __future__ import annotations

from collections.abc import Sequence

from ..._agents.memory import MemoryFile, Tier
from ..._core.snapshot import Waiting
from ..._markdown.document import Block
from ..._markdown.splice import removals
from ..._text.errors import LeftAlone
from ..forgotten.stored import How
from ..forgotten.updating import TurnedDown
from .action import Action
from .chosen import revision_of, warn_of_pointer
from .copies import Copy, by_holder, pointers_to
from .echoes import rewrite_echo
from .links import keep_definitions


def turn_down(action: Action, copies: Sequence[Copy]) -> None:
    """Note their facts as unwanted. A label such as `**Why:**` may well stand somewhere else one day."""
    for copy in (copy for copy in copies if not copy.echoes):
        holder = copy.holder
        tier = holder.proposal.tier if isinstance(holder, Waiting) else holder.tier
        project = (copy.agent or action.snapshot).project
        facts = [block for block in blocks_of(copy) if block.is_fact and not block.is_lead_in]
        action.turned_down += [TurnedDown(fact.text, How.DELETED, project, tier is Tier.GLOBAL) for fact in facts]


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


def blocks_of(copy: Copy) -> Sequence[Block]:
    if copy.fact:
        return [copy.fact, *copy.children]
    return copy.holder.document.blocks if isinstance(copy.holder, MemoryFile) else []


def _remove_from_change(action: Action, item: Waiting, facts: Sequence[Block]) -> None:
    proposal, change = item
    if all(any(gone.start <= fact.start < gone.stop for gone in facts) for fact in change.facts):
        action.decisions[proposal].dropped.add(change.key)
        warn_of_pointer(action, change)
    else:
        revision = revision_of(change)
        revision.splice(removals(revision.document.lines, facts))
        action.decisions[proposal].reworded[change.key] = revision.document.text
