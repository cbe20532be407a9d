import os
import time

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
        await app.press("ctrl+p", "bridge", "enter")
        assert '"mcpServers"' in app.screen and read(settings) == "{}\n"
        await app.press("y")
        assert '"bridge"' in read(settings)
        await app.press("ctrl+p", "bridge")
        assert "Register the bridge" not in app.screen
        await app.press("escape", "u")
        assert read(settings) == "{}\n"


async def test_codexs_cut_is_drawn_and_loading_is_said_to_be_worked_out(world):
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 12\n")
    write(world.project / "AGENTS.md", "- Fits.\n- Does not fit.\n")
    async with world.app() as app:
        await app.press("3")
        assert app.screen.index("Fits.") < app.screen.index("✂ Codex CLI reads no") < app.screen.index("Does not fit.")
        await app.press("s")
        assert "Worked out from the files" in app.screen


async def test_a_file_in_a_submodule_has_its_git_state(world):
    inner = write(world.project / "lib/GEMINI.md", "- a\n")
    author = "-c", "user.name=Tester", "-c", "user.email=tester@example.com"
    for command in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Start"]):
        world.git("-C", "lib", *command)
    world.git("init", "-q")
    world.git("submodule", "add", "./lib", "lib")
    world.git("submodule", "absorbgitdirs")
    write(world.project_file, "- b\n")
    write(inner, "- a\n- c\n")
    async with world.app() as app:
        assert app.app.state.git_states == {inner: "modified", world.project_file: "untracked"}
        assert app.app.state.blames[app.app.state.snapshot.disk.read(inner)][0].author == "Tester"
