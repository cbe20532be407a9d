import json

import pytest
from world import read, write

from memdeck._agents.claude.stores import folder_name
from memdeck._features.edit.reword import rewrite_file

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


def test_a_new_fact_beyond_the_cut_is_refused(world):
    write(world.claude_memory / "MEMORY.md", "".join(f"- fact {n}\n" for n in range(200)))
    assert "201/200 lines" in world.run("add", "x", "--to", "private", "--agent", "claude", status=1).stderr


def test_a_long_project_name_is_cut_and_hashed():
    assert folder_name("/" + "a" * 250) == "-" + "a" * 199 + "-feo44x"


def test_no_pattern_in_its_settings_or_rules_hangs(world):
    hard = ["**/" + "*a" * 12 + "*b", "{a,b}" * 40, "[z-a]"]
    settings = {"claudeMdExcludes": hard, "permissions": {"deny": [f"Read({pattern})" for pattern in hard]}}
    write(world.project / ".claude/settings.json", json.dumps(settings))
    rule = write(world.project / ".claude/rules" / f"{'a' * 50}-b.md", f"---\npaths: {json.dumps(hard)}\n---\n- a\n")
    agent = world.workspace(agent="claude").scan().agents[0]
    assert [file.status for file in agent.files if file.path == rule] == ["on-demand"]
    assert agent.why_never_needed(agent.files[0]).startswith("No file matches")


@pytest.mark.parametrize(("settings", "described"), [("{}", 73), ('{"skillListingBudgetFraction": 0.005}', 23)])
def test_a_long_list_of_skills_keeps_every_name_and_the_descriptions_that_fit(world, settings, described):
    """The counts are those that 2.1.358 sent."""
    write(world.home / ".claude/settings.json", settings)
    for number in range(200):
        write(world.project / f".claude/skills/zz{number:03}/SKILL.md", f"---\ndescription: {'word ' * 60}\n---\nx\n")
    shown = world.run("show", "--agent", "claude").stdout
    assert (shown.count("- zz"), shown.count(": word")) == (200, described)
