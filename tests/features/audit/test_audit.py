"""The facts that are there already, ranked by doubt."""

import os
import time

import pytest
from chats import GeminiChat
from world import read, write

from memdeck._features.audit.deadlines import dated_state, passed_deadline


def doubts(world):
    return {fact["text"]: " ".join(fact["doubts"]) for fact in world.json("audit", "list")}


def aged(path, days):
    os.utime(path, (time.time() - days * 86400,) * 2)


def test_each_doubt_is_said_in_words_and_the_most_doubtful_come_first(world):
    write(world.project / "src/gone.ts", "x")
    write(world.project / "src/api.ts", "0")
    write(
        world.project_file, "- Calm.\n- Routes are in `src/api.ts`.\n- See `src/gone.ts`.\n- Freeze until 2020-03-01.\n"
    )
    world.variables["GIT_AUTHOR_DATE"] = f"{int(time.time()) - 86400} +0000"
    world.commit()
    del world.variables["GIT_AUTHOR_DATE"]
    (world.project / "src/gone.ts").unlink()
    write(world.project / "src/api.ts", "1")
    world.commit()
    aged(write(world.index, "- TODO: port the admin.\n- [n](n.md)\n- The upload queue retries a job 3 times.\n"), 40)
    aged(write(world.memory / "n.md", "- Unread.\n"), 400)
    write(world.global_file, "- A failed job in the upload queue is retried 5 times.\n")
    GeminiChat(world, days_ago=20)
    found = doubts(world)
    assert list(found)[:2] == ["See `src/gone.ts`.", "Freeze until 2020-03-01."] and found["Calm."] == ""
    assert found["See `src/gone.ts`."].startswith("dead-path:") and "has passed" in found["Freeze until 2020-03-01."]
    assert "src/api.ts, which has had 1 commit since" in found["Routes are in `src/api.ts`."]
    assert "“TODO”, and is from 1 month ago" in found["TODO: port the admin."]
    assert "no read since" in found["Unread."] and "1 year ago" in found["Unread."]
    assert "A related fact differs" in found["The upload queue retries a job 3 times."]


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
    ("text", "deadline", "state"),
    [
        ("Ship by March 5th, 2020.", "March 5th, 2020", ""),
        ("**Deadline:** 5 Mar 2020", "5 Mar 2020", ""),
        ("2020年3月5日まで凍結", "2020年3月5", ""),
        ("As of 2020-03-05 it has 3 users.", "", "2020-03-05"),
        ("Created by: 2020-03-05", "", ""),
        ("To be completed by 2020-03-05.", "2020-03-05", ""),
        ("Frozen until 2099-01-01.", "", ""),
        ("Scheduled 2020-12-01 through 2099-02-01: a freeze.", "", ""),
        ("Founded on 2020-03-05, by 2020-13-45.", "", ""),
    ],
)
def test_dates(text, deadline, state):
    assert (passed_deadline(text, time.time()), dated_state(text, time.time())) == (deadline, state)


def test_a_notes_own_pointer_and_not_just_are_no_difference(world):
    write(world.index, "- [Brand](brand.md): the channel serves 2 audiences with weekly videos\n")
    write(world.memory / "brand.md", "The channel serves 3 audiences with weekly videos.\n")
    write(world.project_file, "- Deploy the billing workers, not just the billing gateway.\n")
    write(world.global_file, "- Deploy the billing gateway and the billing workers.\n")
    assert [text for text, said in doubts(world).items() if "related fact differs" in said] == []
