"""Why a file does or does not load, beyond the recorded cases."""

import hashlib
import json
from pathlib import Path

from world import read, write

from memdeck._system import IS_WINDOWS


def reasons(world, **options):
    return {Path(file["path"]): (file["status"], file["reason"]) for file in world.json("list", **options)}


def test_each_file_that_does_not_load_says_why(world):
    write(world.index, "- [a](linked%20note.md)\n")
    expected = {
        write(world.memory / "linked note.md", "x"): ("on-demand", "follows the line"),
        write(world.memory / "note.md", "x"): ("not-loaded", "Nothing links it"),
        write(world.memory / "GEMINI.md", "x"): ("not-loaded", "hides this legacy"),
        write(world.project / "gemini.md", "x"): ("loaded", "this folder")
        if IS_WINDOWS
        else ("not-loaded", "letter case"),
        write(world.project / "web/GEMINI.md", "@./a.md"): ("on-demand", "touches its folder"),
        write(world.project / "web/a.md", "x"): ("on-demand", "imported through"),
    }
    found = reasons(world)
    assert {path: (found[path][0], why in found[path][1]) for path, (_, why) in expected.items()} == {
        path: (status, True) for path, (status, _) in expected.items()
    }
    write(world.gemini / "trustedFolders.json", "{}")
    assert "not trusted" in reasons(world)[world.project / "web/GEMINI.md"][1]


def test_in_a_subfolder_the_roots_memory_is_listed_and_left_alone(world):
    world.commit()
    write(world.index, "- Use pnpm.\n")
    sub = write(world.project / "web/GEMINI.md", "- Use pnpm.\n").parent
    status, reason = reasons(world, folder=sub)[world.index]
    assert status == "not-loaded" and "another project" in reason
    world.run("forget", "Use pnpm", "--yes", folder=sub)
    assert (read(world.index), read(sub / "GEMINI.md")) == ("- Use pnpm.\n", "")


def test_nested_files_are_found_outside_ignored_folders_and_without_git(world):
    write(world.project / ".gitignore", "build/\nGEMINI.md\n/vendor/*\n!/vendor/ours\n\\\n")
    write(world.project / "web/.gitignore", "out\n")
    found = [write(world.project / name / "GEMINI.md", "x") for name in ("web", "vendor/ours")]
    for name in ("build", "web/out", "web/build/deep", "node_modules/x", "vendor/theirs"):
        write(world.project / name / "GEMINI.md", "x")
    world.commit()
    world.variables["PATH"] = str(world.root)
    assert set(world.statuses()) == set(found)
    assert world.spawn("check").returncode == 0
    write(found[0], "- See `src/gone.ts`.\n")
    assert b"unchecked" in world.spawn("check").stdout


def test_started_in_the_home_folder_other_projects_memory_is_not_nested(world):
    write(world.memory / "GEMINI.md", "- private\n")
    assert world.statuses(folder=world.home) == {}


def test_include_directories_add_up_and_expand_variables(world):
    world.variables["LIB"] = str(world.root / "work/lib")
    write(world.gemini / "settings.json", json.dumps({"context": {"includeDirectories": ["${LIB}", "~/missing"]}}))
    write(world.project / ".gemini/settings.json", json.dumps({"context": {"includeDirectories": ["../docs"]}}))
    files = [write(world.root / "work" / name / "GEMINI.md", "x") for name in ("app", "docs", "lib")]
    assert list(world.statuses().items()) == [(path, "loaded") for path in files]


def test_a_hash_folder_loads_until_a_slug_folder_stops_its_migration(world):
    old = write(
        world.gemini / "tmp" / hashlib.sha256(bytes(world.project)).hexdigest() / "memory/MEMORY.md", "- a\n- b\n"
    )
    assert world.statuses() == {world.index: "loaded"}
    world.run("forget", "a", "--yes")
    assert (read(old), world.memory.exists()) == ("- b\n", False)
    write(world.index, "- c\n")
    assert [path for path, *_ in world.findings("shadowed")] == [old]


def test_a_missing_included_folder_is_reported(world):
    write(world.gemini / "settings.json", '{"context": {"includeDirectories": ["../gone"]}}')
    assert "gone: a folder of context.includeDirectories is missing" in world.run("list").stderr


def test_notes_in_subfolders_are_memory_and_the_inbox_is_not(world):
    write(world.index, "- [Tools](team/tools.md)\n")
    linked, orphan = (write(world.memory / "team" / name, "- a\n") for name in ("tools.md", "other.md"))
    write(world.memory / "skills/new/SKILL.md", "---\nname: new\ndescription: New.\n---\n")
    assert world.statuses() == {world.index: "loaded", linked: "on-demand", orphan: "not-loaded"}
