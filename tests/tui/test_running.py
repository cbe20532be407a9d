"""Agents that are running, and the bridge."""

import json
import os
import time

import pytest
from chats import ClaudeChat
from processes import running
from world import read, write


async def test_the_header_follows_a_running_agent(world):
    write(world.index, "- a\n")
    async with world.app() as app:

        async def header():
            app.app.follow_disk()
            await app.settle()
            app.app.look_for_agents()
            await app.settle()
            return app.screen.splitlines()[0]

        assert "●" not in await header()
        with running(world, "gemini"):
            assert "Gemini CLI ●" in await header()
            os.utime(write(world.index, "- b\n"), (time.time() + 60,) * 2)
            assert "Gemini CLI ↻" in await header() and "memory changed" in app.screen
        assert "↻" not in await header()


async def test_the_bridge_is_registered_after_a_preview_and_can_be_undone(world):
    write(world.index, "- a\n")
    settings = write(world.gemini / "settings.json", "{}\n")
    async with world.app() as app:
        await app.press("ctrl+p", "setup", "enter", "bridge", "enter")
        assert '"mcpServers"' in app.screen and read(settings) == "{}\n"
        await app.press("y")
        assert '"bridge"' in read(settings)
        await app.press("ctrl+p", "bridge", "enter")
        assert "remove bridge" in app.screen and "set up bridge" not in app.screen and "set up notice" in app.screen
        await app.press("escape", "u")
        assert read(settings) == "{}\n"


async def test_a_key_that_is_bound_to_bridge_opens_the_setup(world):
    write(world.home / ".config/memdeck/config.yaml", "keys:\n  bridge: B\n")
    before = world.disk()
    async with world.app() as app:
        await app.press("B", "notice", "enter", "y")
        assert "memdeck notice" in read(world.gemini / "settings.json")
        await app.press("B", "remove", "enter", "y")
    assert world.disk() == before


@pytest.mark.parametrize(("days_ago", "is_cleared", "sign"), [(-1, False, "↻"), (-1, True, "●"), (1, False, "●")])
async def test_a_file_that_the_running_chat_loaded_was_deleted_before_the_app_opened(world, days_ago, is_cleared, sign):
    os.utime(write(world.claude_memory / "MEMORY.md", "- a\n"), (1, 1))
    files = [{"path": str(world.project / "CLAUDE.md"), "content": "- Gone."}]
    ClaudeChat(world, days_ago=days_ago).row("attachment", attachment={"type": "instructions", "files": files})
    if is_cleared:
        entry = {"display": "/clear", "project": str(world.project), "timestamp": (time.time() + 2 * 86400) * 1000}
        write(world.home / ".claude/history.jsonl", json.dumps(entry) + "\n")
    with running(world, "claude"):
        async with world.app() as app:
            app.app.look_for_agents()
            await app.settle()
            assert f"Claude Code {sign}" in app.screen
