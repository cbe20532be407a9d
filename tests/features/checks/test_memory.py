"""What memory proves about itself."""

from pathlib import Path

import pytest
from world import read, write

ENTRY = "- **Status:** all of the checks have passed\n"


def found(world):
    return [(f["rule"], Path(f["path"]).name, f["line"]) for f in world.json("check")]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- Squash commits before merging.\n- Never squash commits before merging.\n", [1, 2]),
        ("# Web\n- It listens on port 3000.\n# API\n- It listens on port 4000.\n", []),
        ("- Web\n  - It listens on port 3000.\n- API\n  - It listens on port 4000.\n", []),
        ("- Client 1 places a block.\n- Client 2 places a block.\n", []),
        ("1. Wait for the lock for 5 seconds.\n2. Wait for the lock for 10 seconds.\n", []),
        ("- Open port 80.\n- Open port 443.\n- Open port 8080.\n", []),
        ("- 2026-01-02: it listens on port 1.\n- 2026-01-02: it listens on port 2.\n", []),
        ("- There are 408 tests in 30 files.\n- Be brief.\n- Vitest runs 565 tests across 25 suites.\n", [1, 3]),
        ("- Backend: 408 tests in 30 files.\n- The frontend has 565 tests across 25 suites.\n", []),
        ("- The API has 12 routes.\n- The API has 14 routes.\n- The API has 15 routes.\n", [1, 2, 3]),
        ("- It listens on port 1.\n- It listens on port 2.\n- It listens on port 2.\n", [1, 2, 3]),
        ("- The project has 100 tests, all fast.\n- The repo has 400 tests.\n", [1, 2]),
        ("- Run all 300 tests.\n- The suite now has about 500 tests.\n", [1, 2]),
        ("- Run all 480 tests.\n- The suite has ~500 tests.\n- The project has 400+ tests.\n", []),
        ("- Run all 300 tests.\n- The project has over 400 tests.\n", [1, 2]),
        ("- Run all 300 tests.\n- 250 tests passing (68% coverage)\n", [1, 2]),
        ("- Run all 300 tests.\n- 250 tests passing\n- Then:\n- 270 tests pass\n", []),
        ("- Parser done, 189 tests green.\n- Then the builder, with 191 tests green.\n", []),
    ],
)
def test_conflicts_within_one_file(world, text, lines):
    write(world.index, text)
    assert [line for _, line, _ in world.findings("conflict")] == lines


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Install the packages of this project with pnpm.", "Install the packages of this project with yarn."),
        ("Run the whole test suite before you merge.", "Run the whole test suite once, after you merge."),
        ("Commit the generated client files to git.", "Never commit the generated client files into git."),
        ("| Name | Use |\n|---|---|\n| `build` | makes the bundle for the shop |",) * 2,
        ("This file provides guidance to agents that work in this repository.",) * 2,
        ("Why we parse the source of each module:", "Why we parse the source of each module, in short:"),
    ],
)
def test_what_is_alike_and_is_no_duplicate(world, one, other):
    write(world.project_file, f"{one}\n")
    write(world.index, f"{other}\n")
    assert world.findings("duplicate") == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- Tool: `spawn`\n- For: reading\n- Tool: `spawn`\n- For: writing\n- Tool: `stop`\n", []),
        ("# v1\n- close=r\n# v2\n- close=r\n", []),
        ("# Cache\n\nWhy:\n\n- More speed\n\n# Pool\n\nWhy:\n\n- More speed\n", []),
        ("# 2026-03-01\n- All of the tests pass on main.\n# 2026-03-02\n- All of the tests pass on main.\n", []),
        ("# Session 1\n- Work\n  - Ran all tests.\n# Session 2\n- Work\n  - Ran all tests.\n", []),
        (f"# Build\n{ENTRY}- Took: 3 s\n# Deploy\n{ENTRY}- Took: 9 s\n", []),
        ("# Run 1\n- No problems were found at all.\n# Run 2\n- No problems were found at all.\n", []),
        ("# API\n## Notes\n- Nothing to add so far.\n# Web\n## Notes\n- Nothing to add so far.\n", []),
        ("".join(f"# GET /{name}\nNeeds a signed-in user.\n" for name in ("cart", "orders", "me")), []),
        ("# Cart\nThis module has no public API.\n# Tax\nThis module has no public API.\n", []),
        (f"# Build\n{ENTRY}{ENTRY}- Took: 3 s\n# Deploy\n{ENTRY}- Took: 9 s\n", [2, 3]),
        ("# Git\n- Important: never push to main.\n# Rules\n- Important: never push to main.\n", [2, 4]),
        ("# Tools\n- Use pnpm.\n# Added memories\n- Use pnpm.\n", [2, 4]),
        ("- Manager: pnpm\n- Be brief.\n- Manager: pnpm\n", [1, 3]),
        ("# App\n\nOrder:\n\n1. The path argument\n\n# Plugins\n\nOrder:\n\n1. The path argument\n", []),
    ],
)
def test_what_may_repeat_within_one_file(world, text, lines):
    write(world.project_file, text)
    assert [line for _, line, _ in world.findings("duplicate")] == lines


def test_files_for_sibling_folders_and_templates_may_repeat(world):
    for folder in ("web", "api", "templates"):
        write(world.project / folder / "GEMINI.md", "- Take the lock before every write.\n")
    assert found(world) == []


def test_notes_are_reached_through_notes_and_wiki_links(world):
    for folder in (world.memory, world.claude_memory):
        write(folder / "MEMORY.md", "- [[first-note]]\n")
        write(folder / "first_note.md", "Go on to [[the second|there]], or to [[nowhere]]. Use `[[ -f x ]]`.\n")
        write(folder / "b.md", "---\nname: The second\n---\n\nThen [this](c.md).\n")
        write(folder / "c.md", "The end.\n")
        write(folder / "x.md", "[[y]]\n")
        write(folder / "y.md", "[[x]]\n")
    statuses = world.statuses()
    for folder in (world.memory, world.claude_memory):
        assert [statuses[folder / name] for name in ("first_note.md", "b.md", "c.md")] == ["on-demand"] * 3
    assert sorted(set(found(world))) == [
        ("dead-pointer", "first_note.md", 1),
        ("orphan-note", "x.md", None),
        ("orphan-note", "y.md", None),
    ]


def test_an_import_with_a_space_is_escaped_where_the_agent_allows_it(world):
    write(world.project / "docs/Team Rules.md", "- Test first.\n")
    claude = write(world.project / "CLAUDE.md", "@docs/Team Rules.md\n")
    write(world.project_file, "@docs/Team Rules.md\n")
    assert found(world) == [("broken-import", "CLAUDE.md", 1), ("broken-import", "GEMINI.md", 1)]
    world.run("fix", "--yes")
    assert (read(claude), read(world.project_file)) == ("@docs/Team\\ Rules.md\n", "@docs/Team Rules.md\n")
    assert "Give it a name without spaces" in world.findings("broken-import")[0][2]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- a\n<<<<<<< HEAD\r\n- b\r\n=======\r\n- c\r\n>>>>>>> x\r\n", [2]),
        ("- a\n>>>>>>> theirs\n", [2]),
        ("```\n<<<<<<< HEAD\n=======\n>>>>>>> x\n```\n", []),
        ("- a\n\n<!-- ... existing content ... -->\n", [3]),
        ("- a\n\n... rest of file unchanged ...\n", [3]),
        ("- a\n- (previous sections remain the same)\n", [2]),
        ('- Never write "rest of file unchanged".\n\n## Other notes\n\n```\n// ... existing content ...\n```\n', []),
        ("AGENTS.md", [1]),
        ("MISSING.md", []),
    ],
)
def test_damage(world, text, lines):
    write(world.project / "AGENTS.md", "- Be brief.\n")
    write(world.project_file, text)
    assert [line for _, line, _ in world.findings("damaged")] == lines


def test_a_sync_conflicts_copy_is_damage_and_gets_no_pointer(world):
    write(world.index, "- [Plan](plan 2.md)\n")
    write(world.memory / "plan 2.md", "- The second plan.\n")
    copies = ["MEMORY (Dana's conflicted copy 2026-01-05).md", "MEMORY 2.md", "MEMORY.sync-conflict-20260105-1-AB.md"]
    for name in copies:
        write(world.memory / name, "- a\n")
    write(world.project_file, "- b\n")
    write(world.project / "GEMINI (conflicted copy).md", "- c\n")
    assert found(world) == [("damaged", name, None) for name in (*copies, "GEMINI.md")]


def test_a_short_step_may_be_in_two_procedures(world):
    write(world.project_file, "## Release\n\n1. Run the tests\n2. Tag it\n")
    write(world.index, "## Upgrade\n\n1. Run the tests\n2. Lock it\n")
    assert not world.findings("duplicate")
    write(world.index, "## Release\n\n1. Run the tests\n2. Lock it\n")
    assert [line for _, line, _ in world.findings("duplicate")] == [3, 3]
