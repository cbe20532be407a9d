"""`broken-import`: an import that fails, is an accident, or is cut short by a space."""

import re
from collections.abc import Iterator

from ...._agents.agent import Agent
from ...._agents.memory import Fault, MemoryFile, Role
from ...._core.place import Place
from ...._text import limits
from ..finding import Finding, Remedy
from ..scope import Scope

_REST_OF_A_NAME = r"(?: [^\s@`]+){1,6}?\.\w{1,8}\b"


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        for file in filter(scope.takes_in, agent.files):
            scope.checkpoint()
            if file.role in (Role.SHADOWED, Role.FOREIGN, Role.SKILL):
                continue
            cut_short = list(_with_spaces(scope, agent, file))
            yield from cut_short
            for fault in file.faults:
                if not any(f.line == fault.line and f.subject.startswith(f"{fault.written} ") for f in cut_short):
                    yield _failing(agent, file, fault)._replace(own_line=fault.line)


def _with_spaces(scope: Scope, agent: Agent, file: MemoryFile) -> Iterator[Finding]:
    disk, lines = scope.snapshot.disk, file.document.lines

    def exists(written: str) -> bool:
        name = written.removeprefix("@")
        base = scope.snapshot.env.home if name.startswith("~/") else file.content.path.parent
        return "\0" not in name and disk.read(base / name.removeprefix("~/")).is_readable

    # Each is searched for in its whole line, which may be huge.
    for line, written, _ in list(dict.fromkeys(agent.imports(file.content.text, file.path)))[: limits.IMPORTS]:
        match = re.search(re.escape(written) + _REST_OF_A_NAME, "".join(lines[line : line + 1]))
        if match and exists(match[0]) and not exists(written):
            message = f"{agent.title} ends the import {match[0]} at its first space, so that file does not load."
            finding = Finding("broken-import", Place(file, None), message, Remedy.EDIT, match[0]).on_line(line)
            escaped = match[0].replace(" ", "\\ ")
            if [each.written for each in agent.imports(escaped, file.path)] == [escaped]:
                yield finding._replace(remedy=Remedy.ESCAPE, replacement=escaped, needs_no_choice=True)
            else:
                yield finding._replace(message=f"{message} Give it a name without spaces.")


def _failing(agent: Agent, file: MemoryFile, fault: Fault) -> Finding:
    place = Place(file, file.document.fact_at(fault.line))
    if not fault.is_accidental:
        message = f"The import {fault.written} fails: {fault.reason}."
        is_alone = place.fact is not None and place.fact.text == fault.written
        return Finding("broken-import", place, message, Remedy.DELETE if is_alone else Remedy.EDIT, fault.written)
    word = fault.written.rstrip(".,;:!?)]'\"*_")
    message = f"{agent.title} takes {word} for an import by accident, and the model gets an error comment in its place."
    return Finding(
        "broken-import", place, message, Remedy.BACKTICKS, word, f"`{word}`", group=word, needs_no_choice=True
    )
