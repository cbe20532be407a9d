"""Move facts to another file, tier or project."""

import textwrap
from collections.abc import Iterator, Sequence

from ..._agents.memory import MemoryFile, Tier
from ..._core.generated import sources_of
from ..._core.place import FileFact, Place
from ..._core.snapshot import Snapshot
from ..._markdown.bans import ban_over, label_over, labels, with_ban
from ..._markdown.dialect import joined
from ..._markdown.document import Block, Document, Kind
from ..._markdown.markers import tools_block_at
from ..._markdown.matching import LIST_MARKER
from ..._markdown.outline import Section, section_at
from ..._markdown.splice import Splice
from ..._text.display import count, quoted
from ..._text.encoding import newline_of, with_newlines
from ..._text.errors import OnlyWaiting, Refusal, UnclearCopy
from ..writing.action import Action
from ..writing.copies import Copy, facts_in_files
from ..writing.harms.edits import gist
from ..writing.insert import insert
from ..writing.links import bring_definitions, carried_to
from ..writing.places import Destination
from ..writing.remove import remove
from .pointers import point_to_facts, remove_if_emptied


def the_one_to_move(snapshot: Snapshot, copies: Sequence[Copy], to: Destination) -> FileFact:
    """Of a fact's copies, the one that a command means."""
    found = facts_in_files(copies)
    sources = {path for file, _ in found for path in sources_of(snapshot, file.content.path, file.document)}
    found = [each for each in found if each.file.content.path not in sources]  # Those follow their generated file.
    elsewhere = [each for each in found if each.file.content.identity != to.file.content.identity]
    if not found:
        raise OnlyWaiting("No file has it as a fact of its own.")
    if not elsewhere and to.under is None:
        raise Refusal(f"It is in {to.file.path} already.")
    if len(candidates := elsewhere or found) > 1:
        places = ", ".join(each.where for each in candidates)
        raise UnclearCopy(f"It is unclear which copy is meant: {places}.")
    return candidates[0]


def move_facts(action: Action, facts: Sequence[FileFact], to: Destination) -> str:
    """Move them with their children.

    A fact under a ban takes it along. One that is in the destination already stays where it is.
    """
    tops = [each for each in outermost(facts) if to.under or each.file.content.identity != to.file.content.identity]
    if not tops:
        raise Refusal(f"It is in {to.file.path.name} already.")
    action.asked.to_keep |= {gist(each) for file, fact in tops for each in (fact, *file.document.children(fact))}
    remove(action, [Copy(each) for each in (*tops, *_emptied_bans(tops))])
    before = action.document(to.file)
    by_ban: dict[Block | None, dict[tuple[str, ...], str]] = {None: {}}
    for file, fact in lacking(action, tops, to.file, to.under):
        markdown = carried_to(action, file.dialect.extract(file.document, fact), file, to.file)
        ban = ban_over(file.document, fact)
        is_along = any(each.fact == ban for each in tops)
        by_ban.setdefault(None if is_along else ban, {}).setdefault(_keys_below(file.document, fact), markdown)
    for ban, pieces in by_ban.items():
        _insert_with_ban(action, to, ban, list(pieces.values()))
    for source in dict.fromkeys(file for file, _ in tops if file.content.identity != to.file.content.identity):
        moved = [fact for file, fact in tops if file is source]
        bring_definitions(action, "".join(source.dialect.extract(source.document, f) for f in moved), source, to.file)
        point_to_facts(action, source, moved[0], to)
        remove_if_emptied(action, source, to)
    what = quoted(facts[0].fact.text) if len(facts) == 1 else count(len(facts), "fact")
    label = f"Move {what} to {place_name(action, to)}"
    return label if action.document(to.file) is not before else f"{label}, which has it already"


def _emptied_bans(going: Sequence[FileFact]) -> Iterator[FileFact]:
    """A "Never:" that is left with nothing would take in what follows it."""
    for file in dict.fromkeys(file for file, _ in going):
        gone = {line for other, fact in going if other is file for line in range(fact.start, fact.stop)}
        for ban, stop, forbids in labels(file.document):
            below = [fact.start for fact in file.document.facts if ban.start < fact.start < stop]
            if forbids and ban.is_fact and ban.is_lead_in and below and gone.issuperset(below):
                yield Place(file, ban)


def _insert_with_ban(action: Action, to: Destination, ban: Block | None, pieces: Sequence[str]) -> None:
    document = action.document(to.file)
    chosen = label_over(document, action.find(to.file, to.under.heading).end) if to.under else None
    if ban is None or chosen:  # If the chosen heading allows what was banned, that is a harm for the user to see.
        insert(action, to, pieces)
        return
    same = (label for label in labels(document) if label.forbids and label.block.key.rstrip(":") == ban.key.rstrip(":"))
    label = None if to.under else next(same, None)
    items = [f for f in document.facts if label and f.kind is Kind.ITEM and ban_over(document, f) == label.block]
    last = max(items, key=lambda item: (-item.depth, item.start), default=None)
    if last and all(map(LIST_MARKER.match, pieces)) and not tools_block_at(document, last.start):
        action.splice(to.file, [to.file.dialect.add(document, joined(pieces), last.stop, last)])
    else:
        insert(action, to, [with_ban(ban, joined(pieces))])


def lacking(
    action: Action, facts: Sequence[FileFact], file: MemoryFile, under: Section | None = None
) -> list[FileFact]:
    """The facts that `file` does not have. Those that it has are given the children that they lack there."""
    document = action.document(file)
    absent: list[FileFact] = []
    adoptions: list[Splice] = []
    for located in facts:
        twin = _twin_in(action, located, file, under)
        lead = twin and LIST_MARKER.match(document.lines[twin.start])
        missing = _children_lacking(located, document, twin) if twin else []
        if twin is None or (missing and not lead):
            absent.append(located)
        elif missing and lead:
            text = textwrap.indent(joined(missing), " " * lead.end())
            adoptions.append(Splice(twin.stop, twin.stop, with_newlines(text, newline_of(document.text))))
    if adoptions:
        action.splice(file, adoptions)
    return absent


def _twin_in(action: Action, located: FileFact, file: MemoryFile, under: Section | None) -> Block | None:
    """The same words can mean something else under another heading."""
    document, (source, fact) = action.document(file), located
    twins = {_heading_of(document, twin): twin for twin in _twins_by_lead_in(document, located, file)[::-1]}
    wanted = under.title if under else _heading_of(source.document, fact)
    if not twins or wanted in twins:
        return twins.get(wanted)
    heading, twin = twins.popitem()
    where = f"under {quoted(heading)}" if heading else "above its headings"
    has_it = f"{file.path.name} has {quoted(fact.text)} already, {where}"
    if fact.key not in file.document.by_key:  # This very action put it there.
        has_it = f"{file.path.name} gets {quoted(fact.text)} {where}"
    if under:
        raise Refusal(f"{has_it}. Move that one, or delete it first.")
    if heading and wanted and not ban_over(document, twin):
        action.warn(f"{has_it}, so it is not written again for {quoted(wanted)}.")
    return twin


def _twins_by_lead_in(document: Document, located: FileFact, file: MemoryFile) -> list[Block]:
    source, fact = located.file.document, located.fact
    twins = [twin for twin in document.by_key.get(fact.key, ()) if twin.parent < 0 or ban_over(document, twin)]
    alike = twins_under_its_lead_in(source, fact, document)
    if not twins or alike:
        return alike
    ours, theirs = _governor(source, fact), _governor(document, twins[0])
    bans = bool(ban_over(source, fact)), bool(ban_over(document, twins[0]))
    if bans[0] != bans[1] or (ours and theirs and not all(bans)):
        where = f"under {quoted(theirs.text)}" if theirs else "under no ban"
        has_it = f"{file.path.name} has {quoted(fact.text)} already, {where}"
        raise Refusal(f"{has_it}, which may mean something else. Reword or delete one of them first.")
    return twins


def twins_under_its_lead_in(source: Document, fact: Block, target: Document) -> list[Block]:
    """The same fact in `target`, under the same lead-in.

    Under "Always:" and under "Never:", the same words are two rules.
    """

    def sense(document: Document, block: Block) -> str:
        governor = _governor(document, block)
        return governor.key.rstrip(":") if governor else ""

    twins = (twin for twin in target.by_key.get(fact.key, ()) if twin.parent < 0 or ban_over(target, twin))
    return [twin for twin in twins if sense(target, twin) == sense(source, fact)]


def _governor(document: Document, fact: Block) -> Block | None:
    return ban_over(document, fact) or document.lead_ins.get(fact.start)


def _heading_of(document: Document, block: Block) -> str:
    section = section_at(document, block.start)
    return section.title if section else ""


def place_name(action: Action, to: Destination) -> str:
    if to.agent.project != action.snapshot.project:
        return to.agent.project.name
    short = action.snapshot.short(to.file.path) if to.file.tier is Tier.PROJECT else to.file.path.name
    name = f"the new note {short}" if to.is_new_note else f"{to.file.tier} {short}"
    return f"{name} › {to.under.title}" if to.under else name


def outermost(facts: Sequence[FileFact]) -> list[FileFact]:
    """Those that are not nested in another: a child goes once, with its parent or its section."""
    nested = {(file.path, line) for file, fact in facts for line in range(fact.end, fact.stop)}
    return [each for each in facts if (each.file.path, each.fact.start) not in nested]


def _keys_below(document: Document, fact: Block) -> tuple[str, ...]:
    return tuple(block.key for block in (fact, *document.children(fact)))


def _children_lacking(moved: FileFact, document: Document, twin: Block) -> list[str]:
    file, fact = moved
    there = {_keys_below(document, child) for child in document.children(twin) if child.parent == twin.start}
    own = (child for child in file.document.children(fact) if child.parent == fact.start)
    return [
        file.dialect.extract(file.document, child) for child in own if _keys_below(file.document, child) not in there
    ]
