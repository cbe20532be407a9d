"""Delete a fact everywhere, or a note with its pointer."""

from __future__ import annotations

from collections.abc import Sequence

from ..._actions.copies import Copy, copies_for_dialog, pointers_to
from ..._actions.forget import forget, holds_secret
from ..._model.errors import Refusal
from ..._model.memory import MemoryFile, Role
from ..._workspace.snapshot import Located
from ..keys import Command
from ..screens.copies import CopiesDialog
from ..shell import Shell
from . import review
from .writing import write

_VERBS = {Command.DELETE: "delete", Command.FOR_GOOD: "delete without undo"}


async def delete(app: Shell) -> None:
    if changes := app.main.chosen_changes():
        await review.discard(app, changes)
    elif facts := app.main.chosen_facts():
        await delete_facts(app, facts)
    elif (file := app.main.file) and file.role in (Role.NOTE, Role.SHADOWED):
        await delete_file(app, file)
    else:
        raise Refusal(f"Facts and notes can be deleted. `{app.keymap.first(Command.OPEN)}` goes to a file's facts.")


async def delete_facts(app: Shell, facts: Sequence[Located]) -> bool:
    app.require_nested_files()
    copies = copies_for_dialog(app.state.snapshot, facts)
    if all(copy.locked for copy in copies):
        raise Refusal(f"{facts[0].file.path.name} is left alone: {copies[0].locked}.")
    if len(copies) == 1 and not app.state.marks and not copies[0].children and not holds_secret(copies[0]):
        return await write(app, lambda action: forget(action, copies))
    return await _choose_and_delete(app, copies)


async def delete_file(app: Shell, file: MemoryFile) -> bool:
    pointers = pointers_to(app.state.snapshot.agent(file.agent), file)
    return await _choose_and_delete(app, [Copy(file, None, locked=file.locked), *pointers])


async def _choose_and_delete(app: Shell, copies: Sequence[Copy]) -> bool:
    advice = ""
    if holds_secret(copies[0]):
        advice = f"It holds a secret, which undo would keep. `{app.keymap.first(Command.FOR_GOOD)}` keeps no copy."
    chosen = await app.ask(CopiesDialog(app, "Delete", copies, _VERBS, advice))
    if chosen is None:
        return False
    for_good = chosen.command is Command.FOR_GOOD
    preview = Command.FOR_GOOD if for_good else None
    return await write(app, lambda action: forget(action, chosen.copies, for_good), preview, uses_marks=True)
