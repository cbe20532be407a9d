"""The palette, and the commands that only it offers."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from textual.app import SuspendNotSupported

from ..._core.config_file import VERSION
from ..._features import settings
from ..._features.history import git_commit
from ..._git.commit import CommitRefused, commit_only
from ..._text.display import count, first_few
from ..._text.errors import Refusal
from ..keys import Command, Group
from ..screens.dialogs import Reader
from ..screens.pickers import Menu, Prompt, choose
from ..shell import Shell
from ..theme import load_theme, theme_files
from ..widgets.lines import Line
from .terminal import echo, with_terminal
from .writing import commit, write

_NOT_IN_PALETTE = (Command.PALETTE, Command.FIX, Command.DISMISS, Command.FOR_GOOD, Command.CONFIRM)


class Palette(Menu):
    def found(self) -> list[int]:
        """A command whose name begins with what was typed comes before one that only mentions it."""
        typed = self.field.value.lower()
        return sorted(super().found(), key=lambda at: not self.line(at).gutter[0][0].startswith(typed))


async def palette(app: Shell) -> None:
    agent = app.state.agent
    switch, edited = agent.switch(), _files_to_commit(app)
    commands = sorted(Command, key=lambda command: command.group is not Group.APP)  # Some of those have no key.
    helps = {command: command.help for command in commands if command not in _NOT_IN_PALETTE}
    helps[Command.AUTO_MEMORY] = (
        f"{agent.title}'s {switch.name.lower()} is {'on' if switch.is_on else 'off'}: switch it"
    )
    if agent.bridge_setup() is None:
        del helps[Command.BRIDGE]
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


async def commit_to_git(app: Shell) -> None:
    snapshot, chosen = app.state.snapshot, _files_to_commit(app)
    change = await app.off_loop(lambda: git_commit.uncommitted(snapshot, chosen), "Asking git…")

    async def accept(message: str) -> bool:
        try:
            name = await _commit(app, change, message.strip() or change.default_message)
        except CommitRefused as error:
            lines = [Line(str(error), "alert"), Line(), *map(Line, error.said.splitlines())]
            await app.ask(Reader(app, "git commit", lines))
            raise
        finally:  # A hook may have changed files.
            app.state.set_blames({})
            app.rescan()
        app.state.note_committed(change.paths)
        app.say(f"Committed {change.names} as {name}.")
        return True

    files = ", ".join(map(snapshot.short, change.paths))
    about = f"git commits all changes to {files}, and nothing else, with your hooks and signing."
    await app.ask(Prompt(app, f"Commit {count(len(change.paths), 'file')}", accept, about, change.default_message))


async def _commit(app: Shell, change: git_commit.Uncommitted, message: str) -> str:
    """At the terminal, where a hook can show its progress and the signing program can ask for a passphrase."""
    run = partial(commit_only, change.git, change.paths, message)
    try:
        return with_terminal(app, lambda: run(echo))
    except SuspendNotSupported:
        return await app.off_loop(lambda: run(None), "Waiting for git…")


def _files_to_commit(app: Shell) -> list[Path]:
    """Those that were edited here; without any, the selected one."""
    state, file = app.state, app.main.file
    edited = git_commit.committable(state.edited, state.git_states)
    return edited or git_commit.committable([file.content.path] if file else [], state.git_states)
