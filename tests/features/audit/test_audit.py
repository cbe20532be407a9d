"""The facts that are there already, ranked by doubt."""

import time

import pytest
from answers import CONFIG, NEW, PORT, answer, verdict, with_code
from world import read, write

from memdeck._features.audit.deadlines import passed_deadline


def doubts(world):
    return {fact["text"]: " ".join(fact["doubts"]) for fact in world.json("audit", "list")}


def test_lapsed_and_unsure_facts_and_passed_deadlines_come_first_and_then_the_startup_text(world):
    write(world.project / "src/gone.ts", "x")
    write(world.project / "web/GEMINI.md", "- Nested.\n")
    facts = ["Calm.", "TODO: port it.", "See `src/gone.ts`.", "Freeze until 2020-03-01.", "Vague.", NEW, "Sound."]
    with_code(world, "".join(f"- {fact}\n" for fact in facts))
    host = {"path": "src/config.ts", "quote": "localhost"}
    answer(world, verdict(NEW, "holds", PORT), verdict("Vague.", "unsure"), verdict("Sound.", "holds", host))
    (world.project / "src/gone.ts").unlink()
    write(world.project / "src/config.ts", CONFIG.replace("9090", "1"))
    world.commit()
    found = doubts(world)
    assert list(found) == [NEW, "Vague.", "Freeze until 2020-03-01.", "See `src/gone.ts`.", *facts[:2], "Nested."]
    assert found["See `src/gone.ts`."].startswith("dead-path:") and "has passed" in found["Freeze until 2020-03-01."]
    assert "no longer has “port: 9090,”" in found[NEW] and found["Calm."] == found["TODO: port it."] == ""


def test_a_kept_fact_stays_out_until_it_changes_and_the_inbox_is_as_it_was(world):
    write(world.index, "- One.\n- Two.\n")
    world.run("inbox", "list")
    write(world.index, "- One.\n- Two.\n- Three.\n")
    inbox, disk = world.json("inbox", "list"), world.disk()
    for text in ("one", "Three."):
        world.run("audit", "keep", text)
    assert list(doubts(world)) == ["Two."] and (world.json("inbox", "list"), world.disk()) == (inbox, disk)
    world.run("move", "One.", "--to", "project")
    write(world.index, read(world.index).replace("Three", "Four"))
    assert list(doubts(world)) == ["Two.", "Four."]
    assert "kept already" in world.run("audit", "keep", "One.", status=1).stderr
    assert "No fact" in world.run("audit", "keep", "Absent.", status=1).stderr


def test_a_global_fact_is_kept_for_every_project_and_undo_takes_that_back(world):
    write(world.global_file, "- One.\n")
    world.other_project("web")
    world.run("audit", "keep", "One.")
    assert world.json("audit", "list", folder=world.project.with_name("web")) == []
    world.run("undo")
    assert list(doubts(world)) == ["One."]


@pytest.mark.parametrize(
    ("text", "deadline"),
    [
        ("Ship by March 5th, 2020.", "March 5th, 2020"),
        ("**Deadline:** 5 Mar 2020", "5 Mar 2020"),
        ("2020年3月5日まで凍結", "2020年3月5"),
        ("As of 2020-03-05 it has 3 users.", ""),
        ("Created by: 2020-03-05", ""),
        ("To be completed by 2020-03-05.", "2020-03-05"),
        ("Frozen until 2099-01-01.", ""),
        ("Scheduled 2020-12-01 through 2099-02-01: a freeze.", ""),
        ("Founded on 2020-03-05, by 2020-13-45.", ""),
    ],
)
def test_dates(text, deadline):
    assert passed_deadline(text, time.time()) == deadline
