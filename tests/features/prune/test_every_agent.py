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


@pytest.mark.parametrize("command", [("edit", "Deploy on Tuesdays", "Never."), ("replace", "Tuesdays", "May", "--yes")])
def test_rewording_reaches_as_far(world, files, command):
    assert {fact["path"] for fact in world.json("facts", "tuesdays")} == {str(files[name]) for name in OF_AGENTS}
    assert len(world.json("facts", "tuesdays", "--agent", "gemini")) == 1
    said = world.run(*command).stderr
    assert holding(files) == named(files, said) == set(OF_OTHER_TOOLS)


def test_a_fact_that_only_an_absent_agent_has_is_not_moved(world):
    write(world.project / "web/QWEN.md", FACT)
    assert "No fact" in world.run("move", "Deploy on Tuesdays", "--to", "global", status=1).stderr


@pytest.mark.parametrize("name", [".cursor/rules/ship.mdc", "web/.cursor/rules/ship.mdc", ".agents/rules/ship.md"])
def test_a_rules_description_follows_the_fact_that_it_repeats(world, name):
    text = "---\ndescription: {}\nglobs: *.ts,*.tsx\n---\n{}- Stays.\n"
    rule = write(world.project / name, text.format("Deploy on Tuesdays.", FACT))
    world.run("edit", "Deploy on Tuesdays", "Deploy in May.")
    assert read(rule) == text.format("Deploy in May.", "- Deploy in May.\n")
    world.run("forget", "Deploy in May", "--yes")
    assert read(rule) == text.format("ship", "")


async def test_the_search_finds_edits_and_deletes_there(world):
    write(world.project_file, "- Other.\n")
    path = write(world.project / "web/QWEN.md", f"{FACT}- Stays.\n")
    async with world.app() as app:
        await app.press("/", "deploy", "enter")
        assert "No agent that is shown here reads" in app.screen
        await app.press("down", "e", " Or never.", "ctrl+s")
        assert read(path) == "- Deploy on Tuesdays. Or never.\n- Stays.\n" and "Or never" in app.screen
        await app.press("d")
        assert read(path) == "- Stays.\n" and "Nothing holds" in app.screen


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
