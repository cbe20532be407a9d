"""Deleting for good takes a fact out of all of memdeck's state, and leaves every other step to be undone."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from world import PATCH, TOKEN, World, read, write

from memdeck._features.checks.check import check
from memdeck._features.checks.fixes.fix import dismiss
from memdeck._features.checks.scope import Selection
from memdeck._features.edit import unsaved
from memdeck._features.verify.verdict import hashed_fact

SECRET = f"Deploy with {TOKEN}"


def for_good(world, text):
    return world.run("forget", text, "--no-undo", "--yes").stderr


def in_state(world, text):
    return [path for path in world.state.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def labels(world):
    return [entry["label"] for entry in world.json("history")]


def facts_in(world):
    return [fact.text for file in world.workspace().scan().files for fact in file.document.facts]


def undo_all(world):
    for _ in labels(world):
        world.run("undo")


@pytest.mark.parametrize("name", ["index", "project_file", "global_file"])
def test_the_other_steps_are_undone_and_redone_without_it(world, name):
    path = write(getattr(world, name), "- a\n\n## Notes\n\n- precious\n")
    world.run("add", SECRET, "--to", path)
    world.run("edit", "a", "b")
    world.run("forget", "precious", "--yes")
    for_good(world, SECRET)
    left = read(path)
    assert (in_state(world, TOKEN), labels(world)) == ([], ["Delete “precious”", "Edit “b”"])
    undo_all(world)
    assert read(path) == "- a\n\n## Notes\n\n- precious\n"
    world.run("redo")
    world.run("redo")
    assert (read(path), world.changes("unreviewed"), in_state(world, TOKEN)) == (left, [], [])


@pytest.mark.parametrize("codec", ["cp1252", "utf-16", "utf-8-sig"])
def test_the_other_bytes_of_any_encoding_come_back(world, codec):
    text = "- Le café est très bon à l'été.\r\n- a\r\n"
    write(world.index, f"{text}- {SECRET}\r\n".encode(codec))
    world.run("forget", "a", "--yes")
    for_good(world, SECRET)
    world.run("undo")
    assert (world.index.read_bytes(), world.changes("unreviewed")) == (text.encode(codec), [])


def test_earlier_wordings_go_whoever_changed_them(world):
    write(world.index, "- a\n- The door opens to quince\n")
    world.run("edit", "a", "b")
    write(world.index, "- b\n- The side door opens to quince\n")
    world.run("edit", "The side door opens to quince", "Side entrance: quince")
    write(world.index, "- b\n- Our side entrance: quince\n")
    for_good(world, "Our side entrance: quince")
    assert (in_state(world, "quince"), world.changes("unreviewed")) == ([], [])
    undo_all(world)
    assert read(world.index) == "- a\n"


def test_a_fact_that_only_stood_in_its_place_is_no_earlier_wording(world):
    write(world.index, "- Use pnpm.\n")
    world.run("edit", "Use pnpm.", SECRET)
    for_good(world, SECRET)
    world.run("undo")
    assert read(world.index) == "- Use pnpm.\n"


def test_a_secret_that_was_typed_over_goes_with_what_covers_it(world):
    write(world.index, f"- The password is {SECRET}\n")
    world.run("edit", f"The password is {SECRET}", "Ask Maria")
    for_good(world, "Ask Maria")
    assert in_state(world, SECRET) == []


@pytest.mark.parametrize("command", [("forget", "--no-undo", "--yes"), ("why",)])
def test_the_first_releases_index_of_the_chats_goes(world, command):
    write(world.index, "- Use pnpm.\n")
    old = write(world.state / "cache/chats-1.sqlite", "hashes")
    world.run(*command, "Use pnpm.")
    assert not old.exists()


def test_other_text_comes_back_without_the_secret(world):
    block = "```sh\nexport GH={}\nmake release\n```\n"
    write(world.index, f"- {SECRET}\n  - by hand\n\n## Release\n\n{block.format(TOKEN)}")
    world.run("section", "delete", world.index, "Release", "--yes")
    world.run("forget", "by hand", "--yes")
    for_good(world, SECRET)
    undo_all(world)
    assert read(world.index) == f"- REDACTED\n  - by hand\n\n## Release\n\n{block.format('ghp_REDACTED')}"


def test_a_password_that_is_a_plain_word_goes_only_where_it_is_a_password(world):
    write(world.index, "- password: cortex\n- Deploy cortex on Fridays\n- The NAS password is cortex.\n")
    write(world.project_file, "- The neocortex and cortex services are ours\n")
    world.run("forget", "Deploy cortex on Fridays", "--yes")
    world.run("forget", "The NAS password is cortex.", "--yes")
    assert "Still" not in for_good(world, "password: cortex")
    assert "Deploy cortex on Fridays" in world.run("forgotten", "list").stdout
    undo_all(world)
    assert read(world.index) == "- Deploy cortex on Fridays\n- The NAS password is REDACTED.\n"


def test_a_file_that_still_has_the_secret_keeps_its_undo_and_the_history_does_not_keep_the_secret(world):
    write(world.index, f"- {SECRET}\n")
    write(world.project_file, f"- a\n- CI has {TOKEN}\n")
    world.run("forget", "a", "--yes")
    assert f"Still in {world.project_file}:1" in for_good(world, SECRET) and in_state(world, TOKEN) == []
    world.run("undo")
    assert read(world.project_file) == f"- a\n- CI has {TOKEN}\n"


def test_undo_still_refuses_to_overwrite_a_later_edit(world):
    write(world.index, f"- a\n- {SECRET}\n- CI has {TOKEN}\n")
    world.run("forget", "a", "--yes")
    for_good(world, SECRET)
    write(world.index, f"- CI had {TOKEN}\n")
    assert "has changed since" in world.run("undo", status=1).stderr


def test_a_note_does_not_come_back_through_its_index(world):
    index = write(world.claude_memory / "MEMORY.md", "- a\n")
    world.run("add", "The door opens to quince", "--to", world.claude_memory / "door.md")
    world.run("forget", "a", "--yes")
    for_good(world, "The door opens to quince")
    assert in_state(world, "quince") == []
    undo_all(world)
    assert (read(index), list(world.claude_memory.iterdir())) == ("- a\n", [index])


def test_a_discarded_patch_comes_back_with_its_other_changes(world):
    write(world.index, f"- a\n- {SECRET}\n- b\n")
    world.propose(f"- a\n- {SECRET}\n- b\n- precious\n- {SECRET}\n")
    world.run("inbox", "discard", PATCH)
    for_good(world, SECRET)
    world.run("undo")
    world.run("inbox", "apply", PATCH)
    assert (read(world.index), in_state(world, TOKEN)) == ("- a\n- b\n- precious\n", [])


def test_bolts_keys_and_ledgers_lose_it_too(world):
    facts = world.with_bolt("## Facts\n- one :: One.\n")
    world.run("--agent", "bolt", "add", "Door opens to quince", "--to", "private")
    world.run("forget", "One", "--yes")
    for_good(world, "Door opens to quince")
    assert in_state(world, "quince") == []
    undo_all(world)
    assert read(facts) == "## Facts\n- one :: One.\n"


def test_kept_copies_and_confirmations_lose_only_that(world):
    write(world.index, f"- {SECRET}\n- b\n")
    world.run("audit", "keep", SECRET)
    rescued = write(world.state / "rescued/1-MEMORY.md", f"- {SECRET}\n- late\n")
    for subject, original, text in (("file", read(world.index), f"- {SECRET}\n- typed\n"), ("fact", SECRET, "Deploy")):
        unsaved.keep(world.state, unsaved.Typed(world.project, subject, world.index, original, text))
    assert in_state(world, hashed_fact(SECRET))
    assert str(rescued) in for_good(world, SECRET)
    assert (in_state(world, TOKEN), in_state(world, hashed_fact(SECRET)), read(rescued)) == ([], [], "- late\n")
    assert [(typed.original, typed.text) for _, typed in unsaved.kept(world.state)] == [("- b\n", "- typed\n")]


def test_its_dismissals_go_and_the_others_stay(world):
    write(world.index, f"- {SECRET}\n- CI has ghp_{'zY9xW8' * 6}\n")
    for finding in check(world.workspace().scan(), Selection(rules=["secret"])):
        world.act(lambda action, finding=finding: dismiss(action, [finding]))
    before = set((world.state / "dismissed").iterdir())
    for_good(world, SECRET)
    (gone,) = before - set((world.state / "dismissed").iterdir())
    assert (len(before), world.findings("secret"), in_state(world, gone.stem)) == (2, [], [])


def test_a_label_that_ends_within_the_secret_loses_that_part(world):
    write(world.index, "- a\n- db://app:Zx9-made-up@host\n")
    world.run("forget", "a", "--yes")
    (record,) = world.state.rglob("*1.record")
    first, _, rest = record.read_bytes().partition(b"\n")
    write(record, json.dumps({**json.loads(first), "label": "Delete “It is Zx9-ma…”"}).encode() + b"\n" + rest)
    for_good(world, "db://app:Zx9-made-up@host")
    assert labels(world) == ["Delete “It is REDACTED…”"]


STEPS = st.tuples(st.sampled_from(["add", "edit", "forget", "move", "undo"]), st.integers(0, 9), st.booleans())


@settings(max_examples=15)
@given(st.lists(STEPS, max_size=8))
def test_after_any_steps_all_that_is_left_can_be_undone(tmp_path, steps):
    shutil.rmtree(tmp_path / "w", ignore_errors=True)
    world = World(tmp_path / "w")
    files = write(world.index, f"- Tabs\n- {SECRET}\n"), write(world.global_file, "# Me\n\nBrevity\n")
    for number, (verb, which, is_private) in enumerate(steps):
        facts = facts_in(world) or ["none"]
        fact, tier = facts[which % len(facts)], "private" if is_private else "global"
        arguments = {
            "add": [f"Fact{number}", "--to", tier],
            "edit": [fact, f"{fact} {number}"],
            "forget": [fact, "--yes"],
            "move": [fact, "--to", tier],
        }
        world.run(verb, *arguments.get(verb, []), status=None)
    held = [fact for fact in facts_in(world) if TOKEN in fact]
    for_good(world, held[0] if held else SECRET)
    assert in_state(world, TOKEN) == []
    while "Nothing to undo" not in (result := world.run("undo", status=None)).stderr:
        assert result.exit_code == 0, result.stderr
    assert [read(path).split() for path in files] == [["-", "Tabs"], ["#", "Me", "Brevity"]]
    assert (in_state(world, TOKEN), world.changes("unreviewed")) == ([], [])


def test_the_facts_that_were_joined_into_it_go_too(world):
    first, second = "Alice Quokka is leaving soon.", "Her salary was ninety wombats."
    write(world.project_file, f"{first}\n{second}\n\n- Other.\n- More.\n")
    world.run("forget", "Other", "--yes")
    write(world.project_file, f"{first} {second}\n\n- More.\n")
    for_good(world, f"{first} {second}")
    assert in_state(world, "Quokka") == in_state(world, "wombats") == []
    assert labels(world) == ["Delete “Other.”"]


def test_an_index_line_and_a_description_that_repeat_it_leave_the_history_too(world):
    fact = "The spare key is under the third pot"
    write(world.claude_memory / "MEMORY.md", f"- a\n- [Home](home.md) — {fact}\n")
    write(world.claude_memory / "home.md", f"---\ndescription: {fact}\n---\n\n- {fact}\n- b\n")
    world.run("edit", "a", "c")
    world.run("edit", "b", "d")
    world.run("forget", fact, "--yes")
    for_good(world, fact)
    assert in_state(world, "third pot") == []
