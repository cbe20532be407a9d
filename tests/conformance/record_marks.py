#!/usr/bin/env python3
"""Fill in each case's "expect" from what a real Copilot CLI, or Antigravity's SDK, sends to a mock model on loopback.

    npm install --prefix DIR @github/copilot@1.0.102
    record_marks.py DIR/node_modules/.bin/copilot CASES.json [--all]

    VENV/bin/pip install google-antigravity==0.1.22
    record_marks.py VENV/bin/python CASES.json [--all]

Put a MARK-some-name-END wherever text may load. Cases that already have an "expect" are kept, unless --all is given.
"""

from __future__ import annotations

import subprocess
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

from record_claude import MARK, strings
from record_openai import PROMPT, MockModel, requests
from sandbox import Sandbox, record_cases

# The SDK leaves its engine's rules off, and has no option for them. The two names are those in Antigravity's manual.
SDK_CHAT = """
import asyncio, sys
from google import antigravity
from google.antigravity.connections.local import local_openai_connection

strategy = local_openai_connection.LocalOpenAIConnectionStrategy
plain_config = strategy._build_harness_config

def config_with_rules(self):
    config = plain_config(self)
    config.rules_config.filenames[:] = "GEMINI.md", "AGENTS.md"
    return config

async def one_turn(url, prompt):
    async with antigravity.Agent(antigravity.LocalOpenAIAgentConfig(model="mock", base_url=url)) as agent:
        answer = await agent.chat(prompt)
        await answer.text()

strategy._build_harness_config = config_with_rules
asyncio.run(one_turn(*sys.argv[1:]))
"""


def offline(agent: str, program: Path, url: str) -> tuple[list[str], dict[str, str]]:
    """The arguments and variables for one turn with the mock, and for no other connection."""
    if agent == "antigravity":
        return ["-c", SDK_CHAT, url, PROMPT], {}
    model = {"COPILOT_PROVIDER_BASE_URL": url, "COPILOT_PROVIDER_API_KEY": "unused", "COPILOT_MODEL": "mock"}
    cache = str(program.parent.with_name(".cache"))  # It unpacks itself there, which is slow.
    return ["--no-auto-update", "-p", PROMPT], {**model, "COPILOT_OFFLINE": "true", "XDG_CACHE_HOME": cache}


def sent_text(agent: str, program: Path, cwd: Path, env: dict[str, str]) -> str:
    requests.clear()
    with ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        arguments, variables = offline(agent, program, f"http://127.0.0.1:{server.server_port}/v1")
        command, env = [program, *arguments], {"TMPDIR": env["HOME"], **env, **variables}
        try:
            subprocess.run(command, cwd=cwd, env=env, input=b"", capture_output=True, check=True, timeout=300)
        finally:
            server.shutdown()
    return "\n".join(strings(next(request for request in requests if request.get("tools"))["messages"]))


def record(program: Path, box: Sandbox) -> dict[str, Any]:
    return {"marks": MARK.findall(sent_text(box.case["agent"], program, box.cwd, box.env))}


if __name__ == "__main__":
    record_cases(record)
