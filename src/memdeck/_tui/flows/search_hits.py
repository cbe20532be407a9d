"""Do to the hits of a search what a key does on the main screen."""

from collections.abc import Sequence

from ..._agents.memory import MemoryFile
from ..._core.other_files import other_files
from ..._core.place import AnyPlace, FileFact, Place
from ..._markdown.outline import section_begun_by
from ..._text.errors import Refusal
from ..keys import Command
from ..shell import Shell
from .edit import edit_fact
from .move import move_blocks_somewhere
from .prune import delete_facts
from .sections import sections_around, shelve_sections

_DELETING = (Command.DELETE, Command.FOR_GOOD)


async def act_on_hits(app: Shell, command: Command, hits: Sequence[AnyPlace]) -> None:
    blocks = [_whole(Place(hit.file, hit.fact)) for hit in hits if hit.fact]
    if 0 < len(blocks) < len(hits):
        raise Refusal("Both facts and waiting changes are marked. They are decided one kind at a time.")
    if unlisted := [hit for hit in blocks if is_unlisted(app, hit.file)]:
        await _act_on_unlisted(app, command, blocks, unlisted[0])
    else:
        await _act_in_main(app, command, hits, blocks)


async def _act_in_main(app: Shell, command: Command, hits: Sequence[AnyPlace], blocks: Sequence[FileFact]) -> None:
    marks = app.state.marks
    try:
        _select_in_main(app, hits)
        if len(blocks) < 2 or command is Command.APPLY:
            if reaction := app.main.handle(command):
                await reaction
        elif command in _DELETING:  # They may be of several agents, and the main screen marks those of one.
            await delete_facts(app, blocks, command)
        elif command is Command.MOVE:
            await move_blocks_somewhere(app, blocks)
        else:
            await shelve_sections(app, sections_around(blocks))
    finally:
        app.state.set_marks(marks)


def _whole(hit: FileFact) -> FileFact:
    """A heading stands for its section."""
    section = section_begun_by(hit.file.document, hit.fact)
    return Place(hit.file, section.block) if section else hit


def is_unlisted(app: Shell, file: MemoryFile) -> bool:
    return any(other.file.path == file.path for other in other_files(app.state.snapshot))


async def _act_on_unlisted(app: Shell, command: Command, hits: Sequence[FileFact], first: FileFact) -> None:
    """The main screen has no tab for its agent, and so no cursor to put on it."""
    if command in _DELETING:
        await delete_facts(app, hits, command)
    elif command is Command.EDIT and first.fact.is_fact:
        await edit_fact(app, *first)
    else:
        name = app.state.snapshot.short(first.file.path)
        raise Refusal(f"No agent that is shown here reads {name}. Its facts can only be edited or deleted.")


def _select_in_main(app: Shell, hits: Sequence[AnyPlace]) -> None:
    """Put the main screen's cursor on the first, so that a command there is about these and nothing else."""
    first, main = hits[0], app.main
    keys = {hit.waiting.key for hit in hits if hit.waiting}
    app.state.set_marks(keys if len(keys) > 1 else ())
    main.go_to(first.holder, first.fact)
    if first.waiting and {row.key for row in main.chosen_rows()} != keys:
        raise Refusal("Those changes are not in one inbox. Decide them one at a time.")
    if not first.waiting and not (main.block and main.block.spot == first.spot):
        raise Refusal("That is neither a fact nor a section, so it can only be edited with its file.")
