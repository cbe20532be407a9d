#!/usr/bin/env python3
"""Fill in each case's "expect" from what a real OpenCode or Qwen Code sends to a mock model on loopback.

    npm install --prefix DIR opencode-linux-x64@1.19.5 @qwen-code/qwen-code@0.24.4
    record_openai.py PROGRAM CASES.json [--all]

Cases that already have an "expect" are kept, unless --all is given.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from record_claude import strings
from sandbox import Sandbox, record_cases

PROMPT = "Say hello."
LANGUAGE = "output-language.md"
EMPTY_INDEX = "Your MEMORY.md is currently empty."
CUT_INDEX = "[Qwen Code warns the model here that it cut the rest.]"
requests: list[Any] = []


class MockModel(BaseHTTPRequestHandler):
    """OpenAI's chat completions. It always says "ok"."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        requests.append(request)
        is_streamed = request.get("stream")
        said = {"delta" if is_streamed else "message": {"role": "assistant", "content": "ok"}}
        reply = json.dumps({"id": "m", "model": "mock", "choices": [{"index": 0, "finish_reason": "stop", **said}]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_streamed else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\ndata: [DONE]\n\n" if is_streamed else reply).encode())

    def log_message(self, *args: object) -> None:
        pass


def offline(agent: str, url: str) -> tuple[list[str], dict[str, str]]:
    """The arguments and variables for one turn with the mock, and for no other connection."""
    if agent == "qwen":
        model = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "unused", "OPENAI_MODEL": "mock"}
        return ["--auth-type", "openai", "-p", PROMPT], {**model, "QWEN_USAGE_STATISTICS_ENABLED": "false"}
    mock = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": url, "apiKey": "unused"}, "models": {"m": {}}}
    variables = {f"OPENCODE_DISABLE_{part}": "1" for part in ("AUTOUPDATE", "DEFAULT_PLUGINS", "MODELS_FETCH")}
    variables["OPENCODE_CONFIG_CONTENT"] = json.dumps({"model": "mock/m", "provider": {"mock": mock}})
    return ["run", "--title", "case", PROMPT], {**variables, "npm_config_offline": "true"}


def system_prompt(agent: str, program: Path, cwd: Path, env: dict[str, str]) -> str:
    """That of the chat. Before and after it, Qwen Code asks a model to pick notes and to write them."""
    requests.clear()
    with ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        arguments, variables = offline(agent, f"http://127.0.0.1:{server.server_port}/v1")
        env = {"TMPDIR": env["HOME"], "PWD": str(cwd), **env, **variables}
        try:
            subprocess.run(
                [program, *arguments], cwd=cwd, env=env, input=b"", capture_output=True, check=True, timeout=300
            )
        finally:
            server.shutdown()
    tools = [{tool["function"]["name"] for tool in request.get("tools") or ()} for request in requests]
    chat = next(request for request, names in zip(requests, tools, strict=True) if names & {"read", "read_file"})
    return "\n".join(strings(chat["messages"][0]["content"]))


def opencode_blocks(prompt: str, box: Sandbox) -> Iterator[tuple[Path, str]]:
    for block in re.finditer(
        r"(?s)Instructions from: ([^\n]*)\n.*?(?=\nInstructions from: |\nSkills provide |\Z)", prompt
    ):
        yield Path(block[1]), block[0]


def qwen_blocks(prompt: str, box: Sandbox) -> Iterator[tuple[Path, str]]:
    """Without its own words: a file about the language that it has just written, an empty index, and its warning."""
    has_language = any(name.endswith(LANGUAGE) for name in box.case["files"])
    root = next((folder for folder in (box.cwd, *box.cwd.parents) if (folder / ".git").exists()), box.cwd)
    for block in re.finditer(r"(?s)--- (Context|Rule) from: ([^\n]*) ---\n.*?--- End of \1 from: \2 ---", prompt):
        if has_language or not block[2].endswith(LANGUAGE):
            yield Path(os.path.normpath((box.cwd if block[1] == "Context" else root) / block[2])), block[0]
    for block in re.finditer(r"(?s)## (/[^\n]*/MEMORY\.md)\n\n.*?(?=\n\n## /|\n\n---\n|\Z)", prompt):
        if EMPTY_INDEX not in block[0]:
            yield Path(block[1]), re.sub(r"> WARNING: MEMORY\.md is \d.*", CUT_INDEX, block[0])


def record(program: Path, box: Sandbox) -> dict[str, Any]:
    agent = box.case["agent"]
    find_blocks, between = (qwen_blocks, "\n\n") if agent == "qwen" else (opencode_blocks, "\n")
    blocks = list(find_blocks(system_prompt(agent, program, box.cwd, box.env), box))

    def contracted(text: str) -> str:
        return box.contract(text).replace(box.expand("{ROOTSLUG}"), "{ROOTSLUG}")

    return {
        "loaded": [contracted(path.relative_to(box.root).as_posix()) for path, _ in blocks],
        "show": contracted(between.join(text for _, text in blocks).rstrip()),
    }


if __name__ == "__main__":
    record_cases(record)
