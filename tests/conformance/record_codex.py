#!/usr/bin/env python3
"""Fill in each case's "expect" from what a real Codex CLI sends to a mock model on loopback.

    npm install --prefix DIR @openai/codex@0.177.3
    record_codex.py DIR/node_modules/.bin/codex CASES.json [--all]

Begin each file that may load with its own MARK-some-name-END.
Cases that already have an "expect" are kept, unless --all is given.
"""

from __future__ import annotations

import json
import subprocess
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

import record_claude
from record_claude import MARK, strings
from sandbox import Sandbox, record_cases

ANSWER = {"type": "message", "role": "assistant", "id": "m", "content": [{"type": "output_text", "text": "ok"}]}
REPLY: list[dict[str, Any]] = [
    {"type": "response.created", "response": {"id": "r"}},
    {"type": "response.output_item.done", "item": ANSWER},
    {"type": "response.completed", "response": {"id": "r"}},
]
OFFLINE = ["features.plugins=false", "features.apps=false", "analytics.enabled=false", 'model_provider="mock"']
requests: list[Any] = []


class MockModel(record_claude.MockModel):
    def do_POST(self) -> None:
        requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.stream(REPLY)


def sent_texts(codex: Path, cwd: Path, env: dict[str, str]) -> list[str]:
    """Every text in the chat's request. With memories on, a second model is asked to consolidate them too."""
    requests.clear()
    with ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        mock = f'{{name="mock",base_url="http://127.0.0.1:{server.server_port}/v1",wire_api="responses"}}'
        options = [word for setting in (*OFFLINE, f"model_providers.mock={mock}") for word in ("-c", setting)]
        try:
            command = [codex, *options, "exec", "--skip-git-repo-check", "hi"]
            subprocess.run(command, cwd=cwd, env=env, input=b"", capture_output=True, check=True, timeout=120)
        finally:
            server.shutdown()
    (request,) = (request for request in requests if "hi" in strings(request))
    return list(strings(request))


def record(codex: Path, box: Sandbox) -> dict[str, Any]:
    shown = next((text for text in sent_texts(codex, box.cwd, box.env) if text.startswith("# AGENTS.md instr")), "")
    owners = {mark: name for name, content in box.case["files"].items() for mark in MARK.findall(content)[:1]}
    return {"loaded": [owners[mark] for mark in MARK.findall(shown) if mark in owners], "show": box.contract(shown)}


if __name__ == "__main__":
    record_cases(record)
