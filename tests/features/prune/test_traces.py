"""`traces` searches every place that it knows of, or names it."""

import contextlib
import json
import os
import sqlite3
from pathlib import Path

import pytest
from systems import git
from world import not_on_windows, write

from memdeck._system import IS_WINDOWS

WORD = "quince-4417"
SCRATCH = "claude" if IS_WINDOWS else f"claude-{os.getuid()}"


def found(world):
    return [Path(each["path"]) for each in world.json("traces", WORD)]


@pytest.mark.parametrize(
    ("variable", "name"),
    [
        ("TMPDIR", f"{SCRATCH}/app/s1/tasks/b1.output"),
        ("CLAUDE_CODE_TMPDIR", f"{SCRATCH}/app/s1/tasks/b1.output"),
        ("TMPDIR", "gemini-client-error-chat-1.json"),
        ("TMPDIR", "memdeck-a1b2c3d4/MEMORY.md"),
        ("CODEX_SQLITE_HOME", "thread_history_1.sqlite-wal"),
        ("XDG_STATE_HOME", "opencode/prompt-history.jsonl"),
        ("XDG_DATA_HOME", "opencode/opencode.db"),
    ],
)
def test_a_place_outside_the_agents_folders_is_searched(world, variable, name):
    world.variables[variable] = str(world.root / "elsewhere")
    path = write(world.root / "elsewhere" / name, WORD)
    assert found(world) == [path]


@pytest.mark.parametrize("key", ["sqlite_home", "log_dir"])
def test_a_folder_that_codexs_settings_name_is_searched(world, key):
    write(world.home / ".codex/config.toml", f"{key} = {json.dumps(str(world.root / 'db'))}\n")
    path = write(world.root / "db/state", WORD)
    assert found(world) == [path]


@pytest.mark.parametrize("is_packed", [False, True])
def test_an_agents_own_git_store_is_searched(world, is_packed):
    folder = write(world.home / ".codex/memories/memory_summary.md", f"v1\n- {WORD}\n").parent
    commit = ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Baseline"]
    for command in (["init", "-q"], ["add", "."], commit, *([["gc", "-q"]] if is_packed else [])):
        git(command, folder, world.variables)
    write(folder / "memory_summary.md", "v1\n")
    assert found(world) == [folder / ".git"] and world.json("traces", "another word") == []


def test_a_text_across_two_pages_of_a_database_is_found(world):
    path = write(world.home / ".codex/memories_1.sqlite", "")
    for padding in range(4000, 9000):
        with contextlib.closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE TABLE outputs (text)")
            database.execute("INSERT INTO outputs VALUES (?)", ["x" * padding + WORD + "x" * (9000 - padding)])
            if WORD.encode() not in (data := database.serialize()):
                break
    assert WORD.encode() not in data
    assert found(world) == [] and write(path, data) and found(world) == [path]
    assert list(path.parent.iterdir()) == [path]


@not_on_windows("symbolic links")
def test_transcripts_behind_a_link_are_searched(world):
    write(world.root / "disk/app/chat.jsonl", WORD)
    (world.home / ".claude").mkdir()
    (world.home / ".claude/projects").symlink_to(world.root / "disk")
    assert found(world) == [world.home / ".claude/projects/app/chat.jsonl"]


def test_what_cannot_be_searched_is_named(world):
    world.commit()
    packed = write(world.home / ".codex/sessions/rollout.jsonl.zst", b"\x28\xb5\x2f\xfd")
    broken = write(world.gemini / "history/app/.git/HEAD", "nonsense").parent
    for name in ("objects", "refs"):
        (broken / name).mkdir()
    said = world.run("traces", WORD, status=1).stderr
    assert all(str(place) in said for place in (packed, broken, f"git history of {world.project}"))
