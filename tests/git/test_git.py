"""git answers alike under the settings and variables that agents, hooks and users give it."""

import json
import os
import sys

import pytest
from world import not_on_windows, write

from memdeck._git import Git, GitFailed
from memdeck._text import limits


def with_a_past(world):
    write(world.project_file, "- Routes are in `src/routes.ts`.\n- Call `loadCart()` first.\n")
    write(world.project / "src/routes.ts", "function loadCart() {}\n")
    world.commit("Début")
    world.git("rm", "-q", "src/routes.ts")
    world.commit("Drop")


def assert_git_answers(world):
    assert [finding["rule"] for finding in world.json("check")] == ["dead-path", "dead-symbol"]
    assert "by Tester" in (said := world.run("why", "Call `loadCart()` first.").stdout) and "“Début”" in said
    world.run("audit", "list")


@pytest.mark.parametrize(
    "variables",
    [
        {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": "hooks"},
        {"GIT_CONFIG_PARAMETERS": "'core.hooksPath'='.githooks' 'i18n.logOutputEncoding'='UTF-16'"},
        {"GIT_DIR": "../other/.git", "GIT_WORK_TREE": "..", "GIT_INDEX_FILE": "GEMINI.md"},
        {"GIT_GLOB_PATHSPECS": "1", "GIT_ICASE_PATHSPECS": "1", "GIT_CONFIG": "missing"},
    ],
)
def test_variables(world, variables):
    with_a_past(world)
    world.variables |= variables
    assert_git_answers(world)
    assert len(json.loads(world.spawn("check", "--json").stdout)["findings"]) == 2  # There they are the process's own.


def test_settings(world):
    with_a_past(world)
    settings = {"i18n.logOutputEncoding": "UTF-16", "color.ui": "always", "log.showRoot": "false"}
    for key, value in {**settings, "filter.a=b.clean": "false", "filter.a=b.required": "true"}.items():
        world.git("config", key, value)
    write(world.project / ".gitattributes", "* filter=a=b\n")
    assert_git_answers(world)


def test_sha256(world):
    world.git("init", "-q", "--object-format=sha256")
    world.git("config", "user.name", "Tester")
    world.git("config", "user.email", "tester@example.com")
    with_a_past(world)
    assert_git_answers(world)


def test_a_shallow_clone_dates_only_what_it_saw_being_written(world):
    for text in ("- Old.\n", "- Old.\n- Before the clone.\n", "- Old.\n- Before the clone.\n- New.\n"):
        write(world.project_file, text)
        world.commit()
    clone = world.root / "work/clone"
    world.git("clone", "-q", "--no-local", "--depth=2", ".", clone)
    assert "Origin unknown" in world.run("why", "Old.", folder=clone).stdout
    assert "by Tester" in world.run("why", "New.", folder=clone).stdout


def test_blobs_are_read_in_turn_past_one_that_is_large_empty_or_missing(world, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    texts = {"large": "x" * 35, "empty": "", "small": "a\n"}
    for name, text in texts.items():
        write(world.project / name, text)
    world.commit()
    with Git(world.project, world.workspace().env).blobs() as read:
        with pytest.raises(GitFailed, match="lacks the object"):
            read("1" * 40)
        assert [read(f"HEAD:{name}") for name in texts] == [b"", b"", b"a\n"]


@not_on_windows("shell scripts")
@pytest.mark.parametrize(("script", "said"), [("", "git is not installed"), ("#!/bin/sh\nexit 3\n", "be started")])
def test_a_git_that_is_missing_or_broken_is_named(world, script, said):
    with_a_past(world)
    world.variables["PATH"] = str(world.root / "bin")
    if script:
        write(world.root / "bin/git", script).chmod(0o755)
    done = world.spawn("check")
    assert said in done.stdout.decode() and not done.stderr.count(b"Traceback")


def test_a_command_that_needs_no_git_does_not_import_gitpython(world):
    with_a_past(world)
    for command in (["list"], ["add", "Port 1.", "--to", "private"]):
        done = world.spawn("-X", "importtime", "-m", "memdeck", *command, program=(sys.executable,))
        assert done.returncode == 0 and b"memdeck._core" in done.stderr and b"git.cmd" not in done.stderr


@not_on_windows("shell scripts")
def test_a_git_that_hangs_is_ended(world, monkeypatch):
    world.commit()
    assert Git(world.project, world.workspace().env).files() == set()
    write(world.root / "bin/git", "#!/bin/sh\n/bin/sleep 100\n").chmod(0o755)
    world.variables["PATH"] = str(world.root / "bin")
    monkeypatch.setattr("memdeck._git.runner._TIMEOUT_SECONDS", 0.2)
    with pytest.raises(GitFailed, match="no answer"):
        Git(world.project, world.workspace().env).files()


@not_on_windows("named pipes")
def test_a_blob_that_never_comes_is_given_up(world, monkeypatch):
    write(world.project_file, "- Stuck.\n")
    world.commit()
    git = Git(world.project, world.workspace().env)
    name = git.run("rev-parse", "HEAD:GEMINI.md")
    stored = world.project / ".git/objects" / name[:2] / name[2:]
    stored.unlink()
    os.mkfifo(stored)
    monkeypatch.setattr("memdeck._git.runner._TIMEOUT_SECONDS", 0.2)
    with pytest.raises(GitFailed, match="no answer"), git.blobs() as blob:
        blob(name)
