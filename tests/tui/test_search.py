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
    claude = write(world.claude_memory / "MEMORY.md", "# npm\n- npm four\n- Other.\n")
    async with world.app() as app:
        await app.press("/npm", "down", "space", "%", "bun", "enter", "y")
        assert read(world.project_file) == "- bun one\n- npm two\n- npm three\n"
        await app.press("gvG")
        assert "3 of 4 marked" in app.screen
        await app.press("dd")
    assert (read(world.project_file), read(claude)) == ("- bun one\n", "# npm\n- Other.\n")


async def test_hits_take_the_usual_verbs_with_the_users_keys(world):
    write(world.home / ".config/memdeck/config.yaml", "keys:\n  delete: f2 t\n")
    write(world.project_file, "- Other.\n- Redeem one\n- Deemed two\n")
    claude = write(world.claude_memory / "MEMORY.md", "- Deemster three\n")
    before = world.disk()
    async with world.app((80, 24)) as app:
        await app.press("space", "/deem t", "backspace", "f2", "ctrl+d")
        assert world.disk() == before and "↓ to the hits" in app.screen
        await app.press("down")
        assert "f2 delete" in app.screen and "/ type" in app.screen
        await app.press("t")
        assert read(world.project_file) == "- Other.\n- Deemed two\n"
        await app.press("KW")
        assert "Why is this here?" in app.screen and "Deemed two" in app.screen
        await app.press("escape", "m", "global", "enter")
        assert (read(world.global_file), read(world.project_file)) == ("- Deemed two\n", "- Other.\n")
        await app.press("Ge", "!", "enter")
        assert read(claude) == "- Deemster three!\n"
        await app.press("uuuu", "/", "end", "td")
        assert app.app.screen.field.value == "deem td"
        await app.press("escape")
        assert "1 marked" in app.screen
    assert world.disk() == before


async def test_waiting_changes_are_decided_among_the_hits(world):
    write(world.index, "- Port 0.\n")
    world.propose("- Port 0.\n- Port 1.\n- Other.\n- Port 2.\n- Port 3.\n")
    async with world.app() as app:
        await app.press("/port", "down", "space", "space", "d")
        assert "one kind at a time" in app.said
        await app.press("escape", "space", "space", "a")
        assert read(world.index) == "- Port 0.\n- Port 2.\n- Port 3.\n"
        await app.press("G")
        assert "+ - Port 1." in app.screen
        await app.press("d")
    assert world.changes() == [("add", "Other.")]


async def test_a_verb_leaves_another_projects_hit_alone(world):
    write(world.project_file, "- Near.\n")
    world.other_project("web", "- Far.\n")
    before = world.disk()
    async with world.app() as app:
        await app.press("/far", "tab")
        await app.press("down", "d")
        assert "another project" in app.said
    assert world.disk() == before


async def test_search_and_its_replacement_are_limited_to_the_cursors_file_or_section(world):
    text = "# Shop\n## A\n- npm a\n### Below\n- npm below\n## B\n- npm b\n"
    write(world.project_file, text)
    write(world.index, "- npm private\n")
    async with world.app((80, 24)) as app:

        def hits():
            return [hit.title for hit in app.app.screen.body.items]

        await app.press("/npm")
        assert len(hits()) == 4 and "shift+tab this file" in app.screen
        await app.press("shift+tab")
        assert hits() == ["npm a", "npm below", "npm b"] and "shift+tab this section" in app.screen
        await app.press("shift+tab")
        assert hits() == ["npm a", "npm below"] and "Search project GEMINI.md › A" in app.screen
        await app.press("down", "%", "bun", "enter", "y")
        assert read(world.project_file) == text.replace("npm", "bun", 2)
        await app.press("tab")
        assert hits() == ["npm b", "npm private"]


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
        await app.press("vy")
    assert not any("npm" in read(path) for path in (world.project_file, linked, other))


async def test_replace_offers_other_cases_and_own_skills_unselected(world):
    write(world.project_file, "- npm one\n- NPM two\n")
    skill = write(world.project / ".gemini/skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\nNpm three.\n")
    async with world.app((80, 24)) as app:
        await app.press("%npm", "enter", "bun", "enter")
        assert "1 of 3 hits" in app.screen and "it is a skill, in another letter case" in app.screen
        await app.press("j", "space", "space", "y")
    assert read(world.project_file) == "- bun one\n- BUN two\n" and read(skill).endswith("\nBun three.\n")


async def test_a_hit_in_an_absent_agents_file_offers_only_what_works_there(world):
    write(world.project_file, "- Deploy on Monday.\n")
    write(world.project / "web/QWEN.md", "- Deploy on Friday.\n\n## Deploy notes\n\n- a\n")
    async with world.app() as app:

        def offered():
            return {"go", "delete", "edit", "move"} & set(app.screen.splitlines()[-1].split())

        await app.press("/friday")
        assert "QWEN.md" in app.screen and offered() == set()
        await app.press("escape", "/deploy", "down")
        assert offered() == {"go", "delete", "edit", "move"}
        await app.press("j")
        assert offered() == {"delete", "edit"}
        await app.press("j")
        assert offered() == {"delete"}


async def test_hits_are_deleted_without_undo(world):
    write(world.project_file, "- Plum one.\n- Stays.\n- Plum for two.\n- Three plums ripen.\n")
    async with world.app() as app:
        await app.press("/plum", "down", "X", "enter")
        await app.press("y")
        assert read(world.project_file) == "- Stays.\n- Plum for two.\n- Three plums ripen.\n"
        await app.press("vGX", "enter")
        await app.press("y")
    assert read(world.project_file) == "- Stays.\n" and world.json("history") == []
