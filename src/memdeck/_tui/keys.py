"""Every command of the app. The keys, the footer, the help and the palette are all made from this table."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from textual.events import Key
from textual.keys import Keys

from .._model.structured import strings


class Command(NamedTuple):
    name: str
    keys: str
    label: str
    help: str
    flow: str = ""  # `module.function` in `flows`; without one, the screen handles it.


GROUPS = {
    "Review": (
        Command("apply", "a", "apply", "Apply this change, or the marked ones", "review.apply"),
        Command("apply_all", "A", "apply all", "Apply the whole proposal, after a preview", "review.apply_whole"),
        Command(
            "discard_all", "D", "discard all", "Discard the whole proposal, after a preview", "review.discard_whole"
        ),
        Command("all_inboxes", "I", "all inboxes", "Show or leave the inbox of all projects", "projects.all_inboxes"),
    ),
    "Edit": (
        Command("delete", "d", "delete", "Discard a change; delete a fact everywhere, or a note", "delete.delete"),
        Command("edit", "e", "edit", "Edit this fact, or reword this change", "edit.edit"),
        Command("edit_file", "E", "edit file", "Edit the whole file in $VISUAL or $EDITOR", "edit.edit_file"),
        Command("new", "n", "new", "Add a fact", "edit.new"),
        Command("move", "m", "move", "Move to another tier, file, note or project", "move.move"),
        Command("mark", "space", "mark", "Mark this change or fact"),
        Command("undo", "u z", "undo", "Undo", "history.undo"),
        Command("redo", "Z", "redo", "Redo", "history.redo"),
        Command("history", "H", "history", "Show the history", "history.history"),
    ),
    "Look": (
        Command("search", "/", "search", "Search every tier", "search.search"),
        Command("startup", "s", "startup text", "Show the exact text that the agent loads", "look.startup_text"),
        Command("findings", "c", "findings", "Show the findings", "findings.findings"),
        Command("projects", "p", "projects", "List every project", "projects.projects"),
        Command("reload", "r R", "reload", "Read everything again, and reload the running agent", "look.reload"),
        Command("next_agent", "]", "agent", "Go to the next agent"),
        Command("previous_agent", "[", "agent", "Go to the previous agent"),
        Command("reveal", "*", "reveal", "Reveal or mask secrets", "look.reveal"),
    ),
    "Findings": (
        Command("fix", "f", "fix", "Apply the finding's fix"),
        Command("dismiss", "x", "dismiss", "Dismiss the finding until its fact changes"),
    ),
    "Dialogs": (
        Command("confirm", "y", "yes", "Confirm"),
        Command("for_good", "X", "for good", "Delete without undo, and clear it from memdeck's history"),
    ),
    "Move around": (
        Command("down", "j down", "down", "Go down"),
        Command("up", "k up", "up", "Go up"),
        Command("page_down", "pagedown ctrl+f", "page down", "Go down a page"),
        Command("page_up", "pageup ctrl+b", "page up", "Go up a page"),
        Command("top", "g home", "top", "Go to the top"),
        Command("bottom", "G end", "bottom", "Go to the bottom"),
        Command("open", "enter l right", "open", "Open, or go to the right side"),
        Command("back", "escape h left", "back", "Go back, or clear the marks"),
        Command("next_pane", "tab", "pane", "Go to the next pane"),
        Command("previous_pane", "shift+tab", "pane", "Go to the previous pane"),
        Command("inbox", "1", "inbox", "Go to the Inbox pane"),
        Command("global", "2", "global", "Go to the Global pane"),
        Command("project", "3", "project", "Go to the Project pane"),
        Command("private", "4", "private", "Go to the Private pane"),
        Command("extension", "5", "extension", "Go to the Extension pane"),
        Command("enlarge", "+", "enlarge", "Give this side the whole width"),
    ),
    "App": (
        Command("help", "? f1", "help", "Show the keys", "look.show_help"),
        Command("palette", "ctrl+p :", "palette", "Find any command by name", "settings.palette"),
        Command("theme", "", "theme", "Choose a theme", "settings.choose_theme"),
        Command("auto_memory", "", "auto memory", "Switch the agent's auto memory", "settings.flip_switch"),
        Command("commit", "", "commit", "Commit the edited file alone to git", "settings.commit_file"),
        Command("clear_history", "", "clear history", "Empty this project's history", "history.clear"),
        Command("quit", "q ctrl+q ctrl+c", "quit", "Quit"),
    ),
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
_SHORT = {"escape": "esc", "down": "↓", "up": "↑", "left": "←", "right": "→", "pagedown": "pgdn", "pageup": "pgup"}


class Keymap:
    def __init__(self, rebound: Mapping[str, object]) -> None:
        self.problems: list[str] = []
        self._commands = {key: command.name for command in COMMANDS.values() for key in command.keys.split()}
        for name, written in rebound.items():
            keys = [
                {"esc": "escape"}.get(key, key)
                for text in strings(written)
                for key in re.split(r",?\s+|(?<=\S),(?=\S)", text.strip())
            ]
            if name not in COMMANDS:
                self.problems.append(f"there is no command named {name}")
            elif not keys or not all(map(_is_key, keys)):
                self.problems.append(
                    f"{name} keeps its keys, as {next((k for k in keys if not _is_key(k)), 'that')} is not a key"
                )
            else:
                others = {key: owner for key, owner in self._commands.items() if owner != name and key not in keys}
                self._commands = dict.fromkeys(keys, name) | others
        bound = set(self._commands.values())
        self.problems += [
            f"{name} has lost its key" for name, command in COMMANDS.items() if command.keys and name not in bound
        ]

    def command(self, event: Key) -> str:
        return self._commands.get(event.key) or self._commands.get(event.character or "", "")

    def keys(self, name: str) -> list[str]:
        return [_SHORT.get(key, key) for key, owner in self._commands.items() if owner == name]

    def first(self, name: str) -> str:
        return next(iter(self.keys(name)), "")


def _is_key(key: str) -> bool:
    base = re.sub(r"^((ctrl|alt|shift|super)\+)+(?=.)", "", key)
    return (len(base) == 1 and base.isprintable()) or base in {member.value for member in Keys}
