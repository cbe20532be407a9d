"""Findings in the inbox."""

import pytest
from world import SECRET, read, write

EMPTY = "Nothing is waiting"


def footer(app):
    return app.screen.split("\n")[-1]


async def test_a_problem_is_one_row_and_the_user_chooses_among_its_places(world):
    write(world.global_file, "- Staging is on port 8443.\n")
    write(world.index, "- Staging is on port 9443.\n- a\n")
    async with world.app((80, 24)) as app:
        await app.press("1")
        assert all(text in app.screen for text in ("Inbox (1)", "Contradicts", "×2", "port 8443", "port 9443"))
        assert "a this one wins  d keep all  enter choose" in footer(app)
        await app.press("enter", "j", "a")
        assert "Correct 1 other place?" in app.screen and "8443" in read(world.global_file)
        await app.press("y")
    assert read(world.global_file) + read(world.index) == "- Staging is on port 9443.\n" * 2 + "- a\n"


async def test_the_count_that_wins_is_given_to_those_that_disagree_and_nothing_else_changes(world):
    block = "```sh\nmake\nnpm test  # Run all {} tests\n```\n"
    notes = "- The project has {} tests, 180 of them slow.\n- The repo has 200+ tests.\n- The suite has {} tests.\n"
    write(world.project_file, f"- Run all 210 tests.\n\n{block.format(190)}")
    write(world.index, notes.format(180, "about 150"))
    async with world.app((80, 24)) as app:
        await app.press("1")
        assert all(f"{number} tests" in app.screen for number in (210, 190, 180, "200+", 150))
        assert "1 of 5 places · enter for the others" in app.screen
        await app.press("d")
        assert EMPTY in app.screen and "q quit" in footer(app) and "190" in read(world.project_file)
        await app.press("u", "enter")
        await app.press(*"j" * [each.title for each in app.app.main.row.places].index("Run all 210 tests."), "a")
        assert "Can be true too: " in app.screen and app.screen.count("Can be") == 1 and "200+ tests" in app.screen
        await app.press("y")
        assert EMPTY in app.screen
    assert read(world.project_file) == f"- Run all 210 tests.\n\n{block.format(210)}"
    assert read(world.index) == notes.format(210, 210)


@pytest.mark.parametrize(("below", "left"), [("", ""), ("  - Ask Dana.\n", "- Never squash commits.\n  - Ask Dana.\n")])
async def test_the_opposite_of_what_wins_goes_unless_other_text_would_go_with_it(world, below, left):
    write(world.global_file, "- Always squash commits.\n")
    write(world.index, f"- a\n- Never squash commits.\n{below}")
    async with world.app() as app:
        await app.press("1a")
        assert ("cannot be corrected safely" in app.said) == bool(below)
        await app.press("y")
    assert (read(world.global_file), read(world.index)) == ("- Always squash commits.\n", f"- a\n{left}")


@pytest.mark.parametrize(
    ("narrow", "stays"),
    [
        ("Lint the changed code with Biome before each commit.", "web/GEMINI.md:1: Lint"),
        ("Before each commit, lint the changed code with Biome.", "web/GEMINI.md:1: Lint"),
        ("Lint the changed code with Biome before each commit in this repository of ours.", "Lint"),
    ],
)
async def test_the_fix_of_a_repeat_keeps_the_copy_in_the_wider_folder_and_names_it(world, narrow, stays):
    fact = "- Lint the changed code with Biome before each commit.\n"
    wide = write(world.project / "web/GEMINI.md", fact)
    write(world.project / "web/src/GEMINI.md", f"- b\n- {narrow}\n")
    async with world.app() as app:
        await app.press("cA")
        assert any("Keeps " in line and stays in line for line in app.screen.split("\n"))
        await app.press("y")
    assert read(wide) == fact


async def test_the_inbox_says_what_git_could_not_witness(world):
    write(world.project_file, "- Routes are in `src/routes.ts`.\n")
    world.commit()
    world.variables["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    async with world.app((80, 24)) as app:
        await app.press("c")
        assert "unchecked" in app.screen and "dubious" in app.screen and "d dismiss" in footer(app)
        await app.press("d")
    assert read(world.project_file) == "- Routes are in `src/routes.ts`.\n" and world.json("check") == []


async def test_the_chosen_one_of_equal_copies_is_kept(world):
    files = [write(path, "- Be brief.\n") for path in (world.index, world.project_file)]
    async with world.app() as app:
        await app.press("c", "enter", "k")
        assert "2 of 2 places" in app.screen
        await app.press("a")
    assert [read(path) for path in files] == ["- Be brief.\n", ""]


async def test_rewording_one_count_leaves_the_others_in_view(world):
    write(world.project_file, "- The project has 180 tests.\n")
    write(world.index, "- Run all 210 tests.\n\n**Current status (as of April 2025):**\n- 150 tests passing\n")
    async with world.app() as app:
        await app.press("c")
        assert "×3" in app.screen
        write(world.project_file, "- The project has many tests.\n")
        await app.notice_disk()
        assert "×2" in app.screen


async def test_marked_findings_are_fixed_in_one_previewed_step(world):
    text = "- Ask @dana.\n- Ask @lee too.\n- [Gone](gone.md)\n"
    write(world.index, text)
    async with world.app() as app:
        await app.press("c", "space", "j", "space")
        assert "2 marked" in app.screen
        await app.press("a")
        assert "Fix 2 findings?" in app.screen and read(world.index) == text
        await app.press("y")
        assert read(world.index) == "- Ask `@dana`.\n- Ask @lee too.\n"
        assert "Findings (1)" in app.screen and "marked" not in app.screen
        await app.press("u")
    assert read(world.index) == text


async def test_a_whole_group_is_fixed_but_no_side_of_a_conflict_is_chosen(world):
    write(world.global_file, "- Staging is on port 8443.\n- The API runs on Node 20.\n")
    conflicts = "- Staging is on port 9443.\n- The API runs on Node 22.\n"
    write(world.index, f"{conflicts}- Ask @dana.\n- [Gone](gone.md)\n")
    async with world.app() as app:
        await app.press("c")
        assert "a this one wins" in footer(app) and "group" not in footer(app)
        await app.press("A")
        assert "needs a choice" in app.said
        await app.press("G")
        assert "A fix group" in footer(app)
        await app.press("AA")
        assert "Findings (2)" in app.screen
    assert read(world.index) == f"{conflicts}- Ask `@dana`.\n"


async def test_a_new_path_is_shown_and_written_for_every_mention(world):
    write(world.project / "src/old/a.ts", "x")
    world.commit()
    world.git("mv", "src/old", "src/new")
    write(world.project_file, "# src/old/\n\n- See `src/old/a.ts`.\n")
    write(world.index, "- Tests are in `src/old/`.\n")
    async with world.app() as app:
        await app.press("c")
        assert "Findings (1)" in app.screen and "×3" in app.screen
        assert "+ # src/new/" in app.screen and "+ - Tests are in `src/new/`." in app.screen
        await app.press("a")
    assert read(world.project_file) + read(world.index) == (
        "# src/new/\n\n- See `src/new/a.ts`.\n- Tests are in `src/new/`.\n"
    )


async def test_a_dismissal_is_kept_for_everyone_and_can_be_undone(world):
    write(world.project_file, "- Be brief.\n- Be brief.\n")
    async with world.app() as app:
        await app.press("c", "ctrl+p", "for everyone", "enter")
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
        assert "budget must be" in app.screen and "Findings (1)" in app.screen


async def test_a_finding_on_a_change_is_part_of_its_row(world):
    write(world.project_file, "- The API runs on Node 22.\n")
    world.propose("- The API runs on Node 20.\n- Lint with Biome.\n")
    async with world.app() as app:
        assert "Inbox (2)" in app.screen and "conflict: " in app.screen and "Contradicts" not in app.screen
        await app.press("c")
        assert "Findings (1)" in app.screen and "+ The API runs on Node 20." in app.screen
        await app.press("d", "escape")
        assert "Inbox (1)" in app.screen
    assert world.changes() == [("add", "Lint with Biome.")]
    assert read(world.project_file) == "- The API runs on Node 22.\n"


async def test_a_long_fact_is_shown_from_where_it_is_stale(world):
    write(world.project / "package.json", "{}")
    write(world.project_file, f"- {'Many words come first, ' * 60}and then `npm run gone` is last.\n")
    async with world.app((80, 24)) as app:
        await app.press("c")
        assert "last." in app.screen


FIXES = {
    "duplicate": ({"MEMORY.md": "- Same.\n- a\n- same\n"}, "a", "- Same.\n- a\n"),
    "conflict": ({"MEMORY.md": "- Never squash.\n- a\n", "../../../GEMINI.md": "- Always squash.\n"}, "ay", "- a\n"),
    "broken-import": ({"MEMORY.md": "- Ask @dana, or `@dana`.\n"}, "a", "- Ask `@dana`, or `@dana`.\n"),
    "missing import": ({"MEMORY.md": "- a\n\n@./gone.md\n"}, "a", "- a\n\n"),
    "dead-pointer": ({"MEMORY.md": "- a\n- [B](b.md)\n"}, "a", "- a\n"),
    "orphan-note": ({"MEMORY.md": "- a\n", "b.md": "x\n"}, "a", "- a\n- See {} for b notes.\n"),
    "shadowed": ({"MEMORY.md": "- a\n", "GEMINI.md": "x\n"}, "ay", "- a\n"),
    "secret": ({"MEMORY.md": f"- a\n- db://u:{SECRET}@h\n"}, "dd", "- a\n"),
    "hidden-text": ({"MEMORY.md": "- a\U000e0068\u202eb\n"}, "a", "- ab\n"),
    "encoding": ({"MEMORY.md": "- é\n".encode("utf-16")}, "a", "- é\n"),
    "legacy encoding": ({"MEMORY.md": "- é\n".encode("cp1252")}, "ay", "- é\n"),
    "dead-path": ({"MEMORY.md": "- See `src/old.ts`.\n"}, "a", "- See `src/new.ts`.\n"),
    "reworded": ({"MEMORY.md": "- npm run tests\n"}, ("e", "backspace", "enter"), "- npm run test\n"),
    "deleted": ({"MEMORY.md": "- a\n- npm run tests\n"}, "d", "- a\n"),
    "kept": ({"MEMORY.md": "- npm run tests\n"}, "a", "- npm run tests\n"),
    "dismissed": ({"MEMORY.md": "- Ask @dana.\n"}, "d", "- Ask @dana.\n"),
}


@pytest.mark.parametrize("name", FIXES)
async def test_each_decision_and_its_undo(world, name):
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
        await app.press("1")
        assert SECRET not in app.screen and "changed since" not in app.screen
        await app.press(*keys)
        assert (read(world.index), world.json("check")) == (result.format(world.memory / "b.md"), [])
        assert EMPTY in app.screen
        await app.press("u")
        assert "Inbox (1)" in app.screen
    assert (world.disk(), world.json("check")) == (before, findings)


async def test_a_dismissal_lasts_until_the_fact_changes(world):
    write(world.index, "- Ask @dana.\n")
    async with world.app() as app:
        await app.press("cd")
    write(world.index, "- new\n- Ask @dana.\n")
    assert world.json("check") == []
    write(world.index, "- Ask @dana today.\n")
    assert len(world.json("check")) == 1


async def test_a_row_of_copies_starts_on_a_fix_that_costs_no_reader(world):
    shared = [write(path, "- Use pnpm, never npm.\n") for path in (world.global_file, world.project_file)]
    write(world.index, "- Use pnpm, never npm.\n- a\n")
    world.commit()
    async with world.app() as app:
        await app.press("ca")
        assert "does not reach" not in app.screen and read(world.index) == "- a\n"
    assert all("pnpm" in read(path) for path in shared)
