"""Judge a write by its effect: compare the state before and after the draft. A harm is what nobody asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from ...._agents.agent import Agent
from ...._core.snapshot import Snapshot
from ...._disk.draft import Draft
from .bans import inversions, other_lead_ins
from .edits import Asked, Edit
from .other_tools import touched_blocks
from .reach import losses_in_place, losses_on_the_way, readers_of
from .sharing import Sharing


class Effect(NamedTuple):
    harms: tuple[str, ...]
    warnings: tuple[str, ...]  # What would be a harm, had it not been asked for.
    notices: tuple[str, ...]


def judge(
    snapshot: Snapshot, agents: Sequence[Agent], draft: Draft, edits: Sequence[Edit], asked: Asked, known: Sequence[str]
) -> Effect:
    """`known` are harms that showed while the draft was made."""
    sharing = Sharing(snapshot, draft, edits)
    sharing.keep_rights()
    readers = readers_of(agents, draft.files()) if edits else []
    losses = losses_in_place(readers, edits, asked, snapshot.project)
    harms, warnings, notices = list(sharing.leaks()), [], list(sharing.notices())
    if asked.is_agents_own:  # Its diff is all that was asked for, so only what lies beyond it needs a word.
        warnings += [*known, *losses]
    else:
        harms += [*known, *inversions(edits, asked), *touched_blocks(edits)]
        harms += losses_on_the_way(readers, edits, asked, snapshot.project)
        # Deleting an import or a pointer is how one asks for a file not to load.
        (warnings if asked.is_deletion else harms).extend(losses)
        (warnings if asked.is_deletion else notices).extend(other_lead_ins(edits, asked))
    return Effect(*(tuple(dict.fromkeys(said)) for said in (harms, warnings, notices)))
