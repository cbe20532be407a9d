"""One fact in the instruction files of many agents, of which only Gemini CLI is on the machine."""

import pytest
from world import SECRET, read, write

FACT = "- Deploy on Tuesdays.\n"
OF_AGENTS = (
    "GEMINI.md",
    "AGENTS.md",
    "web/AGENTS.override.md",
    "web/CLAUDE.md",
    "web/.github/copilot-instructions.md",
    "web/.github/instructions/web.instructions.md",
    "web/.agents/rules/web.md",
    ".agents/AGENTS.md",
    "web/QWEN.md",
    "web/.cursor/rules/web.mdc",
)
OF_OTHER_TOOLS = (".windsurfrules", ".clinerules/team.md", ".junie/guidelines.md")


@pytest.fixture
def files(world):
    return {name: write(world.project / name, f"{FACT}- Stays.\n") for name in (*OF_AGENTS, *OF_OTHER_TOOLS)}


def holding(files):
    return {name for name, path in files.items() if FACT in read(path)}


def named(files, said):
    return {name for name, path in files.items() if f"): {path}:1: " in said}


def test_one_forget_deletes_each_copy_or_names_it(world, files):
    assert {file["agent"] for file in world.json("list")} == {"gemini"}
    before = world.disk()
    said = world.run("forget", "Deploy on Tuesdays", "--yes").stderr
    assert holding(files) == named(files, said) == set(OF_OTHER_TOOLS)
    assert "(for Cline)" in said and all("- Stays.\n" in read(path) for path in files.values())
    world.run("undo")
    assert world.disk() == before


def test_with_one_agent_chosen_the_others_copies_are_named(world, files):
    files["global"] = write(world.home / ".copilot/copilot-instructions.md", FACT)
    said = world.run("forget", "Deploy on Tuesdays", "--yes", "--agent", "gemini").stderr
    assert holding(files) == named(files, said) == set(files) - {"GEMINI.md"}


def test_a_secret_that_only_an_absent_agents_file_has_can_be_traced_and_erased(world):
    path = write(world.project / "AGENTS.md", f"- The password is {SECRET}\n- Stays.\n")
    assert str(path) in world.run("traces", SECRET, status=None).output
    said = world.run("forget", f"The password is {SECRET}", "--yes", "--no-undo").output
    assert read(path) == "- Stays.\n" and SECRET not in said


def test_a_link_out_of_the_repository_is_not_written_through(world):
    outside = write(world.home / "diary.md", FACT)
    write(world.project_file, FACT)
    (world.project / "AGENTS.md").symlink_to(outside)
    assert "a link out of the project" in world.run("forget", "Deploy on Tuesdays", "--yes").stderr
    assert (read(world.project_file), read(outside)) == ("", FACT)


async def test_the_dialog_offers_them_all(world, files):
    async with world.app(size=(120, 60)) as app:
        await app.press("d")
        assert all(said in app.screen for said in ("10 of 13 selected", "for Junie", "web/CLAUDE.md:1"))
        await app.press("G", "space", "d")
        assert len(holding(files)) == 2 and holding(files) < set(OF_OTHER_TOOLS)
