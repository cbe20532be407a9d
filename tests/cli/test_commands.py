"""The commands are the interface: their JSON, exit statuses and streams are pinned here."""

import sys

import pytest
from world import PATCH, read, write

from memdeck._cli.main import main


@pytest.mark.parametrize(
    "command",
    [
        "list",
        "show",
        "facts",
        "inbox list",
        "forget a --yes",
        "undo",
        "history",
        "reload",
        "projects",
        "bridge",
        "check",
    ],
)
def test_the_quick_commands_do_not_import_textual(world, command):
    write(world.project_file, "- a\n- `src/a.ts`\n")
    world.commit()
    done = world.spawn(*command.split(), program=(sys.executable, "-v", "-m", "memdeck"))
    assert b"import 'click'" in done.stderr and b"import 'textual'" not in done.stderr


def test_the_json_of_each_command(world):
    write(world.index, "# T\n- One\n  two.\n")
    world.propose("# T\n- One\n  two.\n- Three.\n")
    index = str(world.index)
    assert world.json("facts") == [
        {"agent": "gemini", "tier": "private", "path": index, "line": 2, "end_line": 3, "text": "One\ntwo."}
        | {"verdict": None, "evidence": []}
    ]
    assert world.json("inbox", "list") == [
        {
            "id": PATCH,
            "agent": "gemini",
            "kind": "private-patch",
            "status": "ready",
            "reason": "Gemini CLI would apply it.",
            "repairable": False,
            "changes": [
                {"action": "add", "path": index, "text": "Three.", "removed": "", "added": "- Three.\n", "notes": []}
            ],
        }
    ]
    world.run("inbox", "apply", PATCH)
    write(world.memory / "lost.md", "x")
    assert set(world.json("list")[0]) == {"agent", "tier", "path", "status", "reason", "link_target"}
    assert set(world.json("check")[0]) == {"rule", "path", "line", "message", "group"}
    assert set(world.json("history")[0]) == {"id", "time", "label", "state", "paths"}
    assert set(world.json("projects")[0]) == {
        "path",
        "agents",
        "facts",
        "waiting",
        "last_change",
        "missing",
        "split_from",
        "findings",
        "tokens",
        "uncommitted",
    }


def test_forget_accepts_every_text_that_facts_prints(world):
    write(
        world.index,
        "- --force is banned\n- 1\\. odd\n\n> quoted\n> on\n\n"
        "```sh\n- a\n```\n\n    indented\n\n| h |\n|---|\n| r |\n\n- ...\n",
    )
    texts = [fact["text"] for fact in world.json("facts")]
    assert len(texts) == 7
    for text in texts:
        world.run("forget", text, "--yes", "--agent", "gemini")
        assert text not in [fact["text"] for fact in world.json("facts")]
    assert world.json("facts") == []


@pytest.mark.parametrize(
    ("kept", "forgotten"),
    [
        ("Use snake_case_names", "Use snakecasenames"),
        ("Run `git add .`", "Run `git add`"),
        ("Match *.ts and *.js", "Match .ts and .js"),
        ("2*3*4", "234"),
        ("Edit __init__.py", "Edit init.py"),
        ("Has a comment\n  <!-- which is a child -->", "Has a comment"),
    ],
)
def test_marks_that_are_not_emphasis_count(world, kept, forgotten):
    write(world.index, f"- {kept}\n")
    world.run("forget", forgotten, "--yes", status=1)


def test_a_tag_around_a_list_is_not_part_of_its_facts(world):
    write(world.index, "<rules>\n<b>x</b>\n- a\n- b\n</rules>\n")
    world.run("forget", "b", "--yes")
    assert read(world.index) == "<rules>\n<b>x</b>\n- a\n</rules>\n"


def test_forget_asks_and_says_what_a_running_agent_needs(world):
    write(world.index, "- Use pnpm.\n- Use pnpm in CI.\n")
    write(world.project_file, "- Use pnpm.\n")
    assert "--yes" in world.run("forget", "Use pnpm", status=1).stderr
    result = world.run("forget", "Use pnpm", "--yes")
    assert result.stdout == ""
    assert all(
        said in result.stderr for said in ("/memory reload", "gemini --resume latest", f"(related): {world.index}:2")
    )
    assert "+- Use pnpm." in world.run("undo", "--dry-run").stdout
    assert read(world.project_file) == ""


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["facts", "nothing"], 1),
        (["redo"], 1),
        (["inbox", "show", "x"], 1),
        (["forget"], 2),
        (["forget", "x", "--bogus"], 2),
        (["--agent", "x", "list"], 2),
        ([], 2),
    ],
)
def test_exit_statuses(world, arguments, status):
    assert world.run(*arguments, status=status).stderr


def test_shell_completion(world):
    world.variables |= {"_MEMDECK_COMPLETE": "bash_complete", "COMP_WORDS": "memdeck inbox ap", "COMP_CWORD": "2"}
    assert world.spawn().stdout == b"plain,apply\n"


@pytest.mark.parametrize("other", ["-\xa0b\n", "1. b\0\n"])
def test_no_break_spaces_and_a_stray_nul_do_not_hide_facts(world, other):
    write(world.index, f"-\xa0Use\xa0pnpm.\n{other}")
    assert [fact["text"] for fact in world.json("facts")][1] == other[2:].strip()
    world.run("forget", "Use pnpm", "--yes")
    assert read(world.index) == other


def test_facts_takes_its_words_apart_or_together(world):
    write(world.index, "- Use pnpm here.\n- Use tabs.\n")
    for words in (["pnpm", "use"], ["pnpm use"]):
        assert [fact["text"] for fact in world.json("facts", *words)] == ["Use pnpm here."]


def test_a_command_on_the_demo_reads_the_sample_and_writes_nothing(world):
    write(world.project_file, "- Use pnpm, never npm or yarn.\n")
    before = world.disk()
    shown = world.run("--demo", "forget", "Use pnpm, never npm or yarn.", "--yes").stdout
    assert shown.count("-- Use pnpm") == 5 and str(world.project_file) not in shown
    world.run("--demo", "export", world.root / "copy")
    assert world.disk() == before and not (world.root / "copy").exists()


@pytest.mark.parametrize(
    "name", [name for name in main.list_commands(None) if hasattr(main.get_command(None, name), "commands")]
)
def test_a_bare_group_says_its_usage_at_most_once(world, name):
    said = world.run(name, status=None).output
    assert said.count("Usage:") <= 1 and "Error: Usage" not in said


def test_a_clean_check_says_so_only_at_a_terminal(world, monkeypatch):
    write(world.project_file, "- Be brief.\n")
    assert world.run("check").output == ""
    monkeypatch.setattr("memdeck._cli.checks.is_terminal", lambda _: True)
    result = world.run("check")
    assert (result.stdout, result.stderr) == ("", "The check found nothing.\n")
