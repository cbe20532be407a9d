"""Verify in the app: asking, deciding, and the code beside a verdict."""

import psutil
import pytest
from answers import (
    CONFIG,
    HOLDS,
    NEW,
    OLD,
    PORT,
    answer,
    asked,
    ruling_on_all,
    rulings,
    verdict,
    with_code,
    without_real_agents,
)
from driver import driving
from stand_in_agent import StandIn, fails, hangs
from world import TOKEN, read, write

from memdeck._demo import build
from memdeck._tui.flows import verify

STALE = verdict(OLD, "stale", PORT, fix=NEW)
SECTIONS = "## One\n\n- A.\n- B.\n\n## Two\n\n- C.\n- D.\n"


async def test_nothing_is_sent_without_a_yes_and_the_fix_arrives_beside_its_code(world):
    with_code(world)
    agent = StandIn(world, "gemini", ruling_on_all("stale", evidence=[PORT], fix=NEW, reason="The default moved."))
    async with world.app() as app:
        await app.press("Vy")
        await app.press("V")
        assert "Ask Gemini CLI about 1 fact, in 1 run?" in app.screen and "provider" in app.screen
        await app.press("escape")
        assert agent.runs == []
        await app.press("V")
        await app.press("y")
        assert "1 stale" in app.said and "1.0k tokens in" in app.said and read(world.project_file) == f"- {OLD}\n"
        await app.notice_disk()
        await app.press("1")
        assert all(text in app.screen for text in ("── No longer true", "The default moved.", "▌    2    port: 9090,"))
        await app.press("a")
        assert read(world.project_file) == f"- {NEW}\n" and "No longer true" not in app.screen
        app.app.messages.clear()
        await app.press("3", "enter")
        assert "Holds (Gemini CLI, today)" in app.screen and "src/config.ts:2: port: 9090," in app.screen
        await app.press("u", "1", "d")
        assert rulings(world) == {OLD: "kept"} and "No longer true" not in app.screen


@pytest.mark.parametrize(
    ("keys", "facts"),
    [
        (("j", "V"), "B"),
        (("}", "V"), "CD"),
        (("escape", "V"), "ABCD"),
        (("space", "G", "space", "V"), "AD"),
        (("V", "tab"), "ABCD"),
        (("V", "tab", "tab"), "ABCDG"),
        (("1", "V"), "ABCDG"),
    ],
)
async def test_it_asks_about_what_is_selected_or_what_that_is_part_of(world, keys, facts):
    with_code(world, SECTIONS)
    write(world.global_file, "- G.\n")
    StandIn(world, "gemini", HOLDS)
    async with world.app() as app:
        for key in (*keys, "y"):
            await app.press(key)
    assert "".join(sorted(text[0] for text, ruling in rulings(world).items() if ruling)) == facts


@without_real_agents
async def test_a_waiting_change_is_verified_before_it_is_accepted_by_the_agent_of_the_users_choice(world):
    with_code(world, "- X.\n")
    world.propose(f"- {OLD}\n")
    own, other = (
        StandIn(world, name, ruling_on_all("stale", evidence=[PORT], fix=NEW)) for name in ("gemini", "codex")
    )
    async with world.app() as app:
        await app.press("V")
        await app.press("]")
        assert "Ask Codex CLI" in app.screen and "Gemini CLI's private memory" in app.screen
        await app.press("y")
        await app.notice_disk()
        assert f"It suggests: {NEW}" in app.screen and "▲" in app.screen and not world.index.exists()
    assert (len(own.runs), len(other.runs)) == (0, 1)


async def test_the_app_stays_usable_and_stopping_loses_only_the_batch_in_hand(world):
    with_code(world, "".join(f"- Fact number {number}.\n" for number in range(80)))
    agent = StandIn(world, "gemini", HOLDS, hangs())
    async with world.app() as app:
        await app.press("1V")
        app.send("y")
        await app.until(lambda: "verifying: run 2 of 2, 1 read" in app.screen)
        children = list(map(psutil.Process, agent.runs[1]["pids"]))
        app.send("3", "enter", "n", "Typed meanwhile.", "enter")
        await app.until(lambda: "Typed meanwhile." in read(world.project_file))
        await app.press("Vy")
        assert "40 holds. Still without one: 40 facts" in app.said and "verifying" not in app.screen
        await app.until(lambda: not any(each.is_running() and each.status() != "zombie" for each in children))
    assert len(asked(world)) == 41


@without_real_agents
async def test_a_missing_agent_and_a_failed_run_are_named(world):
    with_code(world)
    async with world.app() as app:
        await app.press("V")
        assert "needs Gemini CLI, Claude Code or Codex CLI" in app.said
    StandIn(world, "gemini", fails(429))
    async with world.app() as app:
        await app.press("V")
        await app.press("y")
        assert "rate limit" in app.said and "verifying" not in app.screen


async def test_a_fix_is_reworded_and_a_contradiction_is_a_choice(world):
    with_code(world, f"- {OLD}\n- Indent with tabs.\n- Two spaces only.\n")
    answer(world, STALE, verdict("Indent with tabs.", "contradicts", other="Two spaces only."))
    async with world.app() as app:
        await app.press("1e", "end", " Really.", "enter", "a")
        assert read(world.project_file).startswith(f"- {NEW} Really.\n") and "a choose  d keep both" in app.screen
        await app.press("a", "enter")
        assert read(world.project_file).endswith("\n- Indent with tabs.\n")
        await app.press("u", "a", "down", "enter")
        assert read(world.project_file).endswith("Really.\n- Two spaces only.\n")


async def test_a_fact_comes_back_with_the_code_as_it_was_and_is_each_time_that_it_lapses(world):
    with_code(world, f"- {NEW}\n")
    answer(world, verdict(NEW, "holds", PORT))
    async with world.app() as app:
        for port in ("7070", "6060"):
            write(world.project / "src/config.ts", CONFIG.replace("9090", port) + f'key = "{TOKEN}"\n')
            await app.notice_disk()
            await app.press("1")
            now, was = app.screen.split("as it is")[1].split("as it was")
            assert "── The code has changed" in app.screen and port not in was and f"port: {port}" in now
            await app.press("E")
            assert "export const TIMEOUT" in app.screen and TOKEN not in app.screen
            await app.press("escape", "a")
            assert rulings(world) == {NEW: "kept"} and "The code has changed" not in app.screen
            answer(world, verdict(NEW, "holds", {**PORT, "quote": "port"}))


async def test_the_app_opens_on_a_waiting_fix(world):
    with_code(world)
    answer(world, STALE)
    async with world.app() as app:
        assert "a accept  d keep fact" in app.screen


async def test_the_editor_opens_on_the_cited_line(world, monkeypatch):
    with_code(world)
    answer(world, STALE)
    opened = []
    monkeypatch.setattr(verify, "open_in_editor", lambda _, path, line: opened.append((path, line)) or True)
    async with world.app() as app:
        await app.press("E3", "enter", "E")
    assert opened == [(world.project / "src/config.ts", 1)] * 2


async def test_fixes_count_and_are_decided_from_another_project(world):
    with_code(world)
    world.other_project("web", "- Web.\n")
    answer(world, STALE)
    assert "1 change" in world.run("notice").stdout
    assert {project["path"]: project["waiting"] for project in world.json("projects")}[str(world.project)] == 1
    async with world.app(folder=world.project.with_name("web")) as app:
        assert "1+ waiting elsewhere" in app.screen
        await app.press("I")
        await app.press("a")
    assert read(world.project_file) == f"- {NEW}\n"


async def test_the_demo_has_verdicts_without_an_agent(tmp_path):
    async with driving(build(tmp_path.resolve()), (120, 70)) as app:
        assert all(f"── {group}" in app.screen for group in ("No longer true", "The code has changed", "Not needed"))


async def test_a_small_terminal_shows_what_the_code_says_now(tmp_path):
    async with driving(build(tmp_path.resolve()), (80, 24)) as app:
        for _ in range(18):
            if "▌? After five failures" not in app.screen:
                await app.press("j")
        assert "failuresBeforeParking: 8" in app.screen
