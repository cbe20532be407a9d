"""A real agent saves a fact at a mock model's bidding, and `why` finds the prompt."""

import contextlib
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from record_claude import REPLY
from record_gemini import OFFLINE
from world import read, write

pytestmark = pytest.mark.agents
PROMPT, FACT = "Remember that staging is called quince.", "Staging is called quince."


@contextlib.contextmanager
def mock_model(events_for):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            events = events_for(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events:
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def save_and_resume(world, command, path):
    """The chat that `why` names has to be one that the agent can resume."""

    def run(*arguments):
        options = {"cwd": world.project, "env": world.variables, "input": b"", "capture_output": True}
        subprocess.run([*command, *arguments], check=True, timeout=120, **options)

    run("-p", PROMPT)
    assert FACT in read(path)
    (origin,) = world.json("why", FACT)
    assert (origin["source"], origin["prompt"]) == ("session", PROMPT)
    run(*origin["resume"].split()[-2:], "-p", "Go on.")
    assert world.json("why", FACT) == [origin]


def test_gemini(world, bundle):
    def events(request):
        arguments = {"file_path": str(world.project_file), "content": f"- {FACT}\n"}
        part = (
            {"text": "Done."}
            if "functionResponse" in request
            else {"functionCall": {"name": "write_file", "args": arguments}}
        )
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]

    settings = {**OFFLINE, "security": {"auth": {"selectedType": "gemini-api-key"}}}
    write(world.gemini / "settings.json", json.dumps(settings))
    with mock_model(events) as address:
        world.variables |= {"GEMINI_API_KEY": "unused", "GOOGLE_GEMINI_BASE_URL": address}
        command = ["node", bundle / "gemini.js", "-m", "gemini-2.5-flash", "--yolo"]
        save_and_resume(world, command, world.project_file)


def test_claude(world, installed):
    path = world.claude_memory / "staging.md"

    def events(request):
        if "toolu_1" in request:
            return REPLY
        call = {"type": "tool_use", "id": "toolu_1", "name": "Write", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"file_path": str(path), "content": FACT})}
        start, opening, text, closing, end, stop = REPLY
        end = {**end, "delta": {"stop_reason": "tool_use"}}
        return [start, {**opening, "content_block": call}, {**text, "delta": delta}, closing, end, stop]

    with mock_model(events) as address:
        world.variables |= {"ANTHROPIC_API_KEY": "unused", "ANTHROPIC_BASE_URL": address, "TMPDIR": str(world.root)}
        world.variables |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
        save_and_resume(world, [installed / "claude/node_modules/.bin/claude"], path)
    world.run("inbox", "discard", "unreviewed")  # At a first look, the transcript alone tells that the note is new.
    assert not path.exists()
