"""The dialogs with a line to type in: ask for a word, or pick from a list that filters as you type."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.events import Key

from ..._features.search.words import folded, matches
from ..._text.errors import Refusal
from ..keys import MOVES, Command
from ..widgets.bars import Hint
from ..widgets.field import Field
from ..widgets.lines import Line
from .dialogs import height_of
from .view import Dialog, Host, Reaction

T = TypeVar("T")
_FIELD_ROWS = 3
_WHILE_TYPING = (*MOVES, Command.NEXT_PANE, Command.PREVIOUS_PANE, Command.QUIT)


class Typing(Dialog[T]):
    """Keys are text here. Only `KEYS`, and keys that move around without editing, are commands."""

    KEYS: ClassVar[Mapping[str, Command]] = {
        "enter": Command.OPEN,
        "escape": Command.BACK,
        "up": Command.UP,
        "down": Command.DOWN,
    }

    def __init__(self, host: Host, heading: str, rows: int = 0, value: str = "") -> None:
        super().__init__(host, "", rows and rows + _FIELD_ROWS)
        self.field = Field(host.pen, heading, value)

    def parts(self) -> ComposeResult:
        yield self.field
        yield self.body

    def on_mount(self) -> None:
        self.set_focus(self.field)
        self.field.select_all()  # Typing replaces a suggestion, and an arrow key keeps it.

    def restyle(self) -> None:
        super().restyle()
        self.field.restyle()

    def typed(self) -> None:
        """The text has changed."""

    def press(self, event: Key) -> Reaction:
        if event.key in self.KEYS:
            return self.handle(self.KEYS[event.key])
        command = self.host.keymap.command(event)
        if command in _WHILE_TYPING and command and not self.field.claims(event):
            return self.handle(command)
        if editing := self.field.press(event):
            return self._after(editing, self.field.value)
        self.typed()
        return None

    async def _after(self, editing: Awaitable[object], before: str) -> None:
        await editing
        if self.field.value != before:
            self.typed()

    def paste(self, text: str) -> Reaction:
        self.field.put(" ".join(text.split()))
        self.typed()
        return None


class Prompt(Typing[bool]):
    """Stays open, with what was typed, until `accept` succeeds."""

    def __init__(
        self, host: Host, heading: str, accept: Callable[[str], Awaitable[bool]], about: str, value: str = ""
    ) -> None:
        super().__init__(host, heading, 3, value)
        self._accept = accept
        self._suggested = self.field.value
        self.body.is_active = False
        self.body.show_lines([Line(about, "muted")])
        self.footer.show([Hint(Command.OPEN, "enter", "go on"), Hint(Command.BACK, "esc", "cancel")])

    def unsaved(self) -> str | None:
        return self.field.value if self.field.value != self._suggested and not self.result.done() else None

    def handle(self, command: Command) -> Reaction:
        return self._submit() if command is Command.OPEN else super().handle(command)

    async def _submit(self) -> None:
        try:
            if await self._accept(self.field.value):
                self.close(True)
        except Refusal as error:
            self.body.show_lines([Line(str(error), "alert")])


class Picker(Typing[T]):
    def __init__(self, host: Host, heading: str, rows: int = 0, value: str = "") -> None:
        super().__init__(host, heading, rows, value)
        self.empty = "Nothing matches."
        self.labels: Sequence[Line] = ()  # Of the columns.
        self.hints = [
            Hint(Command.OPEN, "enter", "choose"),
            Hint(None, "↑↓", "move"),
            Hint(Command.BACK, "esc", "close"),
        ]

    @property
    def terms(self) -> list[str]:
        return folded(self.field.value).split()

    def found(self) -> Sequence[T]:
        raise NotImplementedError

    def line(self, item: T) -> Line | list[Line]:
        raise NotImplementedError

    def typed(self) -> None:
        self._fill(self.found(), 0, from_top=True)

    def redraw(self) -> None:
        current, items = self.body.current, self.found()
        self._fill(items, next((at for at, item in enumerate(items) if item == current), self.body.cursor))

    def _fill(self, items: Sequence[T], cursor: int, from_top: bool = False) -> None:
        self.body.pinned = self.labels if items else [Line(self.empty, "muted")]
        self.body.caption = f"{len(items):,}"
        self.body.show(items, self.line, lambda _: True, cursor, from_top)
        self.footer.show(self.hints)
        self.moved()

    def handle(self, command: Command) -> Reaction:
        if command is Command.OPEN and self.body.current is not None:
            self.close(self.body.current)
        return super().handle(command)


class Menu(Picker[int]):
    """Gives the index of the chosen line."""

    def __init__(self, host: Host, heading: str, lines: Sequence[Line], wraps: bool = False) -> None:
        super().__init__(host, heading, max(height_of(host, lines) + 1 if wraps else len(lines), 1))
        self._lines = lines
        self._wraps = wraps

    def found(self) -> Sequence[int]:
        terms = self.terms
        texts = (" ".join([line.text, *(text for text, _ in (*line.gutter, *line.right))]) for line in self._lines)
        return [at for at, text in enumerate(texts) if matches(text, terms)]

    def line(self, item: int) -> Line:
        return self._lines[item]._replace(wraps=self._wraps)


async def choose(host: Host, heading: str, choices: Sequence[tuple[Line, T]]) -> T | None:
    index = await host.ask(Menu(host, heading, [line for line, _ in choices]))
    return None if index is None else choices[index][1]
