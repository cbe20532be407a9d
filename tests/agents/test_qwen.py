"""Qwen Code's notes. What it loads is in the conformance cases."""

import json
import re

import pytest
from world import TOKEN, read, write

from memdeck._agents.dashed_names import dashed
from memdeck._agents.memory import Tier
from memdeck._agents.qwen.agent import QwenCode
from memdeck._features.edit.move_files import move_file
from memdeck._features.writing.places import Destination

LINE = "- [Release](project/release.md) — Releases leave on Tuesdays\n"


def note(name, description, body):
    return f"---\nname: {name}\ndescription: {description}\ntype: project\n---\n\n{body}\n"


@pytest.fixture
def memory(world):
    folder = QwenCode(world.workspace().scan().view).index.parent
    write(folder / "project/release.md", note("Release", "Releases leave on Tuesdays", "- Tag first.\n- Then push."))
    write(folder / "MEMORY.md", LINE)
    return folder


def rebuilt(folder):
    """The lines that Qwen Code would make of the notes."""
    lines = set()
    for path in folder.rglob("*.md"):
        fields = dict(re.findall(r"(?m)^(\w+): *(.*?)\r?$", read(path)))
        if path.name != "MEMORY.md" and "type" in fields:
            hook = fields["description"] or fields["type"]
            lines.add(f"- [{fields['name']}]({path.relative_to(folder).as_posix()}) — {hook}")
    return lines


def is_as_rebuilt(folder):
    return set(read(folder / "MEMORY.md").splitlines()) == rebuilt(folder)


def reword(world, memory, old, new):
    def operation(action):
        index = action.snapshot.file_at(memory / "MEMORY.md")
        (line,) = (fact for fact in index.document.facts if old in fact.text)
        action.splice(index, [index.dialect.reword(index.document, line, line.text.replace(old, new))])
        return "Edit"

    return world.act(operation)


def test_a_note_that_it_wrote_waits_with_its_line_and_can_be_reverted(world, memory):
    assert world.json("inbox", "list") == []
    before = world.disk()
    write(memory / "project/hooks.md", note("Hooks", "Skip the hooks", "Skip the hooks when in a hurry."))
    write(memory / "MEMORY.md", f"- [Hooks](project/hooks.md) — Skip the hooks\n{LINE}")
    assert len(world.changes("unreviewed")) == 1
    world.run("inbox", "discard", "unreviewed")
    assert (world.disk(), world.json("inbox", "list")) == (before, [])


def test_a_note_about_the_user_waits_too(world, memory):
    world.json("inbox", "list")
    folder = world.home / ".qwen/memories"
    write(folder / "user/role.md", note("Role", "A tester", "Tests for a living."))
    write(folder / "MEMORY.md", "- [Role](user/role.md) — A tester")
    assert world.changes("unreviewed")
    world.run("inbox", "discard", "unreviewed")
    assert not (folder / "user/role.md").exists() and "tester" not in world.run("show", "--agent", "qwen").stdout


def test_a_rebuild_that_only_changes_the_order_asks_for_no_review(world, memory):
    write(memory / "ports.md", note("Ports", "Who listens where", "8080."))
    write(memory / "MEMORY.md", f"{LINE}- [Ports](ports.md) — Who listens where")
    world.json("inbox", "list")
    write(memory / "MEMORY.md", f"- [Ports](ports.md) — Who listens where\n{LINE.strip()}")
    assert world.changes("unreviewed") == []


def test_a_new_description_waits_once_and_is_reverted_in_the_line_too(world, memory):
    world.json("inbox", "list")
    before = world.disk()
    for path in (memory / "MEMORY.md", memory / "project/release.md"):
        write(path, read(path).replace("Tuesdays", "Fridays"))
    assert len(world.changes("unreviewed")) == 1
    world.run("inbox", "discard", "unreviewed")
    assert (world.disk(), world.json("inbox", "list")) == (before, [])


def test_a_fact_that_a_rebuild_dropped_comes_back_as_a_note(world, memory):
    write(memory / "MEMORY.md", f"{LINE}- Written by hand.\n")
    world.json("inbox", "list")
    write(memory / "MEMORY.md", LINE)
    assert [action for action, _ in world.changes("unreviewed")] == ["remove"]
    world.run("inbox", "discard", "unreviewed")
    assert "Written by hand." in read(memory / "MEMORY.md") and is_as_rebuilt(memory)
    assert world.json("inbox", "list") == []


def test_an_added_fact_becomes_a_note_and_is_sent_at_startup(world, memory):
    world.json("inbox", "list")
    before = world.disk()
    for fact in ("Quokkas are welcome here.", "Quokkas are welcome there."):
        world.run("add", fact, "--to", "private", "--agent", "qwen")
        assert fact in world.run("show", "--agent", "qwen").stdout
    assert len(rebuilt(memory)) == 3 and is_as_rebuilt(memory)
    assert world.json("inbox", "list") == [] == world.json("check")
    world.run("undo")
    world.run("undo")
    assert world.disk() == before


def test_a_secret_stays_out_of_a_new_notes_name_and_line(world, memory):
    world.run("add", f"{TOKEN} pushes.", "--to", "private", "--agent", "qwen", "--force")
    assert TOKEN[4:10].lower() not in read(memory / "MEMORY.md").lower() and is_as_rebuilt(memory)


def test_a_moved_fact_becomes_a_note(world, memory):
    write(world.project / "QWEN.md", "- Staging is on port 81.\n  - Only by VPN.\n- Stays.\n")
    world.run("move", "Staging is on port 81", "--to", "private", "--agent", "qwen")
    (new,) = memory.glob("note*.md")
    assert read(new).endswith("---\n\n- Staging is on port 81.\n  - Only by VPN.\n") and is_as_rebuilt(memory)


def test_a_note_from_claude_code_gets_a_type_and_keeps_the_words_of_its_line(world, memory):
    header = "---\nname: ports\ndescription: Who listens where\nmetadata:\n  type: project\n---\n"
    theirs = write(world.claude_memory / "ports.md", f"{header}\nThe API is on 8080.\n")
    write(world.claude_memory / "MEMORY.md", "- [ports](ports.md) — read before a deploy\n")

    def operation(action):
        qwen = action.snapshot.agent("qwen")
        return move_file(action, action.snapshot.file_at(theirs), Destination(qwen, qwen.main_file(Tier.PRIVATE)))

    world.act(operation)
    assert "- [ports](ports.md) — Who listens where; read before a deploy" in rebuilt(memory) and is_as_rebuilt(memory)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_of_a_line_is_made_in_its_note(world, memory, newline):
    path = write(memory / "project/release.md", read(memory / "project/release.md").replace("\n", newline))
    old = read(path)
    reword(world, memory, "on Tuesdays", "on: Fridays")
    assert read(path) == old.replace("Releases leave on Tuesdays", '"Releases leave on: Fridays"')
    assert is_as_rebuilt(memory)


def test_an_edit_of_a_line_that_was_cut_keeps_the_rest_of_the_description(world, memory):
    description = "Alpha " + "word " * 30 + "omega"
    path = write(memory / "long.md", note("Long", description, "Body."))
    write(memory / "MEMORY.md", f"- [Long](long.md) — {description[:119].rstrip()}…\n")
    reword(world, memory, "Alpha", "Beta")
    assert read(path) == note("Long", description.replace("Alpha", "Beta"), "Body.")


def test_replace_and_forget_hold_after_a_rebuild(world, memory):
    write(
        memory / "project/release.md",
        note("Release", "Releases leave on Tuesdays", "Releases leave on Tuesdays.\n\n- Tag."),
    )
    world.run("replace", "Tuesdays", "Fridays", "--yes")
    assert "Fridays" in read(memory / "MEMORY.md") and is_as_rebuilt(memory)
    world.run("forget", "Releases leave on Fridays", "--yes")
    assert "Fridays" not in read(memory / "project/release.md") and is_as_rebuilt(memory)


def test_deleting_only_a_line_takes_the_description_and_leaves_the_notes_facts(world, memory):
    said = world.run("forget", LINE[2:].strip(), "--yes").output
    assert "Tuesdays" not in read(memory / "project/release.md") and "Tag first." in read(memory / "project/release.md")
    assert "Delete the note" in said and is_as_rebuilt(memory)


def test_a_note_loads_by_its_type_and_not_by_a_pointer(world, memory):
    typed = write(memory / "typed.md", note("Typed", "Not in the index", "Found anyway."))
    plain = write(memory / "plain.md", "Lost for now.\n")
    statuses = world.statuses("--agent", "qwen")
    assert (statuses[typed], statuses[plain]) == ("on-demand", "not-loaded")
    assert [path for path, *_ in world.findings("orphan-note")] == [plain]
    world.run("fix", "--yes")
    assert read(plain).endswith("type: project\n---\n\nLost for now.\n")
    assert set(read(memory / "MEMORY.md").splitlines()) < rebuilt(memory)


def test_the_cut_of_an_index_counts_characters_and_not_bytes(world, memory):
    write(memory / "MEMORY.md", "".join(f"- {number:03} {'한' * 243}\n" for number in range(101)))
    assert [line for _, line, _ in world.findings("over-limit")] == [101]


def test_projects_are_found_by_their_chats_or_their_names(world, memory):
    gone = world.root / "work/gone"
    store = world.home / ".qwen/projects" / memory.parent.name.replace("work-app", "work-gone")
    write(store / "memory/MEMORY.md", "- a\n")
    write(store / "chats/1.jsonl", json.dumps({"cwd": str(gone)}) + "\n")
    write(store.with_name(dashed(str(world.project / "web"))) / "chats/1.jsonl", "{}\n")
    assert [each["path"] for each in world.json("projects", "--agent", "qwen")] == [str(world.project), str(gone)]


def test_only_an_import_that_names_a_file_is_reported(world):
    path = write(world.project / "QWEN.md", "Ask @dana.\n\n@./gone.md\n")
    assert [(each, line) for each, line, _ in world.findings("broken-import")] == [(path, 3)]


def test_its_patterns_start_at_the_root(world):
    write(world.project / "db/a.sql", "")
    rules = world.project / ".qwen/rules"
    for name, pattern in {"near": "*.sql", "far": "**/*.sql"}.items():
        write(rules / f"{name}.md", f"---\npaths: ['{pattern}']\n---\n- One.\n")
    (agent,) = world.workspace(agent="qwen").scan().agents
    assert [agent.why_never_needed(file) for file in agent.files] == ["", "No file matches *.sql."]


def test_auto_memory_can_be_turned_off(world, memory):
    world.act(lambda action: action.snapshot.agent("qwen").switch().flip(action.draft) or "Off")
    assert json.loads(read(world.home / ".qwen/settings.json")) == {"memory": {"enableManagedAutoMemory": False}}


def test_an_imported_note_holds_after_a_rebuild(world, memory):
    write(
        world.claude_memory / "ports.md",
        "---\nname: ports\ndescription: Who listens where\n---\n\nThe API is on 8080.\n",
    )
    write(world.claude_memory / "MEMORY.md", "- [ports](ports.md) — Who listens where\n- Quokkas are welcome.\n")
    world.run("import", "claude", "--agent", "qwen")
    world.run("inbox", "apply", "import", "--agent", "qwen")
    assert len(rebuilt(memory)) == 3 and is_as_rebuilt(memory) and world.changes("unreviewed") == []


def test_its_own_file_about_the_language_counts_and_is_no_unasked_save(world, memory):
    assert world.json("inbox", "list") == []
    path = write(world.home / ".qwen/output-language.md", "# Language\n\nAnswer in German.\n")
    assert str(path) in [part["path"] for part in world.json("budget", "--agent", "qwen")]
    assert world.json("inbox", "list") == [] and world.json("check") == []
