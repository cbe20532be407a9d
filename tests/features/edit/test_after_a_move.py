"""A move leaves no empty file, double pointer or dead link."""

import pytest
from world import read, write

API = "# App\n\n- Stays.\n\n## API\n\n- Handlers return JSON.\n"


def test_a_link_from_the_project_to_global_memory_does_not_name_the_user(world):
    text = "See [t](#testing).\n\n## Testing\n\n- a\n"
    write(world.project_file, text)
    world.run("section", "move", "GEMINI.md", "Testing", "--to", "global")
    assert read(world.project_file) == "See [t](~/.gemini/GEMINI.md#testing).\n"
    world.run("section", "move", world.global_file, "Testing", "--to", "project")
    assert read(world.project_file).startswith("See [t](#testing).")


@pytest.mark.parametrize("place", ["docs/api.md", "note"])
def test_a_section_that_comes_back_leaves_no_file_and_no_pointer(world, place):
    home, away = (
        (world.index, world.memory / "api.md") if place == "note" else (world.project_file, world.project / place)
    )
    write(home, API)
    world.run("section", "move", home, "API", "--to", away)
    world.run("section", "move", away, "API", "--to", home)
    assert read(home) == API and not away.exists()


def test_a_merge_leaves_one_pointer_with_the_children_of_both(world):
    write(world.index, "- [A](a.md) - deploys\n  - child\n- [B](b.md) - tests\n")
    write(world.memory / "a.md", "- fa\n")
    write(world.memory / "b.md", "- fb\n")
    world.run("note", "merge", "a", "b")
    assert read(world.index) == "- [B](b.md) - tests; deploys\n  - child\n"


def test_links_from_other_files_follow_a_heading(world):
    write(world.project_file, "- See [it](docs/ops.md#deploy)\n")
    write(world.project / "docs/ops.md", "# Ops\n\n- o\n\n## Deploy\n\n- d\n")
    world.run("section", "rename", "docs/ops.md", "Deploy", "Release")
    assert read(world.project_file) == "- See [it](docs/ops.md#release)\n"
    world.run("section", "move", "docs/ops.md", "Release", "--to", "project")
    assert read(world.project_file).startswith("- See [it](#release)\n")


@pytest.mark.parametrize(("hook", "is_said"), [("Use pnpm", False), ("ask Ann first", True)])
def test_the_words_that_go_with_an_emptied_note_are_named(world, hook, is_said):
    write(world.index, f"- a\n- [Tools](tools.md) — {hook}\n")
    write(world.memory / "tools.md", "- Use pnpm everywhere\n")
    said = world.run("move", "Use pnpm everywhere", "--to", "global").stderr
    assert ("is left empty" in said, read(world.index)) == (is_said, "- a\n")
