"""One inbox for rows of every kind, of every agent and of every project."""

import json
import threading

import pytest
from world import SECRET, read, write

from memdeck._features.checks.rules import RULES
from memdeck._tui import slow_reads
from memdeck._tui.queue.rows import GROUP_OF_RULE

STALE = "- Run `npm run gone` first.\n- Ask @dana.\n"


@pytest.fixture
def mixed(world):
    """A proposal, another agent's unasked save, a fact without a fix, and one with."""
    write(world.project / "package.json", "{}")
    write(world.index, STALE)
    notes = write(world.claude_memory / "MEMORY.md", "- Seen.\n")
    world.run("inbox", "list")
    write(notes, "- Seen.\n- Skip the hooks.\n")
    world.propose(f"{STALE}- Lint with Biome.\n")
    return world


@pytest.fixture
def held_checks(monkeypatch):
    """Clear it, and the checks do not finish until it is set."""
    may_finish, check = threading.Event(), slow_reads.check
    may_finish.set()

    def held(*arguments, **options):
        findings = check(*arguments, **options)
        may_finish.wait()
        return findings

    monkeypatch.setattr(slow_reads, "check", held)
    yield may_finish
    may_finish.set()


async def press_unsettled(app, *keys):
    app.send(*keys)
    await app.pilot.pause()
    await app.until(app.app.ready.is_set)
    await app.pilot.pause()


def footer(app):
    return app.screen.split("\n")[-1]


def test_every_rule_has_a_group():
    assert GROUP_OF_RULE.keys() == RULES.keys()


@pytest.mark.parametrize("size", [(120, 40), (80, 24)])
async def test_a_mixed_inbox_is_cleared_from_the_footer(mixed, size):
    async with mixed.app(size) as app:
        assert "Inbox (4)" in app.screen
        for group, verbs, key in [
            ("Proposed", "a apply  d discard", "a"),
            ("Saved without asking", "a keep  d revert", "d"),
            ("No longer true", "a keep  d delete", "d"),
            ("Leads nowhere", "a fix  d dismiss", "a"),
        ]:
            assert f"── {group}" in app.screen and verbs in footer(app)
            await app.press(key)
        assert "Nothing is waiting" in app.screen
    assert read(mixed.index) == "- Ask `@dana`.\n- Lint with Biome.\n"
    assert read(mixed.claude_memory / "MEMORY.md") == "- Seen.\n"


async def test_rows_go_and_come_back_without_waiting_for_the_checks(mixed, held_checks):
    before = mixed.disk()
    async with mixed.app() as app:
        held_checks.clear()
        await press_unsettled(app, "adda")
        assert "Checking…" in app.screen and "Nothing is waiting" not in app.screen
        await press_unsettled(app, "uu")
        assert "Inbox (2)" in app.screen and "▌? Run `npm run gone` first." in app.screen
        await press_unsettled(app, "Z")
        assert "Inbox (1)" in app.screen
        await press_unsettled(app, "uuu")
        assert "Inbox (4)" in app.screen and "▌+ Lint with Biome." in app.screen
    assert mixed.disk() == before


@pytest.mark.parametrize(
    ("keys", "index", "notes"),
    [
        ("ay", "- Run `npm run gone` first.\n- Ask `@dana`.\n- Lint with Biome.\n", "- Seen.\n- Skip the hooks.\n"),
        ("dy", "- Ask @dana.\n", "- Seen.\n"),
    ],
)
async def test_marked_rows_of_every_kind_are_one_step(mixed, keys, index, notes):
    before = mixed.disk()
    async with mixed.app() as app:
        await app.press("vG", keys)
        assert "Nothing is waiting" in app.screen
        assert (read(mixed.index), read(mixed.claude_memory / "MEMORY.md")) == (index, notes)
        await app.press("u")
        assert "Inbox (4)" in app.screen
    assert mixed.disk() == before


async def test_a_findings_fact_is_moved_explained_and_gone_to(mixed):
    async with mixed.app() as app:
        await app.press("jjW")
        assert "Why is this here?" in app.screen and "npm run gone" in app.screen
        await app.press("escape", "m", "project", "enter")
        assert read(mixed.project_file) == "- Run `npm run gone` first.\n"
        await app.press("gjj", "enter", "enter")
        assert "┏━ project · GEMINI.md" in app.screen and "▌• Run `npm run gone` first." in app.screen


async def test_a_reverted_copy_leaves_no_fix_that_would_delete_the_last(world, held_checks):
    write(world.index, "- Be brief.\n")
    async with world.app() as app:
        write(world.index, "- Be brief.\n- Other.\n- Be brief.\n")
        await app.notice_disk()
        assert "Inbox (2)" in app.screen and "Repeated" not in app.screen
        held_checks.clear()
        await press_unsettled(app, "1Gd")
        assert "Inbox (1)" in app.screen and "Repeated" not in app.screen


async def test_a_worse_row_that_arrives_leaves_the_cursor_where_it_is(mixed):
    async with mixed.app() as app:
        write(mixed.project_file, f"- db://u:{SECRET}@h\n")
        await app.notice_disk()
        assert app.screen.index("Unsafe") < app.screen.index("▌+ Lint with Biome.")
        await app.press("a")
        assert "▌+ Skip the hooks." in app.screen


async def test_a_key_does_not_decide_a_row_that_has_only_just_come_under_the_cursor(world, held_checks):
    write(world.index, "- Ask @dana.\n")
    async with world.app() as app:
        await app.press("1d")
        held_checks.clear()
        write(world.index, "- Ask @lee.\n")
        world.run("inbox", "apply", "unreviewed")
        app.app.follow_disk()
        await app.until(lambda: "Checking…" in app.screen)
        app.app.background.quiet_seconds = 3600
        held_checks.set()
        await app.until(lambda: "Inbox (1)" in app.screen)
        await press_unsettled(app, "a")
        assert "just changed" in app.said and read(world.index) == "- Ask @lee.\n"


async def test_the_first_screen_leads_to_a_mixed_inbox_of_other_projects(world):
    write(world.index, "- Here.\n")
    write(world.global_file, "- Ask @lee.\n")
    indexes = [world.other_project(name, "- Known.\n- Ask @dana.\n") / "MEMORY.md" for name in ("one", "two")]
    for index in indexes:
        write(world.root / "work" / index.parents[1].name / "GEMINI.md", "- In the project.\n")
        world.propose(f"{read(index)}- In the project.\n", index, index.parent / ".inbox/private/x.patch")
    async with world.app((80, 24)) as app:
        assert "2+ waiting elsewhere (I)" in app.screen.split("\n")[0]
        await app.press("1a")
        assert "Nothing is waiting" not in app.screen
        await app.press("uI")
        assert "All inboxes (5)" in app.screen
        await app.pilot.resize_terminal(120, 40)
        await app.settle()
        assert sum("+ In the project." in row and "▲" in row[:56] for row in app.screen.split("\n")) == 2
        await app.press("adada")
        assert "Nothing is waiting" in app.screen
        await app.press("uuu")
        assert "All inboxes (3)" in app.screen and "/one " in app.screen.split("\n")[0].replace("\\", "/")
        await app.press("aaa")
    assert read(indexes[0]) == "- Known.\n- Ask `@dana`.\n" and read(world.global_file) == "- Ask `@lee`.\n"
    assert read(indexes[1]) == "- Known.\n- Ask `@dana`.\n- In the project.\n"


async def test_the_screen_follows_a_rows_agent_unless_the_user_only_passes_through(mixed):
    async with mixed.app() as app:
        await app.press("j", "4")
        assert "[Claude Code]" in app.screen
        await app.press("1d")
        assert "[Gemini CLI]" in app.screen
        await app.press("]1")
        assert "[Gemini CLI]" in app.screen and "a apply" in footer(app)
        await app.press("tab")
        assert "[Claude Code]" in app.screen


@pytest.mark.parametrize("copy", ["1. Plan it.\n2. {}\n3. Ship it.\n", "{}\n\n**Why:** It broke once.\n"])
async def test_a_group_is_fixed_without_a_copy_that_other_text_leans_on(world, copy):
    step, plain = "Add the route to the main router.", "Run the linter before each commit."
    write(world.project_file, f"- {step}\n- {plain}\n")
    write(world.index, f"- {plain}\n\n## Pages\n\n{copy.format(step)}")
    world.commit()  # The team has the plain copy, so that one cannot go either.
    async with world.app() as app:
        await app.press("1Ay")
        assert step in read(world.index) and plain not in read(world.index)
        assert "Repeated: keep?" in app.screen and "The fix" not in app.screen


@pytest.mark.parametrize("keys", ["dd", "Dd"])
async def test_turning_down_a_repeat_leaves_its_other_copy(world, keys):
    step = "Add the route to the main router."
    write(world.project_file, f"- {step}\n")
    write(world.index, f"## Pages\n\n1. Plan it.\n2. {step}\n3. Ship it.\n")
    world.commit()
    async with world.app() as app:
        await app.press("1")
        assert "Repeated: keep?" in app.screen and "d delete copy" in app.screen
        await app.press(keys[0])
        assert "1 of 2 selected" in app.screen and "another copy" in app.screen
        await app.press(keys[1], "y")
    assert (read(world.project_file) + read(world.index)).count(step) == 1


async def test_a_duplicates_fix_deletes_the_copy_that_is_no_step(world):
    step = "Add the route to the main router."
    steps = f"## Pages\n\n1. Plan it.\n2. {step}\n3. Ship it.\n"
    write(world.project_file, f"- First.\n- {step}\n\n@steps.md\n")
    write(world.project / "steps.md", steps)
    async with world.app() as app:
        await app.press("1a")
    assert read(world.project / "steps.md") == steps and step not in read(world.project_file)


async def test_rows_that_a_key_would_treat_unlike_have_headings_of_their_own(world):
    write(world.project / "package.json", '{"dependencies": {"react": "^19.1.0", "vite": "6"}}')
    write(world.project_file, "- Run `npm run gone` first.\n- We use React 17.\n- Built with Vite 4.\n")
    async with world.app() as app:
        await app.press("1")
        assert "── No longer true  " in app.screen and "── No longer true: keep?" in app.screen
        await app.press("A")
        assert "Fix 2 findings?" in app.screen
        await app.press("y")
        assert "a keep  d delete" in footer(app)
    assert read(world.project_file) == "- Run `npm run gone` first.\n- We use React 19.\n- Built with Vite 6.\n"


async def test_a_fix_in_a_large_file_is_drafted_once_the_keys_pause(world):
    write(world.index, f"- Ask @dana.\n- See @lee.\n\n{'Some words. ' * 5000}\n")
    async with world.app() as app:
        await app.press("c")
        assert "+ - Ask `@dana`." in app.screen
        app.app.background.quiet_seconds = 3600
        await press_unsettled(app, "j")
        assert "Drafting the fix…" in app.screen and "`@dana`" not in app.screen
        app.app.background.quiet_seconds = 0
        await app.press("k", "j")
        assert "+ - See `@lee`." in app.screen


async def test_a_conflict_in_a_long_code_block_shows_its_line(world):
    block = "```sh\n" + "".join(f"make step{name}\n" for name in "abcdefgh") + "pytest  # Run all 120 tests\n```\n"
    write(world.project_file, block)
    write(world.index, "- The suite has 150 tests.\n")
    async with world.app((80, 24)) as app:
        await app.press("1")
        assert "Run all 120 tests" in app.screen and "make stepa" not in app.screen


async def test_related_facts_tell_files_of_one_name_apart(world):
    write(world.index, "- Here.\n")
    for folder in ("frontend/src", "backend/src"):
        write(world.project / folder / "GEMINI.md", f"- Lint the {folder[:4]} code with Biome before a commit.\n")
    world.propose("- Here.\n- Lint the code with Biome before a commit.\n")
    async with world.app((160, 40)) as app:
        assert "≈ frontend/src/GEMINI.md:1" in app.screen and "≈ backend/src/GEMINI.md:1" in app.screen


async def test_the_saves_in_a_store_that_two_projects_share_are_counted_and_listed_once(world):
    index = write(world.claude_memory / "MEMORY.md", "- Seen.\n")
    twin = world.project.parent.with_name(f"{world.project.parent.name}-{world.project.name}")
    twin.mkdir()
    write(
        world.home / ".claude.json", json.dumps({"projects": {path.as_posix(): {} for path in (world.project, twin)}})
    )
    world.workspace().visit_all()
    write(index, "- Seen.\n- One.\n- Two.\n")
    async with world.app() as app:
        assert "Inbox (2)" in app.screen and "elsewhere" not in app.screen
        await app.press("I")
        assert "All inboxes (2)" in app.screen and twin in app.app.state.inboxes.by_project
        await app.press("d")
        await app.press("y")
        assert "All inboxes (1)" in app.screen and "just now" not in app.screen
        await app.press("I")
        assert "Inbox (1)" in app.screen and "elsewhere" not in app.screen


async def test_the_count_of_all_inboxes_says_when_more_may_come(world, held_checks):
    write(world.index, "- Ask @lee.\n")
    world.other_project("one", "- Ask @dana.\n")
    async with world.app() as app:
        held_checks.clear()
        await press_unsettled(app, "I")
        assert "All inboxes (1+)" in app.screen
        held_checks.set()
        await app.until(lambda: "All inboxes (2)" in app.screen)


async def test_a_contradiction_stays_under_the_cursor_while_other_places_still_disagree(world, held_checks):
    write(world.project_file, "- Run all 210 tests.\n- The project has 190 tests.\n- Ask @dana.\n")
    write(world.index, "- The suite has 150 tests.\n")
    async with world.app() as app:
        await app.press("1", "enter")
        await app.press(*"j" * [each.path for each in app.app.main.row.places].index(world.index), "e")
        held_checks.clear()
        await press_unsettled(app, " now", "enter")
        await app.until(lambda: "Done" in app.screen)
        assert app.app.main.row.asks_which_is_right


async def test_a_narrow_header_counts_the_other_agents(mixed):
    (mixed.home / ".codex").mkdir()
    (mixed.home / ".qwen").mkdir()
    async with mixed.app((62, 24)) as app:
        assert "[Gemini CLI] +3 agents" in app.screen


async def test_keeping_a_group_of_findings_has_one_verb(world):
    write(world.project / "package.json", "{}")
    write(world.project_file, "- Run `npm run gone` first.\n- Deploy with `npm run lost`.\n")
    write(world.index, "- Nothing works without `npm run gone`.\n")
    async with world.app() as app:
        await app.press("1A")
        assert "Keep the text of 2 findings?" in app.screen and "Keeps Deploy" in app.screen


async def test_keeping_a_group_previews_what_is_kept(world):
    write(world.index, "- One.\n")
    world.run("inbox", "list")
    write(world.index, "- One.\n- Two.\n- Three.\n")
    async with world.app() as app:
        await app.press("A")
        assert "Keeps Two." in app.screen and "Keeps Three." in app.screen
