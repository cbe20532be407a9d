"""The search that a headless Gemini CLI gets."""

import pytest
from world import not_on_windows, write

from memdeck._agents.gemini.search import search


def found(world, pattern="port", **more):
    return search(world.project, world.workspace().env, [".ours"], {"pattern": pattern, **more}).splitlines()


def test_it_gives_each_line_with_its_place(world):
    write(world.project / "src/a.ts", "one\r\nPORT = 1\r\n")
    write(world.project / "src/b.py", "port = '--open'\n")
    write(world.project / "c.tsx", b"port \xff\n")
    write(world.project / "d.bin", b"port\0")
    assert found(world) == ["c.tsx:1: port \ufffd", "src/a.ts:2: PORT = 1", "src/b.py:1: port = '--open'"]
    assert found(world, include_pattern="*.{ts,tsx}", dir_path="src") == found(world, "1$") == ["src/a.ts:2: PORT = 1"]
    assert found(world, "--open", dir_path="src/b.py") == ["src/b.py:1: port = '--open'"]
    assert found(world, "absent") == ["No matches."]


def test_it_says_when_there_is_more(world):
    write(world.project / "a", "port\n" * 201)
    assert found(world)[199:] == ["a:200: port", "There may be more. Narrow the search."]


def test_no_ignore_file_lifts_anothers_ban(world):
    for name, text in {".gitignore": "*.log\n!.env", ".geminiignore": "keys/\n!.env", ".ours": ".env*"}.items():
        write(world.project / name, text)
    for name in ("a.log", "keys/a", ".env", "src/.ENV.local", ".envs/prod", ".git/config", "shown"):
        write(world.project / name, "port")
    assert found(world) == ["shown:1: port"]
    assert found(world, dir_path=".env") == found(world, include_pattern=".env*") == ["No matches."]


@not_on_windows("symbolic links")
def test_it_stays_in_the_project(world):
    outside = write(world.root / "other/a", "port")
    (world.project / "file").symlink_to(outside)
    (world.project / "folder").symlink_to(outside.parent)
    assert found(world) == found(world, include_pattern="../**") == ["No matches."]
    for path in ("..", "folder", "file", str(outside)):
        with pytest.raises(ValueError, match="no such path"):
            found(world, dir_path=path)
