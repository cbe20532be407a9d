#!/usr/bin/env python3
"""Fill in each case's "expect" with the marks, sorted, in the skills that OpenCode, Qwen Code or Copilot CLI lists.

record_skills.py AGENTS_FOLDER CASES.json [--all]
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from record_claude import MARK, strings
from record_marks import sent_text
from record_openai import requests, system_prompt
from sandbox import Sandbox, record_cases

PROGRAMS = {
    "copilot": (sent_text, "copilot/node_modules/.bin/copilot"),
    "opencode": (system_prompt, "opencode/node_modules/opencode-*/bin/opencode"),
    "qwen": (system_prompt, "qwen/node_modules/.bin/qwen"),
}


def record(installed: Path, box: Sandbox) -> dict[str, Any]:
    chat, program = PROGRAMS[box.case["agent"]]
    chat(box.case["agent"], next(installed.glob(program)), box.cwd, box.env)
    request = max(requests, key=lambda request: len(request.get("tools") or ()))
    return {"skills": sorted(MARK.findall("\n".join(strings(request["messages"]))))}


if __name__ == "__main__":
    record_cases(record)
