"""What release 30601f3 stored opens whole. Its sample is never made again: every later version must pass as it is.

The sample is a home, a project and a state folder, as that release left them, moved to /example.
"""

import json
import re
import zlib
from pathlib import Path

import pytest
from world import read, write

from memdeck._core.store.history import digest

SAMPLE = Path(__file__).parent / "state-30601f3"
DISMISSED = "broken-import\0{}\0Ask @dana first."
LABELS = [
    "Delete “Be brief.”",
    "Dismiss broken-import in GEMINI.md for everyone",
    "Dismiss broken-import in MEMORY.md",
    "Confirm “Prices are in cents.”",
    "Move “Invoices are rounded down.” to project GEMINI.md",
    "Discard “Skip the hooks.”",
    "Apply “Deploys go out on Fridays.”",
    "Edit “Listen on 8443 only.”",
    "Add “Keep commits small.”",
    "Delete “Use pnpm.”",
]


def moved(files, old_root, new_root):
    """Paths are in the text, as hashes in the names, and under a record's checksums."""
    path = re.compile(rf'("?){old_root}/([\w/.-]*)')
    names = {name for text in files.values() for _, name in path.findall(text)}
    pairs = [(f"{old_root}/{name}", new_root / name) for name in names]
    pairs += [(DISMISSED.format(old), DISMISSED.format(new)) for old, new in pairs]

    def spelled(match):
        return json.dumps(str(new_root / match[2]))[:-1] if match[1] else str(new_root / match[2])

    def placed(text):
        for old, new in pairs:
            text = text.replace(digest(old), digest(new))
        return path.sub(spelled, text)

    def placed_record(text):
        first, _, rest = text.partition("\n")
        heading, rest, blobs = json.loads(placed(first)), rest.encode(), []
        for state in (step[side] for step in heading["steps"] for side in ("before", "after")):
            if state and state["type"] == "file":
                assert zlib.crc32(rest[: state["size"]]) == state["crc32"]
                blob, rest = placed(rest[: state["size"]].decode()).encode(), rest[state["size"] :]
                state |= {"size": len(blob), "crc32": zlib.crc32(blob)}
                blobs.append(blob.decode())
        return "".join([json.dumps(heading), "\n", *blobs])

    return {placed(name): (placed_record if name.endswith(".record") else placed)(text) for name, text in files.items()}


def files_in(folder):
    return {path.relative_to(folder).as_posix(): read(path) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def released(world):
    for name, text in moved(files_in(SAMPLE), "/example", world.root).items():
        write(world.root / name, text)
    world.patch.parent.mkdir(parents=True)  # git keeps no empty folder.
    return world


def undo_everything(world):
    world.run("inbox", "discard", "unreviewed")
    for entry in world.json("history")[1:]:
        if entry["state"] == "done":
            world.patch.unlink(missing_ok=True)  # One proposal arrived after the other had been applied.
            world.run("undo", entry["id"])


def test_the_history_is_listed_and_its_undo_can_be_redone(released):
    history = released.json("history")
    assert [entry["label"] for entry in history] == LABELS
    assert [entry["state"] for entry in history] == ["undone", *["done"] * 9]
    released.run("redo")
    assert read(released.global_file) == ""


def test_every_step_can_be_undone(released):
    undo_everything(released)
    assert read(released.global_file) == "- Be brief.\n- Use pnpm.\n"
    assert read(released.index) == (
        "- Ask @dana first.\n- Port 8080.\n- The staging host is called heron.\n- Deploys go out on Tuesdays.\n"
        "- Invoices are rounded down.\n"
    )
    assert read(released.project_file) == "- Ping @lee about releases.\n- Prices are in cents.\n"
    assert read(released.project / ".memdeck.yaml") == "# Agreed by the team.\nversion: 1\nbudget: 8000\n"


def stored_kinds(world):
    return {entry.number: entry.heading.kind for entry in world.workspace().history.entries()}


def test_records_are_given_their_kind_and_stay_as_they_are(released):
    before = files_in(released.state / "history")
    kinds = stored_kinds(released)
    assert kinds == {**dict.fromkeys(range(1, 11), "other"), 3: "rewording", 4: "review", 5: "review"}
    released.run("edit", "Keep commits small.", "One change at a time.")
    released.run("inbox", "discard", "unreviewed")
    assert stored_kinds(released) == {**kinds, 12: "rewording", 13: "review"}
    assert before.items() < files_in(released.state / "history").items()


def test_deleting_for_good_rewrites_records_with_their_kind(released):
    kinds = stored_kinds(released)
    released.run("forget", "The staging host is called heron.", "--no-undo", "--yes")
    records = [text for name, text in files_in(released.state).items() if name.endswith(".record")]
    assert not any("heron" in text for text in records)
    assert {json.loads(text.partition("\n")[0])["version"] for text in records} == {1, 2}
    assert stored_kinds(released) == kinds
    undo_everything(released)
    assert read(released.index) == (
        "- Ask @dana first.\n- Port 8080.\n- Deploys go out on Tuesdays.\n- Invoices are rounded down.\n"
    )


def test_the_baselines_tell_what_is_new(released):
    assert released.changes("unreviewed") == [("add", "Added unasked.")]


def test_the_users_dismissal_and_the_teams_hold(released):
    assert released.json("check") == []
    assert {Path(each["path"]) for each in released.json("check", "--all")} == {released.index, released.project_file}


def test_the_forgotten_list_holds(released):
    listed = [(entry["how"], entry["text"]) for entry in released.json("forgotten", "list")]
    assert listed == [("discarded", "Skip the hooks."), ("deleted", "Use pnpm.")]
    write(released.project_file, "- Use pnpm.\n")
    assert [path for path, *_ in released.findings("came-back")] == [released.project_file]
    released.propose(read(released.index) + "- Skip the hooks.\n")
    released.run("inbox", "discard-repeats")
    assert not released.patch.exists()


def test_a_confirmed_fact_stays_out_of_the_audit(released):
    listed = released.run("audit", "list").stdout
    assert "Ping @lee" in listed and "Prices are in cents." not in listed


async def test_unsaved_text_is_offered(released):
    async with released.app() as app:
        assert "Prices are in euro cents." in app.screen
        await app.press("y", "enter")
    assert "- Prices are in euro cents.\n" in read(released.project_file)


def test_rescued_text_is_still_found(released):
    (rescued,) = (released.state / "rescued").iterdir()
    assert str(rescued) in released.run("traces", "Written at the same moment.", status=None).stdout
