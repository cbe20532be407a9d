"""The palette, and the commands that only it offers."""

from __future__ import annotations

from pathlib import Path

from ..._actions import git_commit, settings
from ..._model.errors import Refusal
from ..._store.config_file import VERSION
from ..keys import Command, Group
from ..screens.pickers import Menu, Prompt, choose
from ..shell import Shell
from ..theme import load_theme, theme_files
from ..widgets.lines import Line
from .writing import commit, write

_NOT_IN_PALETTE = (Command.PALETTE, Command.FIX, Command.DISMISS, Command.FOR_GOOD, Command.CONFIRM)


class Palette(Menu):
    def found(self) -> list[int]:
        """A command whose name begins with what was typed comes before one that only mentions it."""
        typed = self.field.value.lower()
        return sorted(super().found(), key=lambda at: not self.line(at).gutter[0][0].startswith(typed))


async def palette(app: Shell) -> None:
    agent = app.state.agent
    switch, edited = agent.switch(), _file_to_commit(app)
    commands = sorted(Command, key=lambda command: command.group is not Group.APP)  # Some of those have no key.
    helps = {command: command.help for command in commands if command not in _NOT_IN_PALETTE}
    helps[Command.AUTO_MEMORY] = (
        f"{agent.title}'s {switch.name.lower()} is {'on' if switch.is_on else 'off'}: switch it"
    )
    if agent.bridge_setup() is None:
        del helps[Command.BRIDGE]
    if edited:
        helps[Command.COMMIT] = f"Commit {app.state.snapshot.short(edited)} alone to git"
    else:
        del helps[Command.COMMIT]
    lines = [
        Line(text, gutter=[(f"{command.label:14}", "strong")], right=[(app.keymap.first(command), "accent")])
        for command, text in helps.items()
    ]
    choice = await app.ask(Palette(app, "Commands", lines))
    if choice is not None and (reaction := app.main.handle(list(helps)[choice])):
        await reaction


async def choose_theme(app: Shell) -> None:
    env, current = app.state.workspace.env, app.pen.theme.name
    themes = [(Line(name, right=[("in use" if name == current else "", "muted")]), name) for name in theme_files(env)]
    if name := await choose(app, "Theme", themes):
        try:
            app.pen.theme = load_theme(name, env)
        except ValueError as error:
            raise Refusal(f"{error}.") from None
        app.restyle()
        await commit(app, app.state.workspace, settings.remember_theme(app.config.path, VERSION, name))


async def flip_switch(app: Shell) -> None:
    await write(app, lambda action: settings.flip_switch(action, app.state.agent), Command.AUTO_MEMORY)


async def register_bridge(app: Shell) -> None:
    await write(app, lambda action: settings.register_bridge(action, app.state.agent), Command.BRIDGE)


async def commit_file(app: Shell) -> None:
    path = _file_to_commit(app)
    if path is None:
        raise Refusal(git_commit.NOTHING_TO_COMMIT)

    async def accept(message: str) -> bool:
        name = await app.off_loop(lambda: git_commit.commit_file(app.state.workspace, path, message))
        app.state.set_blames({})
        app.rescan()
        app.say(f"Committed {path.name} as {name}.")
        return True

    about = "All of this file's changes are committed, and nothing else. No hook runs, and the commit is not signed."
    await app.ask(Prompt(app, f"Commit {path.name}", accept, about, git_commit.default_message(path)))


def _file_to_commit(app: Shell) -> Path | None:
    """The selected file if it is modified, else the last one that was edited here."""
    state, file = app.state, app.main.file
    selected = [file.content.path] if file else []
    return git_commit.file_to_commit([*selected, *reversed(state.edited)], state.git_states)
