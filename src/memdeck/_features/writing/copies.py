"""Find what a deletion or a rewording concerns, and say which of it starts selected."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._compare.changes import ChangeKind
from ..._compare.echoes import echo_in
from ..._core.projects import Projects
from ..._core.snapshot import Located, Snapshot, Waiting
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.front_matter import field_of
from ..._markdown.matching import LIST_MARKER, phrase, same_key, words
from ..._markdown.outline import section_at, title_of
from ..._markdown.pointers import names
from ..._text.display import count, one_line
from ..._text.errors import Refusal
from ..search.related import RelatedIndex
from ..search.words import search
from .action import Action
from .masks import unmasked

RELATED = "related"
HAS_CHILDREN = "has children"
OTHER_PROJECT = "another project"
_MOST_RELATED = 20


class Copy(NamedTuple):
    """A fact in a file, a fact in a waiting change, or, without a fact, a whole file."""

    holder: MemoryFile | Waiting
    fact: Block | None
    doubt: str = ""  # Why it starts unselected.
    locked: str = ""  # Why it cannot be selected.
    agent: Agent | None = None  # If it is in another project.
    echoes: str = ""  # For an index line or a description that only repeats a fact: that fact's key.
    related_to: str = ""  # For a fact that is only related: the text that it is related to.

    @property
    def path(self) -> Path:
        return self.holder.proposal.path if isinstance(self.holder, Waiting) else self.holder.source

    @property
    def agent_name(self) -> str:
        return self.holder.proposal.agent if isinstance(self.holder, Waiting) else self.holder.agent

    @property
    def holder_key(self) -> object:
        """Equal for a file under any of its names."""
        return self.holder.key if isinstance(self.holder, Waiting) else self.holder.content.identity

    @property
    def spot(self) -> tuple[object, int]:
        return self.holder_key, self.fact.start if self.fact else -1

    @property
    def is_selected(self) -> bool:
        return not self.doubt and not self.locked

    @property
    def children(self) -> list[Block]:
        if self.fact is None or self.echoes or not self.fact.has_children:
            return []
        if isinstance(self.holder, MemoryFile):
            return self.holder.document.children(self.fact)
        return [other for other in self.holder.change.facts if self.fact.end <= other.start < self.fact.stop]

    @property
    def where(self) -> str:
        if self.fact and isinstance(self.holder, MemoryFile):
            return f"{self.path}:{self.fact.start + 1}"
        return str(self.path)

    @property
    def text(self) -> str:
        """What stands there; empty for a whole file."""
        if self.fact and self.fact.kind is Kind.FRONT_MATTER:
            return field_of(f"{self.fact.text}\n", "description")
        return self.fact.text if self.fact else ""


def by_holder(action: Action, copies: Sequence[Copy]) -> list[tuple[MemoryFile | Waiting, list[Block]]]:
    """The facts of each file and each change, whose agents then take part in the action."""
    grouped: dict[object, tuple[MemoryFile | Waiting, list[Block]]] = {}
    for copy in copies:
        if copy.agent:
            action.involve(copy.agent)
        if copy.fact:
            grouped.setdefault(copy.holder_key, (copy.holder, []))[1].append(copy.fact)
    return list(grouped.values())


def keys_for(snapshot: Snapshot, text: str) -> set[str]:
    """What typed text may mean: a fact exactly as `facts` prints it, or else the text without its list marker."""
    text = unmasked(snapshot, text)
    exact = {
        fact.key
        for file in snapshot.files
        if text[:40].partition("\n")[0] in file.content.text
        for fact in file.document.facts
        if fact.text == text
    }
    if exact:
        return exact
    facts = parse(text).facts
    if len(facts) == 1 and facts[0].kind is Kind.CODE and not text[0].isspace():
        return {facts[0].key}
    marker = LIST_MARKER.match(text)
    return {same_key(text[marker.end() :] if marker else text)}


def doubt_about(file: MemoryFile) -> str:
    """Why it is written only when the user names or selects it; empty for this project's own memory."""
    return {Role.FOREIGN: OTHER_PROJECT, Role.LINKED: "a linked document"}.get(file.role, "")


def same_facts(snapshot: Snapshot, keys: Collection[str]) -> list[Copy]:
    """In this project's files and in its waiting proposals."""
    found = [
        Copy(file, fact, doubt_about(file), file.locked)
        for file in snapshot.files
        for key in keys
        for fact in file.document.same_as(key)
    ]
    found += _echoes(snapshot, keys, {copy.spot for copy in found})
    for proposal in (proposal for agent in snapshot.agents for proposal in agent.proposals):
        locked = "it is a skill" if proposal.is_skill else proposal.locked
        for change in proposal.changes:
            facts = change.facts
            if change.kind is ChangeKind.UNREADABLE:
                readings = snapshot.agent(proposal.agent).as_markdown(proposal.path, change.added)[-1:]
                facts = tuple(fact for reading in readings for fact in parse(reading).facts)
                locked = f"the proposal is {proposal.status}"
            item = Waiting(proposal, change)
            wholes = Document([], facts).whole_paragraphs
            found += [Copy(item, fact, locked=locked) for fact in (*facts, *wholes) if fact.key in keys]
            found += [
                Copy(item, fact, locked="it points to a proposed note")
                for fact in parse(change.pointer).facts
                if fact.key in keys
            ]
    return found


def _echoes(snapshot: Snapshot, keys: Collection[str], taken: Collection[object]) -> Iterator[Copy]:
    """The index lines and descriptions that repeat one of the facts. They load even when their note does not."""
    for file in snapshot.files:
        if file.role is Role.INDEX:
            blocks = [fact for fact in file.document.facts if ".md" in fact.text and fact.kind is not Kind.CODE]
        elif file.role is Role.NOTE and file.content.text.startswith("---"):
            blocks = [block for block in file.document.blocks[:1] if block.kind is Kind.FRONT_MATTER]
        else:
            continue
        for block in blocks:
            copy, plain = Copy(file, block, locked=file.locked), block.key
            for key in keys:
                if key[:12] in plain and copy.spot not in taken and echo_in(copy.text, [key]):
                    yield copy._replace(echoes=key)


def copies_named(snapshot: Snapshot, text: str, within: MemoryFile | None = None) -> list[Copy]:
    """Those that a command may change. Refuses if there is none, saying what it found instead."""
    keys = keys_for(snapshot, unmasked(snapshot, text, within))
    if within is None:
        same = same_facts(snapshot, keys)
    else:
        same = [Copy(within, fact, locked=within.locked) for key in keys for fact in within.document.same_as(key)]
    if chosen := [copy for copy in same if copy.is_selected]:
        return chosen
    where = f" in {within.path}" if within else ""
    lines = [f"No fact{where} that memdeck may change is the same as “{one_line(text, 200)}”."]
    raise Refusal("\n".join(lines + left_alone([*same, *related_facts(snapshot, text, keys)])))


def left_alone(copies: Sequence[Copy]) -> list[str]:
    return [
        f"Left alone ({copy.doubt or copy.locked}): {copy.where}: {one_line(copy.text, 80)}"
        for copy in copies
        if not copy.is_selected
    ]


def copies_to_reword(snapshot: Snapshot, origin: Located) -> list[Copy]:
    """The fact, then its other copies in this project."""
    first = Copy(*origin, locked=origin.file.locked)
    return [first, *(copy for copy in same_facts(snapshot, {origin.fact.key}) if copy.spot != first.spot)]


def related_facts(
    snapshot: Snapshot, text: str, keys: Collection[str], index: RelatedIndex | None = None
) -> list[Copy]:
    """The best few by their words, then those that hold the whole text among much else. None starts selected."""
    found = [each.located for each in (index or RelatedIndex(snapshot.files)).related(text, keys)]
    if len(spelled := words(text)) > 1:
        holding = search((file for file in snapshot.files if not doubt_about(file)), " ".join(spelled))
        found += [each for each in holding if each.fact.key not in keys and phrase(text) in phrase(each.fact.text)]
    copies = (Copy(file, fact, RELATED, file.locked, related_to=text) for file, fact in found)
    return list({copy.spot: copy for copy in copies}.values())[:_MOST_RELATED]


def copies_for_dialog(snapshot: Snapshot, origins: Sequence[Located], index: RelatedIndex) -> list[Copy]:
    """The facts and sections that the user pointed at, then all in this project that might go with them."""
    chosen = [Copy(file, block, locked=file.locked) for file, block in origins]
    facts = [origin for origin in origins if origin.fact.is_fact]
    keys = {fact.key for _, fact in facts}
    taken = {copy.spot for copy in chosen} | {(c.holder_key, child.start) for c in chosen for child in c.children}
    consented = {child.key for copy in chosen for child in copy.children}
    others = same_facts(snapshot, keys)
    prose = [fact.text for _, fact in facts if fact.kind is not Kind.CODE][:_MOST_RELATED]
    others += [copy for text in prose for copy in related_facts(snapshot, text, keys, index)]
    others += _copies_of_sections(snapshot, chosen)
    for copy in others:
        if copy.spot not in taken:
            taken.add(copy.spot)
            unasked = sum(child.key not in consented for child in copy.children)
            doubt = f"has {count(unasked, 'other child', 'other children')}" if unasked else ""
            chosen.append(copy._replace(doubt=copy.doubt or doubt))
    return [*chosen, *_headings_left_empty(chosen), *_notes_concerned(snapshot, chosen)]


def _copies_of_sections(snapshot: Snapshot, chosen: Sequence[Copy]) -> Iterator[Copy]:
    """A label or a row repeats with reason, and so does anything within the section's own file."""
    sections = [copy for copy in chosen if copy.fact and copy.fact.is_section]
    facts = (fact for copy in sections for fact in copy.children if fact.kind in (Kind.ITEM, Kind.PARAGRAPH))
    keys = {fact.key for fact in facts if not fact.is_lead_in}
    own = {copy.holder_key for copy in sections}
    for copy in same_facts(snapshot, keys):
        if copy.holder_key not in own:
            yield copy._replace(doubt=copy.doubt or "also in the section")


def _headings_left_empty(copies: Sequence[Copy]) -> Iterator[Copy]:
    going = {
        (copy.holder_key, block.start)
        for copy in copies
        if copy.is_selected and copy.fact and not copy.echoes
        for block in (copy.fact, *copy.children)
    }
    offered = set(going)
    for copy in copies:
        if copy.spot in going and isinstance(file := copy.holder, MemoryFile) and copy.fact and copy.fact.is_fact:
            section = section_at(file.document, copy.fact.start)
            if section is None or section == title_of(file.document) or (copy.holder_key, section.start) in offered:
                continue
            offered.add((copy.holder_key, section.start))
            rest = [b for b in file.document.children(section.block) if (copy.holder_key, b.start) not in going]
            if all(block.kind is Kind.TABLE_HEAD for block in rest):
                yield Copy(file, section.block, "its heading, left without facts")


def in_other_projects(snapshot: Snapshot, origins: Sequence[Located]) -> list[Copy]:
    """In their private memory. With hundreds of projects this takes a moment."""
    facts = [fact for _, fact in origins if fact.is_fact]
    here = {file.content.identity for file in snapshot.files}
    found = []
    for project in Projects(snapshot).mentioning(*(fact.text for fact in facts)):
        other = snapshot.elsewhere(project.path, list(project.stores))
        for file in (file for file in other.files if file.tier is Tier.PRIVATE and file.content.identity not in here):
            here.add(file.content.identity)
            twins = (twin for key in {fact.key for fact in facts} for twin in file.document.by_key.get(key, ()))
            found += [Copy(file, twin, OTHER_PROJECT, file.locked, other.agent(file.agent)) for twin in twins]
    return found


def _notes_concerned(snapshot: Snapshot, copies: Sequence[Copy]) -> Iterator[Copy]:
    """Offer a note whose pointer goes, or whose last fact does."""
    selected = [
        (copy.holder, copy.fact)
        for copy in copies
        if copy.is_selected and isinstance(copy.holder, MemoryFile) and copy.fact and not copy.echoes
    ]
    for note in (file for file in snapshot.files if file.role is Role.NOTE):
        if any(file.role is Role.INDEX and names(fact.text, note.path, file.path.parent) for file, fact in selected):
            yield Copy(note, None, "the note that this line points to", note.locked)
        elif 0 < len(note.document.facts) == sum(file.path == note.path for file, _ in selected):
            yield Copy(note, None, "left without facts; its pointer goes too", note.locked)


def pointers_to(agent: Agent, note: MemoryFile) -> list[Copy]:
    """The index lines that name a note. One that says more than that starts unselected."""
    notes = agent.notes_holding(note.path)
    if notes is None or note.role is not Role.NOTE:
        return []
    index = agent.index_file(notes)
    folder = index.path.parent
    others = [file.path for file in agent.files_of(notes, Role.NOTE) if file.path != note.path]
    found = []
    for fact in index.document.facts:
        if fact.kind is not Kind.CODE and names(fact.text, note.path, folder):
            doubt = HAS_CHILDREN if fact.has_children else ""
            is_shared = any(names(fact.text, other, folder) for other in others)
            found.append(Copy(index, fact, "names another note too" if is_shared else doubt))
    return found
