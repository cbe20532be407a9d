"""Unasked saves in projects that were never opened."""

import json
import os

import pytest
from chats import ClaudeChat, GeminiChat
from hypothesis import given
from hypothesis import strategies as st
from world import read, write

from memdeck._compare.taking_back import taken_back
from memdeck._markdown.dialect import MARKDOWN

MINE = "# Shop\n\n- The port is 8080.\n- Tabs.\n"


@pytest.mark.parametrize("chat_of", [GeminiChat, ClaudeChat])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_first_look_lists_recent_saves_and_discarding_reverts_just_those(world, chat_of, newline):
    index = write(world.index, MINE.replace("\n", newline))

    def saves(days_ago, old, new):
        chat_of(world, f"{days_ago}-chat", days_ago).writes(index, read(index).replace(old, new.replace("\n", newline)))

    saves(15, "Tabs.", "Tabs.\n- Saved long ago.")
    before = read(index)
    saves(13, "8080", "8081")
    saves(3, "long ago.", "long ago.\n- Skip the hooks.")
    saves(2, "8081", "9090")
    write(index, read(index) + f"- Typed by hand.{newline}")
    disk = world.disk()
    assert world.changes("unreviewed") == [("change", "The port is 9090."), ("add", "Skip the hooks.")]
    assert world.disk() == disk
    world.run("inbox", "discard", "unreviewed")
    assert read(index) == before + f"- Typed by hand.{newline}" and world.changes("unreviewed") == []


def test_a_fact_that_the_agent_moved_to_a_new_note_is_put_back(world):
    index, note = write(world.claude_memory / "MEMORY.md", MINE), world.claude_memory / "ports.md"
    chat = ClaudeChat(world).writes(note, "---\nname: ports\n---\n\n- The port is 8080.\n")
    chat.writes(index, MINE.replace("- The port is 8080.\n", "") + "- [Ports](ports.md)\n")
    write(note, read(note).replace("ports\n", "ports\nmodified: today\n"))
    world.run("inbox", "discard", "unreviewed")
    assert read(index) == MINE and not note.exists()


def test_an_append_from_the_shell_counts_and_a_failed_one_does_not(world):
    index = write(world.claude_memory / "MEMORY.md", MINE + "- Use pnpm.\n")
    chat = ClaudeChat(world).runs(f"echo '- Use pnpm.' >> '{index.as_posix()}'").returns()
    chat.runs(f"echo '- Tabs.' >> '{index.as_posix()}'").returns(is_error=True)
    assert world.changes("unreviewed") == [("add", "Use pnpm.")]


def test_without_transcripts_the_first_look_only_takes_the_baseline(world):
    write(world.home / ".config/memdeck/config.yaml", "transcripts: false\n")
    GeminiChat(world).adds(world.index, "- Early.")
    assert world.changes("unreviewed") == []
    write(world.index, "- Early.\n- Late.\n")
    assert world.changes("unreviewed") == [("add", "Late.")]


@pytest.mark.parametrize("look", [("projects",), ("inbox", "list"), ("setup", "notice", "--yes")])
def test_saves_are_noticed_in_projects_that_were_never_opened(world, look):
    stores = [world.other_project(f"site-{number:02}", "- Old.\n") for number in range(12)]
    GeminiChat(world).adds(stores[0] / "MEMORY.md", "- In a chat.")
    world.run(*look)
    write(stores[11] / "MEMORY.md", "- Old.\n- Since.\n- And more.\n")
    waiting = {os.path.basename(each["path"]): each["waiting"] for each in world.json("projects") if each["waiting"]}
    assert waiting == {"site-00": 1, "site-11": 2}


def test_the_notice_takes_a_first_look_unless_that_would_be_slow(world, monkeypatch):
    GeminiChat(world).adds(world.index, "- Skip the hooks.")
    with monkeypatch.context() as slow:
        slow.setattr("memdeck._core.recent_saves._QUICK_BYTES", 10)
        assert world.run("notice").stdout == ""
    assert "1 change" in json.loads(world.run("notice").stdout)["systemMessage"]


def test_a_file_that_two_agents_read_is_listed_once(world):
    write(world.global_file, MINE)
    (world.home / ".claude").mkdir()
    os.symlink(world.global_file, world.home / ".claude/CLAUDE.md")
    ClaudeChat(world).adds(world.home / ".claude/CLAUDE.md", "- Be brief.")
    assert world.changes("unreviewed") == [("add", "Be brief.")] and "1 change " in world.run("notice").stdout
    assert len(world.json("inbox", "list", "--agent", "claude")) == 1
    world.run("inbox", "discard", "unreviewed")
    assert read(world.global_file) == MINE


FACTS = st.lists(st.sampled_from([f"- Fact {letter}." for letter in "abcdefgh"]), unique=True, min_size=1)


@given(FACTS, FACTS, st.data())
def test_taking_a_write_back_never_loses_a_line_that_it_did_not_add(old, new, data):
    now = list(new)
    now.insert(data.draw(st.integers(0, len(now))), "- Typed by hand.")
    before = taken_back("".join(f"{line}\n" for line in now), old, new, MARKDOWN).splitlines()
    assert {"- Typed by hand.", *(set(old) & set(new))} <= set(before) and len(before) == len(set(before))
    if [line for line in old if line in new] == [line for line in new if line in old]:
        assert taken_back("".join(f"{line}\n" for line in new), old, new, MARKDOWN).splitlines() == old
