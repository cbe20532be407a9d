"""`encoding`, `over-limit`, `broken-import` and `shadowed`: what the agent makes of a file."""

from __future__ import annotations

from collections.abc import Iterator

from .._agents.agent import Agent
from .._model.display import count
from .._model.finding import Finding, Place, Remedy
from .._model.memory import Fault, MemoryFile, Role
from .scope import Scope


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        for file in agent.files:
            whole = Place(agent.name, file.source)
            if file.role is Role.SHADOWED:
                # Another agent may be reading it, as Bolt does with other agents' rules.
                if not (known := scope.snapshot.file_at(file.path)) or known.role is Role.SHADOWED:
                    yield Finding("shadowed", whole, file.reason, Remedy.DELETE_FILE, file.content.text)
            elif file.role not in (Role.FOREIGN, Role.SKILL):
                yield from _encoding(agent, file, whole)
                yield from (_broken_import(agent, file, fault) for fault in file.faults)
            if file.cut is not None:
                lost = sum(fact.end > file.cut for fact in file.document.facts)
                message = (
                    f"{agent.title} cuts the index here, and {count(lost, 'fact')} from this line on will not load."
                )
                yield Finding("over-limit", _at(file, file.cut), message, Remedy.EDIT)


def _at(file: MemoryFile, line: int) -> Place:
    return Place(file.agent, file.source, line, file.document.fact_at(line))


def _encoding(agent: Agent, file: MemoryFile, place: Place) -> Iterator[Finding]:
    content = file.content
    if content.data and content.problem:
        yield Finding("encoding", place, f"It is a binary file, which {agent.title} reads as noise.", None)
    elif content.encoding.is_wide:
        message = f"It is saved as {content.encoding.name}, which {agent.title} reads as noise."
        yield Finding("encoding", place, message, Remedy.CONVERT, content.text)
    elif lost := content.as_utf8.count("\ufffd") - content.text.count("\ufffd"):
        message = f"It is not valid UTF-8, so {agent.title} reads {count(lost, 'character')} as \ufffd."
        yield Finding("encoding", place, message, Remedy.CONVERT, content.text)


def _broken_import(agent: Agent, file: MemoryFile, fault: Fault) -> Finding:
    place = _at(file, fault.line)
    if not fault.is_accidental:
        message = f"The import {fault.written} fails: {fault.reason}."
        is_alone = place.fact is not None and place.fact.text == fault.written
        return Finding("broken-import", place, message, Remedy.DELETE if is_alone else Remedy.EDIT, fault.written)
    word = fault.written.rstrip(".,;:!?)]'\"*_")
    message = f"{agent.title} takes {word} for an import by accident, and the model gets an error comment in its place."
    return Finding("broken-import", place, message, Remedy.BACKTICKS, word, f"`{word}`")
