"""The built-in editor, for a fact or a whole file."""

from collections.abc import Awaitable, Callable

from rich.style import Style
from textual.app import ComposeResult
from textual.content import Content
from textual.events import Key
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from ..._text.errors import Refusal, in_words
from ..keys import Command
from ..widgets.bars import Hint
from ..widgets.editable_text import Editable
from ..widgets.lines import Line
from .dialogs import Confirm
from .view import Dialog, Host, Reaction

Save = Callable[[str], Awaitable[bool]]


class Editor(Dialog[bool]):
    """Stays open, with the typed text, until `save` succeeds. For a fact, enter saves; in a file it breaks the line."""

    def __init__(
        self,
        host: Host,
        heading: str,
        text: str,
        save: Save,
        is_file: bool = False,
        about: str = "",
        is_new: bool = False,
    ) -> None:
        """With `is_new`, the text is not in any file yet, so it is saved even if nothing more is typed."""
        super().__init__(host, "", 0 if is_file else min(text.count("\n") + len(text) // 70, 10) + 8)
        self.add_class("editor")
        self._editable = Editable(text, masks=not host.pen.reveals)
        self._save = save
        self._is_file = is_file
        self._is_new = is_new
        self.first_line = 0  # Where the caret starts in a file.
        self.area = TextArea(self._editable.shown, show_line_numbers=is_file, highlight_cursor_line=False)
        self.area.cursor_blink = False
        self.area.border_title = Content(host.pen.literal(heading))
        self.body.is_active = False
        self._tell(about or "Only the lines that you change are written.", "muted")
        hints = [Hint(Command.CONFIRM, "ctrl+s" if is_file else "enter", "save")]
        if not is_file:
            hints.append(Hint(None, "ctrl+j", "new line"))
        self.footer.show([*hints, Hint(None, "ctrl+z", "undo typing"), Hint(Command.BACK, "esc", "cancel")])

    def unsaved(self) -> str | None:
        is_changed = self._is_new or self.area.text != self._editable.shown
        return self._editable.restored(self.area.text) if is_changed and not self.result.done() else None

    def parts(self) -> ComposeResult:
        yield self.area
        yield self.body

    def on_mount(self) -> None:
        self.set_focus(self.area)
        self.area.move_cursor((self.first_line, 0) if self._is_file else self.area.document.end)
        self.call_after_refresh(self.area.scroll_cursor_visible, center=True)

    def restyle(self) -> None:
        super().restyle()
        theme = self.host.pen.theme
        text, muted = theme.style("text"), theme.style("muted")
        cursor, selection = text + Style(reverse=True), theme.style("text", "selection") + Style(underline=True)
        self.area.register_theme(
            TextAreaTheme("memdeck", text, muted, cursor, text, muted, text, selection_style=selection)
        )
        self.area.theme = "memdeck"
        self.area.styles.border = ("heavy", theme.textual_colour("accent"))
        self.area.styles.background = theme.textual_colour("background")

    def paste(self, text: str) -> Reaction:
        self._type(Editable(text).shown)
        return None

    def _type(self, text: str) -> None:
        self.area.replace(text, *self.area.selection, maintain_selection_offset=False)

    def press(self, event: Key) -> Reaction:
        """Keys are handled here, in order, so that fast typing cannot overtake enter or backspace."""
        if event.key == "ctrl+s" or (event.key == "enter" and not self._is_file):
            return self._try_to_save()
        if event.key in ("escape", "ctrl+q"):
            return self.handle(Command.BACK)
        typed = {"enter": "\n", "ctrl+j": "\n", "shift+enter": "\n", "tab": "  "}.get(event.key)
        if typed or (event.is_printable and event.character):
            self._type(typed or event.character or "")
        elif (bound := self.active_bindings.get(event.key)) and bound.node is self.area:
            return self.area.run_action(bound.binding.action)
        return None

    def handle(self, command: Command) -> Reaction:
        if command is Command.CONFIRM:
            return self._try_to_save()
        return self._leave() if command is Command.BACK else None

    async def _try_to_save(self) -> None:
        try:
            text = self.unsaved()
            if text is None or await self._save(text):
                self.close(True)
        except (Refusal, OSError) as error:
            self._tell(f"{in_words(error)} Your text is still here.", "alert")

    async def _leave(self) -> None:
        question = Confirm(self.host, "Not saved", [Line("Throw away what you typed?")], is_final=True)
        if self.unsaved() is None or await self.host.ask(question):
            self.close()

    def _tell(self, text: str, role: str) -> None:
        self.body.show_lines([Line(text, role)])
