"""`memdeck setup`: each part goes in beside what the user has, and comes off without a trace."""

import json
import os
import re
import subprocess
import sys

import pytest
from world import TOKEN, not_on_windows, read, write

from memdeck._system import programs
from memdeck._text.structured import json_object

ALL = "notice", "skill", "bridge"
OWN_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo memdeck notice; date"}]}
LAYOUTS = [
    None,
    "",
    "{}",
    '{"hooks": {}, "mcpServers": {}}\n',
    '{\n  "hooks": {\n    "SessionStart": []\n  }\n}\n',
    json.dumps({"hooks": {"SessionStart": [OWN_HOOK], "Stop": [OWN_HOOK]}}),
    "\ufeff" + json.dumps({"model": "é", "hooks": {"SessionStart": [OWN_HOOK]}}, indent="\t").replace("\n", "\r\n"),
]


@pytest.fixture
def settings(world):
    paths = world.gemini / "settings.json", world.home / ".claude/settings.json", world.home / ".codex/hooks.json"
    for path in paths:
        path.parent.mkdir(exist_ok=True)
    return paths


def states(world):
    *of_agents, _model = world.run("setup").stdout.splitlines()
    return {tuple(line.split()[:2]): line[16:26].strip() for line in of_agents}


def groups(path):
    return json_object(read(path).lstrip("\ufeff"), comments=True)["hooks"]["SessionStart"]


@pytest.mark.parametrize("text", LAYOUTS)
def test_it_is_previewed_idempotent_and_comes_off_cleanly(world, settings, text):
    world.with_bolt()
    for path in settings if text is not None else ():
        write(path, text)
    before = world.disk()
    assert len(states(world)) == 8 and set(states(world).values()) == {"not set up"}
    assert "memdeck notice" in world.run("setup", *ALL, "--dry-run").stdout
    assert "--yes" in world.run("setup", *ALL, status=1).stderr and world.disk() == before
    world.run("setup", *ALL, "--yes")
    after = world.disk()
    assert set(states(world).values()) == {"set up"}
    assert all(groups(path)[:-1] == [OWN_HOOK] * ("date" in (text or "")) for path in settings)
    assert "already" in world.run("setup", *ALL, "--yes").stderr and world.disk() == after
    for part in ALL:
        world.run("setup", part, "--remove", "--yes")
    assert world.disk() == before and not list((world.state / "setup").iterdir())
    assert "not set up" in world.run("setup", "--remove", "--yes").stderr
    for _ in ALL:
        world.run("undo")
    assert world.disk() == after
    world.run("undo")
    assert world.disk() == before


def test_comments_stay_and_so_does_what_was_added_since(world):
    before = '// Mine.\n{\n  "hooks": {\n    "SessionStart": [\n      {"hooks": []} // Keep.\n    ]\n  }\n}\n'
    path = write(world.gemini / "settings.json", before)
    world.run("setup", *ALL, "--yes")
    assert '{"hooks": []}, // Keep.\n' in read(path)
    write(path, read(path).replace('"mcpServers": {', '"mcpServers": {"db": {},'))
    own = write(world.gemini / "skills/mine/SKILL.md", "Mine.\n")
    world.run("setup", "--remove", "--yes")
    assert read(path) == before.replace('  "hooks": {', '  "mcpServers": {"db": {}\n  },\n  "hooks": {')
    assert list(own.parent.parent.iterdir()) == [own.parent]


def test_a_hook_of_another_installation_is_brought_up_to_date_and_its_neighbour_stays(world):
    mine, old = {"type": "command", "command": "date"}, {"command": "'/old place/python' -P -m memdeck notice"}
    path = write(world.gemini / "settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [old, mine]}]}}))
    assert states(world)["notice", "gemini"] == "differs"
    world.run("setup", "notice", "--yes")
    assert "old place" not in read(path) and read(path).count("memdeck notice") == 1
    world.run("setup", "notice", "--remove", "--yes")
    assert groups(path) == [{"hooks": [mine]}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "not valid JSON"), ("// Why.\n{}", "not valid JSON"), ('{"hooks": {"SessionStart": {}}}', "not a list")],
)
def test_settings_that_the_agent_cannot_read_are_refused_and_nothing_is_written(world, settings, text, cause):
    write(settings[1], text)
    before = world.disk()
    said = world.run("setup", *ALL, "--yes", status=1).stderr
    assert cause in said and str(settings[1]) in said and world.disk() == before


def test_it_says_when_hooks_are_switched_off(world, settings):
    write(settings[1], '{"disableAllHooks": true}')
    assert "disableAllHooks" in world.run("setup", "notice", "--yes").stderr


def test_a_skill_that_the_user_has_edited_is_kept_and_an_older_one_replaced(world, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(programs, "OWN_COMMAND", ("older-python",))
        world.run("setup", "skill", "--yes")
    world.run("setup", "skill", "--yes")
    skill = world.gemini / "skills/memdeck-verify/SKILL.md"
    assert "older-python" not in read(skill)
    write(skill, read(skill) + "Be brief.\n")
    for how in ((), ("--remove",)):
        assert "not as memdeck wrote it" in world.refused("setup", "skill", "--yes", *how)


def test_the_skill_is_no_finding_and_no_unasked_save(world, settings):
    world.commit()
    world.run("inbox", "list")
    world.run("setup", *ALL, "--yes")
    assert world.json("check") == [] == world.json("inbox", "list")


def test_an_agent_that_has_never_run_gets_no_folder_unless_it_is_named(world):
    write(world.project / "CLAUDE.md", "- Tabs.\n")
    before = world.disk()
    world.run("setup", "notice", "--yes")
    assert not (world.home / ".claude").exists()
    world.run("setup", "notice", "skill", "--yes", "--agent", "claude")
    assert "memdeck notice" in read(world.home / ".claude/settings.json")
    world.run("setup", "--remove", "--yes")
    assert world.disk() == before
    assert "No agent here" in world.run("setup", "bridge", "--agent", "claude", status=1).stderr


def test_settings_in_a_dotfiles_repository_stay_a_link_and_their_secret_masked(world):
    kept = write(world.project / "gemini.json", json.dumps({"env": {"GH": TOKEN}}))
    world.commit()
    os.symlink(kept, world.gemini / "settings.json")
    before = world.disk()
    assert TOKEN not in world.run("setup", "notice", "--dry-run").output
    world.run("setup", "notice", "--yes")
    assert "memdeck notice" in read(kept)
    world.run("setup", "notice", "--remove", "--yes")
    assert world.disk() == before


@not_on_windows("sh")
def test_the_hook_runs_without_a_path_from_a_folder_with_spaces(world, monkeypatch):
    os.symlink(sys.prefix, place := world.root / "it's my $venv")
    monkeypatch.setattr(programs, "OWN_COMMAND", (str(place / "bin/python"), *programs.OWN_COMMAND[1:]))
    world.run("setup", "notice", "--yes")
    world.propose("- Lint with Biome.\n")
    write(world.project / "memdeck.py", "raise SystemExit('The project must not stand in for memdeck.')")
    command = groups(world.gemini / "settings.json")[0]["hooks"][0]["command"]
    said = subprocess.check_output(command, shell=True, cwd=world.project, env={**world.variables, "PATH": "/none"})
    assert "1 change" in json.loads(said)["systemMessage"] and states(world)["notice", "gemini"] == "set up"


@not_on_windows("sh")
def test_the_skills_commands_work_and_give_an_agent_only_its_own_memory(world, settings):
    write(world.index, "- Only Gemini CLI is told this, and it is the longer one.\n")
    write(world.claude_memory / "MEMORY.md", "- The port is 8080.\n")
    write(world.project / "config.py", "PORT = 9090\n")
    world.run("setup", "skill", "--yes")
    ask, answer = re.findall(r"`([^`]* verify [^`]*)`", read(world.home / ".claude/skills/memdeck-verify/SKILL.md"))
    options = {"shell": True, "cwd": world.project, "env": {**world.variables, "PATH": "/none"}, "text": True}
    (batch,) = json.loads(subprocess.check_output(ask, **options))["batches"]
    assert "Only Gemini" not in batch["prompt"] and world.run("notice").stdout == ""
    verdict = {"id": batch["facts"][0]["id"], "verdict": "stale", "reason": "Changed.", "fix": "The port is 9090."}
    verdict["evidence"] = [{"path": "config.py", "line": 1, "quote": "PORT = 9090"}]
    subprocess.check_output(answer.replace("FILE", "-"), input=json.dumps({"verdicts": [verdict]}), **options)
    assert "1 change" in world.run("notice").stdout
