"""Send a change, a fact or a file somewhere else."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from enum import Enum

from ..._actions import review
from ..._actions.action import Action
from ..._actions.move import move_facts
from ..._actions.move_files import move_file, note_of
from ..._actions.places import Destination, destinations, main_file, new_note
from ..._model.display import count, quoted
from ..._model.errors import Refusal
from ..._model.memory import MemoryFile, Role, Tier
from ..._workspace.snapshot import Located, Waiting
from ..keys import Command
from ..screens import draw
from ..screens.pickers import Prompt, choose
from ..shell import Shell
from ..widgets.lines import Line
from .projects import ProjectPicker
from .review import apply
from .writing import write

Finish = Callable[[Destination], Awaitable[bool]]


class Elsewhere(Enum):
    NEW_NOTE = "A new note…"
    OTHER_PROJECT = "Another project…"


async def move(app: Shell) -> None:
    if changes := app.main.chosen_changes():
        await _send(app, changes)
    elif facts := app.main.chosen_facts():
        note = note_of(app.state.agent, facts[0]) if len(facts) == 1 else None
        await (_move_file(app, note) if note else _move_facts(app, facts))
    elif (file := app.main.file) and file.content.exists and file.tier is Tier.PRIVATE:
        await _move_file(app, file)
    else:
        key = app.keymap.first(Command.OPEN)
        raise Refusal(f"Changes, facts and private files can be moved. `{key}` goes to the facts.")


async def _send(app: Shell, changes: list[Waiting]) -> None:
    if changes[0].proposal.needs_tier:
        await apply(app)
        return
    for item in changes:
        review.markdown_of(item)  # Refuses now what would be refused after choosing.
    what = quoted(changes[0].change.title) if len(changes) == 1 else count(len(changes), "marked change")
    await _ask_where(app, what, _writing(app, lambda action, to: review.send(action, changes, to)))


async def _move_facts(app: Shell, facts: list[Located]) -> None:
    what = quoted(facts[0].fact.text) if len(facts) == 1 else count(len(facts), "marked fact")
    source = facts[0].file if len(facts) == 1 else None
    await _ask_where(app, what, _writing(app, lambda action, to: move_facts(action, facts, to)), source)


async def _move_file(app: Shell, file: MemoryFile) -> None:
    is_note = file.role is Role.NOTE
    finish = _writing(app, lambda action, to: move_file(action, file, to), None if is_note else Command.MOVE)
    what = f"{file.path.name} and its pointer" if is_note else file.path.name
    await _ask_where(app, what, finish, file, offers_note=False)


def _writing(app: Shell, operation: Callable[[Action, Destination], str], preview: Command | None = None) -> Finish:
    return lambda to: write(app, lambda action: operation(action, to), preview, uses_marks=True)


async def _ask_where(
    app: Shell, what: str, finish: Finish, source: MemoryFile | None = None, offers_note: bool = True
) -> None:
    snapshot, agent = app.state.snapshot, app.state.agent
    places = [
        p for p in destinations(snapshot, agent) if not source or p.file.content.identity != source.content.identity
    ]
    others = list(Elsewhere) if agent.notes and offers_note else [Elsewhere.OTHER_PROJECT]
    own = sum(place.agent is agent for place in places)
    choices: list[Destination | Elsewhere] = [*places[:own], *others, *places[own:]]
    choice = await choose(app, f"Move {what} to", [(_line(app, choice), choice) for choice in choices])
    if choice is Elsewhere.NEW_NOTE:
        about = "The index gets a line that points to it."
        await app.ask(Prompt(app, "Name of the new note", lambda name: finish(new_note(agent, name)), about))
    elif choice is Elsewhere.OTHER_PROJECT:
        if project := await app.ask(ProjectPicker(app, "Move to the private memory of", others_only=True)):
            other = snapshot.elsewhere(project.path, [agent.name]).agents[0]
            await finish(Destination(other, main_file(other, Tier.PRIVATE)))
    elif choice:
        await finish(choice)


def _line(app: Shell, choice: Destination | Elsewhere) -> Line:
    if isinstance(choice, Elsewhere):
        return Line(choice.value, "accent", [(" " * 9, "text")])
    about = choice.file.brief if choice.agent.name == app.state.agent_name else choice.agent.title
    name = draw.name_of(app.state.snapshot, choice.file)
    return Line(name, gutter=[(f"{choice.file.tier:9}", "muted")], right=[(about, "muted")])
