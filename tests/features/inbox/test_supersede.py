"""A waiting change replaces a fact."""

import itertools
import json

import pytest
from world import read, write

from memdeck._features.inbox.supersede import supersede
from memdeck._features.search.words import search
from memdeck._text.errors import Outdated, Refusal

OLD, NEW = "Use playful emojis in docs.", "Do not use emojis in docs."
TABLE = "| Host | Port |\n|---|---|\n"


def chosen(snapshot, new=NEW, old=OLD):
    return next(item for item in snapshot.waiting() if item.change.mentions(new)), search(snapshot.files, old)[0]


def replace(world, *texts):
    return world.act(lambda action: supersede(action, *chosen(action.snapshot, *texts)))


def visit(world):
    workspace = world.workspace()
    workspace.visit(workspace.scan())


def items(*texts):
    return "".join(f"- {text}\n" for text in texts)


def test_it_takes_the_old_place_the_rest_still_applies_and_one_undo_restores_all(world):
    memory = f"# Style\r\n1. {OLD}\r\n2. Be brief.\r\n\r\n# Other\r\n- Tests need Redis.\r\n"
    write(world.index, memory)
    world.propose(f"{memory}- {NEW}\r\n- Lint first.\r\n")
    before = world.disk()
    plan = replace(world)
    assert (plan.label, plan.warnings, plan.harms) == (f"Replace “{OLD}” with “{NEW}”", (), ())
    assert read(world.index) == memory.replace(OLD, NEW)
    assert world.changes() == [("add", "Lint first.")]
    assert [item["status"] for item in world.json("inbox", "list")] == ["ready"]
    world.run("undo")
    assert world.disk() == before


def test_copies_in_other_tiers_and_echoes_follow_but_other_projects_do_not(world):
    write(world.project_file, f"* {OLD}\n")
    note = write(world.memory / "style.md", f"---\ndescription: {OLD}\n---\n{OLD}\n")
    other = world.other_project("shop", items(OLD)) / "MEMORY.md"
    write(world.index, f"- [Style](style.md) — {OLD}\n")
    world.propose(read(world.index) + items(NEW))
    assert replace(world).warnings == ()
    assert read(world.project_file) == f"* {NEW}\n"
    assert read(note) == f"---\ndescription: {NEW}\n---\n{NEW}\n"
    assert read(world.index) == f"- [Style](style.md) — {NEW}\n"
    assert read(other) == items(OLD) and not world.patch.exists()


def test_children_stay_and_are_warned_of(world):
    write(world.index, f"- {OLD}\n  - Rockets are best.\n")
    world.propose(read(world.index) + items(NEW))
    assert replace(world).warnings == (f"{world.index}:1 keeps its 1 child, written for the old fact.",)
    assert read(world.index) == f"- {NEW}\n  - Rockets are best.\n"


def test_losing_a_pointer_is_a_harm(world):
    write(world.memory / "style.md", "- Rockets are best.\n")
    write(world.index, "- See style.md for emojis.\n")
    world.propose(read(world.index) + items(NEW))
    (harm,) = replace(world, NEW, "See style").harms
    assert "would not get “Rockets are best.”" in harm and "Nothing links it" in harm


def test_a_list_that_has_the_new_fact_does_not_get_it_twice(world):
    write(world.project_file, items(OLD, "Be brief.", NEW))
    world.propose(items(NEW))
    replace(world)
    assert read(world.project_file) == items("Be brief.", NEW) and not world.patch.exists()


@pytest.mark.parametrize("order", list(itertools.permutations([OLD, NEW, "Lint first."])))
@pytest.mark.parametrize("unasked", [{NEW, "Lint first."}, {OLD, NEW, "Lint first."}])
def test_what_was_written_without_asking_moves_to_the_old_place(world, order, unasked):
    order = ("Be brief.", *order)
    write(world.index, items(*(text for text in order if text not in unasked)))
    visit(world)
    write(world.index, items(*order))
    waiting = world.changes("unreviewed")
    replace(world)
    assert read(world.index) == items(*(text.replace(OLD, NEW) for text in order if text != NEW))
    assert world.changes("unreviewed") == [("add", "Lint first.")]
    world.run("undo")
    assert read(world.index) == items(*order) and world.changes("unreviewed") == waiting


def test_what_was_written_without_asking_replaces_a_fact_of_another_tier(world):
    write(world.global_file, items(OLD))
    write(world.index, items("Be brief."))
    visit(world)
    write(world.index, items("Be brief.", NEW))
    replace(world)
    assert (read(world.global_file), read(world.index)) == (items(NEW), items("Be brief."))
    assert world.json("inbox", "list") == []


def test_a_queued_fact_keeps_the_old_key_and_leaves_the_rest_of_the_queue(world):
    queued = [{"op": {"action": "add", "text": text}} for text in (NEW, "Lint first.")]
    facts = world.with_bolt(
        f"# Project Memory\n\n## Facts\n- emojis :: {OLD}\n", pending={"version": 1, "items": queued}
    )
    replace(world)
    assert read(facts) == f"# Project Memory\n\n## Facts\n- emojis :: {NEW}\n"
    assert json.loads(read(world.bolt / "pending.json"))["items"] == queued[1:]


def test_a_row_replaces_a_row(world):
    write(world.index, f"{TABLE}| staging | 8443 |\n| live | 443 |\n")
    world.propose(read(world.index) + "| staging | 9443 |\n")
    assert replace(world, "9443", "8443").warnings == ()
    assert read(world.index) == f"{TABLE}| staging | 9443 |\n| live | 443 |\n"


def test_prose_is_not_written_into_a_table(world):
    write(world.index, f"{TABLE}| staging | 8443 |\n| live | 443 |\n\n- Be brief.\n")
    world.propose(read(world.index) + items("Staging is on 9443."))
    assert "is prose and cannot stand where the old one does" in replace(world, "9443", "8443").warnings[0]
    assert read(world.index) == f"{TABLE}| live | 443 |\n\n" + items("Be brief.", "Staging is on 9443.")
    assert not world.patch.exists()


@pytest.mark.parametrize(
    ("proposed", "change", "reason"),
    [
        ("", "Be brief", "adds no fact"),
        ("- Be very brief.\n", "very", "replaces “Be brief.” already"),
        (f"- Be brief.\n- {NEW}\n  - Ever.\n", NEW, "a fact with children"),
        (f"- Be brief.\n- {OLD.upper()}\n", OLD, "is the same fact"),
        ("- Be brief.\n\n```\nemoji --off\n```\n", "--off", "children at .* would be lost"),
    ],
)
def test_refusals(world, proposed, change, reason):
    write(world.project_file, f"- {OLD}\n  - Rockets are best.\n")
    write(world.index, "# Memory\n- Be brief.\n")
    world.propose(f"# Memory\n{proposed}")
    with pytest.raises(Refusal, match=reason):
        replace(world, change)


def test_a_new_note_is_refused(world):
    write(world.index, items(OLD))
    world.propose(items(NEW), world.memory / "style.md")
    with pytest.raises(Refusal, match="a whole file"):
        replace(world)


def test_what_was_chosen_before_a_rescan_is_found_again_or_refused(world):
    write(world.project_file, items(OLD))
    world.propose(items(NEW, "Lint first."))
    snapshot = world.workspace().scan()
    first, second = chosen(snapshot), chosen(snapshot, "Lint first.")
    world.run("add", "Be brief.", "--to", "project")
    world.act(lambda action: supersede(action, *first))
    assert read(world.project_file) == items(NEW, "Be brief.")
    with pytest.raises(Outdated, match="no longer in the inbox"):
        world.act(lambda action: supersede(action, *first))
    with pytest.raises(Outdated, match=r"no longer in GEMINI\.md"):
        world.act(lambda action: supersede(action, *second))


@pytest.mark.parametrize("child", ["", "  - Only the party popper.\n"])
def test_the_old_fact_is_remembered_as_deleted_and_its_child_is_not(world, child):
    write(world.index, items(OLD) + child)
    visit(world)
    write(world.index, items(OLD) + child + items(NEW))
    replace(world)
    assert read(world.index) == items(NEW) + child
    assert [entry["text"] for entry in world.json("forgotten", "list")] == [OLD]
