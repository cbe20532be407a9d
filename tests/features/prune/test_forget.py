"""What goes with a fact, and deleting for good."""

import json

import pytest
from world import TOKEN, read, write

FOR_GOOD = ("--no-undo", "--yes")


def holders(world, text):
    return [path for path in world.root.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def labels(world, **options):
    return [entry["label"] for entry in world.json("history", **options)]


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("[Deploys](deploys.md) — Deploy from the old box", "[Deploys](deploys.md)"),
        ("[Deploy from the old box](deploys.md) — and more", "[deploys](deploys.md) — and more"),
        ("See deploys.md: deploy from the old box. Ask first.", "See deploys.md: Ask first."),
        ("See deploys.md (deploy from the old box)", "See deploys.md"),
        ("[D](deploys.md) — Deploy from the old b…", "[D](deploys.md)"),
        ("[D](deploys.md) — Never deploy from the old box", "[D](deploys.md) — Never deploy from the old box"),
    ],
)
def test_an_index_line_loses_only_the_words_that_repeat_the_fact(world, line, result):
    write(world.index, f"- {line}\n")
    write(world.memory / "deploys.md", "- Deploy from the old box.\n- Other.\n")
    world.run("forget", "Deploy from the old box", "--yes")
    assert read(world.index) == f"- {result}\n"


def test_a_description_and_an_index_line_follow_a_rewording_and_a_delete(world):
    index = write(world.claude_memory / "MEMORY.md", "- [Box](box.md) — Use the old box\n")
    note = write(world.claude_memory / "box.md", "---\ndescription: Use the old box\n---\n\nUse the old box.\n")
    world.run("edit", "Use the old box", "Use CI.")
    assert (read(index), read(note)) == ("- [Box](box.md) — Use CI.\n", "---\ndescription: Use CI.\n---\n\nUse CI.\n")
    world.run("forget", "Use CI", *FOR_GOOD)
    assert (read(index), read(note)) == ("- [Box](box.md)\n", "---\ndescription: box\n---\n\n")
    assert holders(world, "Use CI") == []


def test_the_erasure_is_previewed_and_changes_only_records_that_hold_the_whole_fact(world):
    write(world.index, "- Use pnpm.\n- a\n")
    write(world.project_file, "- Use pnpm in CI.\n- b\n")
    other = write(world.root / "work/web/GEMINI.md", "- Never use pnpm here.\n- c\n").parent
    world.run("forget", "a", "--yes")
    world.run("forget", "b", "--yes")
    world.run("forget", "c", "--yes", folder=other)
    preview = world.run("forget", "Use pnpm", "--no-undo", "--dry-run").stderr
    assert [line.partition(": ")[2] for line in preview.splitlines() if line.startswith("Erases")] == [
        f"only that text, from 1 entry of {world.project}, which can still be undone"
    ]
    assert len(labels(world)) == 2
    said = world.run("forget", "Use pnpm", *FOR_GOOD).stderr
    assert (labels(world), labels(world, folder=other)) == (["Delete “b”", "Delete “a”"], ["Delete “c”"])
    assert f"Still in {world.project_file}:1" in said and "in 2 history records" in said


def test_every_place_that_still_holds_a_secret_is_named_and_stays_out_of_the_inbox(world):
    write(world.index, f"- Deploy with {TOKEN}\n- CI uses {TOKEN} too\n")
    skill = write(world.gemini / "skills/s/SKILL.md", f"Run it with {TOKEN}\n")
    other = world.other_project("web", f"- x\n- Web has {TOKEN}\n") / "MEMORY.md"
    world.run("inbox", "list")
    said = world.run("forget", f"Deploy with {TOKEN}", *FOR_GOOD).stderr
    assert all(f"Still in {place}" in said for place in (f"{world.index}:1", f"{skill}:1", f"{other}:2"))
    assert world.changes("unreviewed") == [] and TOKEN not in said
    said = world.run("forget", TOKEN, *FOR_GOOD, status=1).stderr
    assert f"{world.index}:1: CI uses" in said


@pytest.mark.parametrize("typed", ["The key is {}", "- the key is {}.", "{}"])
def test_a_fact_that_is_forgotten_already_is_cleared_from_the_history(world, typed):
    write(world.index, f"- The key is {TOKEN}\n")
    world.run("inbox", "list")
    world.run("forget", f"The key is {TOKEN}", "--yes")
    world.run("forget", typed.format(TOKEN), *FOR_GOOD)
    assert holders(world, TOKEN) == []


def test_a_password_alone_clears_the_records_that_had_it_in_a_url(world):
    write(world.index, "- db://app:Zx9-made-up@host\n")
    world.run("forget", "Zx9-made-up", *FOR_GOOD, status=1)
    world.run("forget", "db://app:Zx9-made-up@host", "--yes")
    world.run("forget", "Zx9-made-up", *FOR_GOOD)
    assert holders(world, "Zx9-made-up") == []


def test_a_fact_is_found_in_the_records_of_every_format(world):
    queued = {"version": 1, "items": [{"op": {"action": "add", "text": "Queued words."}}]}
    world.with_bolt("## Facts\n- key :: Keyed words.\n", pending=queued)
    world.propose("- Proposed words.\n")
    world.run("inbox", "list")
    for text in ("Queued words", "Keyed words", "Proposed words"):
        world.run("forget", text, "--yes")
        world.run("forget", text, *FOR_GOOD)
        assert holders(world, text) == []
    assert json.loads(read(world.bolt / "pending.json"))["items"] == []


def test_an_old_wording_leaves_the_baseline_and_its_neighbours_do_not_show_up(world):
    write(world.index, f"- a\n- Old {TOKEN}\n  - child\n")
    world.run("inbox", "list")
    write(world.index, f"- a\n- Old\n  - child\n- New {TOKEN}\n")
    world.run("forget", f"New {TOKEN}", *FOR_GOOD)
    assert (holders(world, TOKEN), world.changes("unreviewed")) == ([], [("add", "Old")])
