"""The general dialogs: read something, confirm something, or answer a question."""

from collections.abc import Sequence

from ..keys import Command
from ..widgets.lines import Line
from .view import Dialog, Host, Reaction

SMALL_WIDTH = 96


def height_of(host: Host, lines: Sequence[Line]) -> int:
    """The rows that these lines take in a small dialog, as far as that matters."""
    width = min(host.size.width - 2, SMALL_WIDTH) - 4
    return sum(len(host.pen.draw(line, width)) for line in lines[: host.size.height])


class Reader(Dialog[None]):
    def __init__(self, host: Host, heading: str, lines: Sequence[Line], rows: int = 0) -> None:
        super().__init__(host, heading, rows)
        self.body.show_lines(lines)
        self.footer.show(
            [self.hint(Command.DOWN, "scroll"), self.hint(Command.BOTTOM), self.hint(Command.BACK, "close")]
        )


class Question(Dialog[int]):
    """Gives the index of the chosen answer."""

    def __init__(self, host: Host, heading: str, about: Line, answers: Sequence[Line]) -> None:
        super().__init__(host, heading, height_of(host, [about, Line(), *answers]) + 1)
        self.body.pinned = [about]
        self.body.show(range(len(answers)), answers.__getitem__, lambda _: True, 0)
        self.footer.show(
            [self.hint(Command.OPEN, "choose"), self.hint(Command.DOWN), self.hint(Command.BACK, "cancel")]
        )

    def handle(self, command: Command) -> Reaction:
        if command is Command.OPEN:
            self.close(self.body.current)
        return super().handle(command)


class Confirm(Dialog[bool]):
    """`again` is the command that opened it, whose key confirms too."""

    def __init__(
        self, host: Host, heading: str, lines: Sequence[Line], again: Command | None = None, is_final: bool = False
    ) -> None:
        super().__init__(host, heading, max(height_of(host, lines), 1))
        self._again, self.is_final = again, is_final
        self.body.show_lines(lines)
        answers = self.hint(Command.CONFIRM), self.hint(Command.BACK, "cancel")
        self.body.caption = " · ".join(f"{hint.key} {hint.label}" for hint in answers if hint.key)
        self.footer.show(
            [self.hint(Command.CONFIRM), self.hint(Command.DOWN, "scroll"), self.hint(Command.BACK, "cancel")]
        )

    def handle(self, command: Command) -> Reaction:
        if command in (Command.CONFIRM, self._again):
            self.close(True)
        return super().handle(command)
