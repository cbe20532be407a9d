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


async def test_the_facts_that_twins_repeat_are_one_row_whose_fix_is_share(world):
    (world.home / ".copilot").mkdir()
    facts = "- Build with make.\n- Keep modules small.\n- Pin dependencies.\n"
    write(world.project / "AGENTS.md", f"# Agents\n\n{facts}")
    write(world.project / "CLAUDE.md", f"# Claude\n\n{facts}")
    assert len(world.findings("duplicate")) == 6
    async with world.app((160, 40)) as app:
        await app.press("c")
        assert "repeat 3 facts" in app.screen and "a share" in app.screen and "×2" not in app.screen
        await app.press("d")
        assert world.findings("duplicate") == []
        await app.press("u", "a", "y")
    assert world.findings("duplicate") == [] and read(world.project / "AGENTS.md").endswith(facts)
    assert read(world.project / ".claude/CLAUDE.md") == "@../AGENTS.md\n"


async def test_a_fix_that_leaves_other_agents_copies_says_so(world):
    for name in (".claude", ".qwen"):
        (world.home / name).mkdir()
    for name in ("AGENTS.md", "QWEN.md", "GEMINI.md"):
        write(world.project / name, "- Use pnpm for installs.\n")
    async with world.app((160, 40)) as app:
        await app.press("c")
        assert "keep this copy, delete it from QWEN.md, and" in app.screen and "this copy only" not in app.screen
        await app.press("a")
        assert "it stays in GEMINI.md" in app.screen and "this copy only" not in app.screen
