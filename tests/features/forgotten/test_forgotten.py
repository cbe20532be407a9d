"""What was deleted or discarded stays so."""

import json

from world import PATCH, TOKEN, read, write


def listed(world):
    return [(entry["text"], entry["how"]) for entry in world.json("forgotten", "list")]


def notes(world):
    return [" ".join(change["notes"]) for item in world.json("inbox", "list") for change in item["changes"]]


def test_a_forgotten_fact_that_returns_is_a_finding_even_after_the_history_is_gone(world):
    write(world.index, "- Use npm.\n- Stays.\n")
    world.run("forget", "Use npm.", "--yes")
    world.run("history", "--clear")
    write(world.project_file, "* use NPM\n")
    ((path, line, message),) = world.findings("came-back")
    assert (path, line) == (world.project_file, 1) and message.startswith("You deleted this on")
    other = world.other_project("web", "- Use npm.\n").parent.name
    assert world.json("check", folder=world.project.with_name(other)) == []


def test_undo_takes_the_record_back_also_after_the_list_was_cleared(world):
    write(world.index, "- One.\n")
    world.run("forget", "One.", "--yes")
    assert listed(world) == [("One.", "deleted")]
    world.run("undo")
    assert listed(world) == [] and world.findings("came-back") == []
    world.run("redo")
    world.run("forgotten", "clear", "one")
    assert listed(world) == []
    world.run("undo", "1")
    assert read(world.index) == "- One.\n"


def test_what_the_user_writes_or_accepts_is_no_longer_forgotten(world):
    write(world.index, "- One.\n- Two.\n- Three.\n")
    world.run("inbox", "list")
    for text in ("One.", "Two.", "Three."):
        world.run("forget", text, "--yes")
    world.run("add", "One.", "--to", "global")
    write(world.index, "- Two.\n")
    world.run("inbox", "apply", "unreviewed")
    assert listed(world) == [("Three.", "deleted")] and world.findings("came-back") == []


def test_a_copy_that_was_left_has_not_come_back(world):
    write(world.project_file, "## A\n- Same.\n")
    write(world.index, "- Same.\n")
    write(world.project / "CLAUDE.md", "- Both.\n")
    write(world.global_file, "- Both.\n")
    world.run("section", "delete", "GEMINI.md", "A", "--yes")
    world.run("forget", "Both.", "--yes", "--agent", "gemini")
    assert listed(world) == [("Both.", "deleted")] and world.findings("came-back") == []


def test_a_proposal_that_returns_says_so_and_all_such_are_discarded_at_once(world):
    write(world.index, "- Stays.\n\n## More\n")
    world.propose("\n## More\n- Never end an answer with a summary.\n- Port 1.\n")
    world.run("inbox", "discard", PATCH)
    world.propose("\n## More\n- Do not end answers with summaries.\n- Port 1.\n- Fresh.\n")
    removal, related, same, fresh = notes(world)
    assert removal.startswith("You discarded this on") and same.startswith("You discarded this on")
    assert "the related “Never end an answer" in related and fresh == ""
    world.run("inbox", "discard-repeats")
    assert [text for _, text in world.changes()] == ["Do not end answers with summaries.", "Fresh."]
    assert "Nothing" in world.run("inbox", "discard-repeats", status=1).stderr


def test_deleting_for_good_leaves_nothing_and_a_secret_is_never_listed(world):
    write(world.index, f"- Token {TOKEN}\n- The word is swordfish.\n- Other.\n")
    for text in (f"Token {TOKEN}", "The word is swordfish.", "Other."):
        world.run("forget", text, "--yes")
    assert [text for text, _ in listed(world)] == ["Other.", "The word is swordfish."]
    world.run("forgotten", "clear")
    world.run("undo")
    world.run("forget", "The word is swordfish.", "--no-undo", "--yes")
    assert listed(world) == [("Other.", "deleted")] and world.json("traces", "swordfish") == []


def test_format_1_opens_and_a_damaged_or_later_file_is_passed_over(world):
    entry = {"text": "Old.", "how": "deleted", "time": 1.0, "agents": ["gemini"], "is_global": True}
    for number, text in enumerate(["{", *(json.dumps({"version": n, "facts": [entry]}) for n in (1, 2))]):
        write(world.state / f"forgotten/global-{number}.json", text)
    write(world.global_file, "- Old.\n")
    write(world.project_file, "- Old.\n")
    assert [path for path, _, _ in world.findings("came-back")] == [world.global_file]


def test_a_child_that_goes_too_is_not_said_to_be_left_alone(world):
    write(world.index, "- Parent fact\n  - Child fact\n")
    assert "Left alone" not in world.run("forget", "Parent fact", "--with-children", "--yes").stderr
    assert sorted(listed(world)) == [("Child fact", "deleted"), ("Parent fact", "deleted")]


def test_a_read_only_copy_does_not_keep_a_fact_off_the_list(world):
    write(world.home / ".codex/config.toml", "[features]\nmemories = true\n")
    summary = write(world.home / ".codex/memories/memory_summary.md", "v1\n\n- Use npm.\n")
    write(world.home / ".codex/memories/raw_memories.md", "- Use npm.\n")
    world.run("forget", "Use npm.", "--yes")
    assert listed(world) == [("Use npm.", "deleted")] and world.findings("came-back") == []
    write(summary, "v1\n\n- Use npm.\n")
    assert [path for path, _, _ in world.findings("came-back")] == [summary]


def test_decisions_hold_in_a_subfolder_for_the_files_that_it_shares(world):
    index = write(world.claude_memory / "MEMORY.md", "- Use tabs.\n- Keep me.\n")
    world.other_project("app/web", "- Use tabs.\n")
    world.commit()
    world.run("forget", "Use tabs.", "--yes")
    world.run("audit", "keep", "Keep me.")
    write(index, "- Use tabs.\n- Keep me.\n")
    folder = world.project / "web"
    assert [f["path"] for f in world.json("check", folder=folder) if f["rule"] == "came-back"] == [str(index)]
    assert {fact["text"] for fact in world.json("audit", "list", folder=folder)} == {"Use tabs."}


def test_traces_cover_claude_codes_state_file_and_its_backups(world):
    write(world.claude_memory / "MEMORY.md", "- One.\n")
    files = [write(world.home / name, '{"a": "swordfish"}') for name in (".claude.json", ".claude.json.backup")]
    said = world.run("traces", "swordfish", status=None).stdout
    assert [path for path in files if f"{path}\n" in said] == files
