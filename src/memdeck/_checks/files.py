"""`encoding`, `over-limit`, `over-budget` and `shadowed`: what the agent makes of a file."""

from __future__ import annotations

from collections.abc import Iterator

from .._agents.agent import Agent
from .._model.display import count
from .._model.finding import Finding, Place, Remedy
from .._model.memory import MemoryFile, Role
from .scope import Scope, place_of


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        for file in filter(scope.takes_in, agent.files):
            whole = Place(agent.name, file.source)
            if file.role is Role.SHADOWED:
                # Another agent may be reading it, as Bolt does with other agents' rules.
                if not (known := scope.snapshot.file_at(file.path)) or known.role is Role.SHADOWED:
                    yield Finding("shadowed", whole, file.reason, Remedy.DELETE_FILE, file.content.text)
            elif file.role not in (Role.FOREIGN, Role.SKILL):
                yield from _encoding(agent, file, whole)
            if file.cut is not None:
                lost = count(sum(fact.end > file.cut for fact in file.document.facts), "fact")
                message = f"{agent.title} cuts the index here, and {lost} from this line on will not load."
                yield Finding("over-limit", place_of(file, file.cut), message, Remedy.EDIT)


def _encoding(agent: Agent, file: MemoryFile, place: Place) -> Iterator[Finding]:
    content = file.content
    if content.data and content.problem:
        yield Finding("encoding", place, f"It is a binary file, which {agent.title} reads as noise.", None)
    elif content.encoding.is_wide:
        message = f"It is saved as {content.encoding.name}, which {agent.title} reads as noise."
        yield Finding("encoding", place, message, Remedy.CONVERT, content.text, needs_no_choice=True)
    elif lost := content.as_utf8.count("\ufffd") - content.text.count("\ufffd"):
        message = f"It is not valid UTF-8, so {agent.title} reads {count(lost, 'character')} as \ufffd."
        yield Finding("encoding", place, message, Remedy.CONVERT, content.text)
