"""`dead-pointer` and `orphan-note`: every link should lead to a note, and some link to every note."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...._agents.agent import Agent
from ...._agents.memory import MemoryFile, Role, Status
from ...._agents.parts import Notes
from ...._compare.words import words
from ...._core.place import AnyFact, Place
from ...._markdown.document import Block, Kind
from ...._markdown.pointers import Pointer, pointers, referrers, wiki_links, wiki_name, wiki_names
from ...._markdown.superseded import is_superseded
from ...._system.environment import is_below
from ...._system.paths import is_absolute, slashed
from ..finding import Finding, Remedy
from ..prose.context import is_excused
from ..scope import Scope
from .damage import sync_copies

_REFERS = r"(?i)(?:^|\b(?:see|read|details? in|notes? in|more in)\b|[:→(—]|->)[\s`*]*"
_BEGINS_WITH_LINK = re.compile(r"(?i)[\W_]*?(?:(?:see|see also|related)\W*?)?\[")
_RULE_OR_SENTENCE = re.compile(r"(?i)[.!?;] +\w|\b(?:never|always|must|only|no|not|don['’]t|use|prefer|avoid)\b")
_TOPIC = re.compile(r"(?i)\A\W*(?:see|read)\W+for [^:—–]{1,100}\Z")
_POINTING_WORDS = {"see", "read", "also", "related", "for", "in", "notes", "details", "more", "md"}
_MOST_WORDS_OF_A_LABEL = 3


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        for notebook in agent.notebooks:
            yield from _check_notebook(scope, agent, notebook)


def _check_notebook(scope: Scope, agent: Agent, notebook: Notes) -> Iterator[Finding]:
    own = list(filter(scope.takes_in, agent.files_of(notebook, Role.INDEX, Role.DERIVED, Role.NOTE)))
    yield from _orphans(scope, notebook.index, own)
    linking = [file for file in own if file.role is not Role.DERIVED]
    folder = notebook.index.parent
    known: set[str] = set()
    for file in agent.files:
        scope.checkpoint()
        known |= wiki_names(file.path, file.content.text, folder)
    for file in linking:
        for place in scope.facts_of(file):
            scope.checkpoint()
            if place.fact.kind is not Kind.CODE:
                yield from _dead_pointers(scope, place, file, folder, known)


def _orphans(scope: Scope, index: Path, own: list[MemoryFile]) -> Iterator[Finding]:
    notes = [file for file in own if file.role is Role.NOTE]
    unread = [note for note in notes if note.status is Status.NOT_LOADED]
    if not unread:
        return
    index_text = "\n".join(file.content.text for file in own if file.role is not Role.NOTE)
    texts = {note.path: note.content.text for note in notes}
    reached = referrers(index, index_text, texts, texts.__getitem__, scope.snapshot.env.home)
    copies = sync_copies(scope, index.parent)
    for note in unread:
        if note.path not in reached and note.path.name not in copies:
            finding = Finding("orphan-note", Place(note, None), "", None, note.content.text, repeats_status=True)
            if is_superseded(note.path, note.content.text):
                message = f"{note.path.name} is marked as superseded, and {index.name} no longer leads to it."
                yield finding._replace(message=message, remedy=Remedy.DELETE_FILE)
            else:
                message = f"{note.path.name} cannot be reached from {index.name}, so the model will not find it."
                yield finding._replace(message=message, remedy=Remedy.ADD_POINTER, needs_no_choice=True)


def _dead_pointers(scope: Scope, place: AnyFact, file: MemoryFile, folder: Path, known: set[str]) -> Iterator[Finding]:
    fact = place.fact
    found = list(pointers(fact.text, file.path.parent, scope.snapshot.env.home))
    links = wiki_links(fact.text)
    dead = [pointer.written for pointer in found if _is_dead(scope, pointer, fact.text, file, folder)]
    dead += [f"[[{link}]]" for link in links if wiki_name(link) not in known and not _is_a_document(scope, link)]
    # In a note, a link is often a few words of a fact that has more to say.
    is_pointer = file.role is Role.INDEX or bool(_BEGINS_WITH_LINK.match(fact.text))
    is_alone = is_pointer and len(found) + len(links) == 1
    for written in dead:
        start = max(fact.text.find(written), 0)
        if file.role is Role.INDEX or not is_excused(scope.top, place, start, start):
            message = f"It points to {written}, which does not exist."
            is_plain = is_alone and _only_points(fact, written)
            is_about_the_note = is_alone and _BEGINS_WITH_LINK.match(fact.text)
            remedy = Remedy.REMOVE_POINTER if is_plain else Remedy.DELETE if is_about_the_note else Remedy.EDIT
            group = f"{folder}/{wiki_name(Path(written.strip('[]')).name)}"
            yield Finding("dead-pointer", place, message, remedy, written, group=group, needs_no_choice=is_plain)


def _only_points(fact: Block, written: str) -> bool:
    """With its note gone, a line that gives more than the note's topic may be the last place that says so."""
    rest = fact.text.replace(written, " ")
    if fact.has_children or _RULE_OR_SENTENCE.search(rest):
        return False
    own = set(words(rest)) - set(words(wiki_name(Path(written).name))) - _POINTING_WORDS
    return len(own) <= _MOST_WORDS_OF_A_LABEL or bool(_TOPIC.match(rest))


def _is_a_document(scope: Scope, link: str) -> bool:
    """Of the project, by its name or by a number such as ADR-12."""
    return bool(scope.tree.named(f"{link.removesuffix('.md')}.md") or re.fullmatch(r"[A-Z]+-\d+|[\d\W]+", link))


def _is_dead(scope: Scope, pointer: Pointer, text: str, file: MemoryFile, folder: Path) -> bool:
    disk = scope.snapshot.disk
    if disk.exists(pointer.target):
        return False
    # A name with spaces is found as its last word too.
    if any(name.endswith(f" {pointer.written}") and name in text for name in disk.names(folder)):
        return False
    return _means_a_note(scope, pointer, text, file, folder)


def _means_a_note(scope: Scope, pointer: Pointer, text: str, file: MemoryFile, folder: Path) -> bool:
    """Rather than a document of the project, or a file to be written one day."""
    target, written = pointer.target, slashed(pointer.written)
    if is_absolute(written) or written.startswith(("~/", "file:")):
        return is_below(target, folder) or (file.role is Role.INDEX and target.parent.name == folder.name)
    if scope.tree.named(target.name):
        return False
    if file.role is Role.NOTE:  # Notes name all kinds of documents, and only a link among the notes is sure.
        is_link = f"]({pointer.written}" in text and not target.stem.isupper()
        return is_link and is_below(target, folder) and scope.snapshot.disk.exists(target.parent)
    return pointer.is_explicit or (
        "/" not in written and not target.stem.isupper() and bool(re.search(_REFERS + re.escape(pointer.written), text))
    )
