"""Applying, discarding and rewording what waits in the inbox."""

import pytest
from world import PATCH, SECRET, read, write

BASE = "# Memory\n\n- Use pnpm.\n- Port 8443.\n"


@pytest.fixture
def inbox(world):
    write(world.index, BASE)
    world.propose("# Memory\n\n- Use pnpm.\n- Port 9443.\n- Lint with Biome.\n- Deploy on Tuesdays.\n")
    return world


@pytest.mark.parametrize("size", [(120, 40), (80, 24)])
async def test_apply_discard_undo_and_redo(inbox, size):
    before = inbox.disk()
    async with inbox.app(size) as app:
        assert all(
            title in app.screen for title in ("1 Inbox (3)", "2 Global", "3 Project", "4 Private", "- - Port 8443.")
        )
        await app.press("a")
        assert "MEMORY.md" in app.said and "/memory reload" in app.said and "undoes it" in app.screen
        await app.press("da")
        done = inbox.disk()
        assert (read(inbox.index), inbox.patch.exists()) == (
            BASE.replace("8443", "9443") + "- Deploy on Tuesdays.\n",
            False,
        )
        await app.press("uzu")
        assert inbox.disk() == before
        await app.press("ZZZ")
        assert inbox.disk() == done


async def test_after_an_undo_the_next_key_is_about_what_came_back(inbox):
    async with inbox.app() as app:
        await app.press("dua")
        assert read(inbox.index) == BASE.replace("8443", "9443")
        await app.press("4", "enter", "d", "enter")
        assert "pnpm" not in read(inbox.index)
        await app.press("u", "e", "!", "enter")
    assert "- Use pnpm.!\n" in read(inbox.index)


async def test_the_whole_proposal_is_previewed_with_its_pointer(world):
    write(world.index, BASE)
    world.propose("# Deploy\n", world.memory / "deploy.md")
    async with world.app() as app:
        await app.press("A", "enter")
        assert "+ - See" in app.screen and read(world.index) == BASE
        await app.press("y")
    assert read(world.index) == f"{BASE}- See {world.memory / 'deploy.md'} for deploy notes.\n"


async def test_marks_stay_on_their_changes_when_the_extractor_rewrites_the_patch(inbox):
    async with inbox.app() as app:
        await app.press("j", "space")
        inbox.propose(BASE + "- Brand new.\n- Deploy on Tuesdays.\n- Lint with Biome.\n")
        await app.notice_disk()
        assert "✓ + Lint with Biome." in app.screen
        await app.press("a")
    assert read(inbox.index) == BASE + "- Lint with Biome.\n"


async def test_a_change_is_reworded_and_sent_to_another_tier(inbox):
    async with inbox.app() as app:
        await app.press("je", "backspace", " 2.", "enter")
        assert read(inbox.index) == BASE and "+- Lint with Biome 2.\n" in read(inbox.patch)
        await app.press("m", "project", "enter")
    assert read(inbox.project_file) == "- Lint with Biome 2.\n"
    assert "Biome" not in read(inbox.patch) + read(inbox.index)


async def test_a_repaired_patch_is_marked_and_one_beyond_repair_can_be_edited(world):
    write(world.index, BASE)
    write(world.patch, f"--- {world.index}\n+++ {world.index}\n@@ -4 +4,9 @@\n-- Port 1\n+- Port 2\n")
    async with world.app() as app:
        await app.press("a")
        assert "cannot be repaired" in app.said
        await app.press("e", "pagedown", "up", "up", "end", "backspace", "8443. ", "ctrl+s")
        assert "Broken, repaired" in app.screen
        await app.press("a")
    assert read(world.index) == BASE.replace("8443.", "2")


async def test_a_stale_patch_beyond_repair_is_decided_fact_by_fact(world):
    write(world.index, "- Use pnpm.\n- Port 7000.\n")
    world.propose("- Use pnpm.\n- Port 9443.\n- Lint with Biome.\n- Ship weekly.\n- Be brief.\n")
    write(world.index, "- Use pnpm.\n- Port 8443.\n")
    before = world.disk()
    async with world.app() as app:
        assert "+ - Port 9443." in app.screen and "@@" not in app.screen
        assert "was to replace “Port 7000.”" in app.screen
        await app.press("je", "!", "enter", "gjad", "Gm", "global", "enter")
        assert "was to replace “Port 7000.”" in app.screen
        await app.press("ww")
        assert read(world.index) == "- Use pnpm.\n- Lint with Biome.!\n- Port 9443.\n"
        assert (read(world.global_file), world.patch.exists()) == ("- Be brief.\n", False)
        await app.press("uuuuu")
    assert world.disk() == before


async def test_a_skill_shows_every_file_and_goes_where_the_user_says(world):
    write(world.memory / "skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\n")
    write(world.memory / "skills/s/scripts/go.sh", "echo launch\n")
    async with world.app() as app:
        assert "echo launch" in app.screen and "brings scripts" in app.screen
        await app.press("e", "pagedown", "More.", "ctrl+s", "a", "down", "enter")
    assert read(world.project / ".gemini/skills/s/SKILL.md").endswith("---\nMore.")
    assert not (world.memory / "skills/s").exists()


async def test_unreviewed_writes_are_kept_reworded_or_reverted(world):
    index = write(world.claude_memory / "MEMORY.md", "- Port 8443.\n")
    async with world.app() as app:
        write(index, "- Port 9443.\n- Keep me.\n- Reword me\n")
        await app.notice_disk()
        await app.press("1")
        assert "Saved without asking" in app.screen and "a keep  d revert" in app.screen
        await app.press("dae", " now", "enter")
        assert "Nothing is waiting" in app.screen
    assert read(index) == "- Port 8443.\n- Keep me.\n- Reword me now\n"


async def test_a_change_sent_to_a_new_note_has_the_warnings_of_any_other(inbox):
    async with inbox.app() as app:
        await app.press("m", "new note", "enter", "ports", "enter")
        assert "What it would have replaced stays in MEMORY.md" in app.screen
        await app.press("y")
    assert read(inbox.memory / "ports.md") == "# Ports\n\n- Port 9443.\n"


async def test_a_change_is_written_over_the_fact_that_it_contradicts(world):
    write(world.index, "- Use playful emojis in docs.\n- Port 1.\n")
    world.propose("- Use playful emojis in docs.\n- Port 1.\n- Do not use emojis in docs.\n")
    async with world.app() as app:
        assert "≈ MEMORY.md:1 Use playful emojis" in app.screen and "w write over" in app.screen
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
        assert "write over" not in app.screen
        await app.press("w")
        assert "close enough" in app.screen
    assert world.disk() == before


async def test_one_step_discards_what_was_discarded_before_and_the_list_can_be_cleared(world):
    world.propose("- One.\n- Two.\n", write(world.index, ""))
    world.run("inbox", "discard", PATCH)
    world.propose("- One.\n- New.\n- Two.\n")
    async with world.app() as app:
        assert "You discarded this on" in app.screen
        await app.choose("discard repeats")
        await app.press("y")
        assert world.changes() == [("add", "New.")]
        await app.choose("forgotten")
        await app.press("d")
        assert len(world.json("forgotten", "list")) == 1
        await app.press("D")
    assert world.json("forgotten", "list") == []


async def test_the_inbox_of_all_projects_is_drained_in_one_sitting(world):
    indexes = [world.other_project(name, "- a\n") / "MEMORY.md" for name in ("one", "two")]
    for index in indexes:
        world.propose("- a\n- b\n", index, index.parent / ".inbox/private/x.patch")
    async with world.app() as app:
        assert "no memory of its own" in app.screen
        await app.press("escape", "I")
        await app.press("a")
        assert [read(index) for index in indexes] == ["- a\n- b\n", "- a\n"]
        await app.press("u")
        assert [read(index) for index in indexes] == ["- a\n", "- a\n"]
        await app.press("aa")
        assert "Nothing is waiting" in app.screen
    assert [read(index) for index in indexes] == ["- a\n- b\n"] * 2


async def test_marked_rows_are_decided_in_each_of_their_projects(world):
    write(world.index, "- a\n")
    indexes = [world.index, *(world.other_project(name, "- a\n") / "MEMORY.md" for name in ("one", "two"))]
    for index in indexes:
        world.propose("- a\n- b\n- c\n", index, index.parent / ".inbox/private/x.patch")
    async with world.app() as app:
        await app.press("I")
        await app.press("space", "j", "space", "space", "j", "space", "m")
        assert "marked rows of one project" in app.said
        await app.press("a")
        assert [read(index) for index in indexes] == ["- a\n- b\n", "- a\n- b\n- c\n", "- a\n- c\n"]
        assert "All inboxes (2)" in app.screen and "marked" not in app.screen
        await app.press("gvGd")
        assert "Nothing is waiting" in app.screen


async def test_marked_rows_are_recorded_in_their_own_project_when_findings_arrive_meanwhile(world):
    write(world.index, "- Ask @dana.\n- See @lee.\n")
    world.other_project("web", "- Ask @kim.\n- See @max.\n")
    async with world.app() as app:
        await app.press("I")
        await app.press("vGa")
        app.app.background.offer(lambda: None)
        await app.settle()
        await app.press("y")
        await app.press("y")
        assert "Nothing is waiting" in app.screen
    assert len(world.json("history")) == len(world.json("history", folder=world.root / "work/web")) == 1


async def test_a_no_leaves_the_rest_of_the_marked_rows_as_they_are(world):
    write(world.index, "- Ask @dana.\n- See @lee.\n")
    other = world.other_project("web", "- Ask @kim.\n") / "MEMORY.md"
    async with world.app() as app:
        await app.press("I")
        await app.press("vGa")
        assert "Fix 2 findings?" in app.screen
        await app.press("escape")
        assert "3 marked" in app.screen and read(other) == "- Ask @kim.\n"


async def test_a_toast_is_one_line_and_the_advice_comes_once(inbox):
    async with inbox.app((80, 24)) as app:
        await app.press("a")
        assert "/memory reload" in app.said and "`/memory" in app.screen
        await app.press("a")
        assert "/memory" not in app.said
        toast = " ".join(app.screen.split("\n")[-1].split())
        assert toast == "a apply d discard e edit A apply group │ Done: Apply “Lint wit… u undoes it"


async def test_a_proposed_password_is_masked_by_a_heading_far_above_it(world):
    table = "| User | Password |\n|---|---|\n" + "".join(f"| user{n} | ask |\n" for n in range(30))
    write(world.index, f"{BASE}\n{table}")
    world.propose(f"{BASE}\n{table}| admin | {SECRET} |\n")
    async with world.app() as app:
        assert "+ | admin |" in app.screen and SECRET not in app.screen


async def test_rewording_starts_with_the_backticks_that_prevent_an_import_error(world):
    world.propose("- Ask @dana before a release.\n")
    async with world.app() as app:
        await app.press("e", "enter", "a")
    assert read(world.index) == "- Ask `@dana` before a release.\n"
