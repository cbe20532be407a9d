"""Offer the text that was being typed when the app was last ended."""

from pathlib import Path

from ..._core.place import Place
from ..._features.edit.unsaved import Subject, Typed
from ..._features.settings import drop_unsaved
from ..._features.writing.places import destination_named
from ..._markdown.outline import outline
from ..._text.encoding import split_lines
from ..._text.errors import Refusal
from ..keys import Command
from ..screens.dialogs import height_of
from ..screens.view import Dialog, Host, Reaction
from ..shell import Shell
from ..widgets.lines import Line
from .edit import edit_fact, edit_inside, new_fact, reword_change
from .replace import replace_text
from .sections import rename_heading
from .writing import commit

_ANSWERS = {Command.CONFIRM: "go on editing", Command.DELETE: "throw it away"}


class KeptText(Dialog[Command]):
    is_final = True

    def __init__(self, host: Host, typed: Typed) -> None:
        lines = [Line(f"memdeck was ended while you typed this for {host.state.snapshot.short(typed.path)}:", "strong")]
        lines += [Line(), *(Line(line.rstrip("\r\n")) for line in split_lines(typed.text))]
        super().__init__(host, "Not saved", height_of(host, lines))
        self.body.show_lines(lines)
        hints = [*(self.hint(*answer) for answer in _ANSWERS.items()), self.hint(Command.BACK, "later")]
        self.body.caption = " · ".join(f"{hint.key} {hint.label}" for hint in hints)
        self.footer.show(hints)

    def handle(self, command: Command) -> Reaction:
        if command in _ANSWERS:
            self.close(command)
        return super().handle(command)


async def offer_kept_text(app: Shell, path: Path, typed: Typed) -> None:
    answer = await app.ask(KeptText(app, typed))
    if answer is Command.CONFIRM:
        try:
            await _reopen(app, typed)
        except Refusal as error:
            raise Refusal(f"{error} Your text is still in {path}.") from None
    if answer:
        await commit(app, app.state.workspace, drop_unsaved(path))


async def _reopen(app: Shell, typed: Typed) -> None:
    """What it was meant for may be gone. Then it is offered as a new fact."""
    app.require_nested_files()
    snapshot = app.state.snapshot
    if typed.subject is Subject.REPLACEMENT:
        await replace_text(app, typed.original, kept=typed.text)
        return
    if item := next((item for item in snapshot.waiting() if item.change.key == typed.original), None):
        await reword_change(app, item, typed.text)
        return
    file = destination_named(snapshot, app.state.agent, str(typed.path)).file
    fact = next((fact for fact in file.document.facts if fact.text == typed.original), None)
    if typed.subject is Subject.FILE:
        await edit_inside(app, file, typed.text, typed.original)
    elif typed.subject is Subject.FACT and fact:
        await edit_fact(app, file, fact, typed.text)
    elif typed.subject is Subject.HEADING:
        sections = [each.block for each in outline(file.document) if each.block.text == typed.original]
        if len(sections) == 1:
            await rename_heading(app, Place(file, sections[0]), typed.text)
        else:
            await new_fact(app, file, kept=f"## {typed.text}")
    else:
        await new_fact(app, file, kept=typed.text)
