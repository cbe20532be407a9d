import json

import pytest
from world import mode, read, write

FACTS = "## Facts\n- db :: Orders are stored in Postgres 16.\nA line Bolt skips.\n"
ID = "project.md:Facts:db"


def ledger(world, name):
    return json.loads(read(world.bolt / f"{name}.json"))["items"]


def test_a_bolt_edit_keeps_its_key_and_does_the_bookkeeping(world):
    stamps, origins = {ID: {"createdAt": 5, "updatedAt": 5}}, {ID: {"at": 5}}
    path = world.with_bolt(FACTS, stamps={"version": 1, "items": stamps}, origins={"version": 1, "items": origins})
    index = write(world.bolt / "index.kmem", "```bolt-memory-v1\nPostgres\n```\n")
    assert "```bolt-memory-v1" in world.run("show", "--agent", "bolt").stdout
    world.run("edit", "Orders are stored in Postgres 16", "Orders are\nin SQLite.")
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
    assert (corrections.stat().st_mode & 0o777, ledger(world, "pending")) == (mode(0o600), [])


@pytest.mark.parametrize("name", ["manifest", "state", "stamps"])
def test_a_bolt_store_of_an_unknown_version_is_not_written(world, name):
    world.with_bolt(FACTS, **{name: {"kind": "bolt-memory", "canonical": str(world.project), "version": 2}})
    before = world.disk()
    assert "version 2" in world.run("forget", "Orders are stored in Postgres 16", "--yes", status=1).stderr
    assert world.disk() == before


def test_bolts_queue_restamps_an_unchanged_fact_and_skips_what_bolt_skips(world):
    texts = {"db": "Orders are stored in Postgres 16.", "tabs": "I prefer tabs.", "n": "# of workers is 4"}
    items = [{"op": {"action": "add", "key": key, "text": text}, "at": 1} for key, text in texts.items()]
    stamps = {"version": 1, "items": {ID: {"createdAt": 5, "updatedAt": 5}}}
    path = world.with_bolt(FACTS, stamps=stamps, pending={"version": 1, "items": items})
    world.run("forget", "# of workers is 4", "--yes")
    assert "personal preferences" in world.run("inbox", "apply", "pending.json").stderr
    assert read(path) == FACTS and ledger(world, "stamps")[ID]["updatedAt"] > 5


def test_a_digests_header_is_not_a_fact(world):
    world.with_bolt("")
    header = "# Session ses_a1\n\nVersion: 1\nUpdated: 2026-03-01T09:30:00.000Z\nTopic: Retries\n\n## Summary\n"
    write(world.bolt / "sessions/one.md", f"{header}Added retries.\n")
    assert [fact["text"] for fact in world.json("facts")] == ["Added retries."]


@pytest.mark.parametrize("text", ["password: x", "My preference is tabs.", "The flow was reviewed."])
def test_what_bolt_would_refuse_neither_is_saved_nor_replaces_a_fact(world, text):
    items = [{"op": {"action": "add", "key": "db", "text": text}, "at": 1}]
    path = world.with_bolt(FACTS, pending={"version": 1, "items": items})
    assert world.changes("pending.json") == [("add", text)]
    assert "unsaved" in world.run("inbox", "apply", "pending.json").stderr and read(path) == FACTS
