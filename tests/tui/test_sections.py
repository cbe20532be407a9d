"""The app as an editor for long memory: outlines, the budget, search and replace, notes."""

import os
import re

import pytest
from world import read, write

from memdeck._tui.flows.external import editor_command

GUIDE = "# Shop\n\n## Server\n\n- Fast.\n\n### Routing\n\n- Limit first.\n- Then route.\n\n## Style\n\n- Tabs.\n"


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


async def test_the_budget_falls_as_a_section_is_loaded_later(world):
    write(world.project_file, GUIDE + "\n## Big\n\n" + "".join(f"- Rule number {n}.\n" for n in range(200)))
    before = world.disk()
    async with world.app((80, 24)) as app:
        await app.press("bL", "enter", "enter")
        assert re.search(r"Saves ~\d+ tokens", app.screen)
        await app.press("y")
        assert re.search(r"\d+ less \(9\d%\)", app.screen) and "number 199" in read(world.project / "docs/big.md")
        await app.press("u")
    assert world.disk() == before


async def test_the_gauge_shows_before_anything_is_lost(world):
    write(world.claude_memory / "MEMORY.md", "".join(f"- fact {n}\n" for n in range(195)))
    async with world.app((80, 24)) as app:
        assert "195/200 lines before" in app.screen and re.search(r"MEMORY.md +195/200 +\d", app.screen)


async def test_search_matches_what_is_on_screen_and_keeps_its_query(guide):
    write(guide.index, "## Places\n- **Location**: the attic\n")
    async with guide.app() as app:
        await app.press("/Location: the")
        assert "MEMORY.md › Places" in app.screen
        await app.press("tab", "enter", "/")
        assert "Search all projects" in app.screen and app.app.screen.field.value == "Location: the"
        await app.press("routing", "enter")
        assert "▌### Routing" in app.screen


async def test_marked_hits_are_deleted_or_replaced(world):
    write(world.project_file, "- npm one\n- npm two\n- npm three\n")
    async with world.app() as app:
        await app.press("/npm", "ctrl+t", "ctrl+r", "bun", "enter", "y")
        assert read(world.project_file) == "- bun one\n- npm two\n- npm three\n"
        await app.press("ctrl+a", "ctrl+d", "d")
    assert read(world.project_file) == "- bun one\n"


async def test_replace_shows_each_hit_and_leaves_some_out(world):
    write(world.project_file, "- npm one\n- npm two, see [g](g.md)\n")
    linked = write(world.project / "g.md", "- npm three\n")
    other = world.other_project("web", "- npm\n") / "MEMORY.md"
    async with world.app((80, 24)) as app:
        await app.press("%npm", "enter", "bun", "enter")
        assert "+ - bun one" in app.screen and "2 of 3 hits" in app.screen
        await app.press("space", "y")
        assert read(world.project_file) == "- npm one\n- bun two, see [g](g.md)\n" and "npm" in read(linked)
        await app.press("%npm", "enter", "bun", "enter", "tab")
        await app.press("Ay")
    assert not any("npm" in read(path) for path in (world.project_file, linked, other))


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
        await app.press("4S")
        assert re.findall(r"◐ (\w)\.md", app.screen)[0] == "b"
        await app.press("S")
        assert re.findall(r"◐ (\w)\.md", app.screen)[0] == "c"
        await app.press("SjN", "all", "enter", "j", "space", "space", "m", "enter")
    assert read(world.memory / "all.md") == "- One.\n- Two, which is the longest.\n- Three.\n"
    assert sorted(path.name for path in world.memory.iterdir()) == ["MEMORY.md", "all.md"]


async def test_it_opens_on_the_agent_with_something_waiting_else_with_the_most_memory(world):
    write(world.project_file, "- a\n")
    write(world.project / "CLAUDE.md", "- Much more than that.\n")
    (world.home / ".claude").mkdir()
    async with world.app() as app:
        assert "[Claude Code]" in app.screen
    world.propose("- b\n")
    async with world.app() as app:
        assert "[Gemini CLI]" in app.screen


async def test_a_change_is_written_over_the_fact_that_it_contradicts(world):
    write(world.index, "- Use playful emojis in docs.\n- Port 1.\n")
    world.propose("- Use playful emojis in docs.\n- Port 1.\n- Do not use emojis in docs.\n")
    async with world.app() as app:
        assert "≈ MEMORY.md:1 Use playful emojis" in app.screen
        await app.press("w")
        assert "- Use playful emojis in docs." in app.screen and "playful" in read(world.index)
        await app.press("w")
    assert read(world.index) == "- Do not use emojis in docs.\n- Port 1.\n" and world.json("inbox", "list") == []


@pytest.mark.parametrize(
    ("own", "others"),
    [
        ("- Port 1.\n", "**Commands:**\n- make\n"),
        ("- Port 1.\n", "- Use gron for JSON on the command line.\n"),
        ("**Command line:**\n\n- make\n", "- Port 1.\n"),
        ("**Command line**\n\n- make\n", "- Port 1.\n"),
        ("- Commands\n", "- Port 1.\n"),
    ],
)
async def test_a_label_a_chance_word_or_another_agents_fact_is_not_written_over(world, own, others):
    write(world.index, own)
    write(world.claude_memory / "tools.md", others)
    world.propose(own + "- Use jq for JSON on the command line.\n")
    before = world.disk()
    async with world.app() as app:
        await app.press("w")
        assert "close enough" in app.screen
    assert world.disk() == before


async def test_a_fact_that_projects_share_is_made_global(world):
    write(world.index, "- Use pnpm.\n- Ours.\n")
    other = world.other_project("web", "- Use pnpm.\n") / "MEMORY.md"
    async with world.app() as app:
        await app.press("MM")
    assert (read(world.global_file), read(world.index), read(other)) == ("- Use pnpm.\n", "- Ours.\n", "")


@pytest.mark.parametrize(
    ("editor", "words"),
    [("vim", ["+5", "a b.md"]), ("code -w", ["-w", "--goto", "a b.md:5"]), ("unknown", ["a b.md"])],
)
def test_the_editor_is_told_the_line(editor, words):
    assert editor_command(editor, "a b.md", 4)[1:] == words
