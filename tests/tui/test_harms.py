"""A harm is previewed before anything is written. A notice comes with the result."""

from world import SECRET, read, write


async def test_a_harm_is_previewed_and_can_be_declined_or_confirmed(world):
    fact = f"- Connect to postgres://app:{SECRET}@db/app\n"
    write(world.project_file, "- Ours.\n")
    world.commit()
    write(world.index, fact)
    before = world.disk()
    async with world.app() as app:
        await app.press("4", "enter", "m", "project", "enter")
        assert "A secret would enter GEMINI.md" in app.screen and SECRET not in app.screen
        assert world.disk() == before
        await app.press("escape")
        assert "A secret would enter" not in app.screen and world.disk() == before
        await app.press("m", "project", "enter", "y")
    assert (read(world.project_file), read(world.index)) == (f"- Ours.\n{fact}", "")


async def test_that_private_text_enters_git_is_said_without_a_question(world):
    write(world.project_file, "- Ours.\n")
    world.commit()
    write(world.index, "- Mine.\n")
    async with world.app() as app:
        await app.press("4", "enter", "m", "project", "enter")
        assert (read(world.project_file), read(world.index)) == ("- Ours.\n- Mine.\n", "")
        assert "Private text enters git" in app.screen and "y yes" not in app.screen
