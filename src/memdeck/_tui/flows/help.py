"""The help, and the palette that finds any command."""

from itertools import chain, zip_longest

from textual.app import ComposeResult
from textual.containers import Horizontal

from ..._text.display import first_few
from ..keys import MOVES, Command, Group, Keymap
from ..screens.pickers import Menu
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import INDENT, Line
from ..widgets.rows import Rows
from .git_commit import files_to_commit

_TWO_COLUMNS_FROM = 110
_KEYS_WIDTH = 13
_ON_THE_LEFT = (Group.REVIEW, Group.PRUNE, Group.EDIT, Group.SEE)
_IN_ONE_LINE = {
    (Command.MOVE_DOWN, Command.MOVE_UP): "Move this fact or section down, up",
    (Command.NEXT_AGENT, Command.PREVIOUS_AGENT): "Go to the next, the previous agent",
    (Command.DOWN, Command.UP): "Go down, up",
    (Command.PAGE_DOWN, Command.PAGE_UP): "Go down, up a page",
    (Command.TOP, Command.BOTTOM): "Go to the top, the bottom",
    (Command.NEXT_HEADING, Command.PREVIOUS_HEADING): "Go to the next, the previous heading",
    (Command.NEXT_PANE, Command.PREVIOUS_PANE): "Go to the next, previous pane or scope",
    (Command.INBOX, Command.GLOBAL, Command.PROJECT, Command.PRIVATE, Command.EXTENSION): "Go to that pane",
}
_LEGEND = (
    "● loaded   ↳ imported   ◐ on demand   ○ not loaded",
    "+ adds   - removes   ~ rewords   ? keep it or not",
    "▲ finding or warning   ◆ verdict   ≈ related   ↩ origin   ⇉ reach   ✓ marked",
    "After an agent:   ● running   ↻ with older memory",
)
_NOT_IN_PALETTE = (Command.PALETTE, Command.CONFIRM, Command.COPY)


class Help(Dialog[None]):
    DEFAULT_CSS = "Help Rows { width: 1fr; height: 1fr; }"

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "Keys")
        self._problems = app.problems()
        self._second: Rows[Line] = Rows(app.pen)
        self._second.is_active = True
        self.footer.show([self.hint(Command.DOWN, "scroll"), self.hint(Command.BACK, "close")])

    def parts(self) -> ComposeResult:
        yield Horizontal(self.body, self._second)

    def on_resize(self) -> None:
        self.update()

    def redraw(self) -> None:
        keymap = self.host.keymap
        first = [Line(problem, "warning") for problem in self._problems]
        first = [Line("Problems", "alert"), *first, Line()] if first else []
        second: list[Line] = []
        for group in Group:
            (first if group in _ON_THE_LEFT else second).extend(_keys_of(keymap, group))
        second += [Line(text, "muted") for text in _LEGEND]
        keyless = ", ".join(command.label for command in Command if not keymap.keys(command))
        second += [Line(), Line("Only in the palette", "heading"), Line(keyless, "muted", INDENT)]
        self._second.display = is_wide = self.host.size.width >= _TWO_COLUMNS_FROM
        self.body.show_lines(first[:-1] if is_wide else first + second, from_top=False)
        self._second.show_lines(second, from_top=False)

    def handle(self, command: Command) -> Reaction:
        if command is Command.HELP:
            command = Command.BACK
        elif command in MOVES and self._second.display:
            self._second.move(command)
        return super().handle(command)


def _keys_of(keymap: Keymap, group: Group) -> list[Line]:
    """Each command's first key, and its others as far as they fit."""
    lines = []
    for command in (command for command in Command if command.group is group):
        shared = next((each for each in _IN_ONE_LINE if command in each and all(map(keymap.keys, each))), (command,))
        keys = list(filter(None, chain(*zip_longest(*map(keymap.keys, shared)))))
        while len(keys) > len(shared) and len(" ".join(keys)) > _KEYS_WIDTH:
            del keys[-len(shared) if len(keys) >= 2 * len(shared) else -1 :]
        if keys and command is shared[0]:
            gutter = [(f"{' '.join(keys):{_KEYS_WIDTH}} ", "accent")]
            lines.append(Line(_IN_ONE_LINE.get(shared, command.help), gutter=gutter))
    return [Line(group, "heading"), *lines, Line()]


async def show_help(app: Shell) -> None:
    await app.ask(Help(app))


class Palette(Menu):
    def found(self) -> list[int]:
        """A command whose name begins with what was typed comes before one that only mentions it."""
        typed = self.field.value.lower()
        return sorted(super().found(), key=lambda at: not self.line(at).gutter[0][0].startswith(typed))


async def palette(app: Shell) -> None:
    agent = app.state.agent
    switch, edited = agent.switch(), files_to_commit(app)
    commands = sorted(Command, key=lambda command: (bool(app.keymap.keys(command)), command.group is not Group.APP))
    helps = {command: command.help for command in commands if command not in _NOT_IN_PALETTE}
    helps[Command.AUTO_MEMORY] = (
        f"{agent.title}'s {switch.name.lower()} is {'on' if switch.is_on else 'off'}: switch it"
    )
    if edited:
        helps[Command.COMMIT] = f"Commit {first_few([*map(app.state.snapshot.short, edited)])} to git"
    else:
        del helps[Command.COMMIT]
    lines = [
        Line(text, gutter=[(f"{command.label:21}", "strong")], right=[(app.keymap.first(command), "accent")])
        for command, text in helps.items()
    ]
    choice = await app.ask(Palette(app, "Commands", lines))
    if choice is not None and (reaction := app.main.handle(list(helps)[choice])):
        await reaction
