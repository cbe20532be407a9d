"""Where a fact came from, and how a note is used."""

import os
import re

from chats import GeminiChat
from driver import driving
from world import TOKEN, write

from memdeck._demo import build
from memdeck._tui.keys import Command

OLD = 20  # Days. What an agent saved more lately is in the inbox at the first look.


async def test_a_fact_shows_its_origin_and_one_key_its_chat(world):
    chat = (
        GeminiChat(world, days_ago=OLD)
        .says(f"We use [b]pnpm[/], {TOKEN}")
        .message("gemini", content="Shall I save that?")
    )
    chat.says("yes please").adds(world.index, "- Use pnpm.")
    write(world.index, "- Use pnpm.\n- By hand.\n")
    async with world.app() as app:
        assert "by Gemini CLI, after “yes please”" in app.screen and "Before that: “We use [b]pnpm[/]" in app.screen
        await app.press("W")
        assert "Shall I save that?" in app.screen and "--resume" in app.screen and TOKEN not in app.screen
        await app.press("ctrl+o", "escape", "j")
        assert app.app.clipboard.endswith(f"gemini --resume {chat.id}") and "Origin unknown" in app.screen


async def test_a_write_made_while_the_app_is_open_has_its_origin_in_the_inbox(world):
    chat = GeminiChat(world, days_ago=OLD).adds(world.index, "- First.")
    async with world.app() as app:
        chat.says("Note the port.").adds(world.index, "- Port 1.")
        await app.notice_disk()
        await app.press("1")
        assert "Saved without asking" in app.screen and "after “Note the port.”" in app.screen


async def test_notes_show_their_use(world):
    write(world.index, "- [a](a.md)\n- [b](b.md)\n")
    GeminiChat(world, days_ago=2.5).reads(write(world.memory / "a.md", "x"))
    write(world.memory / "b.md", "y")
    async with world.app() as app:
        await app.press("4j")
        assert re.search(r"a\.md +read 2d ago", app.screen) and "Read 1 time, last 2 days ago." in app.screen
        await app.press("j")
        assert "No read since" in app.screen


async def test_the_demo_shows_origins_and_has_an_audit_to_do(tmp_path):
    async with driving(build(tmp_path.resolve()), (120, 40)) as app:
        assert "A guess at" in app.screen and "“Staging moved" in app.screen
        await app.press("4", "enter", "jj")
        assert "Saved on" in app.screen
        await app.press("i")
        assert "1 Audit" in app.screen and "── Doubtful" in app.screen


async def test_an_origin_is_looked_up_for_a_click_and_never_for_drawing(world):
    GeminiChat(world, days_ago=OLD).says("Note the port.").adds(world.index, "- Port 1.")
    write(world.index, "- By hand.\n- Port 1.\n")
    async with world.app() as app:
        row = next(y for y, line in enumerate(app.screen.splitlines()) if "• Port 1." in line)
        app.app.main.body.move(Command.DOWN)
        app.app.main.update()
        assert app.app.background.idle.is_set()
        await app.pilot.click(offset=(80, row))
        await app.settle()
        assert "after “Note the port.”" in app.screen


async def test_the_advice_after_an_accept_leaves_the_next_origin_in_view(tmp_path):
    async with driving(build(tmp_path.resolve()), (80, 24)) as app:
        await app.press("1", "g", "j", "a")
        assert "/memory reload" in app.said and "reload" in app.screen
        assert "↩ Proposed on" in app.screen and "+ - Lint with Biome" in app.screen


async def test_each_change_of_the_demos_patches_has_an_origin(tmp_path):
    async with driving(build(tmp_path.resolve()), (120, 40)) as app:
        await app.press("1", "g")
        for title in ("Staging", "Lint", "Prices", "deploy.md", "Show a failing"):
            await app.press("j")
            assert re.search(f"▌. {title}", app.screen) and "↩ Proposed on" in app.screen


async def test_the_list_does_not_call_a_new_note_unread(world):
    write(world.index, "- [a](new.md)\n- [b](old.md)\n")
    write(world.memory / "new.md", "- a\n")
    os.utime(write(world.memory / "old.md", "- b\n"), (1e9, 1e9))
    GeminiChat(world, days_ago=3).says("Hello.")
    async with world.app((160, 40)) as app:
        await app.press("4")
        assert re.findall(r"◐ (\w+)\.md +no read since [\w ]+ ·", app.screen) == ["old"] and "◐ new.md" in app.screen
