"""The help, and keys that the user binds."""

import pytest
from world import SECRET, read, write

from memdeck._tui.keys import Command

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
        await app.press("XXy")
        assert "Inbox (1)" in app.screen
    assert read(world.index) == "- a\n- b\n"
    assert not any(SECRET.encode() in path.read_bytes() for path in world.state.rglob("*") if path.is_file())
