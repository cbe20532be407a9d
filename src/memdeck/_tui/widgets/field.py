"""One line of text to type in. The app hands it each key, so that typing keeps its order with all other keys."""

from collections.abc import Awaitable

from textual.content import Content
from textual.events import Key
from textual.widgets import Input

from ..._text.display import visible
from .lines import Pen

_EDITING_KEYS = ("backspace", "delete", "left", "right", "home", "end")


class Field(Input):
    def __init__(self, pen: Pen, heading: str, value: str = "") -> None:
        super().__init__(visible(value), select_on_focus=False)
        self.pen = pen
        self.is_active = True
        self.cursor_blink = False
        self.set_heading(heading)

    def set_heading(self, heading: str) -> None:
        self.border_title = Content(self.pen.literal(heading))

    def restyle(self) -> None:
        theme = self.pen.theme
        colour = theme.textual_colour("accent" if self.is_active else "border")
        self.styles.border = ("heavy" if self.is_active else "round", colour)
        self.styles.border_title_color = colour if self.is_active else theme.textual_colour("text")
        self.styles.color = theme.textual_colour("text")
        self.styles.background = theme.textual_colour("background")

    @staticmethod
    def claims(event: Key) -> bool:
        """Whatever config.yaml binds these keys to, here they only edit."""
        return event.is_printable or event.key.rpartition("+")[2] in _EDITING_KEYS

    def press(self, event: Key) -> Awaitable[object] | None:
        if event.is_printable and event.character:
            self.put(event.character)
        elif (bound := self.screen.active_bindings.get(event.key)) and bound.node is self:
            return self.run_action(bound.binding.action)
        return None

    def put(self, text: str) -> None:
        self.replace(visible(" ".join(text.splitlines()).replace("\t", " ")), *sorted(self.selection))
