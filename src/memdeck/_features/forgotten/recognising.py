"""Recognise what the user has turned down before."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..._agents.memory import MemoryFile, Tier
from ..._core.place import Waiting
from ..._core.snapshot import Snapshot
from ..._markdown.document import Block
from ..._text.display import quoted
from .stored import Forgotten, ForgottenList, How

if TYPE_CHECKING:
    from ..._compare.ranking import Ranking
    from ..._compare.vectors import Likeness, Vector

_LEAST_SCORE = 0.45


def forgotten_list(snapshot: Snapshot) -> ForgottenList:
    return ForgottenList(snapshot.env.state_folder, snapshot.disk)


def tier_of(snapshot: Snapshot, item: Waiting) -> Tier:
    """The tier that a change is for."""
    file = snapshot.file_at(item.change.path) if item.proposal.spans_tiers else None
    return file.tier if file else item.proposal.tier


class Recogniser:
    """Finds the entry of the forgotten list that a fact or a waiting change brings back."""

    def __init__(self, entries: tuple[Forgotten, ...]) -> None:
        self.entries = entries
        self._likeness: tuple[object, Likeness] | None = None  # With the vectors that it was built from.
        self._by_key: defaultdict[str, list[Forgotten]] = defaultdict(list)
        for entry in entries:
            for key in entry.keys:
                self._by_key[key].append(entry)

    def turned_down(self, fact: Block, tier: Tier) -> list[Forgotten]:
        """What left global memory may well belong in some project."""
        entries = self._by_key.get(fact.key, ())
        return [e for e in entries if e.how is not How.SPARED and (tier is Tier.GLOBAL or not e.is_global)]

    def in_file(self, file: MemoryFile, fact: Block, project: Path) -> Forgotten | None:
        return next((entry for entry in self.turned_down(fact, file.tier) if entry.was_gone_from(file, project)), None)

    def of_whole(self, item: Waiting, tier: Tier) -> Forgotten | None:
        """The entry for a change that brings nothing but what the user has turned down."""
        change = item.change
        if not change.facts:
            return next((e for e in self.entries if e.how is How.SPARED and e.text == change.removed), None)
        found = [self.turned_down(fact, tier) for fact in change.facts]
        return found[0][0] if all(found) else None

    def remark(self, item: Waiting, tier: Tier, vectors: Mapping[str, Vector]) -> str:
        if not self.entries:
            return ""
        if whole := self.of_whole(item, tier):
            return whole.sentence()
        for fact in item.change.facts:
            for entry in self.turned_down(fact, tier):
                return entry.sentence(quoted(entry.text))
        if self._likeness is None or self._likeness[0] is not vectors:
            from ..._compare.vectors import Likeness

            own = [vectors.get(entry.keys[0]) for entry in self.entries]
            self._likeness = vectors, Likeness(self._ranking, _LEAST_SCORE, own)
        change = item.change
        vector = vectors.get(change.facts[0].key) if change.facts else None
        closest = self._likeness[1].closest(change.added, vector, lambda at: self.entries[at].how is not How.SPARED)
        like = next((self.entries[each.number] for each in closest if each.shares_words or each.is_close), None)
        return like.sentence(f"the related {quoted(like.text)}") if like else ""

    @cached_property
    def _ranking(self) -> Ranking:
        from ..._compare.ranking import Ranking
        from ..._compare.terms import terms

        return Ranking([terms(entry.text) for entry in self.entries])


@lru_cache(maxsize=1)  # Spares 13 ms for 200 waiting changes.
def recogniser_for(snapshot: Snapshot) -> Recogniser:
    return Recogniser(forgotten_list(snapshot).entries(snapshot.project))
