"""The findings screen."""

import pytest
from world import SECRET, read, write


async def test_a_problem_is_one_row_with_its_places_side_by_side(world):
    write(world.global_file, "- Staging is on port 8443.\n")
    write(world.index, "- Staging is on port 9443.\n- a\n")
    async with world.app((80, 24)) as app:
        await app.press("c")
        assert "Findings (1)" in app.screen and "2 places" in app.screen
        assert any("is on port 8443" in row and "is on port 9443" in row for row in app.screen.splitlines())
        await app.press("tab", "f")
        assert "Nothing looks stale" in app.screen
    assert (read(world.global_file), read(world.index)) == ("- Staging is on port 8443.\n", "- a\n")


async def test_the_screen_says_what_git_could_not_witness(world):
    write(world.project_file, "- Routes are in `src/routes.ts`.\n")
    world.commit()
    world.variables["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    async with world.app((80, 24)) as app:
        await app.press("c")
        assert "unchecked" in app.screen and "dubious" in app.screen


async def test_the_chosen_one_of_equal_copies_is_kept(world):
    files = [write(path, "- Be brief.\n") for path in (world.index, world.project_file)]
    async with world.app() as app:
        await app.press("c", "shift+tab")
        assert "2 of 2" in app.screen
        await app.press("f")
    assert [read(path) for path in files] == ["- Be brief.\n", ""]


async def test_rewording_one_count_leaves_the_others_in_view(world):
    write(world.project_file, "- The project has 180 tests.\n")
    write(world.index, "- Run all 210 tests.\n\n**Current status (as of April 2025):**\n- 150 tests passing\n")
    async with world.app() as app:
        await app.press("c")
        assert "3 places" in app.screen
        write(world.project_file, "- The project has many tests.\n")
        await app.notice_disk()
        assert "2 places" in app.screen


async def test_marked_findings_are_fixed_in_one_previewed_step(world):
    text = "- Ask @dana.\n- Ask @lee too.\n- [Gone](gone.md)\n"
    write(world.index, text)
    async with world.app() as app:
        await app.press("c", "space", "j", "space")
        assert "2 marked" in app.screen
        await app.press("f")
        assert "Fix 2 findings?" in app.screen and read(world.index) == text
        await app.press("y")
        assert read(world.index) == "- Ask `@dana`.\n- Ask @lee too.\n"
        assert "Findings (1)" in app.screen and "marked" not in app.screen
        await app.press("u")
    assert read(world.index) == text


async def test_a_filter_narrows_the_list_and_what_fix_all_does(world):
    write(world.index, "- Ask @dana.\n- [Gone](gone.md)\n- [Lost](lost.md)\n")
    async with world.app() as app:
        await app.press("c", "/", "point", "enter")
        assert "dead-pointer (2 of 3)" in app.screen and "@dana" not in app.screen
        await app.press("escape")
        assert "Findings (3)" in app.screen
        await app.press("/", "point", "enter", "A", "y")
        assert "Findings (1)" in app.screen
    assert read(world.index) == "- Ask @dana.\n"


async def test_a_new_path_is_previewed_for_every_mention(world):
    write(world.project / "src/old/a.ts", "x")
    world.commit()
    world.git("mv", "src/old", "src/new")
    write(world.project_file, "# src/old/\n\n- See `src/old/a.ts`.\n")
    write(world.index, "- Tests are in `src/old/`.\n")
    async with world.app() as app:
        await app.press("c")
        assert "Findings (1)" in app.screen and "3 places" in app.screen
        await app.press("f", "y")
    assert read(world.project_file) + read(world.index) == (
        "# src/new/\n\n- See `src/new/a.ts`.\n- Tests are in `src/new/`.\n"
    )


async def test_a_dismissal_is_kept_for_everyone_and_can_be_undone(world):
    write(world.project_file, "- Be brief.\n- Be brief.\n")
    async with world.app() as app:
        await app.press("cX")
        assert ".memdeck.yaml" in app.screen
        await app.press("y")
        assert read(world.project / ".memdeck.yaml").startswith("version: 1\ndismissed:\n  - {rule: duplicate, ")
        assert "Nothing looks stale" in app.screen
        await app.press("u")
        assert "Findings (1)" in app.screen
    assert not (world.project / ".memdeck.yaml").exists()


async def test_a_mistake_in_the_teams_settings_is_shown_above_the_findings(world):
    write(world.project / ".memdeck.yaml", "version: 1\nbudget: lots\n")
    write(world.index, "- Ask @dana.\n")
    async with world.app((200, 40)) as app:
        await app.press("c")
        assert ".memdeck.yaml:2: budget must be" in app.screen and "Findings (1)" in app.screen


async def test_the_fact_that_a_change_contradicts_is_shown_and_is_not_deleted(world):
    write(world.project_file, "- The API runs on Node 22.\n")
    world.propose("- The API runs on Node 20.\n")
    async with world.app() as app:
        await app.press("c", "tab", "f")
        assert "no automatic fix" in app.said and "Node 22" in app.screen
        await app.press("tab", "f")
    assert world.changes() == [] and read(world.project_file) == "- The API runs on Node 22.\n"


async def test_a_long_fact_is_shown_from_where_it_is_stale(world):
    write(world.project / "package.json", "{}")
    write(world.project_file, f"- {'Many words come first, ' * 60}and then `npm run gone` is last.\n")
    async with world.app((80, 24)) as app:
        await app.press("c")
        assert "last." in app.screen


FIXES = {
    "duplicate": ({"MEMORY.md": "- Same.\n- a\n- same\n"}, "f", "- Same.\n- a\n"),
    "conflict": ({"MEMORY.md": "- Port 1.\n- a\n", "../../../GEMINI.md": "- Port 2.\n"}, ("tab", "f"), "- a\n"),
    "broken-import": ({"MEMORY.md": "- Ask @dana, or `@dana`.\n"}, "f", "- Ask `@dana`, or `@dana`.\n"),
    "missing import": ({"MEMORY.md": "- a\n\n@./gone.md\n"}, "f", "- a\n\n"),
    "dead-pointer": ({"MEMORY.md": "- a\n- [B](b.md)\n"}, "f", "- a\n"),
    "orphan-note": ({"MEMORY.md": "- a\n", "b.md": "x\n"}, "f", "- a\n- See {} for b notes.\n"),
    "shadowed": ({"MEMORY.md": "- a\n", "GEMINI.md": "x\n"}, "fy", "- a\n"),
    "secret": ({"MEMORY.md": f"- a\n- db://u:{SECRET}@h\n"}, "fd", "- a\n"),
    "hidden-text": ({"MEMORY.md": "- a\U000e0068\u202eb\n"}, "f", "- ab\n"),
    "encoding": ({"MEMORY.md": "- é\n".encode("utf-16")}, "f", "- é\n"),
    "legacy encoding": ({"MEMORY.md": "- é\n".encode("cp1252")}, "fy", "- é\n"),
    "dead-path": ({"MEMORY.md": "- See `src/old.ts`.\n"}, "f", "- See `src/new.ts`.\n"),
    "dead-command": ({"MEMORY.md": "- npm run tests\n"}, ("f", "backspace", "enter"), "- npm run test\n"),
    "dismissed": ({"MEMORY.md": "- Ask @dana.\n"}, "x", "- Ask @dana.\n"),
}


@pytest.mark.parametrize("name", FIXES)
async def test_each_fix_and_its_undo(world, name):
    files, keys, result = FIXES[name]
    write(world.project / "package.json", '{"scripts": {"test": "x"}}')
    write(world.project / "src/old.ts", "x")
    world.commit()
    world.git("mv", "src/old.ts", "src/new.ts")
    world.commit()
    world.memory.mkdir()
    for file, content in files.items():
        write(world.memory / file, content)
    before, findings = world.disk(), world.json("check")
    async with world.app() as app:
        assert "▲" in app.screen
        await app.press("c", *keys)
        assert (read(world.index), world.json("check")) == (result.format(world.memory / "b.md"), [])
        assert "Nothing looks stale" in app.screen
        await app.press("u")
    assert (world.disk(), world.json("check")) == (before, findings)


async def test_a_dismissal_lasts_until_the_fact_changes(world):
    write(world.index, "- Ask @dana.\n")
    async with world.app() as app:
        await app.press("cx")
    write(world.index, "- new\n- Ask @dana.\n")
    assert world.json("check") == []
    write(world.index, "- Ask @dana today.\n")
    assert len(world.json("check")) == 1
