"""The list of what the user has deleted or discarded."""

from ..._features.forgotten.stored import Forgotten
from ..._features.prune.forgotten_list import listed, unlist
from ..._text.display import day
from ..keys import Command
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import Line
from ..widgets.stylers import markdown
from .writing import write

_ABOUT = "What you deleted or discarded. memdeck points it out when an agent writes or proposes it again."


class ForgottenDialog(Dialog[None]):
    offers_undo = True

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "Forgotten")
        self._shell = app
        self.body.pinned = [Line(_ABOUT, "muted"), Line()]
        hints = [self.hint(Command.DELETE, "take off the list"), self.hint(Command.DISCARD_ALL, "clear it")]
        self.footer.show([*hints, self.hint(Command.UNDO), self.hint(Command.BACK, "close")])

    def redraw(self) -> None:
        entries = listed(self.host.state.snapshot)
        self.body.caption = f"{len(entries):,}"
        self.body.show(entries, _line, lambda _: True, self.body.cursor)

    def handle(self, command: Command) -> Reaction:
        if command in (Command.DELETE, Command.DISCARD_ALL) and self.body.current:
            entries = [self.body.current] if command is Command.DELETE else self.body.items
            return write(self._shell, lambda action: unlist(action, {entry.text for entry in entries}))
        return super().handle(command)


def _line(entry: Forgotten) -> Line:
    return Line(entry.text, right=[(f"{entry.how} {day(entry.time):>6}", "muted")], styler=markdown, most_rows=2)


async def forgotten(app: Shell) -> None:
    await app.ask(ForgottenDialog(app))
