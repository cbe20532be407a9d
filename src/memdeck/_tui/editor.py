"""The built-in editor, for a fact or a whole file."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from rich.style import Style
from textual.app import ComposeResult
from textual.content import Content
from textual.events import Key
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from .._model.editing import Editable
from .._model.errors import Refusal
from .bars import Hint
from .dialogs import Confirm
from .lines import Line
from .rows import Rows
from .view import Dialog, Reaction, textual_colour

if TYPE_CHECKING:
    from .app import Memdeck

Save = Callable[[str], Awaitable[bool]]


class Editor(Dialog[bool]):
    """Stays open, with the typed text, until `save` succeeds. For a fact, enter saves; in a file it breaks the line."""

    def __init__(
        self,
        deck: Memdeck,
        heading: str,
        text: str,
        save: Save,
        is_file: bool = False,
        about: str = "",
        saves_unchanged: bool = False,
    ) -> None:
        super().__init__(deck, "", 0 if is_file else min(text.count("\n") + len(text) // 70, 10) + 8)
        self.add_class("editor")
        self._editable = Editable(text, masks=not deck.pen.reveals)
        self._save = save
        self._is_file = is_file
        self._saves_unchanged = saves_unchanged
        self.area = TextArea(self._editable.shown, show_line_numbers=is_file, highlight_cursor_line=False)
        self.area.cursor_blink = False
        self.area.border_title = Content(deck.pen.literal(heading))
        self.body.is_active = False
        self._tell(about or "Only the lines that you change are written.", "muted")
        saving = (
            [Hint("save", "ctrl+s", "save")]
            if is_file
            else [Hint("save", "enter", "save"), Hint("", "ctrl+j", "new line")]
        )
        self.footer.show([*saving, Hint("", "ctrl+z", "undo typing"), Hint("back", "esc", "cancel")])

    def parts(self) -> ComposeResult:
        yield self.area
        yield self.body

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        message.prevent_default()

    def on_mount(self) -> None:
        self.set_focus(self.area)
        if not self._is_file:
            self.area.move_cursor(self.area.document.end)

    def restyle(self) -> None:
        super().restyle()
        theme = self.deck.pen.theme
        text, muted = theme.style("text"), theme.style("muted")
        cursor, selection = text + Style(reverse=True), theme.style("text", "selection") + Style(underline=True)
        self.area.register_theme(
            TextAreaTheme("memdeck", text, muted, cursor, text, muted, text, selection_style=selection)
        )
        self.area.theme = "memdeck"
        self.area.styles.border = ("heavy", textual_colour(theme, "accent"))
        self.area.styles.background = textual_colour(theme, "background")

    def paste(self, text: str) -> None:
        self._type(Editable(text).shown)

    def _type(self, text: str) -> None:
        self.area.replace(text, *self.area.selection, maintain_selection_offset=False)

    def press(self, event: Key) -> Reaction:
        """Keys are handled here, in order, so that fast typing cannot overtake enter or backspace."""
        if event.key == "ctrl+s" or (event.key == "enter" and not self._is_file):
            return self.obey("save")
        if event.key in ("escape", "ctrl+q"):
            return self.obey("back")
        typed = {"enter": "\n", "ctrl+j": "\n", "shift+enter": "\n", "tab": "  "}.get(event.key)
        if typed or (event.is_printable and event.character):
            self._type(typed or event.character or "")
        elif (bound := self.active_bindings.get(event.key)) and bound.node is self.area:
            return self.area.run_action(bound.binding.action)
        return None

    def obey(self, command: str) -> Reaction:
        return {"save": self._try_to_save, "back": self._leave}[command]() if command else None

    async def _try_to_save(self) -> None:
        try:
            is_moot = self.area.text == self._editable.shown and not self._saves_unchanged
            if is_moot or await self._save(self._editable.restored(self.area.text)):
                self.close(True)
        except Refusal as error:
            self._tell(f"{error} Your text is still here.", "alert")

    async def _leave(self) -> None:
        is_unsaved = self.area.text != self._editable.shown
        if not is_unsaved or await self.deck.ask(Confirm(self.deck, "Not saved", [Line("Throw away what you typed?")])):
            self.close()

    def _tell(self, text: str, role: str) -> None:
        self.body.show([Line(text, role)], lambda line: line)
