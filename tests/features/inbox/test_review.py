"""What stays true of the inbox across decisions and their undo."""

import os

import pytest
from world import PATCH, read, write

LONG_AGO = 1_700_000_000


def test_the_dry_run_of_an_undo_shows_the_patch_that_it_rewrites(world):
    write(world.index, "- y\n- a\n- z\n")
    world.run("forget", "a", "--yes")
    world.propose("- y\n- z\n- new\n")
    before = world.disk()
    shown = {line[4:] for line in world.run("undo", "--dry-run").stdout.splitlines() if line.startswith("+++ ")}
    world.run("undo")
    assert shown == {str(path) for path, state in world.disk().items() if state != before[path]}
    assert str(world.patch) in shown


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_a_note_that_the_agent_deleted_comes_back_in_its_encoding(world, encoding):
    note = write(world.memory / "n.md", "- café\r\n- b\r\n".encode(encoding))
    world.run("inbox", "list")
    world.run("forget", "b", "--yes")
    note.unlink()
    world.run("inbox", "discard", "unreviewed")
    assert note.read_bytes() == "- café\r\n".encode(encoding)


def test_a_patch_keeps_its_age_through_decisions_and_their_undo(world):
    os.utime(world.propose("- a\n- b\n"), (LONG_AGO, LONG_AGO))
    for command in (["inbox", "apply", PATCH, "--only", "a"], ["inbox", "discard", PATCH], ["undo"], ["undo"]):
        world.run(*command)
        assert not world.patch.exists() or world.patch.stat().st_mtime == LONG_AGO
    assert "+- a" in read(world.patch)


def test_many_changes_are_sent_as_one_list(world):
    write(world.index, "")
    world.run("inbox", "list")
    write(world.index, "".join(f"- fact {number}\n" for number in range(300)))
    write(world.global_file, "* mine\n")
    world.run("inbox", "apply", "unreviewed", "--only", "fact", "--to", "global")
    assert read(world.global_file) == "* mine\n" + "".join(f"* fact {number}\n" for number in range(300))
    assert read(world.index) == ""


def test_the_plain_list_has_each_note_too_but_not_among_its_rows(world):
    write(world.project_file, "- Deploy on Tuesdays.\n")
    world.propose("- Deploy on Tuesdays.\n")
    ((change,),) = (item["changes"] for item in world.json("inbox", "list"))
    listed = world.run("inbox", "list")
    assert change["notes"] and all(note in listed.stderr for note in change["notes"])
    assert listed.stdout.splitlines()[1:] == ["  +  Deploy on Tuesdays."]


def test_a_change_to_global_memory_that_names_this_projects_files_gets_a_remark(world):
    for name in ("src/routes.ts", "deploy.sh", "package.json", "README.md", ".github/workflows/ci.yml"):
        write(world.project / name, "")
    own = ["Routes are in `src/routes.ts`.", f"Ship with {world.project / 'deploy.sh'} on Fridays."]
    general = ["Read README.md and package.json first.", "Keep code in `src/`.", "Mind .github/workflows/ci.yml too."]
    text = "".join(f"- {fact}\n" for fact in [*own, *general, "My notes are in docs/mine/notes.md."])

    def remarked():
        changes = (change for item in world.json("inbox", "list") for change in item["changes"])
        return [change["text"] for change in changes if any("this project's" in note for note in change["notes"])]

    world.propose(text)
    assert remarked() == []
    patch = world.propose(text, world.global_file, world.memory / ".inbox/global/extraction.patch")
    assert remarked() == own
    patch.unlink()
    write(world.global_file, text)
    assert remarked() == own
