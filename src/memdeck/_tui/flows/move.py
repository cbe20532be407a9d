"""Send a change, a fact or a file somewhere else."""

from __future__ import annotations

from ..._actions import move as moving
from ..._actions import review
from ..._actions.action import Action, quoted
from ..._actions.move import Destination
from ..._agents.memory import MemoryFile, Role, Tier
from ..._model.display import count
from ..._model.errors import Refusal
from ..._model.plan import Plan
from ..._workspace.search import Located
from ..._workspace.snapshot import Waiting
from .. import draw
from ..app import Memdeck
from ..dialogs import Menu
from ..editor import Editor
from ..lines import Line
from .projects import ProjectPicker
from .review import apply, unmark
from .writing import write

_NEW_NOTE, _OTHER_PROJECT = "A new note…", "Another project…"


async def move(app: Memdeck) -> None:
    state, main = app.state, app.main
    changes = main.chosen_changes()
    facts = [] if changes else main.chosen_facts()
    if changes and changes[0].proposal.needs_tier:
        await apply(app)
        return
    for item in changes:
        review.markdown_of(item)  # Refuses now what would be refused after choosing.
    file = None if changes else _whole_file(app, facts)

    def build(action: Action, to: Destination) -> Plan:
        if changes:
            return review.send(action, changes, *to)
        return moving.move_file(action, file, to) if file else moving.move_facts(action, facts, to)

    async def into_note(name: str) -> bool:
        return await write(app, lambda action: moving.move_into_new_note(action, changes or facts, state.agent, name))

    source = file or (facts[0].file if len(facts) == 1 else None)
    places = [
        p
        for p in moving.destinations(state.snapshot, state.agent)
        if not source or p.file.content.identity != source.content.identity
    ]
    others = [_NEW_NOTE] * bool(state.agent.index and not file) + [_OTHER_PROJECT]
    choice = await _choose(app, _what(changes, facts, file), places, others)
    if choice == _NEW_NOTE:
        moved = await app.ask(
            Editor(app, "Name of the new note", "", into_note, about="The index gets a line that points to it.")
        )
    else:
        to = await _other_project(app) if choice == _OTHER_PROJECT else choice
        preview = "move" if file and file.role is not Role.NOTE else ""
        moved = isinstance(to, Destination) and await write(app, lambda action: build(action, to), preview)
    if moved:
        unmark(app)


def _whole_file(app: Memdeck, facts: list[Located]) -> MemoryFile | None:
    """The file that moves as a whole: the selected one, or the note whose index line is selected."""
    if facts:
        return moving.note_of(app.state.agent, facts[0]) if len(facts) == 1 else None
    file = app.main.file
    if file is None or not file.content.exists or file.tier is not Tier.PRIVATE:
        raise Refusal(f"Changes, facts and private files can be moved. `{app.keymap.first('open')}` goes to the facts.")
    return file


def _what(changes: list[Waiting], facts: list[Located], file: MemoryFile | None) -> str:
    if file:
        return file.path.name + " and its pointer" * (file.role is Role.NOTE)
    texts = [item.change.title for item in changes] or [fact.text for _, fact in facts]
    return quoted(texts[0]) if len(texts) == 1 else count(len(texts), "marked change" if changes else "marked fact")


async def _choose(app: Memdeck, what: str, places: list[Destination], others: list[str]) -> Destination | str | None:
    snapshot = app.state.snapshot
    own = sum(place.agent is app.state.agent for place in places)
    choices: list[Destination | str] = [*places[:own], *others, *places[own:]]
    lines = [
        Line(choice, "accent", [(" " * 9, "text")])
        if isinstance(choice, str)
        else Line(
            draw.name_of(snapshot, choice.file),
            gutter=[(f"{choice.file.tier:9}", "muted")],
            right=[(choice.agent.title if choice.agent is not app.state.agent else choice.file.brief, "muted")],
        )
        for choice in choices
    ]
    index = await app.ask(Menu(app, f"Move {what} to", lines))
    return None if index is None else choices[index]


async def _other_project(app: Memdeck) -> Destination | None:
    state = app.state
    project = await app.ask(ProjectPicker(app, "Move to the private memory of", others_only=True))
    if project is None:
        return None
    agent = state.snapshot.elsewhere(project.path, [state.agent_name]).agents[0]
    return Destination(agent, review.main_file(agent, Tier.PRIVATE))
