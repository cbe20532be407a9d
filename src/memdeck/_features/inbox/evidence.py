"""What a reviewer should know of a waiting change before deciding. Nothing here writes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._agents.proposal import Proposal, Readiness
from ..._compare.changes import Change, ChangeKind
from ..._compare.words import sentences
from ..._core.place import FileFact, Place, Waiting
from ..._core.snapshot import Snapshot
from ..._disk.plan import FileDiff
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Kind
from ..._markdown.matching import same_key
from ..._system.environment import is_below
from ..._system.paths import slashed
from ..._text import limits
from ..._text.display import first_few, quoted
from ..._text.patterns import on_first_use
from ..forgotten.recognising import recogniser_for, tier_of
from ..writing.places import import_warning

if TYPE_CHECKING:
    from ..search.related import RelatedIndex

_LABEL = on_first_use(r"(\*\*|__)[^*_.!?]{1,40}\1")
# A rule for all projects may well name these: dotfiles, README.md and its like, manifests, and the usual top folders.
_IN_ANY_PROJECT = on_first_use(
    r"\..*|[A-Z_]+(?:\.local)?\.\w+|[A-Z][a-z]+file|[^/]*\.(?:json|toml|ya?ml|lock|mod|cfg|ini|xml|gradle)"
    r"|[^/]*\.config\.\w+|requirements\.txt|setup\.py"
    r"|src|lib|app|bin|tests?|docs?|scripts|dist|build|target|vendor|venv|tmp|node_modules"
)


def preview(proposal: Proposal, changes: Sequence[Change]) -> list[FileDiff]:
    """What applying them would write."""
    is_repaired = proposal.status is not Readiness.READY
    return proposal.preview([change for change in changes if not (is_repaired and proposal.is_redundant(change))])


def is_repeat(snapshot: Snapshot, item: Waiting) -> bool:
    """Whether the user has turned it down before."""
    return recogniser_for(snapshot).of_whole(item, tier_of(snapshot, item)) is not None


def remarks(
    snapshot: Snapshot, item: Waiting, files: Sequence[MemoryFile] | None = None, index: RelatedIndex | None = None
) -> list[str]:
    """What a reviewer should know before deciding. Its fact is looked for in `files`, by default in all.

    With an `index`, other wordings of it count too.
    """
    proposal, change = item
    vectors = index.meaning.vectors if index else {}
    found = [remark] if (remark := recogniser_for(snapshot).remark(item, tier_of(snapshot, item), vectors)) else []
    if change.facts and not proposal.is_skill:
        found += _already_known(snapshot, item, snapshot.files if files is None else files, index)
    for agent in (agent for agent in snapshot.agents if agent.name == proposal.agent):
        if words := garbled_words(agent, change):
            found.append(import_warning(agent, words))
    if not proposal.is_skill and tier_of(snapshot, item) is Tier.GLOBAL and (paths := _own_paths(snapshot, change)):
        found.append(f"It names this project's {first_few(paths)}, but global memory reaches every project.")
    return found + proposal.remarks(change)


def _own_paths(snapshot: Snapshot, change: Change) -> list[str]:
    """The files and folders of this project that the change names, and that its old wording did not."""
    from ..._markdown.path_mentions import mentions

    if is_below(snapshot.env.home, snapshot.top):
        return []
    top = slashed(snapshot.top)
    old = {each.path for each in mentions(change.removed[: limits.SHOWN_CHARACTERS], top)}
    named = (each.path for fact in change.facts for each in mentions(fact.text[: limits.SHOWN_CHARACTERS], top))
    return [
        path
        for path in dict.fromkeys(named)
        if path not in old
        and not _IN_ANY_PROJECT.fullmatch(path)
        and any(os.path.exists(folder / path) for folder in (snapshot.project, snapshot.top))
    ]


def _already_known(
    snapshot: Snapshot, item: Waiting, files: Sequence[MemoryFile], index: RelatedIndex | None
) -> Iterator[str]:
    proposal, change = item
    fact = change.facts[0]
    # The change's own file has the fact if it has happened, and is meant to if it is a rewording.
    own = change.path if proposal.has_happened or change.removed else None

    def where(file: MemoryFile, twin: Block) -> str:
        name = snapshot.short(file.path) if file.tier is Tier.PROJECT else file.path.name
        return f"{file.tier} {name}:{twin.start + 1}"

    def named(places: Iterable[tuple[MemoryFile, Block]]) -> str:
        return first_few(list(dict.fromkeys(where(*place) for place in places)))

    def is_gotten(place: FileFact) -> bool:
        return place.file.content.path in gotten()

    gotten, key = cache(partial(_files_of_its_agent, snapshot, item)), fact.key
    holders = (file for file in files if file.role is not Role.LINKED and key in file.document.by_key)
    twins = (Place(file, twin) for file in holders if file.content.path != own for twin in file.document.by_key[key])
    if places := named(twin for twin in twins if is_gotten(twin)):
        yield f"Already known: {places}."
    elif index and fact.kind is not Kind.CODE:
        without = {*not_worth_relating(change), *(each.key for each in change.facts)}
        related = (each.located for each in index.related(fact.text, without, only=is_gotten))
        if places := named(each for each in related if key in map(same_key, sentences(each.fact.text))):
            yield f"Already known, as a sentence of {places}."
        elif close := list(filter(is_gotten, index.close_in_meaning(fact.text, without))):
            yield f"Perhaps already known, or at odds: {where(*close[0])} says {quoted(close[0].fact.text)}."


def _files_of_its_agent(snapshot: Snapshot, item: Waiting) -> set[Path]:
    """What only another agent gets is not known to this one. A fix from `verify` is for any of them."""
    proposal, change = item
    agents = (agent for agent in snapshot.agents if agent.name == proposal.agent or proposal.grounds(change))
    files = (file for agent in agents for file in agent.files)
    return {file.content.path for file in files if file.role not in (Role.LINKED, Role.FOREIGN, Role.SHADOWED)}


def garbled_words(agent: Agent, change: Change) -> list[str]:
    return [each.written for each in agent.imports(change.added, change.path) if each.garbles]


def not_worth_relating(change: Change) -> set[str]:
    """The keys of the facts that a change replaces, which its diff shows already."""
    return {fact.key for fact in MARKDOWN.parse(change.removed).facts} if change.removed else set()


def why_cannot_supersede(item: Waiting) -> str:
    """Empty if the change is one added fact, which can take another's place."""
    proposal, change = item
    if proposal.is_skill:
        return "A skill cannot replace a fact."
    if not proposal.can_apply:
        return f"{proposal.id} is {proposal.status}. {proposal.reason}"
    if change.is_file:
        return "This change is a whole file, and only one added fact can replace another."
    if not change.facts:
        return "This change adds no fact, so it cannot replace one."
    if change.kind is not ChangeKind.ADD:
        return f"This change replaces {quoted(change.removed.removeprefix('- '))} already."
    if len(change.facts) > 1 or change.facts[0].has_children:
        return "This change adds a fact with children, and only one added fact can replace another."
    return ""


def good_matches(snapshot: Snapshot, index: RelatedIndex, item: Waiting) -> list[FileFact]:
    """The facts that the change may take the place of, the best first."""
    found = index.related(item.change.facts[0].text, only=could_replace(snapshot, item, index))
    return [each.located for each in found]


def could_replace(snapshot: Snapshot, item: Waiting, index: RelatedIndex | None) -> Callable[[FileFact], bool]:
    """A test of a related fact: is it on the change's subject, and read by its agent?"""
    text = item.change.facts[0].text
    close = {fact.key for _, fact in index.close_in_meaning(text)} if index else set()
    own_files = {file.content.identity for file in snapshot.agent(item.proposal.agent).files}

    def fits(located: FileFact) -> bool:
        file, fact = located
        is_label = fact.is_lead_in or _LABEL.fullmatch(fact.text)
        is_within_reach = file.content.identity in own_files and not file.locked
        return is_within_reach and not is_label and (fact.key in close or _share_a_subject(text, fact.text))

    return fits


def _share_a_subject(one: str, other: str) -> bool:
    """One term in common is chance, unless it is half of what each says."""
    from ..._compare.terms import terms

    ours, theirs = set(terms(one)), set(terms(other))
    shared = len(ours & theirs)
    return shared > 1 or 2 * shared >= max(len(ours), len(theirs))
