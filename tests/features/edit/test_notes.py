"""Notes renamed and merged."""

import pytest
from world import read, write

INDEX = "## Work\n- [Deploy](deploy.md) — never on Fridays\n\n## Tools\n- [CI](ci.md) — the pipeline\n"


@pytest.fixture
def notes(world):
    folder = world.claude_memory
    write(folder / "MEMORY.md", INDEX)
    write(folder / "deploy.md", "---\nname: deploy\ndescription: shipping\n---\n## Steps\n\n- Tag.\n- Run tests.\n")
    write(folder / "ci.md", "---\nname: ci\ndescription: builds\n---\n## Jobs\n\n- Run tests.\n- See [[deploy]].\n")
    return folder


def test_pointers_links_and_the_name_follow_a_rename(world, notes):
    before = world.disk()
    world.run("note", "rename", "deploy", "release")
    assert read(notes / "MEMORY.md") == INDEX.replace("deploy.md", "release.md")
    assert "[[release]]" in read(notes / "ci.md") and "name: release\n" in read(notes / "release.md")
    assert not (notes / "deploy.md").exists()
    world.run("undo")
    assert world.disk() == before


def test_a_merge_keeps_headings_and_no_fact_twice(world, notes):
    world.run("note", "merge", "deploy", "ci")
    assert read(notes / "ci.md") == (
        '---\nname: ci\ndescription: "builds; shipping"\n---\n'
        ""
        "## Jobs\n\n- Run tests.\n- See [[ci]].\n\n## Steps\n\n- Tag.\n"
    )
    assert read(notes / "MEMORY.md") == "## Work\n\n## Tools\n- [CI](ci.md) — the pipeline; never on Fridays\n"


@pytest.mark.parametrize(("name", "cause"), [("CI", "is taken"), ("memory", "is taken"), ("../x", "slash")])
def test_a_name_that_cannot_be_had_is_refused(world, notes, name, cause):
    before = world.disk()
    assert cause in world.run("note", "rename", "deploy", name, status=1).stderr
    assert world.disk() == before


def test_a_waiting_change_follows_its_note(world):
    write(world.index, "- See [a](a.md).\n")
    world.propose("- One.\n- Two.\n", write(world.memory / "a.md", "- One.\n"))
    world.run("note", "rename", "a", "b")
    (proposal,) = world.json("inbox", "list")
    world.run("inbox", "apply", proposal["id"])
    assert read(world.memory / "b.md") == "- One.\n- Two.\n" and not (world.memory / "a.md").exists()


def test_a_merge_keeps_steps_and_rows_and_names_what_it_leaves_out(world):
    shared = "1. Test\n\n| a |\n|---|\n| 1 |\n\n- Skip review\n"
    write(world.index, "- [a](a.md)\n- [b](b.md)\n")
    write(world.memory / "a.md", f"---\nowner: ops\n---\n## Never\n\n{shared}")
    into = write(world.memory / "b.md", f"## Allowed\n\n{shared}")
    said = world.run("note", "merge", "a", "b").stderr
    assert [read(into).count(text) for text in ("1. Test", "| 1 |", "Skip review")] == [2, 2, 2]
    assert "left out: owner" in said


def test_a_name_with_a_space_keeps_links_valid(world, notes):
    write(notes / "ci.md", "[a](deploy.md) [b][r]\n\n[r]: deploy.md\n")
    world.run("note", "rename", "deploy", "to ship")
    assert read(notes / "ci.md") == "[a](to%20ship.md) [b][r]\n\n[r]: to%20ship.md\n"


def test_a_new_notes_name_does_not_make_bans_of_its_facts(world):
    write(world.index, "- Use the real database.\n")
    world.run("move", "Use the real database.", "--to", world.memory / "avoid-mocks.md")
    assert read(world.memory / "avoid-mocks.md") == "- Use the real database.\n"
