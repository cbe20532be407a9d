"""Take facts and notes out of files and waiting changes."""

from collections.abc import Sequence

from ..._agents.memory import Tier
from ..._compare.words import words
from ..._core.place import Waiting
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block
from ..._markdown.revision import Revision
from ..._markdown.splice import removals
from ..._text.errors import LeftAlone
from ..forgotten.stored import How
from ..forgotten.updating import TurnedDown
from .action import Action
from .chosen import warn_of_pointer
from .copies import Copy, by_holder, pointers_to
from .echoes import rewrite_echo
from .links import keep_definitions

_WORDS_IN_A_LABEL = 3


def turn_down(action: Action, copies: Sequence[Copy]) -> None:
    """Note their facts as unwanted. A label such as `**Why:**` may well stand somewhere else one day."""
    for copy in (copy for copy in copies if not copy.echoes):
        project, is_global = (copy.agent or action.snapshot).project, copy.place.tier is Tier.GLOBAL
        facts = [block for block in blocks_of(copy) if block.is_fact and not _is_a_label(block)]
        action.turned_down += [TurnedDown(fact.text, How.DELETED, project, is_global) for fact in facts]


def _is_a_label(block: Block) -> bool:
    return block.is_lead_in and len(words(block.text)) <= _WORDS_IN_A_LABEL


def remove(action: Action, copies: Sequence[Copy]) -> None:
    """Take the copies out. A note takes its plain pointers with it."""
    whole = [copy.place.file for copy in copies if copy.place.fact is None and not copy.place.waiting]
    pointers = [c for note in whole for c in pointers_to(action.snapshot.agent(note.agent), note) if c.is_selected]
    for place, facts in by_holder(action, [copy for copy in (*copies, *pointers) if not copy.echoes]):
        if place.waiting:
            _remove_from_change(action, place.waiting, facts)
        elif (holder := place.file) not in whole:
            before, present = action.document(holder), list(filter(None, action.find_all(holder, facts)))
            action.splice(holder, removals(before.lines, present))
            if any(block.is_section for block in present):
                keep_definitions(action, holder, before)
    for copy in copies:
        if copy.echoes and copy.place.holder not in whole:
            rewrite_echo(action, copy)
    for file in whole:
        if file.locked:
            raise LeftAlone(file.path, file.locked)
        action.draft.remove(file.source)


def blocks_of(copy: Copy) -> Sequence[Block]:
    if copy.place.fact:
        return [copy.place.fact, *copy.children]
    return [] if copy.place.waiting else copy.place.file.document.blocks


def _remove_from_change(action: Action, item: Waiting, facts: Sequence[Block]) -> None:
    proposal, change = item
    if all(any(gone.start <= fact.start < gone.stop for gone in facts) for fact in change.facts):
        action.decisions[proposal].dropped.add(change.key)
        warn_of_pointer(action, change)
    else:
        revision = Revision(MARKDOWN.parse(change.added), MARKDOWN)
        revision.splice(removals(revision.document.lines, facts))
        action.decisions[proposal].reworded[change.key] = revision.document.text
