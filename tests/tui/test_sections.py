"""Outlines, sections, links and notes."""

import os
import re

import pytest
from world import GUIDE, read, write


@pytest.fixture
def guide(world):
    write(world.project_file, GUIDE)
    return world


async def test_the_outline_unfolds_and_the_title_says_where_you_are(guide):
    async with guide.app() as app:
        await app.press("}j")
        assert "GEMINI.md › Server › Routing" in app.screen
        await app.press("{o")
        assert "Limit first" not in app.screen and "▸ 2 facts" in app.screen
        await app.press("o3o")
        assert "▸ Server" in app.screen and "· Routing" not in app.screen
        await app.press("joj")
        assert "▌    · Routing" in app.screen and "Limit first" in app.screen


async def test_a_section_is_renamed_added_reordered_and_deleted(guide):
    async with guide.app() as app:
        await app.press("}e", "Paths", "enter")
        assert read(guide.project_file) == GUIDE.replace("Routing", "Paths")
        await app.press("u}K")
        assert re.findall("## (.*)", read(guide.project_file)) == ["Style", "Server", "Routing"]
        await app.press("n", "## Tests", "enter")
        assert re.findall("## (.*)", read(guide.project_file)) == ["Style", "Tests", "Server", "Routing"]
        await app.press("}d")
        assert "The section “Server”, with 3 facts" in app.screen
        await app.press("d")
    assert read(guide.project_file).strip() == "# Shop\n\n## Style\n\n- Tabs.\n\n## Tests"


async def test_a_move_asks_under_which_heading(guide):
    write(guide.global_file, "## One\n\n- a\n\n## Two\n\n- b\n")
    async with guide.app() as app:
        await app.press("}m", "global", "enter", "one", "enter")
    assert read(guide.global_file) == "## One\n\n- a\n\n### Routing\n\n- Limit first.\n- Then route.\n\n## Two\n\n- b\n"


async def test_a_range_is_deleted_and_its_empty_heading_is_offered(guide):
    async with guide.app() as app:
        await app.press("jjvjd")
        assert "The section “Routing”" in app.screen and "2 of 3 selected" in app.screen
        await app.press("G", "space", "d")
    assert read(guide.project_file) == "# Shop\n\n## Server\n\n- Fast.\n\n## Style\n\n- Tabs.\n"


async def test_enter_opens_a_link_and_the_startup_text_can_be_searched(world):
    write(world.project_file, "- See [the guide](docs/g.md#later).\n" + "".join(f"- n{n}\n" for n in range(99)))
    write(world.project / "docs/g.md", "- First.\n\n## Later\n\n- Second.\n")
    async with world.app() as app:
        assert "• See the guide." in app.screen
        await app.press("enter")
        assert "▌## Later" in app.screen
        await app.press("s")
        assert "n77" not in app.screen
        await app.press("/n77", "enter")
        assert "n77" in app.screen and "at startup" in app.screen


async def test_a_table_is_drawn_as_columns(world):
    write(world.project_file, "| Route | Limit |\n|---|---|\n| `/login` | 5 |\n| /a | **120** a \\| b |\n")
    async with world.app() as app:
        rows = [line for line in app.screen.split("\n") if re.search("Limit|/login|120", line)]
        assert len({row.rindex("│") for row in rows}) == 1 and "120 a | b" in rows[2]


async def test_notes_are_sorted_renamed_and_merged_several_at_once(world):
    write(world.index, "- [a](a.md)\n- [b](b.md)\n- [c](c.md)\n")
    for name, text in {"a": "- One.\n", "b": "- Two, which is the longest.\n", "c": "- Three.\n"}.items():
        write(world.memory / f"{name}.md", text)
    os.utime(world.memory / "c.md", (0, 0))
    async with world.app() as app:
        await app.press("4")
        await app.choose("sort")
        assert re.findall(r"◐ (\w)\.md", app.screen)[0] == "b"
        await app.choose("sort")
        assert re.findall(r"◐ (\w)\.md", app.screen)[0] == "c"
        await app.choose("sort")
        await app.press("j")
        await app.choose("rename")
        await app.press("all", "enter", "j", "space", "space", "m", "enter")
    assert read(world.memory / "all.md") == "- One.\n- Two, which is the longest.\n- Three.\n"
    assert sorted(path.name for path in world.memory.iterdir()) == ["MEMORY.md", "all.md"]
