"""A subagent's notes belong to its own index, whatever the main one holds."""

import pytest
from world import read, write

from memdeck._core.place import Place
from memdeck._features.edit.move_files import move_file
from memdeck._features.prune.forget import forget
from memdeck._features.writing.copies import Copy
from memdeck._features.writing.places import destination_named

POINTER = "- [tools](tools.md) — see [[tools]]\n"


@pytest.fixture
def folder(world):
    own = world.project / ".claude/agent-memory-local/checker"
    for each in (world.claude_memory, own):
        write(each / "MEMORY.md", POINTER)
        write(each / "tools.md", "- Use pnpm.\n")
    return own


def test_a_deleted_note_takes_its_own_pointer(world, folder):
    world.act(lambda action: forget(action, [Copy(Place(action.snapshot.file_at(folder / "tools.md"), None))]))
    assert (read(folder / "MEMORY.md"), read(world.claude_memory / "MEMORY.md")) == ("", POINTER)


def test_a_new_or_renamed_note_is_named_in_its_own_index(world, folder):
    assert world.changes("unreviewed") == []
    world.run("add", "Read the diff.", "--to", folder / "habits.md")
    world.run("note", "rename", folder / "tools.md", "kit")
    assert read(folder / "MEMORY.md") == "- [kit](kit.md) — see [[kit]]\n- [habits](habits.md) — Read the diff.\n"
    assert read(world.claude_memory / "MEMORY.md") == POINTER and world.changes("unreviewed") == []


def test_the_main_index_moves_without_a_subagents_notes(world, folder):
    def move(action):
        to = destination_named(action.snapshot, action.snapshot.agent("gemini"), "private")
        return move_file(action, action.snapshot.file_at(world.claude_memory / "MEMORY.md"), to)

    world.act(move)
    assert (world.memory / "tools.md").exists() and (folder / "tools.md").exists()
