"""A real Gemini CLI in its own tmux server, talking to a mock model on loopback."""

import contextlib
import hashlib
import json
import queue
import shlex
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest
from record_gemini import OFFLINE
from world import MEMDECK, read, write

from memdeck._agents.gemini.running.screen import why_unsafe
from memdeck._features.running.presence import Presences
from memdeck._features.running.reload import bridges_of

pytestmark = pytest.mark.agents


class MockModel(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        part = {"text": "mock reply"}
        if "DOTOOL" in json.dumps(request["contents"][-1]):
            part = {"functionCall": {"name": "run_shell_command", "args": {"command": "touch approved.marker"}}}
        reply = json.dumps({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})
        is_chat = "streamGenerateContent" in self.path
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_chat else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\n" if is_chat else reply).encode())
        if is_chat:
            self.server.requests.put(json.dumps(request))

    def log_message(self, *arguments):
        pass


class Gemini:
    def __init__(self, world, bundle, server):
        self.world = world
        self.requests = server.requests
        self.command = ["node", str(bundle / "gemini.js")]
        world.variables |= {
            "GEMINI_API_KEY": "unused",
            "GOOGLE_GEMINI_BASE_URL": f"http://127.0.0.1:{server.server_port}",
        }
        settings = {
            **OFFLINE,
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
        }
        write(world.gemini / "settings.json", json.dumps(settings))
        write(world.global_file, "- Quokkas are global.\n- Wombats stay.\n")
        write(world.index, "- Numbats are private.\n")

    def run(self, *command):
        return subprocess.run(
            command, cwd=self.world.project, env=self.world.variables, check=True, capture_output=True, text=True
        ).stdout

    def tmux(self, *arguments):
        return self.run("tmux", "-u", "-f", "/dev/null", *arguments)

    def configure(self, **more):
        path = self.world.gemini / "settings.json"
        write(path, json.dumps({**json.loads(read(path)), **more}))

    def start(self, *options):
        self.tmux("new-session", "-d", "-x", "120", "-y", "40", shlex.join([*self.command, *options]))
        self.wait_until_idle()

    def wait_for_bridge(self):
        self.wait_for(lambda screen: bridges_of(self.world.workspace()).running() and "1 MCP server" in screen)

    def changed(self):
        """The files that memdeck says have changed since this Gemini CLI read them."""
        workspace = self.world.workspace()
        return set(Presences(bridges_of(workspace)).look(workspace.scan(), time.time())["gemini"].changed)

    def wait_for(self, condition):
        """A terminal has no events to wait on, so its screen is polled."""
        deadline = time.monotonic() + 120
        while not condition(screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.1)

    def wait_until_idle(self):
        self.wait_for(lambda screen: not why_unsafe(screen, self.tmux("display", "-p", "#{pane_title}")))

    def draft(self, text):
        self.tmux("set-buffer", text, ";", "paste-buffer", "-p", "-d")
        self.wait_for(lambda screen: f" > {text}" in screen.rpartition("GEMINI.md files")[2])

    def ask(self, text):
        """Returns what the model was sent."""
        self.draft(text)
        time.sleep(0.5)  # Gemini CLI takes an Enter that follows a paste at once for part of it.
        self.tmux("send-keys", "Enter")
        return self.requests.get(timeout=120)

    def chat(self, text):
        sent = self.ask(text)
        self.wait_for(lambda screen: "mock reply" in screen.rpartition(text)[2])
        self.wait_until_idle()
        return sent

    def stop(self):
        if not any(Path(self.world.variables["TMUX_TMPDIR"]).iterdir()):
            return
        pane = psutil.Process(int(self.tmux("display", "-p", "#{pane_pid}")))
        for process in (*pane.children(recursive=True), pane):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture
def gemini(world, bundle):
    # A socket's path has to be short, which pytest's folders are not.
    with ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as server, tempfile.TemporaryDirectory() as sockets:
        world.variables["TMUX_TMPDIR"] = sockets
        server.requests = queue.Queue()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        gemini = Gemini(world, bundle, server)
        try:
            yield gemini
        finally:
            server.shutdown()
            gemini.stop()


@pytest.mark.parametrize("with_bridge", [True, False])
def test_a_forgotten_fact_is_absent_from_the_next_request(world, gemini, with_bridge):
    if with_bridge:
        gemini.run(*gemini.command, "mcp", "add", "--scope", "user", "memdeck", MEMDECK, "bridge")
    gemini.start()
    if with_bridge:
        gemini.wait_for_bridge()
    sent = gemini.chat("first")
    assert "Quokkas" in sent and "Numbats" in sent
    world.run("forget", "Quokkas are global", "--yes")
    world.run("forget", "Numbats are private", "--yes")
    write(world.project_file, "- A third file, whose count on the screen shows when a reload has ended.\n")
    reloadable = set() if with_bridge else {world.global_file, world.index}
    assert gemini.changed() == {world.project_file, *reloadable}
    assert ("through the bridge" if with_bridge else "confirmed: Memory reloaded successfully") in world.run(
        "reload"
    ).stdout
    gemini.wait_for(lambda screen: "3 GEMINI.md files" in screen)
    assert gemini.changed() == {world.project_file}
    sent = gemini.chat("second")
    assert ("Quokkas" in sent, "Numbats" in sent, "Wombats" in sent) == (False, False, True)


def test_the_bridge_that_memdeck_registers_starts_without_a_warning(world, gemini):
    world.run("bridge", "--register")
    gemini.start()
    gemini.wait_for_bridge()
    gemini.chat("first")  # A chat waits until every server has been asked what it has.
    assert "MCP issues" not in gemini.tmux("capture-pane", "-p", "-S", "-")


@pytest.mark.parametrize("mode", ["yolo", "no colour"])
def test_reload_works_whatever_the_prompt_looks_like(world, gemini, mode):
    if mode == "no colour":
        world.variables["NO_COLOR"] = "1"
    gemini.start(*(["--yolo"] if mode == "yolo" else []))
    assert "confirmed: Memory reloaded successfully" in world.run("reload").stdout


def test_the_descriptions_in_the_budget_are_those_that_are_sent(world, gemini):
    def described(path, name, more=""):
        return write(path, f"---\nname: {name}\ndescription: MARK {path.relative_to(world.root)}.\n{more}---\nBody.\n")

    extension = write(world.gemini / "extensions/e/gemini-extension.json", '{"name": "e", "version": "1"}').parent
    tops = [world.gemini, world.home / ".agents", world.project / ".gemini", world.project / ".agents", extension]
    for number, top in enumerate(tops):
        for name in (f"own{number}", "shared", f"pair{number // 2}", "off"):
            described(top / "skills" / name / "SKILL.md", name)
            described(top / "agents" / f"{name}.md", name)
    described(world.gemini / "agents/odd.md", "odd", "color: red\n")
    write(world.gemini / "commands/ship.toml", 'description = "MARK of a command."\nprompt = "Ship."\n')
    known = {"own2": hashlib.sha256((world.project / ".gemini/agents/own2.md").read_bytes()).hexdigest()}
    write(world.gemini / "acknowledgments/agents.json", json.dumps({str(world.project): known}))
    gemini.configure(skills={"disabled": ["OFF"]}, agents={"overrides": {"off": {"enabled": False}}})
    gemini.run(*gemini.command, "-m", "gemini-3-pro-preview", "-p", "hi")  # Older models get a shorter form.
    prompt = json.loads(gemini.requests.get(timeout=120))["systemInstruction"]["parts"][0]["text"]
    described = [file for file in world.workspace(agent="gemini").scan().agents[0].files if file.description]
    assert [file.path for file in described if file.description not in prompt] == []
    assert len(described) == prompt.count("MARK ") == 15


@pytest.mark.parametrize("with_background", [True, False])
def test_reload_touches_neither_a_draft_nor_an_open_approval(world, gemini, with_background):
    gemini.configure(ui={"useBackgroundColor": with_background})
    gemini.start()
    gemini.draft("half a thought")
    assert "draft" in world.run("reload", status=1).stderr
    gemini.wait_for(lambda screen: " > half a thought\n" in screen)
    gemini.tmux("send-keys", "C-u")
    gemini.wait_until_idle()
    gemini.ask("DOTOOL")
    gemini.wait_for(lambda screen: "Allow once" in screen)
    assert "approval" in world.run("reload", status=1).stderr
    marker = world.project / "approved.marker"
    assert "Allow once" in gemini.tmux("capture-pane", "-p") and not marker.exists()
    gemini.tmux("send-keys", "Enter")  # The tool is real: approved by a person, it runs.
    gemini.wait_for(lambda _: marker.exists())
