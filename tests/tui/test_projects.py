"""The list of every project."""

import os
import shutil
import threading

import pytest
from chats import GeminiChat
from driver import driving
from systems import git
from world import read, write

from memdeck._agents import AGENTS
from memdeck._agents.claude.stores import folder_name
from memdeck._core.projects import Projects
from memdeck._features.projects import Details
from memdeck._tui.flows import projects


async def test_the_project_list_counts_the_rows_in_view_first(world, monkeypatch):
    write(world.index, "- here\n")
    for number in range(60):
        world.other_project(f"site-{number:02}", "- a\n- b\n")
    counted, has_filtered, summarise = [], threading.Event(), Projects.summarise

    def once_filtered(projects, project, *more):
        has_filtered.wait()
        counted.append(project.path.name)
        return summarise(projects, project, *more)

    monkeypatch.setattr(Projects, "summarise", once_filtered)
    async with world.app((80, 24)) as app:
        app.send("p", "site-59")
        await app.until(lambda: f"{os.sep}site-59" in app.screen and "site-58" not in app.screen)
        has_filtered.set()
        await app.settle()
        assert "2 facts" in app.screen
    assert counted.index("site-59") < counted.index("site-40") and len(counted) == len(set(counted))


async def test_the_key_that_opens_the_project_list_does_not_hold_up_its_counts(world):
    write(world.index, "- here\n")
    world.other_project("site", "- a\n- b\n")
    async with world.app() as app:
        background = app.app.background
        background.quiet_seconds = 3600
        app.send("p")
        await app.until(lambda: "Projects" in app.screen and app.app.ready.is_set())
        assert background.busy_until == 0
        await app.until(lambda: "2 facts" in app.screen)


def with_a_claude_project(world):
    """Gemini CLI knows it too, and has nothing there."""
    world.other_project("site")
    write(world.index, "- here\n")
    site = world.root / "work/site"
    write(world.home / ".claude/projects" / folder_name(site) / "memory/MEMORY.md", "- [Gone](gone.md)\n")
    write(site / "CLAUDE.md", "- Deploy on Fridays only.\n")
    git(["init", "-q"], site, world.variables)
    return site


async def test_the_list_shows_findings_tokens_and_uncommitted_memory_and_opens_on_the_agent_in_use(world):
    site = with_a_claude_project(world)
    (listed,) = (each for each in world.json("projects") if each["path"] == str(site))
    tokens = world.workspace(site).scan().agent("claude").startup_tokens
    assert (listed["findings"], listed["tokens"], listed["uncommitted"]) == (1, tokens, 1)
    async with world.app((80, 24)) as app:
        await app.press("p")
        (row,) = (line for line in app.screen.splitlines() if "site" in line)
        assert all(part in row for part in ("▲1", "uncommitted", "2 facts", f"~{tokens} ")), row
        assert "3 facts in all" in app.screen
        await app.press("site", "enter")
        assert app.app.state.agent_name == "claude" and "Deploy on Fridays only." in app.screen


async def test_only_the_rows_in_view_are_checked(world, monkeypatch):
    write(world.index, "- here\n")
    for number in range(40):
        world.other_project(f"site-{number:02}", "- a\n")
    checked = []
    monkeypatch.setattr(projects, "details_of", lambda _, each, __: checked.append(each.path.name) or Details(7, 1, 0))
    async with world.app((80, 24)) as app:
        await app.press("p")
        await app.until(lambda: "site-10" in checked)
        assert "site-39" not in checked
        await app.press("site-39")
        await app.until(lambda: "site-39" in checked and "▲7" in app.screen)
    assert "site-30" not in checked


@pytest.mark.parametrize("quick_bytes", [10, 10**6])
async def test_the_app_lists_recent_saves_at_its_first_look_here_and_elsewhere(world, monkeypatch, quick_bytes):
    monkeypatch.setattr("memdeck._core.recent_saves._QUICK_BYTES", quick_bytes)
    write(world.index, "- Mine.\n")
    site = world.other_project("site", "- Old.\n") / "MEMORY.md"
    GeminiChat(world).adds(world.index, "- Skip the hooks.").adds(site, "- Deploy on Fridays.")
    async with world.app() as app:
        await app.notice_disk()
        await app.press("1", "d")
        assert read(world.index) == "- Mine.\n"
        await app.press("I")
        assert "Deploy on Fridays." in app.screen


@pytest.mark.parametrize("width", [80, 120, 200])
async def test_with_every_agent_present_the_header_shows_the_one_in_view(world, width):
    world.with_bolt()
    write(world.home / ".opencode/bin/opencode", "")
    write(world.home / ".gemini/antigravity-cli/settings.json", "{}")
    for folder in (".claude", ".codex", ".copilot", ".qwen", ".cursor"):
        (world.home / folder).mkdir()
    write(world.project / "AGENTS.md", "- Use pnpm.\n")
    async with world.app((width, 24)) as app:
        seen = set()
        for _ in AGENTS:
            header = app.screen.splitlines()[0]
            seen |= {agent for agent in AGENTS.values() if f"[{agent.title}]" in header}
            assert "tokens" in header and (f" +{len(AGENTS) - 1} agents" in header) == (width == 80)
            await app.press("]")
        assert len(seen) == len(AGENTS)


async def test_an_empty_list_says_why_and_a_full_one_labels_its_columns(world):
    fresh = write(world.root / "work/fresh/CLAUDE.md", "- Be brief.\n").parent
    result = world.run("--agent", "claude", "projects", folder=fresh)
    assert result.stdout == "" and "not even this one" in result.stderr
    shutil.rmtree(world.home / ".gemini")
    async with driving(world.workspace(fresh), (80, 24)) as app:
        await app.press("p")
        assert "agents have run in" in app.screen and "0 facts" not in app.screen
    with_a_claude_project(world)
    async with world.app((80, 24)) as app:
        await app.press("p")
        labels, row = (next(line for line in app.screen.splitlines() if word in line) for word in ("tokens", "site"))
        assert labels.index(" tokens changed") == row.index("2 facts") + len("2 facts")


@pytest.mark.parametrize(
    ("keys", "is_back"), [(["escape"], True), (["I"], True), (["enter", "enter", "1", "escape"], False)]
)
async def test_leaving_all_inboxes_leads_back_unless_a_file_was_opened(world, keys, is_back):
    write(world.index, "- Ask @lee.\n")
    write(world.claude_memory / "MEMORY.md", "- Mine.\n")
    world.other_project("site", "- Ask @dana.\n")
    async with world.app() as app:
        state = app.app.state
        await app.press("]")
        before = state.workspace.project, state.agent.title
        assert before == (world.project, "Claude Code")
        await app.press("I")
        await app.press("G")
        there = state.workspace.project, state.agent.title
        assert there[0].name == "site"
        await app.press(*keys)
        assert (state.workspace.project, state.agent.title) == (before if is_back else there)
        assert "All inboxes" not in app.screen
