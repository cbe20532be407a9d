"""`export` copies private memory to a folder, and touches nothing there that it did not write."""

import json
import os

import pytest
from world import SECRET, TOKEN, World, read, write

MANIFEST = "memdeck-export.json"


@pytest.fixture
def out(world):
    write(world.index, f"# Project Memory\n\n- Use pnpm.\n- See {world.memory / 'ops/db.md'} for db notes.\n")
    write(world.memory / "ops/db.md", f"# Db\n\n- The dump is {world.project / 'db/dump.sql'}.\n")
    write(world.claude_memory / "MEMORY.md", "- Tabs.\n")
    return world.root / "out"


def files(folder):
    return {path.relative_to(folder).as_posix(): read(path) for path in folder.rglob("*") if path.is_file()}


def test_it_has_every_agents_memory_and_no_path_of_this_machine(world, out):
    write(world.project_file, "- For the team.\n")
    world.run("export", out)
    found = files(out)
    assert set(found) == {MANIFEST, "claude/MEMORY.md", "gemini/MEMORY.md", "gemini/ops/db.md"}
    assert world.root.name not in "".join(found.values())
    assert json.loads(found[MANIFEST])["version"] == 1


def test_pointers_and_paths_work_on_another_machine(world, out):
    world.run("export", out, "--agent", "gemini")
    other = World(world.root / "other machine")
    other.run("import", out)
    other.run("inbox", "apply", "import")
    assert read(other.index) == f"# Project Memory\n\n- Use pnpm.\n- See {other.memory / 'ops/db.md'} for db notes.\n"
    assert read(other.memory / "ops/db.md") == f"# Db\n\n- The dump is {other.project / 'db/dump.sql'}.\n"
    assert other.statuses()[other.memory / "ops/db.md"] == "on-demand"


@pytest.mark.parametrize("part", ["", "claude"])
def test_a_subagents_private_memory_goes_back_to_that_subagent(world, out, part):
    local = ".claude/agent-memory-local/reviewer"
    memory = {"MEMORY.md": "- Tabs.\n- [Style](style.md) — how to review\n", "style.md": "- Read the tests first.\n"}
    for name, text in memory.items():
        write(world.project / local / name, text)
    assert "Left out" not in world.run("export", out).stderr
    other = World(world.root / "other")
    (other.home / ".claude").mkdir()
    other.run("import", out / part, "--agent", "claude")
    assert "nothing new" in other.run("import", out / part, "--agent", "claude").output
    other.run("inbox", "apply", "import")
    found = files(other.project / local)
    assert set(found) == set(memory) and found["MEMORY.md"].startswith("- Tabs.\n- [Style](style.md)")
    assert found["style.md"].endswith(memory["style.md"]) and "tests first" not in str(files(other.claude_memory))
    assert "the subagent reviewer" in other.run("import", out, "--agent", "gemini").stderr
    other.run("inbox", "apply", "import")
    assert "tests first" not in str(files(other.memory))


def test_each_agent_that_is_present_gets_its_own_back(world, out):
    world.with_bolt("## Facts\n- port :: The port is 80.\n")
    world.run("export", out)
    other = World(world.root / "other")
    (other.home / ".claude").mkdir()
    assert "the memory of bolt" in other.run("import", out).stderr
    assert {item["agent"]: len(item["changes"]) for item in other.json("inbox", "list")} == {"gemini": 2, "claude": 1}


def test_secrets_are_left_out_and_their_places_named(world, out):
    write(world.index, f"- Use pnpm.\n- The token is {TOKEN}.\n- password: {SECRET}\n")
    write(world.memory / "ops/db.md", f"- Log in with {SECRET} at once.\n")
    said = world.run("export", out).stderr
    assert all(secret not in "".join(files(out).values()) + said for secret in (TOKEN, SECRET))
    assert "MEMORY.md:2" in said and "MEMORY.md:3" in said and "db.md:1" in said
    assert "nothing new" in world.run("import", out).stderr


def test_a_dry_run_writes_nothing_and_undo_takes_an_export_back(world, out):
    assert "+- Tabs." in world.run("export", out, "--dry-run").stdout and not out.exists()
    world.run("export", out)
    world.run("undo")
    assert not out.exists()


def test_exporting_again_updates_only_its_own_files(world, out):
    world.run("export", out)
    write(out / "gemini/mine.md", "Mine.\n")
    write(out / "claude/MEMORY.md", "- Tabs.\r\n")  # As git checks it out on Windows.
    assert "up to date" in world.run("export", out).stderr
    (world.memory / "ops/db.md").unlink()
    write(world.index, "- Use bun.\n")
    world.run("export", out, "--agent", "gemini")
    found = files(out)
    assert set(json.loads(found.pop(MANIFEST))["files"]) == {"claude/MEMORY.md", "gemini/MEMORY.md"}
    assert found == {"gemini/mine.md": "Mine.\n", "gemini/MEMORY.md": "- Use bun.\n", "claude/MEMORY.md": "- Tabs.\r\n"}


@pytest.mark.parametrize("was_exported", [False, True])
def test_it_never_overwrites_what_it_did_not_write(world, out, was_exported):
    if was_exported:
        world.run("export", out)
    write(out / "gemini/MEMORY.md", "- By hand.\n")
    before = files(out)
    assert "gemini/MEMORY.md" in world.run("export", out, "--force", status=1).stderr
    assert files(out) == before


def test_a_copy_that_was_edited_stays_when_its_note_goes(world, out):
    world.run("export", out)
    write(out / "gemini/ops/db.md", "By hand.\n")
    (world.memory / "ops/db.md").unlink()
    assert "stays" in world.run("export", out).stderr
    assert read(out / "gemini/ops/db.md") == "By hand.\n"


def test_another_machines_facts_have_to_be_decided_before_they_are_replaced(world, out):
    world.run("export", out)
    other = World(world.root / "other")
    write(other.index, "# Project Memory\n\n- Use vim.\n")
    assert "would lose 3 facts" in other.refused("export", out)
    other.run("import", out, "--agent", "gemini")
    other.run("inbox", "discard", "import", "--only", "pnpm")
    other.run("inbox", "apply", "import")
    other.run("export", out)
    assert "vim" in read(out / "gemini/MEMORY.md") and read(out / "claude/MEMORY.md") == "- Tabs.\n"


def test_it_follows_no_link_and_no_manifest_out_of_the_folder(world, out):
    victim = write(world.root / "victim/MEMORY.md", "- Tabs.\n")
    world.run("export", out, "--agent", "claude")
    good = read(out / MANIFEST)
    write(out / MANIFEST, good.replace("claude/MEMORY.md", "claude/../../victim/MEMORY.md"))
    assert "out of the folder" in world.run("export", out, status=1).stderr
    write(out / MANIFEST, good)
    os.symlink(victim.parent, out / "gemini")
    assert "link" in world.run("export", out, status=1).stderr
    assert files(victim.parent) == {"MEMORY.md": "- Tabs.\n"}


def test_it_says_why_there_is_nothing_to_export_or_no_place_for_it(world, out):
    assert "no private memory" in world.run("export", out, "--agent", "codex", status=1).stderr
    assert "within Gemini CLI's memory" in world.run("export", world.memory / "copy", status=1).stderr
    assert "not a folder" in world.run("export", world.index, status=1).stderr


def test_deleting_for_good_names_the_export(world, out):
    world.run("export", out)
    assert f"Still in {out / 'claude/MEMORY.md'}" in world.run("forget", "Tabs.", "--no-undo", "--yes").stderr
