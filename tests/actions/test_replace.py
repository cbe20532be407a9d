"""One word for another, everywhere."""

import pytest
from world import read, write


def test_it_covers_every_tier_and_agent_and_is_one_undo(world):
    write(world.project_file, "# npm\n- `npm test`, not pnpm or NPM.\n- npmを使う\n```\nnpm ci\n```\n")
    write(world.global_file, "- Use npm.\r\n".encode("utf-16"))
    note = write(world.claude_memory / "a.md", "---\nname: a\ndescription: about npm\n---\nx\n")
    before = world.disk()
    world.run("replace", "npm", "bun", "--yes")
    assert read(world.project_file) == "# bun\n- `bun test`, not pnpm or NPM.\n- bunを使う\n```\nbun ci\n```\n"
    assert world.global_file.read_bytes() == "- Use bun.\r\n".encode("utf-16")
    assert "description: about bun\n" in read(note)
    world.run("undo")
    assert world.disk() == before


def test_the_new_text_is_literal_and_a_description_stays_yaml(world):
    note = write(world.claude_memory / "a.md", "---\ndescription: use npm\n---\n- npm\n")
    world.run("replace", "npm", r"\1: $x", "--yes")
    assert read(note) == '---\ndescription: "use \\\\1: $x"\n---\n- \\1: $x\n'


def test_a_link_that_works_keeps_working(world):
    write(world.project_file, "- For npm, see [npm](docs/npm.md).\n")
    document = write(world.project / "docs/npm.md", "- npm here.\n")
    assert "Left alone" in world.run("replace", "npm", "bun", "--yes").stderr
    assert (read(world.project_file), read(document)) == ("- For bun, see [bun](docs/npm.md).\n", "- npm here.\n")
    world.run("replace", "npm", "bun", "--yes", "--in", "docs/npm.md")
    assert read(document) == "- bun here.\n"


def test_other_projects_only_on_request(world):
    write(world.index, "- npm\n")
    other = world.other_project("web", "- npm\n") / "MEMORY.md"
    world.run("replace", "npm", "bun", "--yes")
    assert read(other) == "- npm\n"
    world.run("replace", "npm", "bun", "--yes", "--all-projects")
    assert read(other) == "- bun\n"


def test_a_waiting_patch_stays_applicable(world):
    write(world.index, "- Use npm.\n- Port 1.\n")
    world.propose("- Use npm.\n- Port 2.\n")
    world.run("replace", "npm", "bun", "--yes")
    (proposal,) = world.json("inbox", "list")
    assert proposal["status"] == "ready"
    world.run("inbox", "apply", proposal["id"])
    assert read(world.index) == "- Use bun.\n- Port 2.\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("", "x", "empty"), ("npm", "npm", "same"), ("npm", "a\nb", "one line"), ("np", "x", "np")],
)
def test_refusals(world, old, new, cause):
    write(world.index, "- npm\n")
    assert cause in world.run("replace", old, new, "--yes", status=None).stderr
    assert read(world.index) == "- npm\n"


def test_a_plain_word_that_changes_a_web_address_brings_a_warning(world):
    write(world.project_file, "- Use npm, see [it](https://github.com/npm/cli) and https://example.com/a\n")
    said = world.run("replace", "npm", "bun", "--dry-run").stderr
    assert "lead nowhere: https://github.com/bun/cli\n" in said
    assert "lead nowhere" not in world.run("replace", "Use", "Run", "--dry-run").stderr
    assert "lead nowhere" not in world.run("replace", "example.com", "example.org", "--dry-run").stderr
