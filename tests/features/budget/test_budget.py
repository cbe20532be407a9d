"""What the startup text is made of, and the documents that it links to."""

import pytest
from world import read, write

from memdeck._text.tokens import estimate


@pytest.mark.parametrize(("text", "tokens"), [("abcd" * 10, 10), ("日本語한글" * 2, 10), ("да" * 10, 10), ("", 0)])
def test_characters_weigh_by_script(text, tokens):
    assert estimate(text) == tokens


def test_parts_are_ranked_and_a_section_takes_in_its_subsections(world):
    small, inner = "## Small\n- a\n", "### Inner\n- " + "c" * 40 + "\n"
    large = "## Large\n- " + "b" * 80 + "\n" + inner
    write(world.project_file, small + large)
    write(world.memory / "note.md", "- Not sent.\n")
    parts = [(part["kind"], part["heading"], part["line"], part["characters"]) for part in world.json("budget")]
    assert parts == [
        ("file", None, None, len(small + large)),
        ("section", "Large", 3, len(large)),
        ("section", "Inner", 5, len(inner)),
        ("section", "Small", 1, len(small)),
    ]


def test_what_lies_past_the_cut_costs_nothing(world):
    kept = "## Kept\n" + "- a\n" * 199
    write(world.claude_memory / "MEMORY.md", kept + "## Lost\n- b\n")
    assert {part["heading"] for part in world.json("budget", "--agent", "claude")} == {None, "Kept"}
    assert "202/200 lines" in world.run("budget").stdout


def test_a_linked_document_is_listed_but_written_only_when_named(world):
    write(world.project_file, "- Use pnpm.\n- See [the guide](docs/guide.md), `docs/more.md` and [x](../out.md).\n")
    guide, more = (write(world.project / f"docs/{name}.md", "- Use pnpm.\n") for name in ("guide", "more"))
    write(world.project.parent / "out.md", "- Outside.\n")
    assert world.statuses() == {world.project_file: "loaded", guide: "on-demand", more: "on-demand"}
    assert [fact["text"] for fact in world.json("facts")].count("Use pnpm.") == 3
    assert world.findings("duplicate") == []
    world.run("forget", "Use pnpm.", "--yes")
    assert read(guide) == "- Use pnpm.\n" and "pnpm" not in read(world.project_file)
