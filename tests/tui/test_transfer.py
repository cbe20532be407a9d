"""Export and import from the palette."""

import re

from world import read, write

EXPORT, IMPORT = ("ctrl+p", "export", "enter"), ("ctrl+p", "import", "enter")


async def test_export_is_previewed(world):
    write(world.index, "- Use pnpm.\n")
    async with world.app() as app:
        await app.press(*EXPORT, "~/out", "enter")
        assert "+ - Use pnpm." in app.screen and not (world.home / "out").exists()
        await app.press("y")
        assert read(world.home / "out/gemini/MEMORY.md") == "- Use pnpm.\n"


async def test_imported_changes_are_decided_like_any(world):
    write(world.claude_memory / "MEMORY.md", "- Use pnpm.\n- Use tabs.\n- Be brief.\n")
    write(world.index, "- Old.\n")
    async with world.app() as app:
        await app.press(*IMPORT, "Claude", "enter")
        assert "Offer Gemini CLI 3 changes" in app.said and read(world.index) == "- Old.\n"
        await app.press("1", "a", "d")
        assert read(world.index) == "- Old.\n- Use pnpm.\n"
        await app.press("u", "G", "e", "end", " Always.", "ctrl+s")
    assert world.changes("import") == [("add", "Use tabs."), ("add", "Be brief. Always.")]


async def test_a_folder_is_offered_to_the_chosen_agent(world):
    write(world.claude_memory / "MEMORY.md", "- Old.\n")
    write(world.home / "copy/MEMORY.md", "- Use pnpm.\n")
    async with world.app() as app:
        await app.press(*IMPORT, "folder", "enter", "~/cop", "enter")
        assert "is not a folder" in " ".join(re.findall(r"\w+", app.screen))
        await app.press("y", "enter", "Claude", "enter", "1", "a")
        assert read(world.claude_memory / "MEMORY.md") == "- Old.\n- Use pnpm.\n"
