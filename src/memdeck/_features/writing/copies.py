"""Find what a deletion or a rewording concerns, and say which of it starts selected."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._compare.changes import ChangeKind
from ..._compare.echoes import echo_in
from ..._compare.words import phrase, words
from ..._core.generated import sources_of
from ..._core.other_files import other_files
from ..._core.place import AnyPlace, FileFact, Place, Waiting
from ..._core.projects import Projects
from ..._core.snapshot import Snapshot
from ..._markdown.document import Block, Kind, parse
from ..._markdown.front_matter import field_of
from ..._markdown.matching import LIST_MARKER, same_key
from ..._markdown.outline import section_at, title_of
from ..._markdown.pointers import names
from ..._text.display import count, one_line
from ..._text.errors import Refusal
from ..search.related import RelatedIndex
from ..search.words import search
from .action import Action
from .masks import unmasked

_OTHER_PROJECT = "another project"
_MOST_RELATED = 20


class Copy(NamedTuple):
    """A place that a deletion or a rewording may take in, and on what terms."""

    place: AnyPlace
    doubt: str = ""  # Why it starts unselected.
    locked: str = ""  # Why it cannot be selected.
    agent: Agent | None = None  # If it is in another project, or its agent is not shown.
    echoes: str = ""  # For an index line or a description that only repeats a fact: that fact's key.
    related_to: str = ""  # For a fact that is only related: the text that it is related to.
    is_shared: bool = False  # For a pointer: it names another note too.

    @property
    def is_selected(self) -> bool:
        return not self.doubt and not self.locked

    @property
    def children(self) -> list[Block]:
        """Those that go with it."""
        return [] if self.echoes else self.place.children

    @property
    def text(self) -> str:
        """What stands there; empty for a whole file."""
        fact = self.place.fact
        if fact and fact.kind is Kind.FRONT_MATTER:
            return field_of(f"{fact.text}\n", "description")
        return fact.text if fact else ""


def by_holder(action: Action, copies: Sequence[Copy]) -> list[tuple[AnyPlace, list[Block]]]:
    """Each file and each change, with its facts among the copies. Their agents then take part in the action."""
    grouped: dict[object, tuple[AnyPlace, list[Block]]] = {}
    for copy in copies:
        holder, fact = copy.place
        if copy.agent:
            action.involve(copy.agent)
        if fact:
            grouped.setdefault(copy.place.holder_key, (Place(holder, None), []))[1].append(fact)
    return list(grouped.values())


def facts_in_files(copies: Sequence[Copy]) -> list[FileFact]:
    """Without waiting changes, whole files and echoes."""
    places = (copy.place for copy in copies if not copy.echoes)
    return [Place(place.file, place.fact) for place in places if place.fact and not place.waiting]


def keys_for(snapshot: Snapshot, text: str) -> set[str]:
    """What typed text may mean: a fact exactly as `facts` prints it, or else the text without its list marker."""
    text = unmasked(snapshot, text)
    exact = {fact.key for file in snapshot.files for fact in file.document.facts if fact.text == text}
    if exact:
        return exact
    facts = parse(text).facts
    if len(facts) == 1 and facts[0].kind is Kind.CODE and not text[0].isspace():
        return {facts[0].key}
    marker = LIST_MARKER.match(text)
    return {same_key(text[marker.end() :] if marker else text)}


def doubt_about(file: MemoryFile) -> str:
    """Why it is written only when the user names or selects it; empty for this project's own memory."""
    return {Role.FOREIGN: _OTHER_PROJECT, Role.LINKED: "a linked document"}.get(file.role, "")


def same_facts(snapshot: Snapshot, keys: Collection[str]) -> list[Copy]:
    """The copies with these keys, in this project's files and in its waiting proposals."""
    holders = [file for file in snapshot.files if file.document.facts_with(keys)]
    sources = {path for file in holders for path in sources_of(snapshot, file.content.path, file.document)}
    found = [
        Copy(Place(file, fact), "" if file.content.path in sources else doubt_about(file), file.locked)
        for file in holders
        for fact in file.document.facts_with(keys)
    ]
    found += [copy for file in snapshot.files for copy in _echoes(file, keys, doubt_about(file))]
    for proposal in snapshot.proposals():
        locked = "it is a skill" if proposal.is_skill else proposal.locked
        for change in proposal.changes:
            facts = change.facts
            if change.kind is ChangeKind.UNREADABLE:
                readings = snapshot.agent(proposal.agent).as_markdown(proposal.path, change.added)[-1:]
                facts = tuple(fact for reading in readings for fact in parse(reading).facts)
                locked = f"the proposal is {proposal.status}"
            item = Waiting(proposal, change)
            found += [Copy(Place(item, fact), locked=locked) for fact in facts if fact.key in keys]
            found += [
                Copy(Place(item, fact), locked="it points to a proposed note")
                for fact in parse(change.pointer).facts
                if fact.key in keys
            ]
    return found


def every_copy(snapshot: Snapshot, keys: Collection[str]) -> list[Copy]:
    """`same_facts`, then the copies in the files of agents that are not shown."""
    found = same_facts(snapshot, keys)
    for file, agent, doubt in other_files(snapshot):
        own = [*(Copy(Place(file, fact)) for fact in file.document.facts_with(keys)), *_echoes(file, keys)]
        found += [copy._replace(doubt="" if file.locked else doubt, locked=file.locked, agent=agent) for copy in own]
    return found


def _echoes(file: MemoryFile, keys: Collection[str], doubt: str = "") -> Iterator[Copy]:
    """The index lines and the description that repeat one of the facts. They load even when the fact does not."""
    if file.role is Role.INDEX:
        pointers = (fact for fact in file.document.facts if ".md" in fact.text and fact.kind is not Kind.CODE)
        blocks = [fact for fact in pointers if fact.key not in keys]
    elif file.content.text.startswith("---"):
        blocks = [block for block in file.document.blocks[:1] if block.kind is Kind.FRONT_MATTER]
    else:
        return
    for block in blocks:
        copy, plain = Copy(Place(file, block), doubt, file.locked), block.key
        for key in keys:
            # The first test spares 1.6 ms for each key in a large home, and a section has many.
            if key[:12] in plain and echo_in(copy.text, [key]):
                yield copy._replace(echoes=key)


def copies_named(
    snapshot: Snapshot,
    text: str,
    within: MemoryFile | None = None,
    find: Callable[[Snapshot, Collection[str]], list[Copy]] = same_facts,
) -> list[Copy]:
    """Those that a command may change. Refuses if there is none, saying what it found instead."""
    keys = keys_for(snapshot, unmasked(snapshot, text, within))
    if within is None:
        same = find(snapshot, keys)
    else:
        same = [Copy(Place(within, fact), locked=within.locked) for fact in within.document.facts_with(keys)]
    if chosen := [copy for copy in same if copy.is_selected]:
        return chosen
    where = f" in {within.path}" if within else ""
    lines = [f"No fact{where} that memdeck may change is the same as “{one_line(text, 200)}”."]
    raise Refusal("\n".join(lines + left_alone([*same, *related_facts(snapshot, text, keys)])))


def left_alone(copies: Sequence[Copy]) -> list[str]:
    return [
        f"Left alone ({copy.doubt or copy.locked}): {copy.place.where}: {one_line(copy.text, 80)}"
        for copy in copies
        if not copy.is_selected
    ]


def copies_to_reword(snapshot: Snapshot, origin: FileFact) -> list[Copy]:
    """The fact, then its other copies in this project."""
    first = _pointed_at(snapshot, origin)
    return [first, *(copy for copy in every_copy(snapshot, {origin.fact.key}) if copy.place.spot != first.place.spot)]


def _pointed_at(snapshot: Snapshot, origin: FileFact) -> Copy:
    agent = next((other.agent for other in other_files(snapshot) if other.file.path == origin.file.path), None)
    return Copy(origin, locked=origin.file.locked, agent=agent)


def related_facts(
    snapshot: Snapshot, text: str, keys: Collection[str], index: RelatedIndex | None = None
) -> list[Copy]:
    """The best few, then those that hold the whole text among much else. None starts selected."""
    found = [each.located for each in (index or RelatedIndex(snapshot.files)).related(text, keys)]
    if len(spelled := words(text)) > 1:
        holding = search((file for file in snapshot.files if not doubt_about(file)), " ".join(spelled))
        found += [each for each in holding if each.fact.key not in keys and phrase(text) in phrase(each.fact.text)]
    copies = (Copy(place, "related", place.file.locked, related_to=text) for place in found)
    return list({copy.place.spot: copy for copy in copies}.values())[:_MOST_RELATED]


def copies_for_dialog(
    snapshot: Snapshot, origins: Sequence[FileFact], index: RelatedIndex, repeated: Collection[str] = ()
) -> list[Copy]:
    """The facts and sections that the user pointed at, then all in this project that might go with them.

    `repeated` are the keys of those that go only for being there twice, so that their other copies are to stay.
    """
    chosen = [_pointed_at(snapshot, origin) for origin in origins]
    facts = [origin for origin in origins if origin.fact.is_fact]
    keys = {fact.key for _, fact in facts}
    taken = {copy.place.spot for copy in chosen} | {
        (c.place.holder_key, child.start) for c in chosen for child in c.children
    }
    consented = {child.key for copy in chosen for child in copy.children}
    others = [_unless_it_stays(copy, repeated) for copy in every_copy(snapshot, keys)]
    others += [copy for text in prose_of(origins) for copy in related_facts(snapshot, text, keys, index)]
    others += _copies_of_sections(snapshot, chosen)
    for copy in others:
        if copy.place.spot not in taken:
            taken.add(copy.place.spot)
            unasked = sum(child.key not in consented for child in copy.children)
            doubt = f"has {count(unasked, 'other child', 'other children')}" if unasked else ""
            chosen.append(copy._replace(doubt=copy.doubt or doubt))
    return [*chosen, *headings_left_empty(chosen), *_notes_concerned(snapshot, chosen)]


def _unless_it_stays(copy: Copy, repeated: Collection[str]) -> Copy:
    stays = copy.place.fact and (copy.echoes or copy.place.fact.key) in repeated
    return copy._replace(doubt=copy.doubt or "another copy") if stays else copy


def prose_of(origins: Sequence[FileFact]) -> list[str]:
    """The texts whose related facts are looked for."""
    return [fact.text for _, fact in origins if fact.is_fact and fact.kind is not Kind.CODE][:_MOST_RELATED]


def _copies_of_sections(snapshot: Snapshot, chosen: Sequence[Copy]) -> Iterator[Copy]:
    """A label or a row repeats with reason, and so does anything within the section's own file."""
    sections = [copy for copy in chosen if copy.place.fact and copy.place.fact.is_section]
    facts = (fact for copy in sections for fact in copy.children if fact.kind in (Kind.ITEM, Kind.PARAGRAPH))
    keys = {fact.key for fact in facts if not fact.is_lead_in}
    own = {copy.place.holder_key for copy in sections}
    for copy in every_copy(snapshot, keys) if keys else ():
        if copy.place.holder_key not in own:
            yield copy._replace(doubt=copy.doubt or "also in the section")


def headings_left_empty(copies: Sequence[Copy]) -> Iterator[Copy]:
    going = {
        (copy.place.holder_key, block.start)
        for copy in copies
        if copy.is_selected and copy.place.fact and not copy.echoes
        for block in (copy.place.fact, *copy.children)
    }
    offered = set(going)
    for place in (copy.place for copy in copies):
        if place.spot in going and not place.waiting and place.fact and place.fact.is_fact:
            file = place.file
            section = section_at(file.document, place.fact.start)
            if section is None or section == title_of(file.document) or (place.holder_key, section.start) in offered:
                continue
            offered.add((place.holder_key, section.start))
            rest = [b for b in file.document.children(section.block) if (place.holder_key, b.start) not in going]
            if all(block.kind is Kind.TABLE_HEAD for block in rest):
                yield Copy(Place(file, section.block), "its heading, left without facts")


def in_other_projects(snapshot: Snapshot, origins: Sequence[FileFact]) -> list[Copy]:
    """The copies in other projects' private memory. With hundreds of projects this takes a moment."""
    facts = [fact for _, fact in origins if fact.is_fact]
    here = {file.content.identity for file in snapshot.files}
    found = []
    for project in Projects(snapshot).mentioning(*(fact.text for fact in facts)):
        other = snapshot.elsewhere(project.path, list(project.stores))
        for file in (file for file in other.files if file.tier is Tier.PRIVATE and file.content.identity not in here):
            here.add(file.content.identity)
            twins = (twin for key in {fact.key for fact in facts} for twin in file.document.by_key.get(key, ()))
            found += [Copy(Place(file, twin), _OTHER_PROJECT, file.locked, other.agent(file.agent)) for twin in twins]
    return found


def _notes_concerned(snapshot: Snapshot, copies: Sequence[Copy]) -> Iterator[Copy]:
    """Offer a note whose pointer goes, or whose last fact does."""
    selected = facts_in_files([copy for copy in copies if copy.is_selected])
    for note in (file for file in snapshot.files if file.role is Role.NOTE):
        if any(file.role is Role.INDEX and names(fact.text, note.path, file.path.parent) for file, fact in selected):
            yield Copy(Place(note, None), "the note that this line points to", note.locked)
        elif 0 < len(note.document.facts) == sum(file.path == note.path for file, _ in selected):
            yield Copy(Place(note, None), "left without facts; its pointer goes too", note.locked)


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
            doubt = "has children" if fact.has_children else ""
            is_shared = any(names(fact.text, other, folder) for other in others)
            found.append(
                Copy(Place(index, fact), "names another note too" if is_shared else doubt, is_shared=is_shared)
            )
    return found
