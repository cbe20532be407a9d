"""One source for every agent, from the palette."""

from world import read, write


async def test_it_asks_which_fact_holds_and_shows_each_agent_before_and_after(world):
    write(world.project / "CLAUDE.md", "- The API is on port 8080.\n- Lint first.\n")
    write(world.project_file, "- The API is on port 9090.\n")
    before = world.disk()
    async with world.app((80, 24)) as app:
        await app.choose("share")
        assert "These disagree" in app.screen and "CLAUDE.md:1" in app.screen and "Both" in app.screen
        await app.press("escape")
        assert world.disk() == before
        await app.choose("share")
        await app.press("9090", "enter")
        assert "Share 2 project facts through AGENTS.md?" in app.screen
        assert "Gemini CLI        1 once, 2 not at all  2 once" in app.screen
        await app.press("y")
        assert read(world.project / "AGENTS.md") == "- The API is on port 9090.\n- Lint first.\n"
        await app.choose("share")
        assert "nothing to do" in app.said
        await app.press("u")
    assert world.disk() == before


async def test_with_global_files_too_it_asks_for_the_tier(world):
    write(world.project_file, "- Here.\n")
    write(world.global_file, "- Be brief.\n")
    claude = write(world.home / ".claude/CLAUDE.md", "- Answer in French.\n")
    async with world.app() as app:
        await app.choose("share")
        await app.press("global", "enter", "y")
    assert read(world.global_file) == "- Be brief.\n- Answer in French.\n" and read(claude) == "@~/.gemini/GEMINI.md\n"
