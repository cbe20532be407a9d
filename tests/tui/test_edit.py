"""Editing and adding, in the built-in editor and an outside one."""

import contextlib
import sys
import tempfile

import pytest
from world import SECRET, read, write

from memdeck._tui.flows.outside_editor import editor_command


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
async def test_edit_and_add_keep_every_other_byte(world, encoding):
    write(world.project_file, "* café\r\n   wrapped  \n* b\r\n* c".encode(encoding))
    async with world.app() as app:
        await app.press("je", "é", "enter", *["y"] * (encoding == "cp1252"), "n", "new", "enter")
        assert "▌• new" in app.screen
    assert world.project_file.read_bytes() == "* café\r\n   wrapped  \n* bé\r\n* new\r\n* c".encode(encoding)


async def test_text_that_the_encoding_cannot_hold_offers_to_convert(world):
    write(world.project_file, "- café\n".encode("cp1252"))
    async with world.app() as app:
        await app.press("e", "日", "enter")
        assert "cannot hold" in app.screen
        await app.press("escape")
        assert world.project_file.read_bytes() == b"- caf\xe9\n"
        await app.press("enter", "y")
    assert read(world.project_file) == "- café日\n"


async def test_an_empty_tier_is_started_from_its_pane(world):
    async with world.app() as app:
        await app.press("4")
        assert "`n` adds the first fact" in app.screen
        await app.press("n", "First.", "enter")
    assert read(world.index) == "# Project Memory\n- First.\n"


@pytest.mark.parametrize(
    ("meanwhile", "keys", "result"),
    [("- z\n- a\n", "", "- z\n- a typed\n"), ("- z\n", "y", "- z\n- a typed\n"), (None, "y", "- a typed\n")],
)
async def test_typed_text_survives_a_file_that_changes_or_vanishes(world, meanwhile, keys, result):
    write(world.project_file, "- a\n")
    async with world.app() as app:
        await app.press("e", " typed")
        write(world.project_file, meanwhile) if meanwhile else world.project_file.unlink()
        await app.press("enter", keys)
    assert read(world.project_file) == result


async def test_a_failed_save_keeps_the_editor_and_leaving_asks(world):
    write(world.project_file, "- a\n").chmod(0o444)
    async with world.app() as app:
        await app.press("e", " typed", "enter")
        assert "read-only" in app.screen and "a typed" in app.screen
        await app.press("escape", "escape")
        world.project_file.chmod(0o644)
        await app.press("enter")
    assert read(world.project_file) == "- a typed\n"


async def test_the_built_in_editor_merges_and_keeps_odd_lines(world):
    write(world.project_file, "- a\r\n- b\u2028\x1b\n- c\r\n")
    async with world.app() as app:
        await app.press("E", "end", "!")
        write(world.project_file, read(world.project_file) + "- theirs\r\n")
        await app.press("ctrl+s", "y")
    assert read(world.project_file) == "- a!\r\n- b\u2028\x1b\n- c\r\n- theirs\r\n"


@pytest.mark.parametrize(("status", "result"), [(0, "- a\n- b\n"), (3, "- a\n")])
async def test_an_outside_editor_works_on_a_copy(world, monkeypatch, status, result):
    monkeypatch.setattr(tempfile, "tempdir", str(world.root))
    write(world.project_file, "- a\n")
    world.variables["VISUAL"] = (
        f"{sys.executable} -c \"import sys; open(sys.argv[1], 'ab', 0).write(b'- b\\n'); sys.exit({status})\""
    )
    async with world.app() as app:
        app.app.suspend = contextlib.nullcontext  # There is no terminal to hand over.
        await app.press("E")
    assert read(world.project_file) == result
    assert [read(copy) for copy in world.root.glob("memdeck-*/*")] == ["- a\n- b\n"] * bool(status)


@pytest.mark.parametrize(
    ("editor", "words"),
    [("vim", ["+5", "a b.md"]), ("code -w", ["-w", "--goto", "a b.md:5"]), ("unknown", ["a b.md"])],
)
def test_the_editor_is_told_the_line(editor, words):
    assert editor_command(editor, "a b.md", 4)[1:] == words


async def test_an_edit_keeps_a_secret_masked_a_fence_closed_and_one_marker(world):
    write(world.project_file, f"- db://u:{SECRET}@h\n\n```\nx\n```\n\n- after\n")
    async with world.app() as app:
        await app.press("e", "home", "- Use ")
        assert SECRET not in app.screen
        await app.press("enter", "je", *["backspace"] * 4, "y", "enter")
    assert read(world.project_file) == f"- Use db://u:{SECRET}@h\n\n```\nxy\n```\n\n- after\n"


async def test_rewording_offers_the_other_copies(world):
    for path in (world.project_file, world.global_file, world.index):
        write(path, "- Use pnpm\n")
    async with world.app() as app:
        await app.press("e", " 9", "enter")
        assert "3 of 3 selected" in app.screen
        await app.press("escape")
        assert "Use pnpm 9" in app.screen
        await app.press("enter", "G", "space", "enter")
    assert [read(path) for path in (world.project_file, world.global_file, world.index)] == [
        "- Use pnpm 9\n",
        "- Use pnpm 9\n",
        "- Use pnpm\n",
    ]
