"""Where the startup tokens go, and where an agent cuts a file."""

import json
import re

from world import GUIDE, read, write


async def test_the_budget_falls_as_a_section_is_loaded_later(world):
    write(world.project_file, GUIDE + "\n## Big\n\n" + "".join(f"- Rule number {n}.\n" for n in range(200)))
    before = world.disk()
    async with world.app((80, 24)) as app:
        await app.press("bL", "enter", "enter")
        assert re.search(r"Saves ~\d+ tokens", app.screen)
        await app.press("y")
        assert re.search(r"\d+ less \(9\d%\)", app.screen) and "number 199" in read(world.project / "docs/big.md")
        await app.press("u")
    assert world.disk() == before


async def test_the_gauge_shows_before_anything_is_lost(world):
    write(world.claude_memory / "MEMORY.md", "".join(f"- fact {n}\n" for n in range(195)))
    async with world.app((80, 24)) as app:
        assert "195/200 lines before" in app.screen and re.search(r"MEMORY.md +195/200 +\d", app.screen)


async def test_the_cut_in_claudes_index_is_drawn_and_auto_memory_can_be_switched(world):
    write(world.claude_memory / "MEMORY.md", "".join(f"- fact {n}\n" for n in range(202)))
    async with world.app() as app:
        await app.press("G")
        assert "reads no further" in app.screen and app.screen.count("not loaded") == 2
        await app.press("ctrl+p", "auto", "enter", "y", "r")
        assert "no reload command" in app.said and "Auto memory is off" in app.screen
    assert json.loads(read(world.home / ".claude/settings.json")) == {"autoMemoryEnabled": False}


async def test_codexs_cut_is_drawn_and_loading_is_said_to_be_worked_out(world):
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 12\n")
    write(world.project / "AGENTS.md", "- Fits.\n- Does not fit.\n")
    async with world.app() as app:
        await app.press("3")
        assert app.screen.index("Fits.") < app.screen.index("✂ Codex CLI reads no") < app.screen.index("Does not fit.")
        await app.press("s")
        assert "Worked out from the files" in app.screen
