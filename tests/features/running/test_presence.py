import json
import os
import time
from datetime import UTC, datetime

from processes import running
from world import write

from memdeck._features.running.presence import Presences
from memdeck._features.running.reload import bridges_of

LATER = time.time() + 3600


def written(path, when):
    os.utime(write(path, "- a\n"), (when, when))
    return path


def changed(world, presences=None):
    workspace = world.workspace()
    found = (presences or Presences(bridges_of(workspace))).look(workspace.scan(), LATER + 100)
    return {name: set(presence.changed) for name, presence in found.items()}


def test_only_an_agent_in_this_folder_is_running_here(world):
    written(world.index, 1)
    with running(world, "gemini", world.root), running(world, "gemini-notes"):
        assert changed(world) == {}
    with running(world, "gemini"):
        assert changed(world) == {"gemini": set()}


def test_a_reload_counts_for_gemini_and_a_project_file_needs_a_clear_too(world):
    def typed(*commands):
        stamps = (datetime.fromtimestamp(LATER + 1 + n, UTC).isoformat() for n in range(9))
        entries = [{"message": command, "timestamp": next(stamps)} for command in commands]
        write(world.memory.with_name("logs.json"), json.dumps(entries))
        return changed(world)["gemini"]

    both = {written(world.index, LATER), written(world.project_file, LATER)}
    with running(world, "gemini"):
        assert typed() == typed("/clear") == both
        assert typed("/memory reload") == {world.project_file}
        assert typed("/memory reload", "/clear") == set()
        with running(world, "gemini"):  # The log does not say which of the two it was.
            assert changed(world) == {"gemini": both}


def test_a_deleted_file_is_a_change_until_claude_is_cleared(world):
    index, presences = written(world.claude_memory / "MEMORY.md", 1), Presences(bridges_of(world.workspace()))
    with running(world, "claude"):
        assert changed(world, presences) == {"claude": set()}
        index.unlink()
        assert changed(world, presences) == {"claude": {index}}
        entry = {"display": "/clear", "project": str(world.project), "timestamp": (LATER + 200) * 1000}
        write(world.home / ".claude/history.jsonl", f"damaged\n{json.dumps(entry)}\n")
        assert changed(world, presences) == {"claude": set()}


def test_codex_gets_its_global_file_by_itself(world):
    written(world.home / ".codex/AGENTS.md", LATER)
    project = written(world.project / "AGENTS.md", LATER)
    with running(world, "codex"):
        assert changed(world) == {"codex": {project}}
