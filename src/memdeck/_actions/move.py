"""Move facts to another file, tier or project."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from .._model.dialect import joined
from .._model.display import count, quoted
from .._model.document import Block, Document
from .._model.errors import Refusal
from .._model.links import carried
from .._model.matching import LIST_MARKER
from .._model.memory import MemoryFile, Tier
from .._model.outline import Section, section_at
from .._model.splice import Splice
from .._model.text import newline_of, with_newlines
from .._workspace.snapshot import Located
from .action import Action
from .add import insert
from .copies import Copy
from .forget import remove
from .lead_ins import lead_in_key, twins_under_its_lead_in, warn_of_lead_in_left
from .places import Destination
from .surroundings import bring_definitions


def the_one_to_move(copies: Sequence[Copy], to: Destination) -> Located:
    """Of a fact's copies, the one that a command means."""
    found = [Located(c.holder, c.fact) for c in copies if isinstance(c.holder, MemoryFile) and c.fact and not c.echoes]
    elsewhere = [each for each in found if each.file.content.identity != to.file.content.identity]
    if not found:
        raise Refusal("No file has it as a fact of its own. A waiting change is moved with `inbox apply --to`.")
    if not elsewhere and to.under is None:
        raise Refusal(f"It is in {to.file.path} already.")
    if len(candidates := elsewhere or found) > 1:
        places = ", ".join(f"{file.source}:{fact.start + 1}" for file, fact in candidates)
        raise Refusal(f"It is unclear which copy is meant: {places}. Name its file with --in, or move it in the app.")
    return candidates[0]


def move_facts(action: Action, facts: Sequence[Located], to: Destination) -> str:
    tops = outermost(facts)
    remove(action, [Copy(file, fact) for file, fact in tops])
    before = action.document(to.file)
    pieces: dict[tuple[str, ...], str] = {}
    for file, fact in lacking(action, tops, to.file, to.under):
        markdown = carried(file.dialect.extract(file.document, fact), file.path, to.file.path, action.snapshot.top)
        pieces.setdefault(_keys_below(file.document, fact), markdown)
    insert(action, to, list(pieces.values()))
    for file, fact in tops:
        warn_of_lead_in_left(action, file.document, fact, action.document(to.file))
    for source in dict.fromkeys(file for file, _ in tops if file.content.identity != to.file.content.identity):
        moved = (source.dialect.extract(source.document, fact) for file, fact in tops if file is source)
        bring_definitions(action, "".join(moved), source, to.file)
    what = quoted(facts[0].fact.text) if len(facts) == 1 else count(len(facts), "fact")
    label = f"Move {what} to {place_name(action, to)}"
    return label if pieces or action.document(to.file) is not before else f"{label}, which has it already"


def lacking(action: Action, facts: Sequence[Located], file: MemoryFile, under: Section | None = None) -> list[Located]:
    """The facts that `file` does not have. Those that it has are given the children that they lack there."""
    document = action.document(file)
    absent: list[Located] = []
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


def _twin_in(action: Action, located: Located, file: MemoryFile, under: Section | None) -> Block | None:
    """The same words can mean something else under another heading."""
    document, (source, fact) = action.document(file), located
    twins = {_heading_of(document, twin): twin for twin in _twins_by_lead_in(document, located, file)[::-1]}
    wanted = under.title if under else _heading_of(source.document, fact)
    if not twins or wanted in twins:
        return twins.get(wanted)
    heading, twin = twins.popitem()
    where = f"under {quoted(heading)}" if heading else "above its headings"
    has_it = f"{file.path.name} has {quoted(fact.text)} already, {where}"
    if not file.document.same_as(fact.key):  # This very action put it there.
        has_it = f"{file.path.name} gets {quoted(fact.text)} {where}"
    if under:
        raise Refusal(f"{has_it}. Move that one, or delete it first.")
    if heading and wanted:
        action.warn(f"{has_it}, so it is not written again for {quoted(wanted)}.")
    return twin


def _twins_by_lead_in(document: Document, located: Located, file: MemoryFile) -> list[Block]:
    own = lead_in_key(located.file.document, located.fact)
    twins = [twin for twin in document.same_as(located.fact.key) if twin.parent < 0]
    alike = twins_under_its_lead_in(located.file.document, located.fact, document)
    if own and twins and not alike and (other := document.lead_ins.get(twins[0].start)):
        has_it = f"{file.path.name} has {quoted(located.fact.text)} already, under {quoted(other.text)}"
        raise Refusal(f"{has_it}, which may mean something else. Reword or delete one of them first.")
    return alike or twins


def _heading_of(document: Document, block: Block) -> str:
    section = section_at(document, block.start)
    return section.title if section else ""


def place_name(action: Action, to: Destination) -> str:
    if to.agent.project != action.snapshot.project:
        return to.agent.project.name
    short = action.snapshot.short(to.file.path) if to.file.tier is Tier.PROJECT else to.file.path.name
    name = f"the new note {short}" if to.is_new_note else f"{to.file.tier} {short}"
    return f"{name} › {to.under.title}" if to.under else name


def outermost(facts: Sequence[Located]) -> list[Located]:
    """A child goes once, with its parent or its section."""
    nested = {(file.path, line) for file, fact in facts for line in range(fact.end, fact.stop)}
    return [each for each in facts if (each.file.path, each.fact.start) not in nested]


def _keys_below(document: Document, fact: Block) -> tuple[str, ...]:
    return tuple(block.key for block in (fact, *document.children(fact)))


def _children_lacking(moved: Located, document: Document, twin: Block) -> list[str]:
    file, fact = moved
    there = {_keys_below(document, child) for child in document.children(twin) if child.parent == twin.start}
    own = (child for child in file.document.children(fact) if child.parent == fact.start)
    return [
        file.dialect.extract(file.document, child) for child in own if _keys_below(file.document, child) not in there
    ]
