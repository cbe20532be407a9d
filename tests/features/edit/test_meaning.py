"""A move, a merge or a replacement keeps what a fact means and where its links lead, or says that it does not."""

import pytest
from world import read, write

from memdeck._features.edit.move_files import move_files
from memdeck._features.edit.reorder import reorder
from memdeck._features.writing.places import destination_named, note_named

NEVER = "**Never:**\n- Push to main\n"


def notes(world, index="- [a](a.md)\n- [b](b.md)\n", **texts):
    write(world.claude_memory / "MEMORY.md", index)
    return [write(world.claude_memory / f"{name}.md", text) for name, text in texts.items()]


@pytest.mark.parametrize(
    ("source", "target", "added"),
    [
        (NEVER, "**Always:**\n- Push to main\n", f"\n{NEVER}"),
        (NEVER, "- Push to main\n", f"\n{NEVER}"),
        (NEVER, NEVER, ""),
        ("Use pnpm.\n\n**Why:** speed\n", "Use uv.\n\n**Why:** speed\n", "\nUse pnpm.\n\n**Why:** speed\n"),
        ("Use uv.\n\n**Why:** speed\n", "Use uv.\n\n**Why:** speed\n", ""),
    ],
)
def test_a_merge_drops_only_what_means_the_same(world, source, target, added):
    _, into = notes(world, a=source, b=target)
    world.run("note", "merge", "a", "b")
    assert read(into) == target + added


def test_a_merge_keeps_the_other_links_of_a_pointer(world):
    notes(world, "- [a](a.md) — read [wiki](https://w.example/x) first\n- [b](b.md) — B\n", a="A.\n", b="B.\n")
    world.run("note", "merge", "a", "b")
    assert read(world.claude_memory / "MEMORY.md") == "- [b](b.md) — B; read [wiki](https://w.example/x) first\n"


def test_a_fact_is_not_taken_for_its_twin_under_another_lead_in(world):
    write(world.project_file, NEVER)
    write(world.index, "**Allowed:**\n- Push to main\n")
    before = world.disk()
    said = world.run("move", "Push to main", "--in", "GEMINI.md", "--to", "private", status=1).stderr
    assert "may mean something else" in said and world.disk() == before


def test_leaving_a_lead_in_that_is_no_ban_or_coming_under_one_is_said(world):
    write(world.project_file, "**In staging:**\n- Push to main\n")
    write(world.index, "**In staging:**\n- Run tests\n- Lint\n")
    assert "“Format” comes under “**In staging:**”" in world.run("add", "Format", "--to", "project").stderr
    assert "leaves its lead-in “**In staging:**”" in world.run("move", "Lint", "--to", "global").stderr
    assert "lead-in" not in world.run("add", "Other", "--to", "global").stderr


@pytest.mark.parametrize(("text", "harms"), [("Use pnpm", False), ("Use uv", True), ("**Never:**", True)])
def test_reordering_past_a_ban_is_a_harm(world, text, harms):
    write(world.project_file, f"**Do:**\n- Use pnpm\n- Use uv\n\n{NEVER}")

    def down(action):
        file = action.snapshot.file_at(world.project_file)
        return reorder(action, file, next(fact for fact in file.document.facts if fact.text == text), True)

    assert bool(world.act(down).harms) == harms


def test_a_moved_fact_takes_its_link_definition_along(world):
    write(world.project_file, "- See [x][l].\n- Stays.\n\n[l]: http://a.example\n")
    world.run("move", "See [x][l].", "--to", "private")
    assert read(world.index).endswith("- See [x][l].\n\n[l]: http://a.example\n")


@pytest.mark.parametrize("command", [("move", "See [x][l]."), ("section", "move", "GEMINI.md", "A")])
def test_a_label_that_means_another_address_there_is_a_harm(world, command):
    write(world.project_file, "## A\n\nSee [x][l].\n\n[l]: http://a.example\n")
    write(world.index, "See [y][l].\n\n[l]: http://b.example\n")
    assert "another address for [l]" in world.run(*command, "--to", "private", status=1).stderr


def test_links_to_a_section_come_back_with_it(world):
    text = "# P\n\n## B\n\nSee [s](#sub).\n\n## C\n\n### Sub\n\n- s\n"
    write(world.project_file, text)
    world.run("section", "move", "GEMINI.md", "C", "--to", "docs/c.md")
    world.run("section", "move", "docs/c.md", "C", "--to", "GEMINI.md")
    assert read(world.project_file) == text


def test_moving_a_note_names_the_links_that_it_leaves_and_warns_of_git(world):
    notes(world, a="A plan.\n", b="See [a](a.md).\n")
    write(world.project / "CLAUDE.md", "- p\n")
    world.commit()

    def move(action):
        to = destination_named(action.snapshot, action.snapshot.agent("claude"), "project")
        return move_files(action, [note_named(action.snapshot, "a")], to)

    plan = world.act(move)
    said = " ".join([*plan.notices, *plan.warnings])
    assert "Private text enters git" in said and "Links to a.md will lead nowhere, in b.md." in said


def test_a_note_is_known_by_its_name_to_every_command(world):
    note, _ = notes(world, a="## S\n\n- One.\n", b="B.\n")
    world.run("section", "rename", "a.md", "S", "C #")
    world.run("add", "Two.", "--to", "a")
    assert read(note) == "## C \\#\n\n- One.\n- Two.\n"


def test_a_name_with_a_space_is_refused_for_an_imported_note(world):
    write(world.index, "@alpha.md\n")
    write(world.memory / "alpha.md", "A.\n")
    assert "cut that import short" in world.run("note", "rename", "alpha", "gamma x", status=1).stderr
    assert read(world.index) == "@alpha.md\n"


def test_a_replacement_spares_list_numbers_and_takes_links_to_a_heading_along(world):
    write(world.project_file, "## Step 1\n\n1. Do 1 thing.\n\nSee [it](#step-1).\n\n## Build\n\n1. See [it](#build).\n")
    world.run("replace", "1", "9", "--yes")
    world.run("replace", "Build", "Make", "--yes")
    assert (
        read(world.project_file)
        == "## Step 9\n\n1. Do 9 thing.\n\nSee [it](#step-9).\n\n## Make\n\n1. See [it](#make).\n"
    )


def test_a_waiting_change_that_loses_its_removal_is_named(world):
    write(world.index, "- Old npm rule\n- Other\n")
    world.propose("- New npm rule\n- Other\n")
    assert "warning" not in world.run("replace", "Other", "Else", "--yes").stderr
    assert "“New npm rule” will no longer remove" in world.run("move", "Old npm rule", "--to", "global").stderr
