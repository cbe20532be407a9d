"""`encoding`, `over-limit`, `over-budget`, `shadowed` and `ignored-key`: what the agent makes of a file."""

from collections.abc import Iterator

from ...._agents.agent import Agent
from ...._agents.memory import MemoryFile, Role, Tier
from ...._core.place import AnyPlace, Place
from ...._text.display import count
from ...._text.encoding import UTF8
from ...budget.parts import file_parts
from ...writing.delivery import started_where_it_cuts
from ..finding import Finding, Remedy
from ..scope import Scope


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        yield from _over_budget(scope, agent)
        for file in filter(scope.takes_in, agent.files):
            whole = Place(file, None)
            if file.role is Role.SHADOWED:
                # Another agent may be reading it, as Bolt does with other agents' rules.
                if not (known := scope.snapshot.file_at(file.path)) or known.role is Role.SHADOWED:
                    yield Finding(
                        "shadowed", whole, file.reason, Remedy.DELETE_FILE, file.content.text, repeats_status=True
                    )
            elif file.role not in (Role.FOREIGN, Role.SKILL):
                yield from _encoding(agent, file, whole)
            if file.cut is not None:
                yield Finding("over-limit", whole, _what_is_cut(agent, file), Remedy.EDIT).on_line(file.cut)
            if file.ignored_key:
                yield _ignored_key(agent, file)
        yield from _cut_further_down(scope, agent)


def _ignored_key(agent: Agent, file: MemoryFile) -> Finding:
    lines = (number for number, line in enumerate(file.document.lines) if line.startswith(f"{file.ignored_key}:"))
    line = next(lines, None)
    # Behind a link, the key may be right for another agent.
    is_plain = file.right_key and line is not None and file.content.path == file.path
    remedy = Remedy.RENAME_KEY if is_plain else Remedy.EDIT
    place = Place(file, None)
    always = f"{agent.title} ignores its `{file.ignored_key}`, so this rule always loads."
    message = f"{always} It reads `{file.right_key}`." if file.right_key else always
    message = message if file.is_sent else file.reason
    return Finding("ignored-key", place, message, remedy, file.ignored_key, file.right_key, own_line=line)


def _cut_further_down(scope: Scope, agent: Agent) -> Iterator[Finding]:
    for there in started_where_it_cuts(agent):
        scope.checkpoint()
        for file in there.files:
            if file.path.parent == there.project and file.cut is not None and scope.takes_in(file):
                message = f"Started in {scope.snapshot.short(there.project)}, {_what_is_cut(there, file)}"
                evidence = f"With the files above it, it has {file.gauge}."
                yield Finding("over-limit", Place(file, None), f"{message} {evidence}", Remedy.EDIT).on_line(file.cut)


def _what_is_cut(agent: Agent, file: MemoryFile) -> str:
    what = "the index" if file.role is Role.INDEX else "this file"
    end = "on" if file.cut_end is None else f"to line {file.cut_end}"
    lost = count(sum(map(file.is_cut_off, file.document.facts)), "fact")
    return f"{agent.title} cuts {what} here, and {lost} from this line {end} will not load."


def _over_budget(scope: Scope, agent: Agent) -> Iterator[Finding]:
    budget = scope.team.budget
    if budget is None:
        return
    parts = [part for part in file_parts(agent) if scope.takes_in(part.file)]
    used = sum(part.tokens for part in parts) if scope.selection.is_isolated else agent.startup_tokens
    if parts and used > budget:
        # The budget is the team's, so a file that the team shares comes first.
        largest = next((part for part in parts if part.file.tier is Tier.PROJECT), parts[0])
        message = (
            f"{agent.title} loads about {used:,} tokens at startup, and the budget is {budget:,}. "
            f"This file has about {largest.tokens:,} of them."
        )
        place = Place(largest.file, None)
        yield Finding("over-budget", place, message, Remedy.EDIT, largest.file.content.text, group=agent.name)


def _encoding(agent: Agent, file: MemoryFile, place: AnyPlace) -> Iterator[Finding]:
    content = file.content
    if content.data and content.problem:
        yield Finding("encoding", place, f"It is a binary file, which {agent.title} reads as noise.", None)
        return
    if content.encoding.is_wide:
        message = f"It is saved as {content.encoding.name}, which {agent.title} reads as noise."
    elif lost := content.as_utf8.count("\ufffd") - content.text.count("\ufffd"):
        message = f"It is not valid UTF-8, so {agent.title} reads {count(lost, 'character')} as \ufffd."
    else:
        return
    is_known = content.encoding.codec != UTF8.codec and (not content.encoding.is_guess or content.text.isascii())
    yield Finding("encoding", place, message, Remedy.CONVERT, content.text, needs_no_choice=is_known)
