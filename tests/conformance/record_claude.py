#!/usr/bin/env python3
"""Fill in each case's "expect" from what a real Claude Code sends to a mock model on loopback.

    npm install --prefix DIR @anthropic-ai/claude-code@2.1.358
    record_claude.py DIR/node_modules/.bin/claude CASES.json [--all]

Mark the text to look for as MARK-some-name-END, each mark once in a case.
Cases that already have an "expect" are kept, unless --all is given.
"""

from __future__ import annotations

import json
import re
import subprocess
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from sandbox import Sandbox, record_cases

MARK = re.compile(r"MARK-[a-z0-9-]+?-END")
FILE_HEADER = re.compile(r"^Contents of (/.+) \([^()\n]*\):$", re.MULTILINE)
USAGE = {"input_tokens": 1, "output_tokens": 1}
REPLY: list[dict[str, Any]] = [
    {
        "type": "message_start",
        "message": {"id": "m", "type": "message", "role": "assistant", "content": [], "model": "mock", "usage": USAGE},
    },
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "ok"}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": USAGE},
    {"type": "message_stop"},
]
requests: list[Any] = []


class MockModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.split("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        requests.append(json.loads(body))
        self.stream(REPLY)

    def stream(self, events: list[dict[str, Any]]) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *args: object) -> None:
        pass


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def _recorded(claude: Path, port: int, box: Sandbox) -> dict[str, Any]:
    env = box.env | {
        "ANTHROPIC_API_KEY": "unused",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "TMPDIR": str(box.root),
    }
    requests.clear()
    subprocess.run([claude, "-p", "hi"], cwd=box.cwd, env=env, input=b"", capture_output=True, check=True, timeout=120)
    (request,) = requests
    sent = "\n".join(strings(request))
    slug = box.expand("{ROOTSLUG}")
    marks = MARK.findall("\n".join(box.case["files"].values()))
    return {
        "loaded": [
            str(Path(path).relative_to(box.root)).replace(slug, "{ROOTSLUG}") for path in FILE_HEADER.findall(sent)
        ],
        "present": sorted((mark for mark in marks if mark in sent), key=sent.index),
        "absent": [mark for mark in marks if mark not in sent],
    }


def record(claude: Path, box: Sandbox) -> dict[str, Any]:
    with ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            return _recorded(claude, server.server_port, box)
        finally:
            server.shutdown()


if __name__ == "__main__":
    record_cases(record)
