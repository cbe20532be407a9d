"""What only Windows does. `make test-windows` runs these under Wine."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from world import MEMDECK, PATCH, read, write

from memdeck import _git as git
from memdeck._agents.claude.settings import MANAGED_FOLDER
from memdeck._agents.claude.stores import folder_name
from memdeck._demo import sample_workspace
from memdeck._features.running.reload import bridges_of
from memdeck._system.programs import command_line
from memdeck._tui.flows.outside_editor import editor_command

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine")
FORGET = ("forget", "Use pnpm", "--yes")
SPELLINGS = [str, lambda path: str(path).upper(), lambda path: path.as_posix().lower()]


def test_gemini_records_a_project_in_lower_case_and_prints_it_with_slashes(world):
    project = write(world.root / "work/My App/GEMINI.md", "- a\n").parent
    write(world.gemini / "projects.json", json.dumps({"projects": {str(project).lower(): "my-app-1"}}))
    write(world.gemini / "tmp/my-app-1/.project_root", str(project).lower())
    write(world.gemini / "trustedFolders.json", json.dumps({project.as_posix().lower(): "TRUST_FOLDER"}))
    index = write(world.gemini / "tmp/my-app-1/memory/MEMORY.md", "- b\n")
    shown = world.run("show", "--agent", "gemini", folder=str(project).upper()).stdout
    assert all(f"--- Context from: {path.as_posix()} ---" in shown for path in (index, project / "GEMINI.md"))
    assert str(project) in [each["path"] for each in world.json("projects")]


def test_claude_names_a_folder_after_the_drive_in_either_case(world):
    name = folder_name(world.project)
    assert name.startswith(f"{world.project.drive[0]}--")
    index = write(world.home / ".claude/projects" / name.lower() / "memory/MEMORY.md", "- a\n")
    write(world.home / ".claude.json", json.dumps({"projects": {world.project.as_posix(): {}}}))
    web = write(world.root / "work/my web/x", "").parent
    write(world.home / ".claude/projects" / folder_name(web) / "memory/MEMORY.md", "- b\n")
    assert world.statuses("--agent", "claude")[index] == "loaded"
    assert [each["path"] for each in world.json("projects", "--agent", "claude")] == [str(world.project), str(web)]
    assert Path(r"C:\Program Files\ClaudeCode") == MANAGED_FOLDER


def test_system_settings_count_without_a_root(world):
    settings = write(world.root / "system/settings.json", '{"context": {"fileName": "RULES.md"}}')
    world.variables["GEMINI_CLI_SYSTEM_SETTINGS_PATH"] = str(settings)
    rules = write(world.project / "RULES.md", "- a\n")
    assert world.statuses("--agent", "gemini") == {rules: "loaded"}


def test_a_file_in_another_letter_case_loads_once_and_keeps_its_name(world):
    paths = [write(world.memory / "memory.md", "- Use pnpm.\n"), write(world.project / "web/gemini.md", "- b\n")]
    listed = [(Path(file["path"]), file["status"]) for file in world.json("list", "--agent", "gemini")]
    assert listed == list(zip(paths, ["loaded", "on-demand"], strict=True))
    world.run(*FORGET)
    assert (os.listdir(world.memory), read(world.index)) == (["memory.md"], "")


@pytest.mark.parametrize("spell", SPELLINGS)
def test_a_patch_names_its_file_in_any_spelling_and_the_rest_still_applies(world, spell):
    write(world.index, "- a\n")
    write(world.patch, f"--- {spell(world.index)}\n+++ {spell(world.index)}\n@@ -1 +1,3 @@\n - a\n+- b\n+- c\n")
    world.run("inbox", "apply", PATCH, "--only", "b")
    assert [item["status"] for item in world.json("inbox", "list") if item["id"] == PATCH] == ["ready"]
    world.run("inbox", "apply", PATCH)
    assert (read(world.index), "MEMORY.md" in os.listdir(world.memory)) == ("- a\n- b\n- c\n", True)


@pytest.mark.parametrize("spell", [*SPELLINGS, lambda path: f"[a]({path.as_uri()})", lambda path: f".\\{path.name}"])
def test_a_pointer_leads_to_its_note_in_any_spelling(world, spell):
    note = write(world.memory / "deploy.md", "- a\n")
    write(world.index, f"- See {spell(note)} for more.\n- See {spell(world.memory / 'gone.md')} too.\n")
    assert world.statuses()[note] == "on-demand"
    assert [line for _, line, _ in world.findings("dead-pointer")] == [2]
    world.run("note", "rename", note, "release")
    assert world.statuses()[world.memory / "release.md"] == "on-demand"
    assert "deploy" not in read(world.index).lower()


def test_a_path_with_backslashes_is_followed_through_a_rename(world):
    old = write(world.project / "src/old/pay.ts", "export const pay = 1\n")
    write(world.project_file, f"- Payments are in `src\\old\\pay.ts`.\n- Refunds are in {old} too.\n")
    world.commit()
    os.renames(old, new := world.project / "src/new/pay.ts")
    world.commit()
    world.run("fix", "--yes")
    assert read(world.project_file) == f"- Payments are in `src\\new\\pay.ts`.\n- Refunds are in {new} too.\n"


def test_piped_output_is_utf8_with_its_own_line_ends(world):
    write(world.index, "- 日本語 café\r\n- b\n")
    world.variables["PYTHONIOENCODING"] = "cp437"
    assert "- 日本語 café\r\n- b\n---".encode() in world.spawn("show", "--agent", "gemini").stdout
    said = world.spawn("日本語").stderr + world.spawn("--help").stdout
    assert "日本語".encode() in said and b"Usage" in said and b"\r" not in said


def test_an_argument_is_not_expanded_and_nul_is_no_terminal(world):
    write(world.project_file, "- a\n")
    assert world.spawn("add", "~ is %USERPROFILE%", "--to", "project", "--agent", "gemini").returncode == 0
    assert b"no terminal to ask on" in world.spawn("forget", "a").stderr
    assert read(world.project_file) == "- a\n- ~ is %USERPROFILE%\n"


@pytest.mark.parametrize("held", ["global_file", "index"])
def test_a_file_that_stays_open_refuses_the_whole_step(world, held):
    write(world.global_file, "- Use pnpm.\n")
    write(world.index, "- Use pnpm.\n")
    before = world.disk()
    with open(path := getattr(world, held)):
        assert f"{path}: another program has it open" in world.run(*FORGET, status=1).stderr
    assert (world.disk(), world.json("history")) == (before, [])


@pytest.mark.parametrize(("written", "status", "result"), [("", 0, ""), ("- late\n", 1, "- Use pnpm.\n- late\n")])
def test_a_file_that_is_closed_soon_is_replaced_unless_it_was_written(world, monkeypatch, written, status, result):
    with open(write(world.index, "- Use pnpm.\n"), "a", newline="") as other:

        def finish(_):
            other.write(written)
            other.close()

        monkeypatch.setattr(time, "sleep", finish)
        world.run(*FORGET, status=status)
    assert (read(world.index), os.listdir(world.memory)) == (result, ["MEMORY.md"])


@pytest.mark.parametrize("name", ["CON", "nul.txt", "com1", "a:b", "notes:b", "why?"])
def test_a_name_that_windows_cannot_hold_is_refused(world, name):
    note = write(world.memory / "note.md", "- a\n")
    write(world.patch, f"--- /dev/null\n+++ {world.memory}\\{name}.md\n@@ -0,0 +1 @@\n+- b\n")
    before = world.disk()
    for command in (["note", "rename", note, name], ["add", "b", "--to", f"docs/{name}.md"], ["inbox", "apply", PATCH]):
        assert "Windows" in world.run(*command, status=1).stderr
    assert world.disk() == before


@pytest.mark.parametrize("setting", ['"{0}.cmd" -w', "'{0}.cmd' -w", "{0}.cmd -w", "{0} -w"])
def test_an_editor_runs_from_a_path_with_spaces_and_backslashes(world, setting):
    editor = write(world.root / "Program Files/My Editor/edit.cmd", '@echo %1>"%~2"\r\n')
    copy = write(world.root / "my notes & more.md", "")
    subprocess.run(command_line(editor_command(setting.format(editor.with_suffix("")), copy, 0)), check=True)
    assert read(copy).strip() == "-w"


def test_the_bridge_names_the_program_behind_its_launcher(world):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([MEMDECK, "bridge"], cwd=world.project, env=world.variables, **pipes) as bridge:
        bridge.stdin.write(b'{"id": 1, "method": "ping"}\n')
        bridge.stdin.flush()
        assert bridge.stdout.readline().endswith(b"{}}\n"), f"It ended with {bridge.wait(10)}."
        assert list(bridges_of(world.workspace()).running()) == [os.getpid()]


def test_a_git_that_does_not_answer_is_ended(world, monkeypatch):
    world.commit()
    repository = git.Git(world.project, world.workspace().env)
    assert repository.files() == set()
    monkeypatch.setattr("memdeck._git.runner._TIMEOUT_SECONDS", 0)
    with pytest.raises(git.GitFailed, match="no answer"):
        repository.files()


def test_our_own_folders_are_under_local_app_data(world):
    code = "from memdeck._system.environment import *; print(*Environment.current()[2:4], sep='|', end='')"
    del world.variables["XDG_STATE_HOME"], world.variables["XDG_CONFIG_HOME"]
    folders = world.spawn("-c", code, program=(sys.executable,)).stdout.decode().split("|")
    assert [Path(folder).parts[-3:] for folder in folders] == [("AppData", "Local", "memdeck")] * 2


def test_the_sample_home_has_its_inbox_and_is_removed():
    with sample_workspace() as workspace:
        assert len(workspace.scan().waiting()) > 3
    assert not workspace.env.home.exists()
