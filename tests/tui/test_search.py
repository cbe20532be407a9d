"""Searching, and replacing a word."""

from world import GUIDE, read, write


async def test_search_goes_to_a_fact_of_any_agent_or_project_and_typing_is_never_a_command(world):
    write(world.project_file, "- a\n")
    write(world.claude_memory / "MEMORY.md", "- x\n- Add the dash.\n")
    world.other_project("web", "- Far away dash.\n")
    before = world.disk()
    async with world.app() as app:
        await app.press("/dash add", "enter")
        assert "[Claude Code]" in app.screen and "▌• Add the dash." in app.screen
        await app.press("/far", "tab")
        await app.press("enter")
        assert "▌• Far away dash." in app.screen
    assert world.disk() == before


async def test_search_matches_what_is_on_screen_and_keeps_its_query(world):
    write(world.project_file, GUIDE)
    write(world.index, "## Places\n- **Location**: the attic\n")
    async with world.app() as app:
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
