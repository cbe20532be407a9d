"""Rename a note, or merge it into another. Pointers, links and waiting changes follow."""

import re
import textwrap
from functools import partial
from itertools import pairwise
from pathlib import Path

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role
from ..._compare.words import words
from ..._core.place import Place
from ..._markdown.bans import ban_at
from ..._markdown.dialect import MARKDOWN, joined
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.front_matter import field_of, split_front_matter, with_field
from ..._markdown.headings import at_level
from ..._markdown.inline import Look, as_read, replaced, spans
from ..._markdown.links import carried, edited_blocks
from ..._markdown.outline import outline
from ..._markdown.pointers import names, pointers
from ..._markdown.revision import Revision
from ..._markdown.splice import Splice, removals
from ..._system.paths import SEPARATORS, is_absolute, path_from, path_key, slashed
from ..._text.display import topic
from ..._text.encoding import newline_of, with_newlines
from ..._text.errors import Refusal
from ..writing.action import Action
from ..writing.copies import doubt_about, facts_in_files, pointers_to
from ..writing.insert import insert
from ..writing.links import bring_definitions
from ..writing.places import Destination, new_note, require_free
from ..writing.remove import remove
from .move import lacking, twins_under_its_lead_in
from .sections import level_for

_FIELD = re.compile(r"^([\w-]+):", re.MULTILINE)
_ABOUT_THE_FACT_ABOVE = re.compile(r"\*\*(?:Why|How to apply)\b")
_FILE_NAME = re.compile(r"[^\s()\[\]]*\.md`?")


def rename_note(action: Action, note: MemoryFile, name: str) -> str:
    agent = _agent_of(action, note)
    path = note.path.with_name(new_note(agent, name, agent.notes_holding(note.path)).file.path.name)
    require_free(agent, path)
    if note.link_target:
        action.draft.copy(note.source, path)
    else:
        text = with_field(_relinked(action, note, note, path, note.content.text), "name", path.stem)
        action.draft.write(path, text, mode=note.content.mode, encoding=note.content.encoding)
    _follow(action, note, path)
    return f"Rename {note.path.name} to {path.name}"


def merge_note(action: Action, note: MemoryFile, into: MemoryFile) -> str:
    """Merge one note into another. Its headings are kept, and no fact is written twice."""
    agent = _agent_of(action, note)
    _agent_of(action, into)
    if note.content.identity == into.content.identity:
        raise Refusal("A note cannot be merged into itself.")
    if body := _without_known_facts(action, note, into):
        markdown = carried(body, note.path, into.path, action.snapshot.top)
        document = action.document(into)
        if (outline(document) or ban_at(document, len(document.lines))) and parse(markdown).blocks[
            0
        ].kind is not Kind.HEADING:
            # Without a heading of its own, it would come under the other note's last one.
            markdown = f"# {topic(note.path.stem).capitalize()}\n\n{at_level(markdown, 2)}"
        markdown = at_level(markdown, level_for(document, None, 2))
        insert(action, Destination(action.snapshot.agent(into.agent), into), [markdown])
        bring_definitions(action, markdown, note, into)
    _join_descriptions(action, note, into)
    _warn_of_other_fields(action, note, into)
    _join_pointers(action, agent, note, into)
    _follow(action, note, into.path)
    return f"Merge {note.path.name} into {into.path.name}"


def _agent_of(action: Action, note: MemoryFile) -> Agent:
    if note.role is not Role.NOTE:
        raise Refusal(f"{note.path} is not a note: a private file beside the index.")
    action.document(note)
    return action.snapshot.agent(note.agent)


def _without_known_facts(action: Action, note: MemoryFile, into: MemoryFile) -> str:
    document, other = note.document, action.document(into)
    whole = (fact for fact in document.facts if _stands_alone(document, fact))
    facts = [Place(note, fact) for fact in whole if twins_under_its_lead_in(document, fact, other)]
    known = {fact for _, fact in facts}.difference(each.fact for each in lacking(action, facts, into))
    for above, fact in pairwise(document.facts):
        if above not in known and fact.kind is Kind.PARAGRAPH and _ABOUT_THE_FACT_ABOVE.match(fact.text):
            known.discard(fact)
    in_use = {lead_in for line, lead_in in document.lead_ins.items() if document.by_start[line] not in known}
    known |= set(document.lead_ins.values()) - in_use
    revision = Revision(document, MARKDOWN)
    revision.splice(removals(document.lines, [fact for fact in document.facts if fact in known]))
    body = split_front_matter(revision.document.text)[1].strip("\r\n")
    return f"{body}\n" if body.strip() else ""


def _stands_alone(document: Document, fact: Block) -> bool:
    """A label, a numbered step, a table's row or a piece of code is part of what surrounds it, and may repeat."""
    is_part = (fact.is_lead_in and not fact.has_children) or document.is_numbered(fact)
    return fact.parent < 0 and fact.kind in (Kind.ITEM, Kind.PARAGRAPH) and not is_part


def _warn_of_other_fields(action: Action, note: MemoryFile, into: MemoryFile) -> None:
    theirs, ours = (set(_FIELD.findall(split_front_matter(file.content.text)[0])) for file in (note, into))
    if lost := sorted(theirs - ours - {"name", "description"}):
        action.warn(f"The rest of the front matter of {note.path.name} is left out: {', '.join(lost)}.")


def _join_descriptions(action: Action, note: MemoryFile, into: MemoryFile) -> None:
    document = action.document(into)
    theirs, ours = field_of(note.content.text, "description"), field_of(document.text, "description")
    if ours and _says_more(theirs, ours):
        end = document.blocks[0].end
        edited = with_field("".join(document.lines[:end]), "description", f"{ours.rstrip('.')}; {theirs}")
        action.splice(into, [Splice(0, end, edited)])
    elif not ours and _says_more(theirs, document.text):
        action.warn(f"{into.path.name} has no description, so that of {note.path.name} is left out: “{theirs}”")


def _join_pointers(action: Action, agent: Agent, note: MemoryFile, into: MemoryFile) -> None:
    """The words and children of its pointer go to the other note's. If that has none, its own is led there instead."""
    lines = [each for each in facts_in_files(pointers_to(agent, into)) if each.fact.kind is not Kind.ROW]
    if not lines:
        return
    index, kept = lines[0]
    old = [
        copy
        for copy in pointers_to(agent, note)
        if copy.is_selected or (kept.kind is Kind.ITEM and not copy.is_shared and kept not in copy.children)
    ]
    line = action.find(index, kept)
    hooks = [hook for copy in old if _says_more(hook := _own_words(copy.text, note, index), line.text)]
    if hooks:
        action.splice(index, [index.dialect.reword(action.document(index), line, _with_hooks(line, hooks))])
    for copy in (copy for copy in old if copy.children):
        document, parent = action.document(index), action.find(index, kept)
        own = (child for child in copy.children if child.parent == copy.place.line)
        children = joined([index.dialect.extract(index.document, child) for child in own])
        text = textwrap.indent(children, " " * document.lines[parent.start].index(parent.text[0]))
        action.splice(index, [Splice(parent.stop, parent.stop, with_newlines(text, newline_of(document.text)))])
    remove(action, old)


def _own_words(pointer: str, note: MemoryFile, index: MemoryFile) -> str:
    """What it says besides naming its note; for a bare link, the link's text."""
    parts = [link.outer for link in spans(pointer, Look.LINK)]
    parts += [slice(*name.span()) for name in _FILE_NAME.finditer(pointer)]
    rest = replaced(pointer, [(part, " ") for part in parts if names(pointer[part], note.path, index.path.parent)])
    rest = " ".join(rest.split())
    return re.sub(r"(?i)\A(see|read)\b|[;,]? *\bsee *\.?\Z", "", rest).strip(" —–:;.|-") or as_read(pointer)


def _with_hooks(line: Block, hooks: list[str]) -> str:
    separator = " — " if line.text.endswith(")") else "; "
    return line.text.rstrip(".") + separator + "; ".join(hooks) + ("." if line.text.endswith(".") else "")


def _says_more(text: str, than: str) -> bool:
    return not set(words(than)).issuperset(words(text))


def _follow(action: Action, note: MemoryFile, path: Path) -> None:
    """The note goes, and whatever named it names `path`."""
    spellings = [note.path.stem, note.path.stem.replace(" ", "%20"), field_of(note.content.text, "name")]
    for file in action.snapshot.files:
        is_ours = not file.why_read_only and not doubt_about(file) and file.path != note.path
        text = path_key(action.draft.text(file.source) or "") if is_ours else ""
        if any(path_key(name) in text for name in filter(None, spellings)):
            splices = edited_blocks(action.document(file), partial(_relinked, action, file, note, path))
            if splices:
                action.splice(file, splices)
    action.draft.remove(note.source)
    action.draft.renamed[note.content.path] = action.snapshot.disk.read(path).path


def _relinked(action: Action, holder: MemoryFile, note: MemoryFile, path: Path, text: str) -> str:
    folder = holder.path.parent
    found = pointers(text, folder, action.snapshot.env.home)
    written = {each.written for each in found if path_key(each.target) == path_key(note.path)}
    for old in written:
        if " " in path.name and f"@{old}" in text:
            raise Refusal(f"{holder.path.name} imports {note.path.name}, and a space would cut that import short.")
        is_full = is_absolute(old.removeprefix("file://")) or slashed(old).startswith("~/")
        new = str(path) if is_full else path_from(folder, path)
        if note.path.parent == path.parent:
            new = old[: slashed(old).rfind("/") + 1] + path.name
        for opening in ("](", "]: "):
            text = text.replace(opening + old, opening + new.replace(" ", "%20"))
        text = re.sub(rf"(?<![\w.~%{SEPARATORS}-]){re.escape(old)}(?![\w-])", new.replace("\\", r"\\"), text)
    if written:
        text = text.replace(f"[{note.path.stem}](", f"[{path.stem}](")
    agent = action.snapshot.agent(note.agent)
    if holder.agent == note.agent and agent.notes_holding(holder.path) is agent.notes_holding(note.path):
        either = "|".join(map(re.escape, filter(None, [note.path.stem, field_of(note.content.text, "name")])))
        text = re.sub(rf"\[\[(?:{either})(?=(?:\.md)?[\]|#])", lambda _: f"[[{path.stem}", text)
    return text
