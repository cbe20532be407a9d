import csv
import json
import subprocess
from importlib import import_module
from pathlib import Path

import pytest
from world import MEMDECK, not_on_windows, read, write

from memdeck._agents.gemini.running.screen import reload_outcome, why_unsafe
from memdeck._system import IS_WINDOWS, programs

SCREENS = Path(__file__).parent / "screens"
VERDICTS = list(csv.DictReader((SCREENS / "index.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
CHANGED = {"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}


def screen(name):
    return (SCREENS / f"{name}.txt").read_text("utf-8")


@pytest.mark.parametrize("row", VERDICTS, ids=lambda row: row["screen"])
def test_only_an_idle_empty_prompt_is_safe_even_without_a_telling_title(row):
    for title in (row["pane_title"], "Gemini CLI"):
        assert (not why_unsafe(screen(row["screen"]), title)) == (row["safe_to_paste"] == "yes")
    is_pasted = row["screen"] in (
        "pasted_before_enter",
        "after_stream_leftover",
        "autocomplete",
        "autocomplete_altbuffer",
    )
    is_pasted |= row["screen"].endswith("_pasted")
    assert (not why_unsafe(screen(row["screen"]), row["pane_title"], pasted=True)) == is_pasted


def test_an_earlier_success_is_not_taken_for_this_one():
    assert reload_outcome(screen("reloaded")).startswith("Memory reloaded successfully")
    assert reload_outcome(screen("pasted_before_enter")) == ""


def with_a_clipboard(world, copying):
    """Scripts in place of the tools of Linux and macOS."""
    script = f'#!/bin/sh\ncase "$*" in r|*-o) /bin/cat {world.root}/clipboard;; *) {copying};; esac\n'
    for tool in ("xclip", "pbcopy", "pbpaste"):
        write(world.root / "bin" / tool, script).chmod(0o755)
    world.variables |= {"PATH": str(world.root / "bin"), "DISPLAY": "none"}


@not_on_windows("clipboard tools")
@pytest.mark.parametrize("copying", ["exit 1", "exec /bin/sleep 3"])
def test_a_clipboard_tool_that_fails_or_hangs_has_copied_nothing(world, monkeypatch, copying):
    monkeypatch.setattr(programs, "_COPY_SECONDS", 1)
    with_a_clipboard(world, copying)
    assert not programs.copy_to_clipboard("text", world.variables)


def test_with_no_bridge_and_no_tmux_it_says_what_to_type(world):
    write(world.index, "- a\n")
    with_a_clipboard(world, f"/bin/cat > {world.root}/clipboard")
    said = world.run("reload").stdout
    assert all(
        part in said
        for part in ("loads 1 file", "Type `/memory reload`", "gemini mcp add --scope user memdeck memdeck bridge")
    )
    assert (import_module("pyperclip").paste() if IS_WINDOWS else read(world.root / "clipboard")) == "/memory reload"


def test_a_framed_draft_that_begins_like_an_empty_prompt_is_a_draft():
    drafted = screen("no_color_idle").replace("@path/to/file\n", "@path/to/file\n   and more\n")
    assert why_unsafe(drafted, "") == "its prompt holds a draft"


def test_registering_the_bridge_keeps_the_settings_as_they_were_written(world):
    before = '{\r\n\t// Mine.\r\n\t"mcpServers": {\r\n\t\t"db": {"command": "db"} // Keep.\r\n\t}\r\n}'
    settings = write(world.gemini / "settings.json", before)
    world.variables["PATH"] = str(Path(MEMDECK).parent)
    assert '"bridge"' in world.run("bridge", "--register", "--dry-run").stdout and read(settings) == before
    world.run("bridge", "--register")
    entry = '"memdeck": {\n\t"command": "memdeck",\n\t"args": [\n\t\t"bridge"\n\t]\n},\n'.replace("\n", "\r\n\t\t")
    assert read(settings) == before.replace('"db": ', entry + '"db": ')
    assert "registered already" in world.run("bridge", "--register", status=1).stderr
    world.run("undo")
    assert read(settings) == before
    write(settings, '{"mcpServers": []}')
    assert "mcpServers is not an object" in world.run("bridge", "--register", status=1).stderr


def test_the_bridge_follows_the_disk_answers_a_reload_and_ends_with_its_input(world):
    write(world.index, "@./more.md\n")
    imported = write(world.memory / "more.md", "- a\n")
    options = {"cwd": world.project, "env": world.variables, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([MEMDECK, "bridge"], stdin=subprocess.PIPE, **options) as bridge:

        def call(method, **params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                file=bridge.stdin,
                flush=True,
            )
            return json.loads(bridge.stdout.readline())

        for asked, answered in (("2025-03-26", "2025-03-26"), ("2099-01-01", "2025-11-25"), ([], "2025-11-25")):
            result = call("initialize", protocolVersion=asked)["result"]
            assert result["protocolVersion"] == answered
        assert result["capabilities"] == {"tools": {"listChanged": True}, "resources": {}}
        (resource,) = call("resources/list")["result"]["resources"]
        assert "no tools" in call("resources/read", uri=resource["uri"])["result"]["contents"][0]["text"]
        assert call("resources/read", uri="memdeck://other")["error"]["code"] == -32002
        assert call("tools/list")["result"] == {"tools": []}
        assert call("prompts/list")["error"]["code"] == -32601
        for path in (imported, world.global_file):
            write(path, "- b\n")
            assert json.loads(bridge.stdout.readline()) == CHANGED
        with subprocess.Popen([MEMDECK, "reload"], **options) as reload:
            assert json.loads(bridge.stdout.readline()) == CHANGED
            call("tools/list")
            assert "to reload, through the bridge" in reload.stdout.read()
    assert (bridge.returncode, list((world.state / "bridges").iterdir())) == (0, [])
