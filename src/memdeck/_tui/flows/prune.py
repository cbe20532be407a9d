"""Delete a fact everywhere, a section, or a note with its pointer."""

from collections.abc import Sequence

from ..._agents.memory import MemoryFile, Role
from ..._core.place import FileFact, Place
from ..._core.snapshot import Snapshot
from ..._features.prune.forget import forget, holds_secret
from ..._features.writing.copies import Copy, copies_for_dialog, in_other_projects, pointers_to
from ..._text.errors import Refusal
from ..background import Job
from ..keys import Command
from ..screens.copies import CopiesDialog
from ..shell import Shell
from .writing import write

_VERBS = {Command.DELETE: "delete", Command.FOR_GOOD: "delete without undo"}


async def delete_chosen(app: Shell) -> None:
    if blocks := app.main.chosen_blocks():
        await delete_facts(app, blocks)
    elif (files := app.main.chosen_files()) and all(file.role in (Role.NOTE, Role.SHADOWED) for file in files):
        await delete_file(app, *files)
    else:
        key = app.keymap.first(Command.OPEN)
        raise Refusal(f"Facts, sections and notes can be deleted. `{key}` goes to a file's facts.")


async def delete_facts(app: Shell, blocks: Sequence[FileFact]) -> bool:
    app.require_nested_files()
    state, snapshot = app.state, app.state.snapshot
    copies = copies_for_dialog(snapshot, blocks, state.current_index())
    if all(copy.locked for copy in copies[: len(blocks)]) and not any(copy.is_selected for copy in copies):
        raise Refusal(f"{blocks[0].file.path.name} is left alone: {copies[0].locked}.")
    is_plain = len(copies) == 1 and blocks[0].fact.is_fact and not copies[0].children and not holds_secret(copies[0])
    needs_dialog = not is_plain or bool(state.marks)
    if needs_dialog and state.has_many_projects:
        dialog = _dialog(app, copies)
        dialog.is_searching = True
        dialog.start_job(lambda job: _search(job, dialog, snapshot, blocks))
        return await _ask(app, dialog)
    elsewhere = in_other_projects(snapshot, blocks)
    if needs_dialog or elsewhere:
        return await _ask(app, _dialog(app, [*copies, *elsewhere]))
    return await write(app, lambda action: forget(action, copies))


async def delete_file(app: Shell, *files: MemoryFile) -> bool:
    pointers = {c.place.spot: c for file in files for c in pointers_to(app.state.snapshot.agent(file.agent), file)}
    return await _ask(
        app, _dialog(app, [*(Copy(Place(file, None), locked=file.locked) for file in files), *pointers.values()])
    )


def _search(job: Job, dialog: CopiesDialog, snapshot: Snapshot, blocks: Sequence[FileFact]) -> None:
    job.checkpoint()
    job.post(dialog.add, in_other_projects(snapshot, blocks))


def _dialog(app: Shell, copies: Sequence[Copy]) -> CopiesDialog:
    advice = ""
    if holds_secret(copies[0]):
        advice = f"It holds a secret, which undo would keep. `{app.keymap.first(Command.FOR_GOOD)}` keeps no copy."
    return CopiesDialog(app, "Delete", copies, _VERBS, advice)


async def _ask(app: Shell, dialog: CopiesDialog) -> bool:
    chosen = await app.ask(dialog)
    if chosen is None:
        return False
    for_good = chosen.command is Command.FOR_GOOD
    preview = Command.FOR_GOOD if for_good else None
    return await write(app, lambda action: forget(action, chosen.copies, for_good), preview, uses_marks=True)
