#!/usr/bin/env python3
"""Fill in each case's "expect" from a real Gemini CLI. No model is called.

    npm install --prefix DIR --ignore-scripts @google/gemini-cli@0.72.0
    record_gemini.py DIR/node_modules/@google/gemini-cli/bundle CASES.json [--all]

A load case asks the whole CLI, over ACP, for `/memory list` and `/memory show`.
An inbox case calls the function behind the inbox dialog's button.
Cases that already have an "expect" are kept, unless --all is given.
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

from sandbox import Sandbox, record_cases

OFFLINE = {
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "tools": {"useRipgrep": False},
}
PRESS_BUTTON = """
const [module, action, id, to] = process.argv.slice(1);
const core = await import(module);
const storage = new core.Storage(process.cwd());
await storage.initialize();
const config = {storage, isTrustedFolder: () => true};
const [top, second, ...rest] = id.split('/');
const apply = action === 'apply';
const result = await (top === '.inbox'
  ? (apply ? core.applyInboxMemoryPatch : core.dismissInboxMemoryPatch)(config, second, rest.join('/'))
  : second.endsWith('.patch')
    ? (apply ? core.applyInboxPatch : core.dismissInboxPatch)(config, second)
    : (apply ? core.moveInboxSkill : core.dismissInboxSkill)(config, second, to));
process.stdout.write('\\n' + JSON.stringify(result) + '\\n', () => process.exit(0));
"""


def offline_env(box: Sandbox) -> dict[str, str]:
    # Into the case's own user settings, as Gemini CLI skips system settings that are not root's alone.
    settings = Path(box.env.get("GEMINI_CLI_HOME", box.env["HOME"]), ".gemini/settings.json")
    settings.parent.mkdir(parents=True, exist_ok=True)
    own = settings.read_text() if settings.exists() else "{}"
    rest = own[own.index("{") + 1 :]
    settings.write_text(json.dumps(OFFLINE)[:-1] + ("" if rest.strip() == "}" else ",") + rest)
    return box.env | {
        "GEMINI_API_KEY": "unused",
        "GOOGLE_GEMINI_BASE_URL": "http://127.0.0.1:9",
        "GEMINI_CLI_NO_RELAUNCH": "1",
    }


def call(cli: subprocess.Popen[str], method: str, params: dict[str, Any]) -> tuple[Any, str]:
    """One JSON-RPC request: its result, and the text streamed before it."""
    assert cli.stdin and cli.stdout
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=cli.stdin, flush=True)
    text = ""
    for line in cli.stdout:
        if not line.startswith("{"):
            continue
        message = json.loads(line)
        update = message.get("params", {}).get("update", {})
        if update.get("sessionUpdate") == "agent_message_chunk":
            text += update["content"]["text"]
        elif "error" in message:
            raise RuntimeError(message["error"])
        elif "result" in message:
            return message["result"], text
    raise RuntimeError(f"Gemini CLI ended during {method}")


def record_load(bundle: Path, box: Sandbox) -> dict[str, Any]:
    cli = subprocess.Popen(
        ["node", str(bundle / "gemini.js"), "--acp"],
        cwd=box.cwd,
        env=offline_env(box),
        text=True,
        start_new_session=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    try:
        call(cli, "initialize", {"protocolVersion": 1, "clientCapabilities": {}})
        session, _ = call(cli, "session/new", {"cwd": str(box.cwd.resolve()), "mcpServers": []})
        listed, shown = (
            call(
                cli, "session/prompt", {"sessionId": session["sessionId"], "prompt": [{"type": "text", "text": text}]}
            )[1]
            for text in ("/memory list", "/memory show")
        )
    finally:
        os.killpg(cli.pid, signal.SIGKILL)
        cli.wait()
    body = shown.partition("\n\n---\n")[2].removesuffix("\n---")
    paths = [str(Path(line).relative_to(box.root)) for line in listed.splitlines()[2:]]
    return {"loaded": paths, "show": box.contract(body)}


def record_inbox(bundle: Path, box: Sandbox) -> dict[str, Any]:
    module = next(path for path in bundle.glob("dist-*.js") if "applyInboxMemoryPatch" in path.read_text())
    _, action, item, *options = box.case["run"]
    env = offline_env(box)
    before = box.snapshot()
    output = subprocess.run(
        ["node", "--input-type=module", "-e", PRESS_BUTTON, module.as_uri(), action, item, *options[1:]],
        cwd=box.cwd,
        env=env,
        text=True,
        capture_output=True,
        check=True,
    ).stdout
    result = json.loads(output.splitlines()[-1])
    changed = {
        name: None if content is None else box.contract(content.decode())
        for name, content in box.changes_since(before).items()
        if not name.endswith((".project_root", "projects.json"))
    }
    return {"ok": result["success"], "changed": changed, "gemini_says": box.contract(result["message"])}


def record(bundle: Path, box: Sandbox) -> dict[str, Any]:
    return (record_inbox if "run" in box.case else record_load)(bundle.resolve(), box)


if __name__ == "__main__":
    record_cases(record)
