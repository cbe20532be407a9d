"""Reword a fact, add one, or replace a file's text."""

from __future__ import annotations

import re

from .._agents.agent import Agent
from .._agents.memory import MemoryFile, Tier
from .._model.dialect import as_markdown
from .._model.document import Block
from .._model.errors import Outdated, Refusal
from .._model.plan import Plan
from .._model.text import UTF8, decode
from .._model.units import merge
from .._workspace.snapshot import Snapshot
from .action import Action, quoted, require_writable


def refreshed(snapshot: Snapshot, file: MemoryFile) -> MemoryFile:
    """The file with what the snapshot has at its path, which may be nothing."""
    return file._replace(content=snapshot.disk.read(file.source))


def find_again(file: MemoryFile, fact: Block) -> Block | None:
    """The same fact in a file that may have changed around it."""
    if file.document.by_start.get(fact.start) == fact:
        return fact
    twins = [other for other in file.document.facts if other.text == fact.text]
    return min(twins, key=lambda twin: abs(twin.start - fact.start), default=None)


def reword_fact(action: Action, file: MemoryFile, fact: Block, text: str) -> Plan:
    if not text.strip():
        raise Refusal("A fact cannot be empty. Delete it instead.")
    file = refreshed(action.snapshot, file)
    current = find_again(file, fact)
    if current is None:
        raise Outdated(f"That fact is no longer in {file.path.name}.")
    action.draft.write(file.source, file.dialect.reword(action.editable(file), current, text))
    _warn_of_imports(action, file, text, fact.text)
    return action.plan(f"Edit {quoted(text)}")


def add_fact(action: Action, file: MemoryFile, typed: str, after: Block | None = None) -> Plan:
    if not typed.strip():
        raise Refusal("A fact cannot be empty.")
    file = refreshed(action.snapshot, file)
    insert(action, action.snapshot.agent(file.agent), file, as_markdown(typed), after and find_again(file, after))
    return action.plan(f"Add {quoted(typed)}")


def insert(action: Action, agent: Agent, file: MemoryFile, markdown: str, after: Block | None = None) -> None:
    """Into the file as drafted so far, which is started if it does not exist."""
    require_writable(file)
    action.involve(agent)
    if file.tier is Tier.PROJECT and not agent.project.is_dir():
        action.draft.warnings.append(f"The project's folder is gone, and this creates {agent.project} again.")
    text = action.draft.text(file.source)
    document = file.dialect.parse(agent.first_text(file.path) if text is None else text)
    action.draft.write(file.source, file.dialect.add(document, markdown, after))
    action.draft.warnings += import_warnings(agent, file, markdown)


def rewrite_file(action: Action, file: MemoryFile, edited: str | bytes) -> Plan:
    """`file` is what the editor started from. Bytes come from an outside editor, and are kept as they are."""
    if file.locked:
        raise Refusal(f"{file.path} is left alone: {file.locked}.")
    current = action.snapshot.disk.read(file.source)
    text = edited if isinstance(edited, str) else decode(edited)[0]
    if current.data != file.content.data and current.exists:
        action.draft.warnings.append(
            f"{file.path.name} changed while you were editing. Your changes are merged with it."
        )
        action.draft.write(file.source, merge(file.content.text, current.text, text, file.dialect))
    elif isinstance(edited, bytes):
        action.draft.write_bytes(file.source, edited)
    else:
        action.draft.write(file.source, text)
    if file.content.exists and not current.exists:
        action.draft.warnings.append(f"{file.path.name} was removed while you were editing. This writes it again.")
    _warn_of_imports(action, file, text, file.content.text)
    return action.plan(f"Edit {file.path.name}")


def convert_to_utf8(action: Action, file: MemoryFile) -> Plan:
    text = action.editable(file).text
    # Stray bytes in a file that is otherwise UTF-8 are read as Windows-1252, like a whole legacy file.
    mended = re.sub("[\udc80-\udcff]", lambda byte: UTF8.encode(byte[0]).decode("cp1252", "ignore") or byte[0], text)
    if re.search("[\ud800-\udfff]", mended):
        raise Refusal(f"{file.path} is in an encoding that memdeck cannot tell. Convert it with iconv or your editor.")
    if not file.content.encoding.is_wide:
        action.draft.warnings.append("Its bytes are taken to be Windows-1252. Check that its accents read right.")
    action.draft.write_bytes(file.source, mended.encode())
    return action.plan(f"Convert {file.path.name} to UTF-8")


def flip_switch(action: Action, agent: Agent) -> Plan:
    switch = agent.switch()
    agent.flip_switch(action.draft)
    return action.plan(f"Turn {agent.title}'s {switch.name.lower()} {'off' if switch.is_on else 'on'}")


def import_warnings(agent: Agent, file: MemoryFile, text: str, earlier: str = "") -> list[str]:
    words = [word for word in agent.import_risks(text, file.content.path) if word not in earlier]
    return [import_warning(agent, words)] if words else []


def import_warning(agent: Agent, words: list[str]) -> str:
    return f"{agent.title} will turn {', '.join(words[:3])} into an import error. Backticks around it prevent that."


def _warn_of_imports(action: Action, file: MemoryFile, text: str, earlier: str) -> None:
    action.draft.warnings += import_warnings(action.snapshot.agent(file.agent), file, text, earlier)
