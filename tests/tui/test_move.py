"""Moving facts and notes to another tier, file or project."""

import re

import pytest
from world import read, write

TOOLS = "<!-- BEGIN:tool -->\n## Tool\n- t\n<!-- END:tool -->\n"


async def test_a_fact_moves_to_another_tier_or_into_a_new_note(world):
    write(world.project_file, "1. Steps\n   - Tag.\n2. b\n")
    write(world.global_file, "* x\n")
    before = world.disk()
    async with world.app() as app:
        await app.press("m", "global", "enter")
        assert (read(world.project_file), read(world.global_file)) == ("2. b\n", "* x\n* Steps\n  - Tag.\n")
        await app.press("m", "new note", "enter", "later", "enter")
        assert read(world.memory / "later.md") == "# Later\n\n2. b\n"
        assert read(world.index) == f"# Project Memory\n- See {world.memory / 'later.md'} for later notes.\n"
        await app.press("uu")
    assert world.disk() == before


async def test_the_memory_of_a_gone_project_moves_to_another(world):
    write(world.index, "- here\n")
    old = world.other_project("old")
    write(old / "MEMORY.md", f"# Project Memory\n- fact\n- See {old}/a.md for a.\n- [B](b.md)\n")
    write(old / "a.md", "a\n")
    write(old / "b.md", "b\n")
    (world.root / "work/old").rmdir()
    async with world.app() as app:
        await app.press("p", "work/old")
        assert "folder is gone" in app.screen
        await app.press("enter", "4jm", "another", "enter", "enter")
        assert read(world.index) == f"- here\n- See {world.memory / 'a.md'} for a.\n"
        await app.press("gm", "another", "enter", "enter", "y")
    assert read(world.index) == f"- here\n- See {world.memory / 'a.md'} for a.\n- fact\n- [B](b.md)\n"
    assert (sorted(path.name for path in world.memory.iterdir()), list(old.iterdir())) == (
        ["MEMORY.md", "a.md", "b.md"],
        [],
    )


async def test_an_index_line_moves_with_its_note_and_keeps_its_words(world):
    write(world.index, "- Never on Fridays; see [deploy](deploy.md).\n")
    note = write(world.memory / "deploy.md", "- Step A.\n")
    async with world.app() as app:
        await app.press("m")
        assert "Move deploy.md and its pointer to" in app.screen
        await app.press("project", "enter", "y")
    assert (read(world.project_file), read(world.index)) == ("- Never on Fridays; see deploy.\n- Step A.\n", "")
    assert not note.exists()


async def test_a_fact_that_projects_share_is_made_global(world):
    write(world.index, "- Use pnpm.\n- Ours.\n")
    other = world.other_project("web", "- Use pnpm.\n") / "MEMORY.md"
    async with world.app() as app:
        await app.choose("make global")
        await app.press("m")
    assert (read(world.global_file), read(world.index), read(other)) == ("- Use pnpm.\n", "- Ours.\n", "")


@pytest.mark.parametrize(
    ("there", "result"),
    [
        ("# G\n## Style\n- x\n## tests\n- y\n## Z\n", "# G\n## Style\n- x\n## tests\n- y\n- a\n## Z\n"),
        ("- a\n## One\n## Two\n", "- a\n## One\n## Two\n"),
        (f"## One\n- x\n\n{TOOLS}", f"## One\n- x\n- a\n\n{TOOLS}"),
    ],
)
async def test_no_heading_is_asked_for_where_there_is_one_sensible_place(world, there, result):
    write(world.project_file, "## Tests\n- a\n- b\n")
    write(world.global_file, there)
    async with world.app() as app:
        await app.press("m", "global", "enter")
    assert (read(world.global_file), read(world.project_file)) == (result, "## Tests\n- b\n")


async def test_within_its_file_a_fact_is_offered_only_other_headings(world):
    write(world.project_file, "# T\n## A\n- a\n## B\n- b\n")
    async with world.app() as app:
        await app.press("m", "project", "enter")
        assert read(world.project_file) == "# T\n## A\n## B\n- b\n- a\n"
        write(world.project_file, "## A\n- a\n## B\n## C\n")
        await app.notice_disk()
        await app.press("m", "project", "enter")
        assert [app.app.screen.line(at).text for at in app.app.screen.body.items] == ["B", "C"]


async def test_a_section_goes_back_to_its_pointer_without_a_question(world):
    text = "# T\n\n## A\n\n- a\n\n## B\n\n- b\n\n## C\n\n- c\n"
    write(world.project_file, text)
    world.run("section", "move", "GEMINI.md", "B", "--to", "docs/b.md")
    async with world.app() as app:
        await app.press("/b", "down")
        hits = app.app.screen.body.items
        await app.press("j" * next(at for at, hit in enumerate(hits) if hit.path.name == "b.md"))
        await app.press("m", "project", "enter")
    assert read(world.project_file) == text


async def test_a_tiny_saving_has_no_percentage(world):
    write(world.project_file, "- Tiny.\n  - Child.\n" + "".join(f"- Filler number {n}.\n" for n in range(400)))
    async with world.app() as app:
        await app.press("dX")
        assert re.search(r"Saves ~\d tokens \(est\.\) at every start\.", app.screen)
