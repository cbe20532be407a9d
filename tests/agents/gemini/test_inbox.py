"""The inbox, beyond the recorded cases."""

import json
import os
from datetime import UTC, datetime

import pytest
from world import PATCH, read, write

from memdeck._features.inbox import review
from memdeck._features.writing.action import planned
from memdeck._text.errors import Outdated

BASE = "# Memory\n\n- Use pnpm.\n- Port 8443.\n"


def patch(world, body, old=None):
    write(world.index, BASE)
    return write(world.patch, f"--- {old or world.index}\n+++ {world.index}\n{body}")


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("@@ -4 +4,2 @@\n - Port 8443.  \n+- New.\n", BASE + "- New.\n"),
        ("@@ -4 +4 @@\n-- Port 8443. \n+- Port 9443.\n", BASE.replace("8443", "9443")),
        ("@@ -4 +4,2 @@\n - Port 8443.\n+- New.\n\nThis adds:\n- one fact\n", BASE + "- New.\n"),
        (" - Use pnpm.\n+- New.\n", BASE.replace("pnpm.\n", "pnpm.\n- New.\n")),
        ("@@ -1,3 +1,4 @@\n# Memory\n\n+- New.\n - Use pnpm.\n", BASE.replace("- Use", "- New.\n- Use")),
        ("@@ -3,2 +3,3 @@\n - Use pnpm.\n - Port 7000.\n+- New.\n", BASE + "- New.\n"),
        ("@@ -3 +3 @@\n-- Use npm.\n+- Use pnpm.\n@@\n - Port 8443.\n+- New.\n", BASE + "- New.\n"),
        ("@@ -9 +9,2 @@\n - Gone.\n+- New.\n+- use pnpm\n", BASE + "- New.\n"),
    ],
)
def test_repair(world, body, result):
    patch(world, body)
    assert "--repair" in world.run("inbox", "apply", PATCH, status=1).stderr
    world.run("inbox", "apply", PATCH, "--repair")
    assert (read(world.index), world.patch.exists()) == (result, False)


def test_repair_of_a_new_file_that_exists_appends(world):
    patch(world, "@@ -0,0 +1,3 @@\n+# Memory\n+- Use pnpm.\n+- New.\n", old="/dev/null")
    world.run("inbox", "apply", PATCH, "--repair")
    assert read(world.index) == BASE + "- New.\n"


@pytest.mark.parametrize(
    "body",
    [
        "@@\n - Port 8443.\n+- One.\nA line without a sign\n+- Two.\n",
        "@@ -4 +4,3 @@\n - Port 8443.\n+- One.\nTwo, without its plus\n",
        "@@\n- Port 8443.\n+- Port 9443.\n",
        "@@\n-- Port 8443\n",
        "@@\n - Port 8443.\n+- A long one\n  that wraps here.\n",
    ],
)
def test_what_cannot_be_repaired_stays_readable(world, body):
    patch(world, body)
    assert "cannot be repaired" in world.run("inbox", "apply", PATCH, "--repair", status=1).stderr
    assert body in world.run("inbox", "show", PATCH).stdout
    world.run("inbox", "discard", PATCH)
    assert (read(world.index), world.patch.exists()) == (BASE, False)


def test_repair_does_not_choose_between_two_lines(world):
    patch(world, "@@\n-- Same.\n")
    write(world.index, "- Same.\n- a\n- Same.\n")
    assert "more than once" in world.run("inbox", "apply", PATCH, "--repair", status=1).stderr


def test_repair_keeps_a_fact_that_is_only_moved(world):
    write(world.index, BASE)
    world.propose("# Memory\n\n- Port 8443.\n- Use pnpm.\n")
    world.run("inbox", "apply", PATCH, "--repair")
    assert read(world.index) == "# Memory\n\n- Port 8443.\n- Use pnpm.\n"


def test_a_change_is_a_fact_with_its_children_and_brings_its_heading(world):
    write(world.index, BASE)
    world.propose(BASE + "\n## Deploy\n\n- Steps\n  - Tag.\n- Tuesdays only.\n\n| a |\n|---|\n| b |\n")
    assert world.changes() == [("add", "Steps"), ("add", "Tuesdays only."), ("add", "| b |")]
    world.run("inbox", "apply", PATCH, "--only", "tuesdays")
    assert read(world.index) == BASE + "\n## Deploy\n\n- Tuesdays only.\n"
    world.run("inbox", "discard", PATCH, "--only", "| b |")
    world.run("inbox", "apply", PATCH)
    assert read(world.index) == BASE + "\n## Deploy\n\n- Steps\n  - Tag.\n- Tuesdays only.\n"


def test_a_heading_goes_when_its_facts_are_discarded(world):
    write(world.index, BASE)
    world.propose(BASE + "- New.\n\n## Deploy\n\n- Tuesdays only.\n")
    world.run("inbox", "discard", PATCH, "--only", "Tuesdays")
    world.run("inbox", "apply", PATCH)
    assert read(world.index) == BASE + "- New.\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding_through_a_partial_review(world, encoding):
    write(world.index, "- café\n- b\n".encode(encoding))
    write(world.patch, f"--- {world.index}\n+++ {world.index}\n@@ -2 +2,3 @@\n - b\n+- thé\n+- d\n")
    repair = ["--repair"] * (encoding == "utf-16")
    world.run("inbox", "apply", PATCH, "--only", "thé", "--encoding", "cp1252", *repair)
    world.run("inbox", "apply", PATCH, *repair)
    assert world.index.read_bytes() == "- café\n- b\n- thé\n- d\n".encode(encoding)


def test_an_edit_keeps_another_projects_global_patch_applicable(world):
    write(world.global_file, "- a\n- b\n")
    world.propose("- a\n- b\n- c\n", world.global_file, world.other_project("web") / ".inbox/global/x.patch")
    world.run("forget", "b", "--yes")
    world.run("inbox", "apply", ".inbox/global/x.patch", folder=world.root / "work/web")
    assert read(world.global_file) == "- a\n- c\n"


def test_forget_takes_a_fact_out_of_a_proposed_note_and_leaves_skills(world):
    world.propose("# Tools\n- Use pnpm.\n- Use Biome.\n", world.memory / "tools.md")
    skill = write(world.gemini / "skills/s/SKILL.md", "- Use pnpm.\n")
    assert f"(it is a skill): {skill}:1" in world.run("forget", "- Use pnpm", "--yes").stderr
    world.run("inbox", "apply", PATCH)
    assert (read(world.memory / "tools.md"), read(skill)) == ("# Tools\n- Use Biome.\n", "- Use pnpm.\n")


def test_the_reviewer_is_told_what_matters(world):
    write(world.global_file, "- Be brief.\n")
    write(world.index, "".join(f"- A long old fact, number {n}.\n" for n in range(9)))
    world.propose("- be brief\n- Ask @dana.\n")
    write(world.memory / "skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\n")
    write(world.memory / "skills/s/run", "#!/bin/sh\n")
    notes = " ".join(
        note for item in world.json("inbox", "list") for change in item["changes"] for note in change["notes"]
    )
    for told in (
        "Already known: global GEMINI.md:1",
        "removes most of MEMORY.md",
        "@dana. into an import error",
        "scripts that the agent may run: run",
    ):
        assert told in notes


def test_a_remainder_is_never_written_over_a_newer_patch(world):
    write(world.index, BASE)
    world.propose(BASE + "- a\n- b\n")
    workspace = world.workspace()
    snapshot = workspace.scan()
    plan = planned(snapshot, lambda action: review.apply(action, snapshot.waiting()[:1]))
    newer = read(world.propose(BASE + "- c\n"))
    with pytest.raises(Outdated):
        workspace.commit(plan)
    assert (read(world.patch), read(world.index)) == (newer, BASE)


def test_a_running_extraction_and_auto_memory_off_are_reported(world):
    assert '"autoMemory": true' in world.run("inbox", "list").stderr
    for started, is_running in ((datetime.now(UTC).isoformat(), True), ("2020-01-01T00:00:00.000Z", False)):
        write(world.memory / ".extraction.lock", json.dumps({"pid": os.getpid(), "startedAt": started}))
        assert ("extraction is running" in world.run("inbox", "list").stderr) == is_running


def test_project_skills_are_blocked_in_an_untrusted_folder(world):
    skill = write(world.project / ".gemini/skills/s/SKILL.md", "a\n")
    world.propose("a\nb\n", skill, world.memory / "skills/s.patch")
    write(world.gemini / "trustedFolders.json", "{}")
    assert [item["status"] for item in world.json("inbox", "list")] == ["blocked"]
    assert "not trusted" in world.run("inbox", "apply", "skills/s.patch", "--repair", status=1).stderr


def test_an_insertion_above_a_byte_order_mark_gives_geminis_bytes_and_its_pointer(world):
    write(world.index, "\ufeff- a\n")
    note = world.memory / "n.md"
    write(
        world.patch,
        f"--- {world.index}\n+++ {world.index}\n@@ -0,0 +1 @@\n+- b\n--- /dev/null\n+++ {note}\n@@ -0,0 +1 @@\n+x\n",
    )
    world.run("inbox", "apply", PATCH)
    assert read(world.index) == f"- b\n\ufeff- a\n- See {note} for n notes.\n"


def test_repair_does_not_remove_a_line_under_another_heading(world):
    patch(world, "@@\n ## Api\n-- Run tests\n - x\n")
    write(world.index, "## Web\n- Run tests\n## Api\n- x\n")
    assert "another part of the file" in world.run("inbox", "apply", PATCH, "--repair", status=1).stderr


def test_repair_uses_every_line_of_a_new_file_and_inserts_between_matching_neighbours(world):
    note = world.memory / "n.md"
    patch(world, f"@@\n # Mem\n ```\n foo\n+baz\n bar\n--- /dev/null\n+++ {note}\n@@\n+- one\n  goes on\n\n+- two\n")
    write(world.index, "# n.md\n```\nfoo\nbar\n```\n")
    assert "context no longer in the file, from “# Mem”" in world.run("inbox", "apply", PATCH, "--repair").stderr
    assert (read(world.index), read(note)) == ("# n.md\n```\nfoo\nbaz\nbar\n```\n", "- one\n  goes on\n\n- two\n")


def test_a_proposed_child_is_not_adopted_when_its_parent_is_forgotten(world):
    write(world.index, "- Staging\n- Prod\n")
    world.propose("- Staging\n- Prod\n  - never truncate\n")
    world.run("forget", "Prod", "--yes")
    world.run("inbox", "apply", PATCH)
    assert read(world.index) == "- Staging\n- never truncate\n"


def test_a_patch_survives_an_undo_and_a_repairable_one_an_edit(world):
    write(world.index, "- y\n- a\n- z\n")
    world.run("forget", "a", "--yes")
    world.propose("- y\n- z\n- new\n")
    world.run("undo")
    world.run("inbox", "apply", PATCH)
    write(world.patch, f"--- {world.index}\n+++ {world.index}\n@@\n-- a\n+- b\n")
    world.run("forget", "a", "--yes")
    world.run("inbox", "apply", PATCH, "--repair")
    assert read(world.index) == "- y\n- b\n- z\n- new\n"


def test_a_row_is_sent_with_its_head_and_a_notes_pointer_is_never_dropped_unsaid(world):
    write(world.index, "| a |\n|---|\n| 1 |\n")
    note = f"--- /dev/null\n+++ {world.memory}/d.md\n@@ -0,0 +1 @@\n+- Details.\n"
    write(world.patch, read(world.propose(read(world.index) + "| 2 |\n\n- Not on Fridays; see d.md.\n")) + note)
    world.run("inbox", "apply", PATCH, "--only", "| 2 |", "--to", "global")
    assert "Not on Fridays" in world.run("inbox", "apply", PATCH, "--only", "fridays", "--to", "global").stderr
    assert read(world.global_file) == "| a |\n|---|\n| 2 |\n\n- Details.\n"


def test_a_file_that_only_came_into_view_is_not_the_agents_writing(world, monkeypatch):
    monkeypatch.setattr("memdeck._core.baselines._CLOCK_TICK_SECONDS", 0)
    for path in (world.global_file, world.gemini / "AGENTS.md", world.project_file, world.index):
        write(path, "- mine\n")
    world.run("inbox", "list")
    write(world.gemini / "settings.json", '{"context": {"fileName": "AGENTS.md"}}')
    world.global_file.unlink()
    world.global_file.symlink_to(write(world.home / "dotfiles/g.md", "- mine\n- more\n"))
    (world.memory / "n.md").symlink_to(write(world.project / "notes.md", "- x\n"))
    assert world.changes("unreviewed") == []
    write(world.global_file, "- mine\n- more\n- unasked\n")
    assert world.changes("unreviewed") == [("add", "unasked")]
