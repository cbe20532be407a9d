"""Delete a fact everywhere, a section, or a note with its pointer."""

from collections.abc import Collection, Sequence

from ..._agents.memory import MemoryFile, Role
from ..._core.place import FileFact, Place
from ..._core.snapshot import Snapshot
from ..._features.meaning.known import NotReadYet
from ..._features.prune.forget import forget, holds_secret
from ..._features.writing.copies import Copy, copies_for_dialog, in_other_projects, pointers_to, prose_of
from ..._text.errors import Refusal
from ..background import Job
from ..keys import Command
from ..screens.copies import CopiesDialog
from ..shell import Shell
from .related import related_index
from .writing import write

_VERBS = {Command.DELETE: "delete", Command.FOR_GOOD: "delete without undo"}


async def delete_chosen(app: Shell, verb: Command = Command.DELETE) -> None:
    if blocks := app.main.chosen_blocks():
        await delete_facts(app, blocks, verb)
    elif (files := app.main.chosen_files()) and all(file.role in (Role.NOTE, Role.SHADOWED) for file in files):
        await delete_file(app, *files, verb=verb)
    else:
        key = app.keymap.mention(Command.OPEN)
        raise Refusal(f"Facts, sections and notes can be deleted. {key} goes to a file's facts.")


async def delete_for_good(app: Shell) -> None:
    await delete_chosen(app, Command.FOR_GOOD)


async def delete_facts(
    app: Shell, blocks: Sequence[FileFact], verb: Command = Command.DELETE, repeated: Collection[str] = ()
) -> bool:
    app.require_nested_files()
    state, snapshot = app.state, app.state.snapshot
    index = await related_index(app, prose_of(blocks))
    if index is None:
        return False
    copies, gap = copies_for_dialog(snapshot, blocks, index, repeated), index.meaning.gap
    if all(copy.locked for copy in copies[: len(blocks)]) and not any(copy.is_selected for copy in copies):
        raise Refusal(f"{blocks[0].file.path.name} is left alone: {copies[0].locked}.")
    is_plain = len(copies) == 1 and blocks[0].fact.is_fact and not copies[0].children and not holds_secret(copies[0])
    # Deleting at once would say that there is no other wording.
    needs_dialog = not is_plain or bool(state.marks) or verb is Command.FOR_GOOD or bool(gap and gap.is_a_fault)
    is_slow = needs_dialog and state.has_many_projects
    elsewhere = [] if is_slow else in_other_projects(snapshot, blocks)
    if not needs_dialog and not elsewhere:
        return await write(app, lambda action: forget(action, copies))
    dialog = _dialog(app, [*copies, *elsewhere], verb)
    if isinstance(gap, NotReadYet):
        dialog.wait_for_meaning(lambda later: copies_for_dialog(snapshot, blocks, later))
    else:
        dialog.note_gap(index.meaning)
    if is_slow:
        dialog.is_searching = True
        dialog.start_job(lambda job: _search(job, dialog, snapshot, blocks))
    return await _ask(app, dialog)


async def delete_file(app: Shell, *files: MemoryFile, verb: Command = Command.DELETE) -> bool:
    pointers = {c.place.spot: c for file in files for c in pointers_to(app.state.snapshot.agent(file.agent), file)}
    copies = [*(Copy(Place(file, None), locked=file.locked) for file in files), *pointers.values()]
    return await _ask(app, _dialog(app, copies, verb))


def _search(job: Job, dialog: CopiesDialog, snapshot: Snapshot, blocks: Sequence[FileFact]) -> None:
    job.checkpoint()
    job.post(dialog.add, in_other_projects(snapshot, blocks))


def _dialog(app: Shell, copies: Sequence[Copy], verb: Command) -> CopiesDialog:
    if verb is Command.FOR_GOOD:
        return CopiesDialog(app, "Delete without undo", copies, {verb: "delete"})
    advice = ""
    if holds_secret(copies[0]):
        advice = f"It holds a secret, which undo would keep. {app.keymap.mention(Command.FOR_GOOD)} keeps no copy."
    return CopiesDialog(app, "Delete", copies, _VERBS, advice)


async def _ask(app: Shell, dialog: CopiesDialog) -> bool:
    chosen = await app.ask(dialog)
    if chosen is None:
        return False
    for_good = chosen.command is Command.FOR_GOOD
    preview = Command.FOR_GOOD if for_good else None
    return await write(app, lambda action: forget(action, chosen.copies, for_good), preview, uses_marks=True)
