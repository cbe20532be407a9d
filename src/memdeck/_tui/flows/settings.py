"""The palette, and the commands that only it offers."""

from __future__ import annotations

from pathlib import Path

from ..._actions import edit
from ..._model.errors import Refusal
from ..._store.git import Git
from ..app import Memdeck
from ..dialogs import Menu
from ..editor import Editor
from ..keys import COMMANDS, GROUPS
from ..lines import Line
from ..theme import load_theme, theme_files
from .writing import write


async def palette(app: Memdeck) -> None:
    agent = app.state.agent
    switch, edited = agent.switch(), _file_to_commit(app)
    helps = {name: command.help for name, command in COMMANDS.items()}
    helps["auto_memory"] = f"{agent.title}'s {switch.name.lower()} is {'on' if switch.is_on else 'off'}: switch it"
    helps["commit"] = f"Commit {app.state.snapshot.short(edited)} alone to git" if edited else ""
    groups = ("App", "Review", "Edit", "Look", "Move around")
    commands = [
        command for group in groups for command in GROUPS[group] if helps[command.name] and command.name != "palette"
    ]
    lines = [
        Line(helps[c.name], gutter=[(f"{c.label:14}", "strong")], right=[(app.keymap.first(c.name), "accent")])
        for c in commands
    ]
    choice = await app.ask(Palette(app, "Commands", lines))
    if choice is not None and (reaction := app.main.obey(commands[choice].name)):
        await reaction


class Palette(Menu):
    def found(self) -> list[int]:
        """A command whose name begins with the filter comes before one that only mentions it."""
        return sorted(super().found(), key=lambda at: not self.line(at).gutter[0][0].startswith(self.filter.lower()))


async def choose_theme(app: Memdeck) -> None:
    env = app.state.workspace.env
    names = list(theme_files(env))
    choice = await app.ask(
        Menu(app, "Theme", [Line(name, right=[("in use" * (name == app.pen.theme.name), "muted")]) for name in names])
    )
    if choice is not None:
        try:
            app.pen.theme = load_theme(names[choice], env)
        except ValueError as error:
            raise Refusal(f"{error}.") from None
        app.restyle()
        app.state.workspace.commit(app.config.remembering(names[choice]), recorded=False)


async def flip_switch(app: Memdeck) -> None:
    await write(app, lambda action: edit.flip_switch(action, app.state.agent), preview="auto_memory")


async def commit_file(app: Memdeck) -> None:
    path, git = _file_to_commit(app), Git.at(app.state.workspace.project, app.state.workspace.env)
    if path is None or git is None:
        raise Refusal("No tracked memory file has changes to commit.")
    default = f"Update {path.name}"

    async def commit(message: str) -> bool:
        name = git.commit_alone(path, message.strip() or default)
        app.state.blames.clear()
        app.rescan()
        app.say(f"Committed {path.name} as {name}.")
        return True

    about = "All of this file's changes are committed, and nothing else. No hook runs, and the commit is not signed."
    await app.ask(Editor(app, f"Commit {path.name}", default, commit, about=about, saves_unchanged=True))


def _file_to_commit(app: Memdeck) -> Path | None:
    """The selected file if it is modified, else the last one that was edited here."""
    state, file = app.state, app.main.file
    candidates = [*([file.content.path] if file else []), *reversed(state.edited)]
    return next((path for path in candidates if state.git_states.get(path) == "modified"), None)
