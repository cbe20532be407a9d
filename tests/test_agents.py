"""One test body for every agent, then what is particular to Claude Code and Bolt."""

import json

import pytest
from world import read, write

from memdeck._actions import edit, review
from memdeck._actions.action import Action
from memdeck._agents import AGENTS
from memdeck._agents.claude.stores import folder_name
from memdeck._agents.memory import Tier


def add(world, agent, tier, text):
    workspace = world.workspace(agent=agent)
    snapshot = workspace.scan()
    file = review.main_file(snapshot.agents[0], tier)
    workspace.commit(plan := edit.add_fact(Action(snapshot), file, text))
    return file.path, plan


@pytest.mark.parametrize("agent", AGENTS)
class TestContract:
    @pytest.fixture(autouse=True)
    def store(self, world):
        world.with_bolt()

    @pytest.mark.parametrize("tier", [Tier.GLOBAL, Tier.PROJECT, Tier.PRIVATE])
    def test_a_fact_added_to_an_empty_tier_loads_and_can_be_forgotten(self, world, agent, tier):
        before = world.disk()
        path, _ = add(world, agent, tier, "Quokkas are welcome.")
        assert world.statuses("--agent", agent)[path] == "loaded"
        assert "Quokkas are welcome." in world.run("show", "--agent", agent).stdout
        assert [(f["text"], f["tier"]) for f in world.json("facts", "--agent", agent)] == [
            ("Quokkas are welcome.", tier)
        ]
        world.run("forget", "quokkas are welcome", "--yes")
        assert "Quokka" not in world.run("show", "--agent", agent).stdout
        world.run("undo")
        world.run("undo")
        assert world.disk() == before

    def test_looking_writes_nothing_and_gives_reasons(self, world, agent):
        add(world, agent, Tier.PRIVATE, "One.")
        before = world.disk()
        for command in (["show"], ["facts"], ["check"], ["inbox", "list"], ["projects"], ["reload"], ["history"]):
            world.run(*command, "--agent", agent)
        assert all(file["reason"] for file in world.json("list", "--agent", agent))
        assert [p["path"] for p in world.json("projects", "--agent", agent)] == [str(world.project)]
        assert world.disk() == before

    def test_what_it_wrote_unasked_can_be_kept_or_reverted(self, world, agent):
        path, _ = add(world, agent, Tier.PRIVATE, "Seen before.")
        assert world.json("inbox", "list") == []
        seen = read(path)
        key = "k{} :: " * (agent == "bolt")
        write(path, seen + f"- {key.format(1)}Good one.\n- {key.format(2)}Bad one.\n")
        add(world, agent, Tier.PRIVATE, "My own.")
        assert world.changes("unreviewed") == [("add", "Good one."), ("add", "Bad one.")]
        world.run("inbox", "apply", "unreviewed", "--only", "Good")
        world.run("inbox", "discard", "unreviewed")
        assert (world.changes("unreviewed"), "Good" in read(path), "Bad" in read(path)) == ([], True, False)
        world.run("undo")
        assert world.changes("unreviewed") == [("add", "Bad one.")]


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
    workspace = world.workspace(agent="claude")
    snapshot = workspace.scan()
    workspace.commit(
        edit.rewrite_file(Action(snapshot), snapshot.file_at(topic), TOPIC.replace("how to build", "use make"))
    )
    assert read(index) == "- [Build](build.md) — use make\n"
    snapshot = workspace.scan()
    file = snapshot.file_at(index)
    workspace.commit(edit.reword_fact(Action(snapshot), file, file.document.facts[0], "[Build](build.md) — note: make"))
    assert read(topic) == TOPIC.replace("how to build", '"note: make"')


def test_topics_are_never_left_without_an_index(world):
    write(world.claude_memory / "build.md", TOPIC)
    world.run("inbox", "list")
    index = write(world.claude_memory / "MEMORY.md", LINE)
    world.run("inbox", "discard", "unreviewed")
    assert read(index) == ""
    index.unlink()
    add(world, "claude", Tier.PRIVATE, "New.")
    assert read(index) == "- [build](build.md) — how to build\n- New.\n"


def test_previews_warn_of_what_stops_loading(world):
    write(world.claude_memory / "MEMORY.md", "".join(f"- fact {n}\n" for n in range(200)))
    write(world.project / "AGENTS.md", "- a\n")
    write(world.memory / "GEMINI.md", "- a\n")
    assert "1 line will not load" in add(world, "claude", Tier.PRIVATE, "x")[1].warnings[0]
    assert "AGENTS.md" in add(world, "claude", Tier.PROJECT, "x")[1].warnings[0]
    assert "hides the legacy" in add(world, "gemini", Tier.PRIVATE, "x")[1].warnings[0]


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
    workspace = world.workspace(agent="claude")
    snapshot = workspace.scan()
    workspace.commit(edit.flip_switch(Action(snapshot), snapshot.agents[0]))
    assert read(settings) == after


def test_a_long_project_name_is_cut_and_hashed():
    assert folder_name("/" + "a" * 250) == "-" + "a" * 199 + "-feo44x"


def test_a_file_that_two_agents_read_is_one_file(world):
    write(world.project / "CLAUDE.md", "- Use pnpm.\n- a\n")
    world.project_file.symlink_to("CLAUDE.md")
    assert len(world.json("facts", "pnpm")) == 1
    assert world.json("check") == []
    world.run("forget", "Use pnpm", "--yes")
    assert (read(world.project_file), world.project_file.is_symlink()) == ("- a\n", True)


FACTS = "## Facts\n- db :: Orders are stored in Postgres 16.\nA line Bolt skips.\n"
ID = "project.md:Facts:db"


def ledger(world, name):
    return json.loads(read(world.bolt / f"{name}.json"))["items"]


def test_a_bolt_edit_keeps_its_key_and_does_the_bookkeeping(world):
    stamps, origins = {ID: {"createdAt": 5, "updatedAt": 5}}, {ID: {"at": 5}}
    path = world.with_bolt(FACTS, stamps={"version": 1, "items": stamps}, origins={"version": 1, "items": origins})
    index = write(world.bolt / "index.kmem", "```bolt-memory-v1\nPostgres\n```\n")
    assert "```bolt-memory-v1" in world.run("show", "--agent", "bolt").stdout
    workspace = world.workspace(agent="bolt")
    snapshot = workspace.scan()
    file = snapshot.file_at(path)
    workspace.commit(edit.reword_fact(Action(snapshot), file, file.document.facts[0], "Orders are\nin SQLite."))
    assert read(path) == "## Facts\n- db :: Orders are in SQLite.\nA line Bolt skips.\n"
    assert ledger(world, "stamps")[ID]["createdAt"] == 5 < ledger(world, "stamps")[ID]["updatedAt"]
    assert (ledger(world, "origins"), index.exists()) == ({}, False)
    write(index, "```bolt-memory-v1\nSQLite\n```\n")
    world.run("undo")
    assert (read(path), ledger(world, "stamps"), index.exists()) == (FACTS, stamps, False)


def test_bolts_queue_follows_its_save_rules(world):
    ops = [
        {"action": "add", "key": "other", "text": "Orders are stored in Postgres 16 on RDS."},
        {"action": "add", "file": "corrections.md", "text": "Install with pnpm, and nothing else."},
        {"action": "remove", "query": "old"},
    ]
    path = world.with_bolt(
        FACTS + "- old :: Old.\n", pending={"version": 1, "review": True, "items": [{"op": op, "at": 1} for op in ops]}
    )
    assert [action for action, _ in world.changes("pending.json")] == ["change", "add", "remove"]
    world.run("inbox", "apply", "pending.json")
    assert read(path) == FACTS.replace("16.", "16 on RDS.")
    corrections = world.bolt / "corrections.md"
    assert read(corrections).endswith(
        "## Corrections\n- install_with_pnpm_and_nothing :: Install with pnpm, and nothing else.\n"
    )
    assert (corrections.stat().st_mode & 0o777, ledger(world, "pending")) == (0o600, [])


@pytest.mark.parametrize("name", ["manifest", "state", "stamps"])
def test_a_bolt_store_of_an_unknown_version_is_not_written(world, name):
    world.with_bolt(FACTS, **{name: {"kind": "bolt-memory", "canonical": str(world.project), "version": 2}})
    before = world.disk()
    assert "version 2" in world.run("forget", "Orders are stored in Postgres 16", "--yes", status=1).stderr
    assert world.disk() == before


def test_projects_are_flagged_and_a_gone_one_can_be_opened(world):
    world.commit()
    world.other_project("app/web", "- split\n")
    gone = world.other_project("gone", "- a\n- b\n")
    (world.root / "work/gone").rmdir()
    unknown = write(world.home / ".claude/projects/-no-such-place/memory/MEMORY.md", "- c\n").parents[1]
    found = {p["path"]: (p["facts"], p["missing"], p["split_from"]) for p in world.json("projects")}
    assert found == {
        str(world.project): (0, False, None),
        str(world.project / "web"): (1, False, str(world.project)),
        str(world.root / "work/gone"): (2, True, None),
        str(unknown): (1, True, None),
    }
    world.run("forget", "a", "--yes", folder=world.root / "work/gone")
    assert read(gone / "MEMORY.md") == "- b\n"
    world.run("list", folder=world.root / "work/never", status=2)


def test_bolts_queue_restamps_an_unchanged_fact_and_skips_what_bolt_skips(world):
    texts = {"db": "Orders are stored in Postgres 16.", "tabs": "I prefer tabs.", "n": "# of workers is 4"}
    items = [{"op": {"action": "add", "key": key, "text": text}, "at": 1} for key, text in texts.items()]
    stamps = {"version": 1, "items": {ID: {"createdAt": 5, "updatedAt": 5}}}
    path = world.with_bolt(FACTS, stamps=stamps, pending={"version": 1, "items": items})
    world.run("forget", "# of workers is 4", "--yes")
    assert "personal preferences" in world.run("inbox", "apply", "pending.json").stderr
    assert read(path) == FACTS and ledger(world, "stamps")[ID]["updatedAt"] > 5
