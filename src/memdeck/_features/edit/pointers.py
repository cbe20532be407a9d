"""The pointer that stays behind when text goes to a file that does not load at startup, and goes with that file."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from urllib.parse import quote, unquote

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._compare.words import words
from ..._core.place import Place
from ..._core.snapshot import Snapshot
from ..._markdown.bans import ban_over, has_a_ban
from ..._markdown.dialect import end_of_text
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.front_matter import field_of, split_front_matter
from ..._markdown.links import address_of, definitions
from ..._markdown.outline import Section, outline, section_at, title_of
from ..._markdown.pointers import names, pointers
from ..._markdown.splice import Splice
from ..._system.paths import slashed
from ..._text.display import quoted, short_path, topic
from ..._text.encoding import newline_of, split_lines, terminated
from ..writing.action import Action
from ..writing.copies import Copy, pointers_to
from ..writing.harms.reach import readers_of
from ..writing.insert import add_pointer, insert
from ..writing.places import Destination
from ..writing.remove import remove

_SIGNPOST = re.compile(r"When working on (?P<topics>.+), read \[[^\]]*\]\(\S+\)\.")
_ANY_CODE = "any code"
_NO_TOPIC = re.compile(
    r"(?:(?:rules?|guidelines?|conventions?|constraints?|invariants?|principles?|gotchas?|pitfalls?|warnings?|always"
    r"|important|critical|hard|golden|general|core|key|common|known|coding|project|notes?|and|the) ?)+"
)


def loads_at_startup(snapshot: Snapshot, to: Destination) -> bool:
    """Whether it does, or would once it exists. A tier's main file counts even in a folder not yet trusted."""
    agent, file, _ = to
    if file.is_sent or any(file.path == agent.main_path(tier) for tier in Tier):
        return True
    if file.content.exists or to.is_new_note or agent.project != snapshot.project:
        return False
    imagined = snapshot.imagining({file.content.path: f"{file.first_text}text\n".encode()})
    return any(other.is_sent and other.path == file.path for each in imagined.agents for other in each.files)


def left_without(action: Action, source: MemoryFile, to: Destination) -> list[Agent]:
    """The agents that get `source`, and have no way to the destination."""
    path = to.file.content.path
    files = {} if to.file.content.data else {path: f"{to.file.first_text}text\n".encode()}
    readers = readers_of(action.readers, files)
    return [before.agent for before, after in readers if before.way(source.content.path) and not after.way(path)]


def leave_signpost(action: Action, file: MemoryFile, section: Section, to: Destination) -> bool:
    """Whether one has taken the place of the section's text."""
    text = _new_signpost(action, file, section.title, to, section)
    if text:
        document = action.document(file)
        newline = newline_of(document.text)
        heading = terminated("".join(document.lines[section.start : section.heading.end]), newline)
        end = end_of_text(document.lines, section.stop)
        action.splice(file, [Splice(section.start, end, f"{heading}{newline}{text}{newline}")])
    return bool(text)


def point_to_facts(action: Action, file: MemoryFile, first: Block, to: Destination) -> None:
    """Leave a pointer to facts that have gone to a file which nothing would lead an agent to."""
    if loads_at_startup(action.snapshot, to) or to.is_new_note or not left_without(action, file, to):
        return
    section = section_at(file.document, first.start)
    is_title = section is None or section == title_of(file.document) or ban_over(file.document, first)
    title = topic(to.file.path.stem) if is_title or section is None else section.title
    if text := _new_signpost(action, file, title, to):
        under = None if is_title else section
        insert(action, Destination(action.snapshot.agent(file.agent), file, under), [f"- {text}\n"])


def _new_signpost(action: Action, file: MemoryFile, title: str, to: Destination, going: Section | None = None) -> str:
    """Empty if one that is there can serve: there is never a second for one destination."""
    agent, target, _ = to
    if target.role is Role.NOTE:  # Its pointer belongs in the index, and a new note is given one when it is made.
        notes = agent.notes_holding(target.path)
        if notes and target.content.exists and not still_names(action, agent.index_file(notes), target):
            add_pointer(action, agent, notes, target.path, target.content.text)
        return ""
    document, subject = action.document(file), _subject(title)
    outside = (fact for fact in document.facts if not (going and going.start <= fact.start < going.stop))
    if known := next((fact for fact in outside if _is_signpost(fact, file.path, target.path, action.snapshot)), None):
        if subject != _ANY_CODE or subject not in known.text:
            text = known.text.replace(", read [", f" or {subject}, read [", 1)
            action.splice(file, [file.dialect.reword(document, known, text)])
        return ""
    address = address_of(target.path, file.path, action.snapshot.top)
    if file.tier is Tier.GLOBAL:  # An agent may not tell its model where the file is, and the model works elsewhere.
        address = quote(slashed(short_path(target.path, action.snapshot.env.home)), safe="/~:")
    return f"When working on {subject}, read [{target.path.stem}]({address})."


def still_names(action: Action, holder: MemoryFile, file: MemoryFile) -> bool:
    """Whether `holder`, as drafted so far, names `file`."""
    return names(action.draft.text(holder.source) or "", file.path, holder.path.parent)


def remove_if_emptied(action: Action, file: MemoryFile, to: Destination) -> None:
    """A document or a note that a move has left without text goes, with its pointers, unless anything else names it."""
    agent, snapshot = action.agent_of(file), action.snapshot
    is_main = any(file.path == each.main_path(tier) for each in action.readers for tier in Tier)
    if is_main or file.link_target or file.role is Role.INDEX or _has_text(action, file, to):
        return
    doomed = [copy for copy in pointers_to(agent, file) if copy.is_selected]
    for holder in {each.path: each for each in (*snapshot.files, *agent.files) if each.path != file.path}.values():
        text = action.draft.text(holder.source) or "" if not holder.why_read_only else holder.content.text
        for fact in holder.dialect.parse(text).facts if file.path.stem in unquote(text) else ():
            if _is_signpost(fact, holder.path, file.path, snapshot) and fact.text in holder.content.text:
                doomed.append(Copy(Place(holder, _with_its_heading(holder.document, fact))))
            elif _names(fact, holder, file, snapshot) and not _is_among(action, holder, fact, doomed):
                return
    said = [field_of(file.content.text, "description"), *(copy.text for copy in pointers_to(agent, file))]
    body = split_front_matter(file.content.text)[1]
    known = set(words(f"{body} {file.path} {topic(file.path.stem)} see for notes"))
    if more := next((text for text in said if not known.issuperset(words(text))), ""):
        action.warn(f"{file.path.name} is left empty, so it goes, and with it {quoted(more)}.")
    remove(action, [*doomed, Copy(Place(file, None))])


def _has_text(action: Action, file: MemoryFile, to: Destination) -> bool:
    """Besides a title, front matter, and the link definitions that the destination has."""
    carried = set(definitions(action.document(to.file)).values())
    blocks = (block for block in action.document(file).blocks if block.kind is not Kind.FRONT_MATTER)
    rest = [block for block in blocks if not carried.issuperset(split_lines(f"{block.text}\n"))]
    return len(rest) > 1 or any(block.kind is not Kind.HEADING for block in rest)


def _is_among(action: Action, holder: MemoryFile, fact: Block, copies: Sequence[Copy]) -> bool:
    return any(
        copy.place.path == holder.source and copy.place.fact and action.find_all(holder, [copy.place.fact]) == [fact]
        for copy in copies
    )


def _with_its_heading(document: Document, signpost: Block) -> Block:
    """If it is all of its section."""
    own = next(fact for fact in document.facts if fact.text == signpost.text)
    section = section_at(document, own.start)
    is_all = section and section != title_of(document) and document.children(section.block) == [own]
    return section.block if section and is_all else own


def _names(fact: Block, holder: MemoryFile, file: MemoryFile, snapshot: Snapshot) -> bool:
    found = (pointers(fact.text, base, snapshot.env.home) for base in (holder.path.parent, snapshot.project))
    return names(fact.text, file.path, holder.path.parent) or any(p.target == file.path for p in chain(*found))


def signpost_to(document: Document, title: str, target: Path, path: Path, snapshot: Snapshot) -> Section | None:
    """In the file at `path`: the section of this title that holds nothing but its own pointer to `target`."""
    for section in outline(document):
        blocks = document.children(section.block) if section.title == title else []
        blocks = [block for block in blocks if not definitions(parse(block.text))]
        match = _SIGNPOST.fullmatch(blocks[0].text) if len(blocks) == 1 else None
        if (
            match
            and match["topics"] in (_topic(title), _subject(title))
            and _is_signpost(blocks[0], path, target, snapshot)
        ):
            return section
    return None


def _is_signpost(block: Block, path: Path, target: Path, snapshot: Snapshot) -> bool:
    if not _SIGNPOST.fullmatch(block.text):
        return False
    return any(pointer.target == target for pointer in pointers(block.text, path.parent, snapshot.env.home))


def _subject(title: str) -> str:
    """Nobody works on "Do not regress" or on "Hard rules", so a pointer must not wait for that."""
    said = words(title)
    return _ANY_CODE if has_a_ban(title) or "not" in said or _NO_TOPIC.fullmatch(" ".join(said)) else _topic(title)


def _topic(title: str) -> str:
    """A pointer is never an import, and a stray backtick would change which other words are."""
    return title.replace("@", "").replace("`", "")
