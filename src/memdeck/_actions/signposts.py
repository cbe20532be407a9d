"""The pointer that stays behind when a section goes to a file that does not load at startup."""

from __future__ import annotations

import re
from pathlib import Path

from .._model.dialect import end_of_text
from .._model.document import Block, Document, parse
from .._model.links import address_of, definitions
from .._model.memory import MemoryFile, Role, Tier
from .._model.outline import Section, outline
from .._model.pointers import pointers
from .._model.splice import Splice
from .._model.text import newline_of, terminated
from .._workspace.snapshot import Snapshot
from .action import Action
from .add import insert
from .copies import pointers_to
from .places import Destination

_SIGNPOST = re.compile(r"When working on (?P<topics>.+), read \[[^\]]*\]\(\S+\)\.")


def loads_at_startup(snapshot: Snapshot, to: Destination) -> bool:
    """Or would, once it exists. A tier's main file counts even in a folder that is not trusted yet."""
    agent, file, _ = to
    if file.is_sent or any(file.path == agent.main_path(tier) for tier in Tier):
        return True
    if file.content.exists or to.is_new_note or agent.project != snapshot.project:
        return False
    imagined = snapshot.imagining({file.content.path: f"{file.first_text}text\n".encode()})
    return any(other.is_sent and other.path == file.path for each in imagined.agents for other in each.files)


def leave_signpost(action: Action, file: MemoryFile, section: Section, to: Destination) -> bool:
    """Whether one has taken the place of the section's text. There is never a second for one destination."""
    agent, target, _ = to
    if target.role is Role.NOTE:  # Its pointer belongs in the index, and a new note is given one when it is made.
        is_unnamed = target.content.exists and not pointers_to(agent, target)
        if (notes := agent.notes_holding(target.path)) and is_unnamed and not action.draft.touches(target.source):
            pointer = notes.pointer(target.path, target.content.text)
            insert(action, Destination(agent, agent.index_file(notes)), [pointer])
        return False
    document, topic = action.document(file), _topic(section.title)
    outside = (fact for fact in document.facts if not section.start <= fact.start < section.stop)
    if known := next((fact for fact in outside if _is_signpost(fact, file.path, target.path, action.snapshot)), None):
        action.splice(
            file, [file.dialect.reword(document, known, known.text.replace(", read [", f" or {topic}, read [", 1))]
        )
        return False
    newline = newline_of(document.text)
    address = address_of(target.path, file.path, action.snapshot.top)
    heading = terminated("".join(document.lines[section.start : section.heading.end]), newline)
    text = f"{heading}{newline}When working on {topic}, read [{target.path.stem}]({address}).{newline}"
    action.splice(file, [Splice(section.start, end_of_text(document.lines, section.stop), text)])
    return True


def signpost_to(document: Document, title: str, target: Path, path: Path, snapshot: Snapshot) -> Section | None:
    """In the file at `path`: the section of this title that holds nothing but its own pointer to `target`."""
    for section in outline(document):
        blocks = document.children(section.block) if section.title == title else []
        blocks = [block for block in blocks if not definitions(parse(block.text))]
        match = _SIGNPOST.fullmatch(blocks[0].text) if len(blocks) == 1 else None
        if match and match["topics"] == _topic(title) and _is_signpost(blocks[0], path, target, snapshot):
            return section
    return None


def _is_signpost(block: Block, path: Path, target: Path, snapshot: Snapshot) -> bool:
    if not _SIGNPOST.fullmatch(block.text):
        return False
    return any(pointer.target == target for pointer in pointers(block.text, path.parent, snapshot.env.home))


def _topic(title: str) -> str:
    """A pointer is never an import, and a stray backtick would change which other words are."""
    return title.replace("@", "").replace("`", "")
