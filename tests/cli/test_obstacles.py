"""Links, folders that cannot be entered, and closed streams: the cause is given, and the rest works."""

import os
import shlex
import subprocess

import pytest
from world import MEMDECK, PATCH, TOKEN, UNPRIVILEGED, not_on_windows, read, write

COMMANDS = ["list", "show", "facts", "check", "projects", "inbox list", "history", "undo", "reload", "forget a --yes"]


@pytest.mark.parametrize("name", ["CLAUDE.md", "GEMINI.md", ".claude/rules/a.md"])
def test_a_link_to_a_file_that_is_not_markdown_is_shown_and_left_alone(world, name):
    target = write(world.home / ".bashrc", "alias ll=ls\n")
    (world.project / ".claude/rules").mkdir(parents=True)
    write(world.home / ".claude/settings.json", "{}")
    (world.project / name).symlink_to(target)
    assert str(target) in world.run("list").stdout
    said = world.run("forget", "alias ll=ls", "--yes", status=1).stderr
    assert "not Markdown" in said or world.statuses()[world.project / name] != "loaded"
    world.run("add", "x", "--to", name, status=1)
    assert read(target) == "alias ll=ls\n"


@pytest.mark.parametrize(("agent", "link"), [("claude", "CLAUDE.md"), ("gemini", "GEMINI.md"), ("gemini", "docs")])
def test_a_dead_link_never_creates_its_target(world, agent, link):
    (world.project / link).symlink_to(target := world.project / "missing.md")
    place = "docs/a.md" if link == "docs" else "project"
    assert (
        f"link to {target}, which does not exist"
        in world.run("add", "x", "--to", place, "--agent", agent, status=1).stderr
    )
    assert [file["link_target"] for file in world.json("list", "--agent", agent)] == (
        [] if link == "docs" else [str(target)]
    )
    assert not target.exists()


def test_links_into_dotfiles_and_within_the_project_are_written_through(world):
    targets = write(world.home / "dotfiles/agent.md", "- a\n"), write(world.project / ".cursorrules", "- a\n")
    world.global_file.symlink_to(targets[0])
    world.project_file.symlink_to(targets[1])
    world.run("edit", "a", "b")
    assert [read(target) for target in targets] == ["- b\n", "- b\n"]


def test_a_patch_is_not_applied_through_a_link_to_a_start_up_file(world):
    world.global_file.symlink_to(write(world.home / ".bashrc", "a\n"))
    world.propose("a\nb\n", world.global_file, world.memory / ".inbox/global/x.patch")
    assert "not Markdown" in world.run("inbox", "apply", ".inbox/global/x.patch", status=1).stderr


@pytest.mark.parametrize("folder", ["tmp", "state", "history", "project", "inbox", "skill", "claude"])
@not_on_windows("modes that close a folder")
def test_a_folder_that_cannot_be_entered_is_named_and_the_rest_works(world, folder):
    write(world.global_file, "- a\n- b\n")
    write(world.claude_memory / "MEMORY.md", "- c\n")
    write(world.memory / "skills/s/scripts/run.sh", "x")
    world.propose("- new\n")
    world.run("forget", "b", "--yes")
    closed = {
        "tmp": world.gemini / "tmp",
        "state": world.state,
        "history": world.state / "history",
        "project": world.project,
        "inbox": world.patch.parent,
        "skill": world.memory / "skills/s/scripts",
        "claude": world.home / ".claude/projects",
    }[folder]
    closed.chmod(0)
    try:
        done = {
            command: world.spawn(
                "-C", world.project, *command.split(), program=(*UNPRIVILEGED, MEMDECK), cwd=world.root
            )
            for command in (*COMMANDS, "inbox discard skills/s")
        }
    finally:
        closed.chmod(0o700)
    said = b"".join(result.stderr for result in done.values()).decode()
    assert "Traceback" not in said and str(closed) in said and "permission denied" in said
    assert b"- a" in done["show"].stdout and done["list"].returncode == 0


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("list >&-", 1, "standard output: it is closed"),
        ("--help >&-", 1, "Bad file descriptor"),
        ("facts --json >/dev/full", 1, "no space left"),
        ("forget a <&-", 1, "no terminal"),
        ("<&-", 2, "needs a terminal"),
        ("bridge <&-", 0, ""),
        ("forget a --yes >&- 2>&- <&-", 0, ""),
        ("forget a --yes 2>/dev/full", 0, ""),
    ],
)
@not_on_windows("sh to close a stream with")
def test_a_closed_stream(world, command, status, said):
    write(world.index, "- a\n")
    done = world.spawn("-c", f"{shlex.quote(MEMDECK)} {command}", program=("sh",))
    assert done.returncode == status and said in done.stderr.decode()
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr
    assert (read(world.index) == "") == ("--yes" in command)


def test_a_reader_that_has_had_enough_ends_the_command_quietly(world):
    write(world.index, "- a\n")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [MEMDECK, "facts"], cwd=world.project, env=world.variables, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert done.stderr == b""


@pytest.mark.parametrize("obstacle", ["folder", "limit"])
async def test_a_proposal_whose_target_cannot_be_edited_is_blocked(world, obstacle):
    world.with_bolt(pending={"version": 1, "items": [{"op": {"action": "add", "text": "x"}}]}).unlink()
    world.propose("- x\n", world.memory / "note.md")
    for path in (world.index, world.bolt / "project.md"):
        path.mkdir() if obstacle == "folder" else write(path, b"- a\n" * 1_100_000)
    assert [(item["status"], obstacle in item["reason"]) for item in world.json("inbox", "list")] == [
        ("blocked", True)
    ] * 2
    assert obstacle in world.run("inbox", "show", PATCH).stdout
    async with world.app() as app:
        await app.press("a]a")
        assert "blocked" in app.said
        await app.press("gdd")
    assert world.json("inbox", "list") == []


@pytest.mark.parametrize("around", ["トークンは{}です", "令牌{}。", "_{}_", "__{}__", "é{}"])
@pytest.mark.parametrize("token", [TOKEN, "AKIA" + "Q7ZP" * 4, "sk-ant-api03-" + "aB3dE5" * 6, "npm_" + "aB3dE5" * 6])
def test_a_token_is_reported_and_masked_whatever_stands_beside_it(world, around, token):
    write(world.project_file, f"- {around.format(token)}\n")
    world.propose(f"- {'long ' * 14}{around.format(token)}\n")
    assert len(world.findings("secret")) == 2
    for command in (["inbox", "list"], ["inbox", "show", PATCH], ["inbox", "apply", PATCH, "--dry-run"]):
        assert token[-18:-6] not in world.run(*command).output
