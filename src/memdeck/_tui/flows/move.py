"""Send a change, a fact, a section or a file somewhere else."""

from collections.abc import Awaitable, Callable, Sequence
from enum import Enum

from ..._agents.memory import MemoryFile, Role, Tier
from ..._core.place import FileFact, Waiting
from ..._features.edit.headings import places_within
from ..._features.edit.make_global import private_copies, promote
from ..._features.edit.move_files import move_files, note_of
from ..._features.edit.sections import move_blocks
from ..._features.inbox import review
from ..._features.writing.action import Action
from ..._features.writing.places import Destination, destination_named, destinations, main_file, new_note
from ..._markdown.outline import outline
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..keys import Command
from ..screens import draw
from ..screens.copies import CopiesDialog
from ..screens.pickers import Prompt, choose
from ..shell import Shell
from ..widgets.lines import Line
from .inbox import accept
from .projects import ProjectPicker
from .writing import write

Finish = Callable[[Destination], Awaitable[bool]]


class Elsewhere(Enum):
    NEW_NOTE = "A new note…"
    OTHER_FILE = "Another file…"
    OTHER_PROJECT = "Another project…"


async def move(app: Shell) -> None:
    rows = app.main.chosen_rows()
    if changes := [row.change for row in rows if row.change]:
        if len(changes) < len(rows):
            raise Refusal("Both changes and facts are marked. They are moved one kind at a time.")
        await _send(app, changes)
    elif rows and all(row.place.role is Role.NOTE and not row.place.fact for row in rows):
        await move_files_somewhere(app, [row.place.file for row in rows])
    elif blocks := app.main.chosen_blocks():
        note = note_of(app.state.agent, blocks[0]) if len(blocks) == 1 and blocks[0].fact.is_fact else None
        await (move_files_somewhere(app, [note]) if note else move_blocks_somewhere(app, blocks))
    elif (files := app.main.chosen_files()) and all(f.content.exists and f.tier is Tier.PRIVATE for f in files):
        await move_files_somewhere(app, files)
    else:
        key = app.keymap.mention(Command.OPEN)
        raise Refusal(f"Changes, facts, sections and private files can be moved. {key} goes to the facts.")


async def make_global(app: Shell) -> None:
    origin = app.main.block
    if origin is None or not origin.fact.is_fact or origin.file.tier is not Tier.PRIVATE:
        raise Refusal("A fact in private memory can be made global.")
    copies = private_copies(app.state.snapshot, origin)
    if len(copies) > 1:
        chosen = await app.ask(CopiesDialog(app, "Make it global, and take it out of", copies, {Command.MOVE: "move"}))
        if chosen is None:
            return
        copies = chosen.copies
    await write(app, lambda action: promote(action, copies, app.state.agent))


async def _send(app: Shell, changes: list[Waiting]) -> None:
    if changes[0].proposal.needs_tier:
        await accept(app)
        return
    for item in changes:
        review.markdown_of(item)  # Refuses now what would be refused after choosing.
    what = quoted(changes[0].change.title) if len(changes) == 1 else count(len(changes), "marked change")
    finish = _writing(app, lambda action, to: review.send(action, changes, to))
    await _ask_where(app, what, _under_heading(app, finish))


async def move_blocks_somewhere(app: Shell, blocks: Sequence[FileFact]) -> None:
    first = blocks[0]
    what = quoted(first.fact.text) if len(blocks) == 1 else f"{len(blocks)} marked"
    finish = _writing(app, lambda action, to: move_blocks(action, blocks, to))
    # Its own file is a place only if there is another heading to go under.
    stays = [first.file] if len(blocks) == 1 and len(outline(first.file.document)) < 2 else []
    await _ask_where(app, what, _under_heading(app, finish, blocks), stays)


async def move_files_somewhere(app: Shell, files: Sequence[MemoryFile]) -> None:
    are_notes = all(file.role is Role.NOTE for file in files)
    finish = _writing(app, lambda action, to: move_files(action, files, to), None if are_notes else Command.MOVE)
    what = files[0].path.name + (" and its pointer" if are_notes else "")
    await _ask_where(app, what if len(files) == 1 else count(len(files), "note"), finish, files, takes_new_files=False)


def _under_heading(app: Shell, finish: Finish, moving: Sequence[FileFact] = ()) -> Finish:
    """Asks first, if the destination has several sensible places."""

    def line(place: Destination) -> Line:
        if place.under is None:
            return Line("At the end of the file", "accent")
        return Line(place.under.title, gutter=[("  " * (len(place.under.trail) - 1), "text")])

    async def ask(to: Destination) -> bool:
        places = places_within(app.state.snapshot, to, moving)
        choices = [(line(each), each) for each in places]
        place = await choose(app, f"Under which heading of {to.file.path.name}", choices) if places[1:] else places[0]
        return place is not None and await finish(place)

    return ask


def _writing(app: Shell, operation: Callable[[Action, Destination], str], preview: Command | None = None) -> Finish:
    return lambda to: write(app, lambda action: operation(action, to), preview, uses_marks=True)


async def _ask_where(
    app: Shell, what: str, finish: Finish, but: Sequence[MemoryFile] = (), takes_new_files: bool = True
) -> None:
    snapshot, agent = app.state.snapshot, app.state.agent
    left_out = {file.content.identity for file in but}
    places = [place for place in destinations(snapshot, agent) if place.file.content.identity not in left_out]
    others = list(Elsewhere) if takes_new_files else [Elsewhere.OTHER_PROJECT]
    if takes_new_files and not agent.notes:
        others.remove(Elsewhere.NEW_NOTE)
    if but and but[0].role is Role.NOTE:  # Most often, a note is merged into another.
        places.sort(key=lambda place: place.file.role is not Role.NOTE)
    own = sum(place.agent is agent for place in places)
    choices: list[Destination | Elsewhere] = [*places[:own], *others, *places[own:]]
    choice = await choose(app, f"Move {what} to", [(_line(app, choice), choice) for choice in choices])
    if choice is Elsewhere.NEW_NOTE:
        about = "The index gets a line that points to it."
        await app.ask(Prompt(app, "Name of the new note", lambda name: finish(new_note(agent, name)), about))
    elif choice is Elsewhere.OTHER_FILE:
        about = "A Markdown file in the project. It is created if it does not exist."
        await app.ask(Prompt(app, "Its path", lambda path: finish(destination_named(snapshot, agent, path)), about))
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
