"""Commit the edited files with the user's own git."""

from functools import partial
from pathlib import Path

from textual.app import SuspendNotSupported

from ..._features.history import git_commit
from ..._git.commit import CommitRefused, commit_only
from ..._text.display import count
from ..screens.dialogs import Reader
from ..screens.pickers import Prompt
from ..shell import Shell
from ..widgets.lines import Line
from .terminal import echo, with_terminal


async def commit_to_git(app: Shell) -> None:
    snapshot, chosen = app.state.snapshot, files_to_commit(app)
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


def files_to_commit(app: Shell) -> list[Path]:
    """Those that were edited here; without any, the selected one."""
    state, file = app.state, app.main.file
    edited = git_commit.committable(state.edited, state.git_states)
    return edited or git_commit.committable([file.content.path] if file else [], state.git_states)
