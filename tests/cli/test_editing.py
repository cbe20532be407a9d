"""`add`, `edit` and `move`, beyond the conformance cases."""

import pytest
from world import PATCH, read, write


def test_a_thousand_bullets_are_added_at_once(world):
    write(world.index, "1. first\n")
    world.run("add", "".join(f"- fact {number}\n" for number in range(1000)), "--to", "private")
    assert read(world.index).endswith("1000. fact 998\n1001. fact 999\n")


def test_a_new_file_in_the_private_folder_is_a_note_with_its_pointer(world):
    world.run("add", "Tag first.", "--to", world.memory / "deploy.md")
    assert (read(world.memory / "deploy.md"), world.json("check")) == ("# Deploy\n\n- Tag first.\n", [])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["add", " ", "--to", "project"], "cannot be empty"),
        (["add", "x", "--to", "projekt"], "neither a tier"),
        (["add", "x", "--to", "../other/GEMINI.md"], "outside the project"),
        (["add", "x", "--to", "out/a.md"], "outside the project"),
        (["add", "x", "--to", ".git/a.md"], "outside the project"),
        (["add", "x", "--to", "extension"], "no extension file"),
        (["add", "x", "--to", "project", "--under", "Nope"], "It has: “A” (line 1), “A > Notes” (line 2)"),
        (["add", "x", "--to", "project", "--under", "notes"], "“A > Notes” (line 2), “B > Notes” (line 5)"),
        (["edit", "Use", "x"], "No fact that memdeck may change"),
        (["edit", "Use pnpm", ""], "cannot be empty"),
        (["edit", "Use pnpm", "x", "--in", "nope.md"], "There is no file"),
        (["move", "Use pnpm", "--to", "global"], "Name its file with --in"),
        (["move", "Alone", "--to", "private"], "already"),
    ],
)
def test_bad_input_is_refused_with_its_cause(world, arguments, said):
    write(world.project_file, "# A\n## Notes\n- Use pnpm.\n# B\n## Notes\n")
    write(world.index, "- Use pnpm.\n- Alone.\n")
    (world.project / "out").symlink_to(world.root)
    before = world.disk()
    assert said in world.run(*arguments, status=1).stderr
    assert world.disk() == before


def test_edit_takes_in_a_waiting_copy_unless_a_file_is_named(world):
    write(world.project_file, "- Use pnpm.\n")
    write(world.global_file, "- Use pnpm.\n")
    world.propose("- Use pnpm.\n")
    world.run("edit", "- Use pnpm.", "- Use bun.", "--in", "GEMINI.md")
    assert (read(world.project_file), read(world.global_file)) == ("- Use bun.\n", "- Use pnpm.\n")
    world.run("edit", "Use pnpm", "- Use deno.")
    assert (read(world.global_file), world.changes(PATCH)) == ("- Use deno.\n", [("add", "Use deno.")])


def test_a_move_gives_a_copy_that_is_there_only_the_children_that_it_lacks(world):
    write(world.index, "- Deploy:\n  - build\n  - push\n    - twice\n")
    write(world.project_file, "1. deploy:\n   - Build.\n2. Rest.\n")
    world.run("move", "Deploy:", "--to", "project")
    assert read(world.project_file) == "1. deploy:\n   - Build.\n   - push\n     - twice\n2. Rest.\n"
    assert read(world.index) == ""


def test_a_fact_moves_under_another_heading_of_its_own_file(world):
    write(world.project_file, "# A\n- x\n- y\n\n# B\n- z\n\n## C\n")
    world.run("move", "x", "--to", "GEMINI.md", "--under", "B")
    assert read(world.project_file) == "# A\n- y\n\n# B\n- z\n- x\n\n## C\n"


def test_a_list_that_loses_its_lead_in_is_pointed_out(world):
    write(world.project_file, "**Do:**\n\n- Use pnpm\n\n**In staging:**\n\n- Push to main\n")
    assert "“Push to main” stays, without its lead-in" in world.run("forget", "In staging:", "--yes").stderr


def test_a_move_under_a_heading_is_refused_if_another_heading_has_the_fact(world):
    write(world.global_file, "## Dev\n\n- Restart\n\n## Prod\n\n- Check logs\n")
    write(world.project_file, "- Restart\n")
    assert "under “Dev”" in world.run("move", "Restart", "--to", "global", "--under", "Prod", status=1).stderr
    world.run("move", "Restart", "--to", "global", "--under", "Dev")
    assert (read(world.project_file), read(world.global_file).count("Restart")) == ("", 1)


def test_a_tier_is_that_of_the_agent_in_use(world):
    claude = write(world.project / "CLAUDE.md", "- a\n")
    for tier in ("project", "private"):
        world.run("add", f"New in {tier}", "--to", tier)
    assert "New" in read(claude) and "New" in read(world.claude_memory / "MEMORY.md")


def test_bytes_that_are_not_text_are_refused_and_a_table_keeps_its_columns(world):
    table = "| a | b |\n|---|---|\n| npm | x |\n"
    write(world.project_file, table)
    for arguments in (
        ["add", "\udcff", "--to", "project"],
        ["edit", "| npm | x |", "\udcff"],
        ["replace", "x", "\udcff"],
    ):
        assert "not valid UTF-8: <FF>" in world.run(*arguments, status=1).stderr
    assert "table's columns" in world.run("replace", "npm", "a|b", "--yes", status=1).stderr
    assert "has no columns" in world.run("edit", "| npm | x |", "plain", "--dry-run").stderr
    assert read(world.project_file) == table


def test_fix_leaves_a_dead_pointer_that_gives_a_rule(world):
    write(world.index, "- [Gone](gone.md) — Never deploy on Fridays.\n- [Old](old.md) — the old cluster\n")
    world.run("fix", "--yes")
    assert read(world.index) == "- [Gone](gone.md) — Never deploy on Fridays.\n"
