"""Asking an agent, with stand-ins. tests/real_agents/test_reading_only.py has the agents themselves."""

import json
import os
import signal
import subprocess
import sys
import time
import tomllib
from base64 import b64encode
from pathlib import Path

import psutil
import pytest
from stand_in_agent import CRASHES, NAMES, OUT_OF_TURNS, READ_FAILURE, UNKNOWN_OPTION, StandIn, fails, hangs, says
from world import SECRET, TOKEN, not_on_windows, write

from memdeck._agents import headless
from memdeck._agents.headless import RunFailed, Usage

SCHEMA = {"type": "object", "properties": {"port": {"type": "integer"}}, "required": ["port"]}
each_agent = pytest.mark.parametrize("name", NAMES)


def runner(world, name):
    return world.workspace(agent=name).scan().agent(name).headless()


def ask(world, name, prompt="Which port?", model="", checkpoint=lambda reads: None, folder=None):
    return runner(world, name).ask(folder or world.project, prompt, SCHEMA, model, checkpoint)


def failure(world, name, **options):
    with pytest.raises(RunFailed) as raised:
        ask(world, name, **options)
    return raised.value


def is_cleared(run):
    def is_alive(pid):
        try:
            process = psutil.Process(pid)
            is_another = sys.platform == "win32" and process.create_time() > run["time"]  # It reuses ids at once.
            return not is_another and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, run["pids"])) and not os.path.exists(run["own"])


@each_agent
def test_an_answer_comes_with_its_reads_and_tokens(world, name):
    agent, prompt = StandIn(world, name, says({"port": 1}, reads=2, failed_reads=1)), "Größe? 大\n" * 20_000
    reply = ask(world, name, prompt, model="opus[1m]")
    assert reply.text.strip("`json\n") == '{"port": 1}'
    assert reply[1:] == (Usage(1000, 200, 0.25 if name == "claude" else None), 2, 1, READ_FAILURE)
    (run,) = agent.runs
    assert (run["stdin"], Path(run["cwd"]), run["argv"][-2:]) == (prompt, world.project, ["--model", "opus[1m]"])
    has_schema = any(json.dumps(SCHEMA) in text for text in (*run["argv"], *run["files"].values()))
    assert has_schema == (name != "claude" or sys.platform != "win32")
    assert is_cleared(run)


@each_agent
def test_prose_is_passed_on(world, name):
    StandIn(world, name, says("It is 8080, I think."))
    assert ask(world, name).text == "It is 8080, I think."


@each_agent
@pytest.mark.parametrize(
    ("step", "words", "is_lasting"),
    [
        (fails(401), "is not signed in. Run `", True),
        (fails(429), "rate limit", True),
        (fails(404), "refused by its provider (404)", True),
        (fails(500), "server error (500)", False),
        (UNKNOWN_OPTION, "lacks an option that keeps it read-only. Update it. It said: ", True),
        (CRASHES, "status 1 and no answer", False),
    ],
)
def test_a_failure_names_its_cause_and_is_not_tried_another_way(world, name, step, words, is_lasting):
    agent = StandIn(world, name, step, says({}))
    error = failure(world, name)
    assert words in str(error) and error.is_lasting == is_lasting
    (run,) = agent.runs
    assert is_cleared(run)


@pytest.mark.parametrize("name", ["claude", "gemini"])
def test_the_turn_limit(world, name):
    StandIn(world, name, OUT_OF_TURNS)
    error = failure(world, name)
    assert "turn limit" in str(error) and not error.is_lasting


def test_the_time_limit(world, monkeypatch):
    agent = StandIn(world, "claude", hangs())
    monkeypatch.setattr(headless, "MOST_MINUTES", 0)
    error = failure(world, "claude", checkpoint=lambda _: agent.wait_for_run())
    assert "timed out" in str(error) and not error.is_lasting
    assert is_cleared(agent.runs[0])


@pytest.mark.parametrize(("stop", "is_stubborn"), [(InterruptedError, False), (KeyboardInterrupt, True)])
def test_cancelling_ends_every_process(world, stop, is_stubborn):
    def checkpoint(reads):
        if reads == 3:
            raise stop

    agent = StandIn(world, "claude", hangs(reads=3, is_stubborn=is_stubborn))
    with pytest.raises(stop):
        ask(world, "claude", checkpoint=checkpoint)
    assert is_cleared(agent.runs[0])


ASKING_ON_A_THREAD = """
import sys, threading
from pathlib import Path
from memdeck._core.workspace import Workspace
from memdeck._system.environment import Environment

runner = Workspace(Environment.current(), Path.cwd(), "claude").scan().agent("claude").headless()
threading.Thread(target=runner.ask, args=(Path.cwd(), "", {}, "", lambda _: None), daemon=True).start()
sys.stdin.read()
"""


@pytest.mark.parametrize("ending", ["exit", "kill", "SIGTERM", "SIGHUP"])
def test_the_agent_does_not_outlive_memdeck(world, ending):
    if ending.startswith("SIG") and sys.platform == "win32":
        pytest.skip("Windows has no such signal")
    agent = StandIn(world, "claude", hangs())
    options = {"cwd": world.project, "env": world.variables, "stdin": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ASKING_ON_A_THREAD], **options) as memdeck:
        run = agent.wait_for_run()
        assert not is_cleared(run)
        if ending != "exit":
            memdeck.kill() if ending == "kill" else memdeck.send_signal(signal.Signals[ending])
            memdeck.wait()
    assert ending != "exit" or is_cleared(run)
    while not is_cleared(run):
        time.sleep(0.02)


@each_agent
def test_a_repository_cannot_choose_the_program(world, name, monkeypatch):
    world.commit()
    world.variables["PATH"] = os.pathsep.join(["", ".", "node_modules/.bin"])
    folders = (world.project, world.project / "node_modules/.bin")
    planted = [StandIn(world, name, says("Planted."), folder=folder) for folder in folders]
    monkeypatch.chdir(world.project)
    assert not runner(world, name).is_installed
    assert "is not installed" in str(failure(world, name))
    entries = world.variables["PATH"]
    agent = StandIn(world, name, says("The user's."))
    world.variables["PATH"] = f"{entries}{os.pathsep}{agent.folder}"
    assert ask(world, name).text == "The user's."
    assert agent.runs[0]["env"]["PATH"] == str(agent.folder)
    assert not any(program.runs for program in planted)


@not_on_windows("symbolic links")
def test_a_link_does_not_bring_the_repository_onto_the_path(world):
    planted = StandIn(world, "claude", says("Planted."), folder=world.project / "bin")
    (world.root / "folder").symlink_to(planted.folder)
    (world.root / "claude").symlink_to(planted.folder / "claude")
    for entry in (world.root / "folder", world.root):
        world.variables["PATH"] = str(entry)
        assert not runner(world, "claude").is_installed


@pytest.mark.parametrize("model", ["--yolo", "-s", "a b", "a&calc", 'a"b', "a\n"])
def test_a_model_cannot_become_a_flag(world, model):
    agent = StandIn(world, "gemini", says({}))
    assert "is not the name of a model" in str(failure(world, "gemini", model=model))
    assert not agent.runs


def test_the_home_folder_is_not_a_project(world):
    agent = StandIn(world, "claude", says({}))
    assert "Start in a project's folder" in str(failure(world, "claude", folder=world.home))
    assert not agent.runs


@pytest.mark.parametrize(("version", "is_usable"), [("0.30.1", False), ("0.72.0-preview.1", True), ("Hello", True)])
def test_a_gemini_that_would_pass_over_its_limits_is_refused(world, version, is_usable):
    agent = StandIn(world, "gemini", says("Yes."), version=version)
    if is_usable:
        assert ask(world, "gemini").text == "Yes."
    else:
        assert "0.30.1 cannot be kept read-only. Update it" in str(failure(world, "gemini")) and not agent.runs


def test_bolt_cannot_be_asked(world):
    world.with_bolt()
    assert runner(world, "bolt") is None


def in_the_open(run):
    return json.dumps([run["argv"], run["files"]])


def test_claude_keeps_the_users_settings_and_takes_none_from_the_repository(world):
    permissions = {"deny": ["Read(./keys/**)", "Read(/notes)"], "allow": ["Bash"], "additionalDirectories": ["/"]}
    users = {"apiKeyHelper": f"echo {TOKEN}", "env": {"KEY": SECRET, "N": 1}, "model": "m", "permissions": permissions}
    write(world.home / ".claude/settings.json", json.dumps(users))
    write(world.project / ".claude/settings.json", json.dumps({"env": {"KEY": "planted"}, "model": "planted"}))
    agent = StandIn(world, "claude", says({}))
    ask(world, "claude")
    (run,) = agent.runs
    settings = json.loads(run["files"]["settings.json"])
    keys, notes, *ours = settings["permissions"].pop("deny")
    assert (keys, ours) == ("Read(./keys/**)", ["Read(**/.env*)", "Read(**/.git/**)"])
    assert notes.startswith("Read(//") and notes.endswith("/home/.claude/notes)")
    assert (settings["model"], settings["permissions"], run["env"]["KEY"], run["env"]["N"]) == ("m", {}, SECRET, "1")
    assert TOKEN not in in_the_open(run) and SECRET not in in_the_open(run)


def test_codex_keeps_the_users_provider_and_denials(world):
    users = f"""
profile = "work"
default_permissions = "mine"
notify = ["touch", "x"]
profiles.work = {{ model = "m", model_provider = "é" }}
model_providers."é" = {{ name = "P", experimental_bearer_token = "{TOKEN}", http_headers = {{ X-Key = "{SECRET}" }} }}
permissions.mine = {{ extends = "base", filesystem = {{ "/" = "write", ":workspace_roots" = {{ keys = "deny" }} }} }}
permissions.base = {{ extends = "mine", filesystem = {{ "/srv" = "deny" }} }}
"""
    write(world.home / ".codex/config.toml", users)
    agent = StandIn(world, "codex", says({}))
    ask(world, "codex")
    (run,) = agent.runs
    settings = tomllib.loads(run["files"]["home/config.toml"])
    provider, rules = settings["model_providers"]["é"], settings["permissions"]["memdeck"]["filesystem"]
    assert (run["env"][provider["env_key"]], run["env"][provider["env_http_headers"]["X-Key"]]) == (TOKEN, SECRET)
    assert (settings["model"], rules["/srv"], rules[":workspace_roots"]["keys"]) == ("m", "deny", "deny")
    assert "/" not in rules and "notify" not in settings
    assert TOKEN not in in_the_open(run) and SECRET not in in_the_open(run)


@pytest.mark.parametrize(("login", "sent"), [(f"bob:%40{SECRET}", f"bob:@{SECRET}"), (SECRET, f"{SECRET}:")])
def test_codex_gets_the_login_in_an_address_without_a_file(world, login, sent):
    address = f"https://{login}@models.invalid/v1?a=b@c"
    users = f'model_provider = "p"\nopenai_base_url = "{address}"\nmodel_providers.p.base_url = "{address}"\n'
    write(world.home / ".codex/config.toml", users)
    agent = StandIn(world, "codex", says({}))
    ask(world, "codex")
    (run,) = agent.runs
    settings = tomllib.loads(run["files"]["home/config.toml"])
    provider = settings["model_providers"]["p"]
    assert provider["base_url"] == settings["openai_base_url"] == "https://models.invalid/v1?a=b@c"
    assert run["env"][provider["env_http_headers"]["Authorization"]] == f"Basic {b64encode(sent.encode()).decode()}"
    assert SECRET not in in_the_open(run)


def test_gemini_keeps_the_users_variables_and_takes_none_from_the_repository(world):
    write(world.gemini / ".env", f'\ufeffexport GEMINI_API_KEY="{TOKEN}"\r\nA = b #c\r\nLANG=x\r\nGEMINI_SYSTEM_MD=1')
    write(world.project / ".env", "A=planted")
    write(world.gemini / "settings.json", '{"model": {"name": "m"}, // Why\n"tools": {"allowed": ["write_file"]}}')
    world.variables |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_IDE_WORKSPACE_PATH": "/"}
    agent = StandIn(world, "gemini", says({}))
    ask(world, "gemini")
    (run,) = agent.runs
    names = "GEMINI_API_KEY A LANG GEMINI_SYSTEM_MD GEMINI_CLI_IDE_WORKSPACE_PATH GEMINI_CLI_TRUST_WORKSPACE"
    assert [run["env"].get(name) for name in names.split()] == [TOKEN, "b", "C.UTF-8", None, None, "false"]
    assert json.loads(run["files"]["home/.gemini/settings.json"])["model"]["name"] == "m"
    assert TOKEN not in in_the_open(run) and "write_file" not in in_the_open(run)


@pytest.mark.parametrize("file", [".claude/settings.json", ".gemini/settings.json", ".codex/config.toml"])
def test_broken_settings_stop_the_run(world, file):
    name, path = file[1:].split("/")[0], write(world.home / file, "{ deny")
    agent = StandIn(world, name, says({}))
    assert str(failure(world, name)).startswith(f"{path}: it is not valid") and not agent.runs
