"""Every command of the app. The keys, the footer, the help and the palette are all made from this table."""

import re
from collections.abc import Mapping
from enum import Enum, StrEnum

from textual.events import Key
from textual.keys import Keys

from .._text.structured import strings


class Group(StrEnum):
    REVIEW = "Review"
    PRUNE = "Prune"
    EDIT = "Edit"
    SEE = "See and reload"
    ANY_JOB = "In any job"
    MOVE_AROUND = "Move around"
    APP = "App"


class Command(Enum):
    """A member's name in lower case is what config.yaml rebinds, so it stays from release to release."""

    APPLY = Group.REVIEW, "a", "apply", "Do what this row of the inbox offers"
    APPLY_ALL = Group.REVIEW, "A", "apply all", "Do that for its whole group, previewed"
    DISCARD_ALL = Group.REVIEW, "D", "discard all", "Turn down its whole group, previewed"
    DISCARD_REPEATS = Group.REVIEW, "", "discard repeats", "Discard every change that you have turned down before"
    SUPERSEDE = Group.REVIEW, "w", "write over", "Apply a change in place of a related fact"
    WHY = Group.REVIEW, "W", "why", "Show the chat behind this fact or change"
    COPY = Group.REVIEW, "ctrl+o", "copy", "In that chat, copy its resume command"
    ALL_INBOXES = Group.REVIEW, "I", "all inboxes", "Show or leave the inbox of all projects"

    DELETE = Group.PRUNE, "d", "delete", "Turn down a row; delete a fact everywhere"
    FOR_GOOD = Group.PRUNE, "X", "for good", "Delete a fact or a note without undo"
    FINDINGS = Group.PRUNE, "c", "findings", "Show only the findings in the inbox"
    FIX = Group.PRUNE, "", "fix", "Apply the finding's fix"
    DISMISS = Group.PRUNE, "", "dismiss", "Dismiss the finding until its fact changes"
    DISMISS_FOR_EVERYONE = Group.PRUNE, "", "dismiss for everyone", "Dismiss the finding in the team's .memdeck.yaml"
    VERIFY = Group.PRUNE, "V", "verify", "Have your agent check it against the code"
    AUDIT = Group.PRUNE, "i", "audit", "Go through the facts, doubtful ones first"
    FORGOTTEN = Group.PRUNE, "", "forgotten", "List what you have deleted or discarded"

    EDIT = Group.EDIT, "e", "edit", "Edit a fact, a change or a section's name"
    EDIT_FILE = Group.EDIT, "E", "edit file", "Open its file or cited code in your editor"
    NEW = Group.EDIT, "n", "new", "Add a fact, or with # a section"
    MOVE = Group.EDIT, "m", "move", "Move it elsewhere; merge a note"
    MOVE_DOWN = Group.EDIT, "J", "move down", "Move this fact or section down"
    MOVE_UP = Group.EDIT, "K", "move up", "Move this fact or section up"
    REPLACE = Group.EDIT, "%", "replace", "Replace a word everywhere"
    RENAME = Group.EDIT, "", "rename", "Rename this note or section"
    PROMOTE = Group.EDIT, "", "make global", "Make this fact global, and take it out of every project's private memory"
    SHARE = Group.EDIT, "", "share", "Merge the instruction files into one, which every agent gets once"

    STARTUP = Group.SEE, "s", "startup text", "Show the exact text that the agent loads"
    BUDGET = Group.SEE, "b", "budget", "Show where the startup tokens go"
    SHELVE = Group.SEE, "L", "load later", "Load this section only when needed"
    SEARCH = Group.SEE, "/", "search", "Search every tier"
    PROJECTS = Group.SEE, "p", "projects", "List every project"
    NEXT_AGENT = Group.SEE, "]", "agent", "Go to the next agent"
    PREVIOUS_AGENT = Group.SEE, "[", "agent", "Go to the previous agent"
    SORT = Group.SEE, "", "sort", "Sort the notes by name, size or age"
    REVEAL = Group.SEE, "*", "reveal", "Reveal or mask secrets"
    RELOAD = Group.SEE, "r R", "reload", "Read again, and reload the running agent"

    MARK = Group.ANY_JOB, "space", "mark", "Mark this row, fact, section or note"
    RANGE = Group.ANY_JOB, "v", "range", "Begin or end marking a range"
    CONFIRM = Group.ANY_JOB, "y ctrl+y", "yes", "Confirm"
    UNDO = Group.ANY_JOB, "u z", "undo", "Undo"
    REDO = Group.ANY_JOB, "Z", "redo", "Redo"
    HISTORY = Group.ANY_JOB, "H", "history", "Show the history"

    DOWN = Group.MOVE_AROUND, "j down", "down", "Go down"
    UP = Group.MOVE_AROUND, "k up", "up", "Go up"
    PAGE_DOWN = Group.MOVE_AROUND, "pagedown ctrl+f", "page down", "Go down a page"
    PAGE_UP = Group.MOVE_AROUND, "pageup ctrl+b", "page up", "Go up a page"
    TOP = Group.MOVE_AROUND, "g home", "top", "Go to the top"
    BOTTOM = Group.MOVE_AROUND, "G end", "bottom", "Go to the bottom"
    OPEN = Group.MOVE_AROUND, "enter l right", "open", "Go to the right side; follow a link"
    BACK = Group.MOVE_AROUND, "escape h left", "back", "Go back, or clear the marks"
    NEXT_HEADING = Group.MOVE_AROUND, "}", "next heading", "Go to the next heading"
    PREVIOUS_HEADING = Group.MOVE_AROUND, "{", "last heading", "Go to the previous heading"
    FOLD = Group.MOVE_AROUND, "o", "fold", "Fold or unfold an outline or a section"
    FOLD_ALL = Group.MOVE_AROUND, "", "fold all", "Fold or unfold every section of this file"
    NEXT_PANE = Group.MOVE_AROUND, "tab", "pane", "Go to the next pane, or a dialog's next scope"
    PREVIOUS_PANE = Group.MOVE_AROUND, "shift+tab", "pane", "Go to the previous pane, or a narrower scope"
    INBOX = Group.MOVE_AROUND, "1", "inbox", "Go to the Inbox pane"
    GLOBAL = Group.MOVE_AROUND, "2", "global", "Go to the Global pane"
    PROJECT = Group.MOVE_AROUND, "3", "project", "Go to the Project pane"
    PRIVATE = Group.MOVE_AROUND, "4", "private", "Go to the Private pane"
    EXTENSION = Group.MOVE_AROUND, "5", "extension", "Go to the Extension pane"
    ENLARGE = Group.MOVE_AROUND, "+", "enlarge", "Give this side the whole width"

    HELP = Group.APP, "? f1", "help", "Show the keys"
    PALETTE = Group.APP, ": ctrl+p", "more", "Find any command by name"
    THEME = Group.APP, "", "theme", "Choose a theme"
    AUTO_MEMORY = Group.APP, "", "auto memory", "Switch the agent's auto memory"
    SETUP = Group.APP, "", "setup", "Set up or remove the notice at an agent's start, the skill or the bridge"
    BRIDGE = SETUP
    EXPORT = Group.APP, "", "export", "Copy private memory to a folder"
    IMPORT = Group.APP, "", "import", "Offer what a folder or another agent has"
    COMMIT = Group.APP, "", "commit", "Commit the edited files to git"
    CLEAR_HISTORY = Group.APP, "", "clear history", "Empty this project's history"
    QUIT = Group.APP, "q ctrl+q ctrl+c", "quit", "Quit"

    def __init__(self, group: Group, keys: str, label: str, help: str) -> None:
        self.group = group
        self.keys = keys.split()
        self.label = label
        self.help = help


MOVES = (Command.DOWN, Command.UP, Command.PAGE_DOWN, Command.PAGE_UP, Command.TOP, Command.BOTTOM)
_SHORT = {"escape": "esc", "down": "↓", "up": "↑", "left": "←", "right": "→", "pagedown": "pgdn", "pageup": "pgup"}


class Keymap:
    """A key that the user binds is taken from whatever had it by default, which is then in the palette."""

    def __init__(self, rebound: Mapping[str, object]) -> None:
        self.problems: list[str] = []
        self._commands = {key: command for command in Command for key in command.keys}
        by_name = {name.lower(): command for name, command in Command.__members__.items()}
        taken: dict[str, str] = {}
        for name, written in rebound.items():
            keys = _keys_in(written)
            if name not in by_name:
                self.problems.append(f"there is no command named {name}")
            elif not keys or not all(map(_is_key, keys)):
                wrong = next((key for key in keys if not _is_key(key)), "that")
                self.problems.append(f"{name} keeps its keys, as {wrong} is not a key")
            else:
                self.problems += [f"{key} is given to both {taken[key]} and {name}" for key in keys if key in taken]
                taken |= dict.fromkeys(keys, name)
                self._rebind(by_name[name], keys)

    def _rebind(self, command: Command, keys: list[str]) -> None:
        others = {key: owner for key, owner in self._commands.items() if owner is not command and key not in keys}
        self._commands = dict.fromkeys(keys, command) | others

    def command(self, event: Key) -> Command | None:
        return self._commands.get(event.key) or self._commands.get(event.character or "")

    def keys(self, command: Command) -> list[str]:
        return [_SHORT.get(key, key) for key, owner in self._commands.items() if owner is command]

    def first(self, command: Command) -> str:
        return next(iter(self.keys(command)), "")

    def mention(self, command: Command) -> str:
        """How a sentence names it."""
        key = self.first(command)
        return f"`{key}`" if key else f"“{command.label}” in the palette"


def _keys_in(written: object) -> list[str]:
    keys = (key for text in strings(written) for key in re.split(r",?\s+|(?<=\S),(?=\S)", text.strip()))
    return ["escape" if key == "esc" else key for key in keys]


def _is_key(key: str) -> bool:
    base = re.sub(r"^((ctrl|alt|shift|super)\+)+(?=.)", "", key)
    return (len(base) == 1 and base.isprintable()) or base in {member.value for member in Keys}
