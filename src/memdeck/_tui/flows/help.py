"""The help, and the palette that finds any command."""

from ..._text.display import first_few
from ..keys import Command, Group
from ..screens.dialogs import Reader
from ..screens.pickers import Menu
from ..shell import Shell
from ..widgets.lines import INDENT, Line
from .git_commit import files_to_commit

_KEYS_HERE = 8
_LEGENDS = (
    "● loaded   ↳ imported   ◐ on demand   ○ not loaded   ▲ finding or warning   ≈ related   ↩ origin   ✓ marked",
    "After an agent's name:   ● it is running   ↻ it is running, and its memory has changed since it read it",
)


async def show_help(app: Shell) -> None:
    def line(command: Command) -> Line:
        return Line(command.help, gutter=[(f"  {' '.join(app.keymap.keys(command)) or '(palette)':18}", "accent")])

    groups = {"Here": [hint.command for hint in app.views()[-1].footer.hints[:_KEYS_HERE] if hint.command]}
    groups |= {group: [command for command in Command if command.group is group] for group in Group}
    lines = []
    if problems := app.problems():
        lines += [
            Line("Problems", "alert"),
            *(Line(problem, "warning", INDENT) for problem in problems),
            Line(),
        ]
    for title, commands in groups.items():
        lines += [Line(title, "heading"), *map(line, commands), Line()]
    lines += [Line(legend, "muted") for legend in _LEGENDS]
    await app.ask(Reader(app, "Keys", lines, rows=len(lines)))


_NOT_IN_PALETTE = (Command.PALETTE, Command.FOR_GOOD, Command.CONFIRM)


class Palette(Menu):
    def found(self) -> list[int]:
        """A command whose name begins with what was typed comes before one that only mentions it."""
        typed = self.field.value.lower()
        return sorted(super().found(), key=lambda at: not self.line(at).gutter[0][0].startswith(typed))


async def palette(app: Shell) -> None:
    agent = app.state.agent
    switch, edited = agent.switch(), files_to_commit(app)
    commands = sorted(Command, key=lambda command: command.group is not Group.APP)  # Some of those have no key.
    helps = {command: command.help for command in commands if command not in _NOT_IN_PALETTE}
    helps[Command.AUTO_MEMORY] = (
        f"{agent.title}'s {switch.name.lower()} is {'on' if switch.is_on else 'off'}: switch it"
    )
    if edited:
        helps[Command.COMMIT] = f"Commit {first_few([*map(app.state.snapshot.short, edited)])} to git"
    else:
        del helps[Command.COMMIT]
    lines = [
        Line(text, gutter=[(f"{command.label:14}", "strong")], right=[(app.keymap.first(command), "accent")])
        for command, text in helps.items()
    ]
    choice = await app.ask(Palette(app, "Commands", lines))
    if choice is not None and (reaction := app.main.handle(list(helps)[choice])):
        await reaction
