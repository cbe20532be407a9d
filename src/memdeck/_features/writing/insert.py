"""Put text into a file, clear of bans and of other tools' blocks."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Tier
from ..._agents.parts import Notes
from ..._markdown.bans import ban_at, forbids_by_itself, labels
from ..._markdown.dialect import joined
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.markers import tools_block_at
from ..._markdown.outline import next_boundary, section_of
from ..._text.display import visible
from ..._text.errors import Refusal
from .action import Action
from .places import Destination, import_warning


def require_valid(typed: str, earlier: str = "") -> None:
    """Refuse bytes that are not text, as a shell in another encoding hands over. Those that the file had may stay."""
    if stray := set(re.findall("[\ud800-\udfff]", typed)).difference(earlier):
        raise Refusal(f"The text has a byte that is not valid UTF-8: {visible(min(stray))}.")


def insert(
    action: Action, to: Destination, pieces: Sequence[str], after: Block | None = None, at: int | None = None
) -> None:
    """Add the text.

    At a line; else below `after` and its children; else at the end of the heading's own text, or the file.
    """
    if not pieces:
        return
    agent, file, under = to
    markdown, document = joined(pieces), action.document(file)
    action.involve(agent)
    if file.tier is Tier.PROJECT and not os.path.isdir(agent.project):
        action.warn(f"The project's folder is gone, and this creates {agent.project} again.")
    warn_of_imports(action, agent, file, markdown)
    notes = agent.notes_holding(file.path)
    if notes and to.is_new_note and action.draft.text(file.source) is None:
        text = notes.new_note(file.path.stem, markdown)
        action.draft.write(file.source, text)
        add_pointer(action, agent, notes, file.path, text)
        return
    beside = action.find_all(file, [after])[0] if after else None
    section = section_of(document, action.find(file, under.heading)) if under else None
    if beside:
        action.asked.bans |= {ban.key for ban, stop, _ in labels(document) if ban.start < beside.stop <= stop}
    elif section:
        action.asked.bans.add(section.heading.key)
    blocks = parse(markdown).blocks
    if beside:
        at = beside.stop
    elif at is None:
        at = section.own_stop if section else len(document.lines)
        if blocks and blocks[0].kind is not Kind.HEADING:
            at = _last_free_place(action, document, at, section.start if section else -1, blocks)
    if blocks and blocks[0].kind is Kind.HEADING:  # A new section takes nothing under it.
        at, beside = next_boundary(document, at, blocks[0].depth), None
    action.splice(file, [file.dialect.add(document, markdown, at, beside)])


def _last_free_place(action: Action, document: Document, at: int, heading: int, new: Sequence[Block]) -> int:
    """From this line up to the chosen heading: outside other tools' blocks, and under no ban but a chosen one."""
    is_exposed = not all(forbids_by_itself(block) for block in new if block.is_fact and block.parent < 0)
    while True:
        block, ban = tools_block_at(document, at), ban_at(document, at) if is_exposed else None
        obstacle = block.opening if block else ban if ban and ban.key not in action.asked.bans else None
        if obstacle is None or obstacle.start <= heading:
            return at
        at = obstacle.start


def add_pointer(action: Action, agent: Agent, notes: Notes, note: Path, text: str) -> None:
    """Add a line to the index of `notes`, for the note with this path and text."""
    insert(action, Destination(agent, agent.index_file(notes)), [notes.pointer(note, text)])


def warn_of_imports(action: Action, agent: Agent, file: MemoryFile, text: str, earlier: str = "") -> None:
    words = [each.written for each in agent.imports(text, file.path) if each.garbles and each.written not in earlier]
    if words:
        action.warn(import_warning(agent, words))
