"""Origins, use, the audit and what is forgotten, in the app."""

import os
import re

from chats import GeminiChat
from driver import driving
from world import PATCH, TOKEN, read, write

from memdeck._demo import build


async def test_a_fact_shows_its_origin_and_one_key_its_chat(world):
    chat = GeminiChat(world).says(f"We use [b]pnpm[/], {TOKEN}").message("gemini", content="Shall I save that?")
    chat.says("yes please").adds(world.index, "- Use pnpm.")
    write(world.index, "- Use pnpm.\n- By hand.\n")
    async with world.app() as app:
        assert "by Gemini CLI, after “yes please”" in app.screen and "Before that: “We use [b]pnpm[/]" in app.screen
        await app.press("W")
        assert "Shall I save that?" in app.screen and "--resume" in app.screen and TOKEN not in app.screen
        await app.press("y", "escape", "j")
        assert app.app.clipboard.endswith(f"gemini --resume {chat.id}") and "Origin unknown" in app.screen


async def test_a_write_made_while_the_app_is_open_has_its_origin_in_the_inbox(world):
    chat = GeminiChat(world).adds(world.index, "- First.")
    async with world.app() as app:
        chat.says("Note the port.").adds(world.index, "- Port 1.")
        await app.notice_disk()
        await app.press("1")
        assert "written without asking" in app.screen and "after “Note the port.”" in app.screen


async def test_notes_show_their_use(world):
    write(world.index, "- [a](a.md)\n- [b](b.md)\n")
    GeminiChat(world, days_ago=2.5).reads(write(world.memory / "a.md", "x"))
    write(world.memory / "b.md", "y")
    async with world.app() as app:
        await app.press("4j")
        assert re.search(r"a\.md +read 2d ago", app.screen) and "Read 1 time, last 2 days ago." in app.screen
        await app.press("j")
        assert "No read since" in app.screen


async def test_an_audit_goes_through_facts_and_notes_and_survives_a_restart(world):
    write(world.project_file, "## A\n- One.\n- Two.\n## B\n- Frozen until 2020-01-01.\n- Three.\n- Four.\n")
    write(world.index, "- [n](n.md)\n")
    os.utime(write(world.memory / "n.md", "- In a note.\n- Also.\n"), (1, 1))
    async with world.app((80, 24)) as app:
        await app.press("i")
        assert "▌• Frozen until" in app.screen and "has passed" in app.screen and "1 of 7" in app.screen
        await app.press("d")
        assert "the whole note" in app.screen
        await app.press("u")
        assert "▌• Frozen until" in app.screen
        await app.press("daA")
        assert "▌• Three." in app.screen
        await app.press("e", " Now.", "enter")
        assert "▌• Three. Now." in app.screen
        await app.press("a")
    assert [fact["text"] for fact in world.json("audit", "list")] == ["Four.", "[n](n.md)"]
    async with world.app() as app:
        assert "2 to audit" in app.screen
        await app.press("i")
        await app.press("m", "global", "enter", "aa")
        assert "Every fact here is kept" in app.screen and read(world.global_file) == "- Four.\n"


async def test_a_first_visit_offers_the_audit(world):
    write(world.project_file, "".join(f"- Fact {n}.\n" for n in range(300)))
    async with world.app() as app:
        assert "`i` starts an audit" in app.said
        await app.press("i")
        await app.press("a")
    async with world.app() as app:
        assert app.said == ""


async def test_one_key_discards_what_was_discarded_before_and_the_list_can_be_cleared(world):
    world.propose("- One.\n- Two.\n", write(world.index, ""))
    world.run("inbox", "discard", PATCH)
    world.propose("- One.\n- New.\n- Two.\n")
    async with world.app() as app:
        assert "You discarded this on" in app.screen and "C discard repeats" in app.screen
        await app.press("CC")
        assert world.changes() == [("add", "New.")]
        await app.press("Fd")
        assert len(world.json("forgotten", "list")) == 1
        await app.press("D")
    assert world.json("forgotten", "list") == []


async def test_the_demo_shows_origins_and_has_an_audit_to_do(tmp_path):
    async with driving(build(tmp_path.resolve()), (120, 40)) as app:
        assert "A guess at" in app.screen and "“Staging moved" in app.screen
        await app.press("4", "enter", "jj")
        assert "Saved on" in app.screen
        await app.press("i")
        assert re.search(r"Audit · 1 of \d\d", app.screen)
