"""Hostile and broken input gets a reason, within a memory cap, and the other files still work."""

import json
import os
import re

import pytest
from world import PATCH, not_on_windows, read, write

GIB = 1 << 30


def sparse(path):
    with open(path, "wb") as file:
        file.truncate(4 * GIB)


def fan_out(path):
    for level in range(6):
        write(path.with_name(f"l{level}.md"), f"@./l{level + 1}.md\n" * 100)
    write(path, "@./l0.md\n" * 100)


HOSTILE = {
    "4 GiB": (sparse, "limit"),
    "pipe": (lambda path: os.mkfifo(path), "pipe"),
    "link loop": (lambda path: path.symlink_to(path.name), "too many levels"),
    "binary": (lambda path: write(path, bytes(range(256)) * 400), "binary"),
    "deep list": (lambda path: write(path, "".join(f"{'  ' * n}- x\n" for n in range(500))), "levels deep"),
    "many lines": (lambda path: write(path, "a\n\n" * 100_000), "lines"),
    "fan-out": (fan_out, ""),
    **{
        f"1 MB line of {piece!r}": (
            lambda path, piece=piece: write(path, "- a " + piece * (1_000_000 // len(piece))),
            "",
        )
        for piece in (
            "x",
            "word ",
            "`",
            "*a ",
            " @a",
            "a/",
            "[",
            "://a:",
            ".md",
            "<!--",
            "npm run x ",
            "a.b/c ",
            "`a.b` ",
        )
    },
}


@pytest.mark.parametrize("name", HOSTILE)
@not_on_windows("limits on a process's memory and time")
def test_a_hostile_file_gets_a_reason_and_the_rest_works(world, name):
    make, reason = HOSTILE[name]
    write(world.global_file, "- Use pnpm.\n")
    write(world.project / "package.json", "{}")
    world.commit()
    for path in (world.project_file, world.project / "CLAUDE.md", world.index):
        path.parent.mkdir(exist_ok=True)
        make(path)

    def capped():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (GIB, GIB))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    for command in (["list"], ["show"], ["inbox", "list"], ["check"], ["forget", "Use pnpm", "--yes"]):
        done = world.spawn(*command, preexec_fn=capped)
        assert done.returncode in (0, command == ["check"]) and b"Traceback" not in done.stderr, (
            command,
            done.stderr[-500:],
        )
    assert reason in done.stderr.decode()
    assert read(world.global_file) == ""


def test_imports_that_fan_out_are_named(world):
    fan_out(world.project_file)
    assert "imports are not expanded" in world.run("show").stderr


def test_a_yaml_bomb_is_not_expanded(world):
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 9)}]}}\n" for n in range(1, 30))
    write(world.memory / "skills/s/SKILL.md", f"---\nname: s\ndescription: d\n{bomb}---\n")
    write(world.home / ".claude/rules/r.md", f"---\npaths: [x]\n{bomb}---\ntext\n")
    assert [item["status"] for item in world.json("inbox", "list")] == ["ready"]
    assert world.home / ".claude/rules/r.md" in world.statuses()


@not_on_windows("control codes in names")
def test_control_codes_reach_no_terminal_from_any_command(world):
    evil = "\x1b]0;x\x07\x9b2J\u202e"
    write(world.index, f"- Bad {evil} fact\n- [n](a.md)\n")
    write(world.memory / f"note{evil}.md", f"- Bad {evil} fact\n")
    write(world.memory / os.fsdecode(b"raw\xff.md"), "- x\n")
    world.other_project(f"p{evil}", "- x\n")
    world.propose(read(world.index) + f"- More {evil}\n")
    write(world.patch.with_name(f"{evil}.patch"), evil)
    commands = [["list"], ["facts"], ["check"], ["projects"], ["inbox", "list"], ["history"]]
    commands += [[*command, "--json"] for command in commands]
    commands += [["inbox", "show", PATCH], ["inbox", "show", f".inbox/private/{evil}.patch"], ["reload"]]
    commands += [["forget", f"Bad {evil} fact", flag] for flag in ("--dry-run", "--yes")] + [["history"], ["undo"]]
    for command in [*commands, ["-C", f"/no{evil}", "list"], [evil], ["list", f"--{evil}"], ["list", evil]]:
        done = world.spawn(*command)
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", (done.stdout + done.stderr).decode()), command
        assert b"Traceback" not in done.stderr
    assert evil in world.run("show").stdout


@pytest.mark.parametrize(
    "content", ["{ not json", "[]", "[" * 100_000, json.dumps({"context": {"fileName": 5, "includeDirectories": [1]}})]
)
def test_a_broken_settings_file_is_named_and_the_rest_works(world, content):
    write(world.project_file, "- a\n")
    for folder in (world.gemini, world.home / ".claude"):
        write(folder / "settings.json", content)
    result = world.run("list")
    assert f"loaded      {world.project_file}" in result.stdout
    assert (result.stderr.count("settings.json: ") == 2) != content.startswith('{"')


def test_a_missing_gemini_folder_is_named(world):
    world.variables["GEMINI_CLI_HOME"] = str(world.root / "nowhere")
    assert f"nowhere{os.sep}.gemini: there is no such folder" in world.run("list").stderr
