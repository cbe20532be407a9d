"""No memory of the project goes unseen, and nothing else is shown as memory."""

import shutil

import pytest
from world import not_on_windows, read, write

NETRC = "machine example.org login ann account quince-4417\n"


def everything_printed(world, *options):
    commands = ["facts"], ["facts", "--json"], ["list"], ["show"], ["check"], ["related", "machine example.org login"]
    return "".join(world.run(*options, *command, status=None).output for command in commands)


def test_an_import_from_outside_is_listed_and_only_shown_once_it_loads(world):
    netrc = write(world.home / ".netrc", NETRC)
    write(world.project / "CLAUDE.md", "- a\n\n@~/.netrc\n")
    assert world.statuses()[netrc] == "not-loaded" and "quince" not in everything_printed(world)
    write(world.home / ".claude/CLAUDE.md", "@~/.netrc\n")
    assert "quince" in world.run("facts").stdout


@not_on_windows("symbolic links")
@pytest.mark.parametrize("name", ["AGENTS.md", ".claude/rules/a.md", ".claude/CLAUDE.local.md", "gemini.md"])
def test_a_link_out_of_the_project_that_does_not_load_is_not_shown(world, name):
    write(world.project / "CLAUDE.md", "- a\n")
    (world.project / name).parent.mkdir(parents=True, exist_ok=True)
    (world.project / name).symlink_to(write(world.home / "diary.md", NETRC))
    assert world.statuses()[world.project / name] == "not-loaded" and "quince" not in everything_printed(world)


def test_an_unapproved_import_does_not_hide_a_note(world):
    write(world.claude_memory / "MEMORY.md", "- [Tools](tools.md)\n")
    note = write(world.claude_memory / "tools.md", "- Use pnpm.\n")
    write(world.project / "CLAUDE.md", f"@~/{note.relative_to(world.home).as_posix()}\n")
    assert "Use pnpm." in world.run("facts").stdout


@pytest.mark.parametrize("name", ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"])
def test_a_nested_claude_md_hides_only_the_agents_md_beside_it(world, name):
    root, beside, other = (write(world.project / folder / "AGENTS.md", "- One.\n") for folder in ("", "api", "web"))
    write(world.project / "api" / name, "- Two.\n")
    statuses = world.statuses("--agent", "claude")
    assert [statuses[path] for path in (root, beside, other)] == ["loaded", "not-loaded", "on-demand"]


@pytest.mark.parametrize("launch", ["", "web"])
def test_a_subagents_memory_is_found_wherever_it_was_launched(world, launch):
    write(world.project / ".claude/agents/checker.md", "---\nname: checker\ndescription: d\nmemory: project\n---\n")
    places = (world.project / folder / ".claude/agent-memory/checker/MEMORY.md" for folder in ("", "web"))
    indexes = [write(path, "- Skip the slow tests.\n") for path in places]
    world.commit()
    assert world.findings("duplicate") == []
    world.run("forget", "Skip the slow tests.", "--yes", folder=world.project / launch)
    assert list(map(read, indexes)) == ["", ""]


@pytest.mark.parametrize(
    "name", [".claude/rules/a.md", "AGENTS.md", "web/AGENTS.md", "web/CLAUDE.md", "web/.claude/rules/a.md"]
)
@pytest.mark.parametrize("others", [[], ["GEMINI.md"]])
def test_where_no_agent_has_run_all_of_the_projects_memory_is_checked(world, name, others):
    shutil.rmtree(world.gemini)
    for other in others:
        write(world.project / other, "- Be brief.\n")
    write(world.project / "src/cam.py", "shutter = 1\n")
    path = write(world.project / name, "- The camera code is in `src/cam.py`.\n")
    world.commit()
    world.git("mv", "src/cam.py", "src/camera.py")
    world.commit()
    assert {each["path"] for each in world.json("check", "--tier", "project", "--isolated")} == {str(path)}
