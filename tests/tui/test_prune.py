"""Deleting facts, notes and secrets."""

from world import SECRET, read, write


async def test_the_delete_dialog_selects_only_what_is_safe(world):
    write(world.project_file, "- Use pnpm.\n- a\n")
    write(world.global_file, "- use pnpm\n")
    write(world.index, "- Use pnpm.\n  - Version 9.\n- Never use pnpm.\n")
    other = world.other_project("web", "- Use pnpm.\n") / "MEMORY.md"
    before = world.disk()
    async with world.app() as app:
        await app.press("d")
        assert all(
            said in app.screen for said in ("has 1 other child", "another project", "related", "2 of 5 selected")
        )
        await app.press("d")
        assert (read(world.project_file), read(world.global_file)) == ("- a\n", "")
        assert {path for path, state in world.disk().items() if before[path] != state} == {
            world.project_file,
            world.global_file,
        }
        await app.press("ug", "djj", "space", "G", "space", "y")
        assert (read(world.index), read(other)) == ("- Never use pnpm.\n", "")
        await app.press("u")
    assert world.disk() == before


async def test_a_note_and_its_pointer_are_deleted_together(world):
    write(world.index, "- [Deploy](deploy.md)\n- a\n")
    note = write(world.memory / "deploy.md", "x\n")
    async with world.app() as app:
        await app.press("4jdd")
        assert (read(world.index), note.exists()) == ("- a\n", False)
        await app.press("u4g", "enter", "gdd")
        assert "would not get “x”" in app.screen  # The note stays, and nothing leads to it any more.
        await app.press("y")
        assert (read(world.index), note.exists()) == ("- a\n", True)
        await app.press("ugdj", "space", "d")
        assert (read(world.index), note.exists()) == ("- a\n", False)


async def test_a_secret_is_masked_until_revealed_and_can_go_without_undo(world):
    write(world.project_file, f"- Connect to postgres://app:{SECRET}@db/app\n")
    async with world.app() as app:
        for keys in ("s", "c", "/postgres", "d", "m"):
            await app.press(keys)
            assert SECRET not in app.screen
            await app.press("escape")
        await app.press("*")
        assert SECRET in app.screen
        await app.press("dX")
        await app.press("y")
        assert "transcripts" in app.said
    assert not [path for path in world.root.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]


async def test_a_mark_is_on_one_fact_and_never_acts_unseen(world):
    write(world.project_file, "# Web\n- Run tests.\n# Api\n- Run tests.\n- Alone.\n")
    write(world.index, "- other\n")
    async with world.app((80, 24)) as app:
        await app.press("jj", "space", "m", "global", "enter")
        assert (read(world.project_file), read(world.global_file)) == (
            "# Web\n- Run tests.\n# Api\n- Alone.\n",
            "- Run tests.\n",
        )
        await app.press("G", "space", "4", "enter", "d")
        assert (
            "1 marked" in app.screen and "[x] project GEMINI.md:4" in app.screen and "Alone" in read(world.project_file)
        )


async def test_the_preview_of_a_long_fact_says_without_undo_and_flags_no_good_news(world):
    write(world.project_file, f"- {'Words that go on. ' * 9}\n")
    async with world.app((80, 24)) as app:
        await app.press("X")
        assert "enter delete 1 " in app.screen
        await app.press("enter")
        assert "Without undo: Delete" in app.screen and "┃ These exact words are in none" in app.screen


async def test_a_yes_typed_before_the_preview_confirms_nothing_that_has_no_undo(world):
    write(world.project_file, "- One.\n- Two.\n")
    async with world.app() as app:
        await app.press("XyyX")
        assert "Without undo: Delete" in app.screen and read(world.project_file) == "- One.\n- Two.\n"
        await app.press("y")
        await app.press("d", ":", "clear history", "enter", "y")
        assert "Empty the history?" in app.screen and read(world.project_file) == ""
        await app.press("escape", "u")
    assert read(world.project_file) == "- Two.\n"


async def test_each_list_that_would_lose_its_lead_in_is_named(world):
    write(world.project_file, "**In staging:**\n\n- Push.\n- Tag.\n\n**On Fridays:**\n\n- Wait.\n")
    async with world.app() as app:
        await app.press("space", "j", "j", "space", "d", "d")
        assert "“Push.” stays, without" in app.screen and "“Wait.” stays, without" in app.screen
        assert "“Tag.” stays" not in app.screen


async def test_a_lead_in_is_deleted_after_a_warning_and_is_forgotten_unless_it_is_a_label(world):
    lead_in = "Fix the cause of a warning. When lint issues are found:"
    write(world.project_file, f"{lead_in}\n\n- Read them.\n\n**How to apply:**\n\n- Slowly.\n")
    async with world.app() as app:
        await app.press("d")
        assert "stays, without its lead-in" in app.screen and lead_in in read(world.project_file)
        await app.press("y")
    world.run("forget", "How to apply:", "--yes")
    assert [entry["text"] for entry in world.json("forgotten", "list")] == [lead_in]
    write(world.index, f"{lead_in}\n\n- Read them.\n")
    assert len(world.findings("came-back")) == 1
