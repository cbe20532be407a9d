import pytest
from world import read, write

from memdeck._actions.edit import rewrite_file
from memdeck._actions.settings import flip_switch
from memdeck._agents.claude.stores import folder_name

TOPIC = "---\nname: build\ndescription: how to build\nmetadata:\n  type: project\n---\n\nRun make.\n"
LINE = "- [Build](build.md) — how to build\n"


def test_a_new_and_a_removed_topic_are_each_one_change_with_their_line(world):
    index = write(world.claude_memory / "MEMORY.md", "- a\n")
    world.run("inbox", "list")
    topic = write(world.claude_memory / "build.md", TOPIC)
    write(index, "- a\n" + LINE)
    assert world.changes("unreviewed") == [("add", "build.md (new file)")]
    world.run("inbox", "discard", "unreviewed")
    assert (read(index), topic.exists()) == ("- a\n", False)
    world.run("undo")
    world.run("inbox", "apply", "unreviewed")
    topic.unlink()
    write(index, "- a\n")
    world.run("inbox", "discard", "unreviewed")
    assert (read(index), read(topic)) == ("- a\n" + LINE, TOPIC)


def test_a_topic_and_its_line_are_edited_together(world):
    index, topic = write(world.claude_memory / "MEMORY.md", LINE), write(world.claude_memory / "build.md", TOPIC)
    edited = TOPIC.replace("how to build", "use make")
    world.act(lambda action: rewrite_file(action, action.snapshot.file_at(topic), edited), "claude")
    assert read(index) == "- [Build](build.md) — use make\n"
    world.run("edit", "[Build](build.md) — use make", "[Build](build.md) — note: make")
    assert read(topic) == TOPIC.replace("how to build", '"note: make"')


def test_topics_are_never_left_without_an_index(world):
    write(world.claude_memory / "build.md", TOPIC)
    world.run("inbox", "list")
    index = write(world.claude_memory / "MEMORY.md", LINE)
    world.run("inbox", "discard", "unreviewed")
    assert read(index) == ""
    index.unlink()
    world.run("add", "New.", "--to", "private", "--agent", "claude")
    assert read(index) == "- [build](build.md) — how to build\n- New.\n"


def test_previews_warn_of_what_stops_loading(world):
    write(world.claude_memory / "MEMORY.md", "".join(f"- fact {n}\n" for n in range(200)))
    write(world.project / "AGENTS.md", "- a\n")
    write(world.memory / "GEMINI.md", "- a\n")
    assert "1 line will not load" in world.run("add", "x", "--to", "private", "--agent", "claude").stderr
    assert "AGENTS.md" in world.run("add", "x", "--to", "project", "--agent", "claude").stderr
    assert "hides the legacy" in world.run("add", "x", "--to", "private", "--agent", "gemini").stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, '{\n  "autoMemoryEnabled": false\n}\n'),
        ('{\r\n\t"model": "x"\r\n}', '{\r\n\t"autoMemoryEnabled": false,\r\n\t"model": "x"\r\n}'),
        (
            '{"a": {"autoMemoryEnabled": false}, "autoMemoryEnabled": false}',
            '{"a": {"autoMemoryEnabled": false}, "autoMemoryEnabled": true}',
        ),
    ],
)
def test_the_auto_memory_switch_changes_only_its_own_characters(world, before, after):
    settings = world.home / ".claude/settings.json"
    if before:
        write(settings, before)
    world.act(lambda action: flip_switch(action, action.snapshot.agents[0]), "claude")
    assert read(settings) == after


def test_a_long_project_name_is_cut_and_hashed():
    assert folder_name("/" + "a" * 250) == "-" + "a" * 199 + "-feo44x"
