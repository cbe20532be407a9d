"""The help, and keys that the user binds."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest
from world import SECRET, read, write

from memdeck import _tui
from memdeck._tui.keys import Command

APP = Path(_tui.__file__).parent

RELEASED = """apply apply_all discard_all discard_repeats supersede why all_inboxes delete for_good findings fix
dismiss audit forgotten edit edit_file new move move_down move_up replace rename promote startup budget shelve search
projects next_agent previous_agent sort reveal reload mark range confirm undo redo history down up page_down page_up
top bottom open back next_heading previous_heading fold fold_all next_pane previous_pane inbox global project private
extension enlarge help palette theme auto_memory bridge commit clear_history quit"""


def bind(world, keys):
    write(world.home / ".config/memdeck/config.yaml", f"keys: {{{keys}}}\n")


async def test_the_help_fits_one_screen_and_has_every_command(world):
    async with world.app((120, 40)) as app:
        await app.press("?")
        screen = app.screen
        assert "█" not in screen and "…" not in screen
        words = set(screen.replace(",", " ").split())
        assert all((app.app.keymap.first(command) or command.label.split()[-1]) in words for command in Command)
        await app.pilot.resize_terminal(80, 24)
        await app.settle()
        await app.press("G")
        assert "Only in the palette" in app.screen


async def test_every_name_that_was_released_can_be_bound(world):
    bind(world, ", ".join(f"{name}: {chr(0x3041 + number)}" for number, name in enumerate(RELEASED.split())))
    async with world.app() as app:
        assert app.app.problems() == []


async def test_a_users_key_wins_and_nothing_names_the_key_that_it_took(world):
    bind(world, "delete: u, history: y")
    write(world.project_file, "- a\n- b\n")
    async with world.app() as app:
        assert app.said == "" and "problem" not in app.screen and " u undo" not in app.screen
        await app.press("u")
        assert read(world.project_file) == "- b\n" and "z undoes it" in app.said
        await app.choose("clear history")
        assert "ctrl+y yes" in app.screen
    bind(world, "delete: [u, z]")
    async with world.app() as app:
        await app.press("z")
        assert "undo is in the palette" in app.said
        await app.choose("undo")
    assert read(world.project_file) == "- b\n"


@pytest.mark.parametrize(("key", "result"), [("f", "- Ask `@dana`.\n"), ("x", "- Ask @dana.\n")])
async def test_the_keys_of_the_findings_can_be_brought_back(world, key, result):
    bind(world, "fix: f, dismiss: x")
    write(world.index, "- Ask @dana.\n")
    async with world.app() as app:
        await app.press("c", key)
    assert read(world.index) == result and world.json("check") == []


async def test_a_secret_that_was_saved_unasked_comes_first_and_can_be_erased_there(world):
    write(world.index, "- a\n")
    async with world.app() as app:
        write(world.index, f"- a\n- b\n- db://u:{SECRET}@h\n")
        await app.notice_disk()
        await app.press("1g")
        assert "Inbox (2)" in app.screen and "Unsafe" in app.screen and "X erase" in app.screen
        await app.press("XX")
        await app.press("y")
        assert "Inbox (1)" in app.screen
    assert read(world.index) == "- a\n- b\n"
    assert not any(SECRET.encode() in path.read_bytes() for path in world.state.rglob("*") if path.is_file())


async def test_the_key_that_erases_a_secret_shows_beside_a_message(world):
    write(world.index, "- a\n")
    async with world.app() as app:
        write(world.index, f"- a\n- db://u:{SECRET}@h\n- b\n- db://v:{SECRET}@g\n")
        await app.notice_disk()
        await app.press("1gd")
        assert "Done" in app.screen and "X erase" in app.screen


@pytest.mark.parametrize("key", ["+", "escape"])
async def test_an_enlarged_side_says_how_to_shrink_it(world, key):
    write(world.project_file, "- a\n")
    async with world.app() as app:
        await app.press("+")
        assert "+ shrink" in app.screen and "Private" not in app.screen
        await app.press(key)
        assert "+ shrink" not in app.screen and "Private" in app.screen


async def test_a_sign_is_drawn_without_the_mark_on_whose_width_terminals_disagree(world):
    write(world.project_file, "- ⚠\ufe0f Ask first.\n")
    async with world.app() as app:
        assert "⚠ Ask first." in app.screen


# All that a footer may call a command besides its own label. Add a word only if it is the same thing to a user.
OTHER_LABELS = {
    Command.APPLY: "keep, share",
    Command.APPLY_ALL: "accept group, apply group, fix group, keep group",
    Command.DISCARD_ALL: "clear it",
    Command.COPY: "copy the command",
    Command.ALL_INBOXES: "this project",
    Command.DELETE: "delete, discard, revert, take off the list, throw it away",
    Command.FOR_GOOD: "delete without undo, erase",
    Command.EDIT: "rename, reword",
    Command.EDIT_FILE: "code",
    Command.ENLARGE: "shrink",
    Command.MOVE: "merge, move",
    Command.SEARCH: "type",
    Command.NEXT_AGENT: "ask",
    Command.MARK: "select",
    Command.RANGE: "select all",
    Command.CONFIRM: "go on editing, replace, save, send",
    Command.UNDO: "undo this",
    Command.REDO: "redo this",
    Command.DOWN: "next place, scroll, to the hits",
    Command.OPEN: "choose, facts, fold, go, go on, go to, go to it, link, open, places, unfold",
    Command.BACK: "cancel, close, inbox, later, unmark",
    Command.FOLD: "outline, unfold",
    Command.NEXT_PANE: "all projects, this project",
}


def test_no_key_has_a_second_meaning():
    keys = [key for command in Command for key in command.keys]
    assert len(keys) == len(set(keys))
    found = defaultdict(set)
    for path in APP.rglob("*.py"):
        for command, label in labels_in(ast.parse(path.read_text("utf-8"))):
            found[command].add(label)
    assert dict(found) == {command: set(labels.split(", ")) for command, labels in OTHER_LABELS.items()}


def test_only_dialogs_that_follow_typing_read_keys_past_the_table():
    readers = {path.name for path in APP.rglob("*.py") if "event.key" in path.read_text("utf-8")}
    assert readers == {"keys.py", "field.py", "pickers.py", "editor.py", "copies.py"}


def labels_in(module):
    """Wherever a command stands beside words: in a hint, in a pair, or in a dictionary."""
    for node in ast.walk(module):
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
        else:
            parts = getattr(node, "args" if isinstance(node, ast.Call) else "elts", [])
            pairs = [(parts[0], parts[-1])] if parts else []
        for first, last in pairs:
            if isinstance(first, ast.Attribute) and ast.unparse(first.value) == "Command":
                words = (each.value for each in ast.walk(last) if isinstance(each, ast.Constant))
                yield from ((Command[first.attr], word.strip()) for word in words if word and isinstance(word, str))
