"""A stale patch that cannot be repaired, as its facts."""

import pytest
from world import PATCH, read, write

from memdeck._features.inbox import review

THEN = "# Memory\n\n- Use pnpm.\n- Port 7000.\n- Node 18.\n- Old tip.\n"
WANTED = "# Memory\n\n- Use pnpm.\n- Port 9443.\n- Node 22.\n- Lint with Biome.\n  - Not ESLint.\n"
NOW = "# Memory\n\n- Use pnpm.\n- Port 8443.\n- Node 18.\n"


def stale(world, then=THEN, wanted=WANTED, now=NOW):
    write(world.index, then)
    world.propose(wanted)
    write(world.index, now)


def offered(world):
    waiting = world.workspace().scan().waiting()
    return {f"{change.kind.sign} {change.title}": " ".join(item.remarks(change)) for item, change in waiting}


def decide(world, operation, title, *more):
    def act(action):
        (item,) = (item for item in action.snapshot.waiting() if item.change.title == title)
        return operation(action, item if more else [item], *more)

    return world.act(act)


def status(world):
    (item,) = (item for item in world.json("inbox", "list") if item["id"] == PATCH)
    return item["status"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_each_fact_is_a_change_and_what_is_undecided_stays_as_a_valid_patch(world, saved):
    stale(world, now=saved(NOW))
    rows = {
        "+ Port 9443.": "The patch was to replace “Port 7000.”, which MEMORY.md no longer has.",
        "~ Node 22.": "",
        "+ Lint with Biome.": "",
        "- Old tip.": "The patch was to remove “Old tip.”, which MEMORY.md no longer has.",
    }
    assert offered(world) == rows
    for operation, row in [
        (review.apply, "~ Node 22."),
        (review.discard, "+ Port 9443."),
        (review.apply, "+ Lint with Biome."),
    ]:
        decide(world, operation, row[2:])
        del rows[row]
        assert (offered(world), status(world)) == (rows, "ready")
    decide(world, review.apply, "Old tip.")
    assert read(world.index) == saved(NOW.replace("18.\n", "22.\n- Lint with Biome.\n  - Not ESLint.\n"))
    assert not world.patch.exists()


def test_a_rewording_keeps_what_it_was_to_replace(world):
    stale(world)
    decide(world, review.reword, "Port 9443.", "Staging is on 9443.")
    assert "was to replace “Port 7000.”" in offered(world)["+ Staging is on 9443."]
    assert (read(world.index), len(offered(world))) == (NOW, 4)


def test_an_ambiguous_line_is_never_removed_and_that_is_said_first(world):
    stale(world, "- a\n- Tabs.\n- b\n", "- a\n- Spaces.\n- b\n", now := "# A\n- Tabs.\n# B\n- Tabs.\n")
    (warning,) = decide(world, review.apply, "Spaces.").warnings
    assert "MEMORY.md has that on lines 2, 4" in warning and read(world.index) == f"{now}- Spaces.\n"


def test_applying_several_names_every_line_that_was_not_removed(world):
    stale(world)
    assert world.act(lambda action: review.apply(action, action.snapshot.waiting())).warnings == (
        "The patch was to replace “Port 7000.”, which MEMORY.md no longer has.",
        "The patch was to remove “Old tip.”, which MEMORY.md no longer has.",
    )


def test_the_commands_list_it_whole_and_refuse_it(world):
    stale(world)
    before = world.disk()
    (item,) = world.json("inbox", "list")
    assert (item["status"], item["repairable"]) == ("stale", False)
    assert [(each["action"], each["added"]) for each in item["changes"]] == [("unreadable", read(world.patch))]
    for flags in ([], ["--repair"], ["--repair", "--only", "Biome"], ["--to", "global"]):
        assert "cannot be repaired" in world.run("inbox", "apply", PATCH, *flags, status=1).stderr
    assert world.disk() == before


def test_another_write_to_its_file_does_not_make_it_ready(world):
    stale(world)
    patch = read(world.patch)
    world.run("add", "Unrelated.", "--to", "private")
    assert (read(world.patch), status(world)) == (patch, "stale")


def test_the_facts_of_a_note_that_is_gone_are_offered_as_a_new_note(world):
    write(world.index, "- [n](n.md)\n")
    note = write(world.memory / "n.md", "- Old.\n")
    world.propose("- New.\n", note)
    note.unlink()
    assert list(offered(world)) == ["+ n.md (new file)"]


@pytest.mark.parametrize(
    ("then", "now", "result"),
    [
        ("Never:\n- Push.\n", "- Other.\n", "- Other.\n- Never:\n  - Merge.\n"),
        ("- Push.\n", "- Other.\n\n## Never\n- Rebase.\n", "- Other.\n- Merge.\n\n## Never\n- Rebase.\n"),
        ("## Never\n- Push.\n", "## Never\n- Rebase.\n", "## Never\n- Merge.\n- Rebase.\n"),
    ],
)
def test_a_fact_neither_leaves_its_ban_nor_comes_under_another(world, then, now, result):
    stale(world, then, then.replace("Push", "Merge"), now)
    world.act(lambda action: review.apply(action, action.snapshot.waiting()))
    assert read(world.index) == result


def test_a_note_above_a_patch_cannot_name_another_file(world):
    write(world.index, NOW)
    patch = read(world.propose(f"{NOW}- New.\n"))
    write(world.patch, f"memdeck (format 1) could not place these removals:\nin other.md\n remove - x\n{patch}")
    assert offered(world) == {"+ New.": ""}
