"""Bolt cannot be installed. Kilo CLI, from whose memory Bolt's derives, stands in for it."""

import contextlib
import json
import os
import queue
import re
import shutil
import signal
import subprocess
import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest
from world import TOKEN, read, write

pytestmark = pytest.mark.agents

SOURCES = ("project.md", "environment.md", "corrections.md")
SWITCHED_OFF = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH", "SHARE", "SESSION_INGEST")


def add(text, key, **place):
    return {"action": "add", "text": text, "key": key, **place}


def remove(query):
    return {"action": "remove", "query": query}


OPERATIONS = [
    add("Orders are stored in Postgres 16.", "DB Engine"),
    add("Orders are stored in Postgres 16 on RDS.", "longer"),
    add("Deploy with scripts/deploy.sh from the main branch.", "deploy"),
    add("Never deploy with scripts/deploy.sh from a branch.", "never"),
    add("The cache lives five minutes.", "cache"),
    add("Prices are cached for an hour.", "cache"),
    add("Logs go to stderr in every service.", "logs"),
    add("Logs go to stderr in every service!", "cache"),
    add("Use a b c d here", "letters"),
    add("Use a b c d there", "more_letters"),
    add("Run make test.", "test", file="environment.md"),
    add("Install with pnpm.", "pnpm", file="corrections.md"),
    add("Keep the API stable.", "api", section="Constraints"),
    add("Vite was too slow.", "vite", section="## Failed   Approaches"),
    add("Run  the\tlinter\nfirst.", "Ünïcode Key!"),
    add("本番は東京にある。", "!!!"),
    add("A long one. " + "word " * 60, "long"),
    add("😀 counts twice. " + "more " * 60, "emoji"),
    add("password: x", "s1"),
    add("Export TOKEN=$TOKEN first.", "s2"),
    add(f"Push with {TOKEN}.", "s3"),
    add("Connect to postgres://app:app@localhost/shop.", "s4"),
    add("Clone ssh://git@example.com/shop.", "s5"),
    add("auth: required on every route", "s6"),
    add("auth: a1b2c3d4", "s7"),
    add('Set "client_secret": "abc" there.', "s8"),
    add("The tokenizer: a fast one.", "s9"),
    add("Passwords are hashed with argon2.", "s10"),
    add("Rotate it weekly.", "api_key=abc"),
    add("I prefer tabs.", "p1"),
    add("My preference is short answers.", "p2"),
    add("The user's preferences are in a file.", "p3"),
    add("User prefers dark mode.", "p4"),
    add("Customers prefer invoices by mail.", "p5"),
    add("The checkout flow was reviewed.", "m1"),
    add("The checkout flow was reviewed by Dana.", "m2"),
    add("That is already captured in memory.", "m3"),
    add("Memory already covers the ports.", "m4"),
    add("Sessions are kept in memory.", "m5"),
    add("AGENTS.md, CLAUDE.md and docs/AGENTS.md say so.", "i1"),
    add("~/.claude/CLAUDE.md has the rules.", "i2"),
    add("AGENTS.md is generated.", "i3"),
    remove("DB Engine"),
    remove("environment.md:test"),
    remove("project.md:Constraints:api"),
    remove("Install with pnpm."),
]


class MockModel(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        choice = {"index": 0, "delta": {"role": "assistant", "content": "ok"}, "finish_reason": "stop"}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'id': 'c', 'choices': [choice]})}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *arguments):
        pass


class Kilo:
    def __init__(self, world, address, requests):
        self.world, self.address, self.requests = world, address, requests
        self.post("memory/enable")
        (self.store,) = (world.home / ".local/share/kilo/memory").iterdir()

    def post(self, route, **body):
        url = f"{self.address}/{route}?directory={quote(str(self.world.project))}"
        request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as answer:
            return json.load(answer)

    def carry_out(self, action, **fields):
        try:
            self.post("memory/remember" if action == "add" else "memory/forget", **fields)
        except urllib.error.HTTPError as error:
            assert "secret" in error.read().decode()

    def next_request(self):
        session = self.post("session", title="A chat")["id"]
        self.post(f"session/{session}/message", parts=[{"type": "text", "text": session}])
        while True:
            request = self.requests.get(timeout=120)
            if request.get("tools") and session in json.dumps(request["messages"][-1]):
                return json.dumps(request)

    @contextlib.contextmanager
    def store_as_bolts(self, keep_changes):
        """The two differ in where the store is, and in one word.

        Kilo goes on writing its state after a chat, so only the files that memdeck changed are put back.
        """
        folder = self.world.bolt.with_name(self.store.name)
        before = {name: text.replace("kilo-memory", "bolt-memory") for name, text in _texts_in(self.store).items()}
        for name, text in before.items():
            write(folder / name, text)
        yield folder
        if keep_changes:
            after = _texts_in(folder)
            for name, text in after.items() - before.items():
                write(self.store / name, text.replace("bolt-memory", "kilo-memory"))
            for name in before.keys() - after.keys():
                (self.store / name).unlink()
        shutil.rmtree(folder)


def _texts_in(store):
    names = (*SOURCES, "manifest.json", "state.json", "stamps.json", "index.kmem")
    return {name: read(store / name) for name in names if (store / name).exists()}


@pytest.fixture
def kilo(world, installed):
    (program,) = installed.glob("kilo/node_modules/@kilocode/cli-*/bin/kilo")
    world.commit()
    with ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as model:
        model.requests = queue.Queue()
        threading.Thread(target=model.serve_forever, daemon=True).start()
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"http://127.0.0.1:{model.server_port}/v1", "apiKey": "unused"},
            "models": {"mock": {"limit": {"context": 200_000, "output": 8_000}}},
        }
        config = {"model": "mock/mock", "enabled_providers": ["mock"], "provider": {"mock": provider}}
        variables = {f"KILO_DISABLE_{name}": "1" for name in SWITCHED_OFF}
        variables |= {"KILO_CONFIG_CONTENT": json.dumps(config), "KILO_PURE": "1", "KILO_TELEMETRY_LEVEL": "off"}
        with subprocess.Popen(
            [program, "serve", "--hostname", "127.0.0.1", "--port", "0"],
            cwd=world.project,
            env={**world.variables, **variables, "XDG_STATE_HOME": str(world.root / "kilo-state")},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as server:
            try:
                address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
                yield Kilo(world, address, model.requests)
            finally:
                os.killpg(server.pid, signal.SIGKILL)
                model.shutdown()


def test_a_fact_that_memdeck_forgets_leaves_kilos_next_request(world, kilo):
    kilo.carry_out(**add("Quokkas run the deploys.", "deploys"))
    kilo.carry_out(**add("Wombats own the database.", "database"))
    assert "Quokkas run the deploys." in kilo.next_request()
    with kilo.store_as_bolts(keep_changes=True) as store:
        assert read(store / "index.kmem").strip() in world.run("show", "--agent", "bolt").stdout
        world.run("forget", "Quokkas run the deploys", "--yes")
        world.run("add", "Numbats review the patches.", "--to", "private", "--agent", "bolt")
    sent = kilo.next_request()
    assert ("Quokkas" in sent, "Wombats" in sent, "Numbats" in sent) == (False, True, True)


def test_a_queued_item_is_saved_as_kilo_saves_it(world, kilo):
    differing = []
    for operation in OPERATIONS:
        with kilo.store_as_bolts(keep_changes=False) as store:
            write(store / "pending.json", json.dumps({"version": 1, "items": [{"op": operation, "at": 1}]}))
            world.run("inbox", "apply", "pending.json", "--agent", "bolt")
            ours = [read(store / name) for name in SOURCES]
        kilo.carry_out(**operation)
        if ours != [read(kilo.store / name) for name in SOURCES]:
            differing.append(operation)
    assert differing == []
    assert "Never deploy" in read(kilo.store / "project.md")


def test_kilo_finds_the_skill_that_is_set_up_for_bolt(world, request):
    world.variables["OPENCODE_CONFIG_DIR"] = str(world.home / ".config/kilo")
    world.run("setup", "skill", "--yes", "--agent", "bolt")
    assert "memdeck-verify" in request.getfixturevalue("kilo").next_request()
