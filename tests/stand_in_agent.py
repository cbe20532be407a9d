"""A program that goes by an agent's name, and plays a script in that agent's own events.

    agent = StandIn(world, "claude", says({"verdicts": []}), fails(429))
    ...
    agent.runs[0]["stdin"]

Each run plays the next step, and the last step repeats. Run as a script, this file is the program.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

NAMES = ("claude", "gemini", "codex")
TOKENS = (1000, 200)  # In and out, for each run that answers.
COST = 0.25  # Only Claude Code tells one.
READ_FAILURE = "bwrap: execvp codex: No such file or directory"


def says(answer, reads=1, failed_reads=0):
    """`answer` is JSON as a dict, or prose."""
    return {"answer": answer, "reads": reads, "failed_reads": failed_reads}


def computes(source, reads=1):
    """`source` defines `answer(prompt)`, and may use `json` and `re`. It runs in the project, while memdeck waits."""
    return {"source": source, "reads": reads}


def fails(http_status):
    return {"http_status": http_status}


def hangs(reads=1, is_stubborn=False):
    """Until it is killed, with a child in a session of its own. A stubborn one ignores SIGTERM."""
    return {"hangs": True, "reads": reads, "is_stubborn": is_stubborn}


UNKNOWN_OPTION, OUT_OF_TURNS, CRASHES = {"unknown_option": True}, {"out_of_turns": True}, {"crashes": True, "reads": 1}


class StandIn:
    def __init__(self, world, name, *steps, version="99.0.0", folder=None):
        """Puts the program first on the world's PATH."""
        self.folder = folder or world.root / f"bin-{name}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self._script = self.folder / "script.json"
        self._script.write_text(json.dumps({"name": name, "steps": steps, "version": version}))
        words = f'"{sys.executable}" -I -S "{Path(__file__)}" "{self._script}"'
        if sys.platform == "win32":
            (self.folder / f"{name}.cmd").write_text(f"@{words} %*\n")
        else:
            (self.folder / name).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
            (self.folder / name).chmod(0o755)
        world.variables["PATH"] = f"{self.folder}{os.pathsep}{world.variables['PATH']}"

    @property
    def runs(self):
        """Of each: `argv`, `env`, `cwd`, `stdin`, `pids`, `time`, and the `files` of its private folder, `own`."""
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("run-*.json"))]

    def wait_for_run(self, number=1):
        while len(self.runs) < number:
            time.sleep(0.02)
        return self.runs[number - 1]


class Claude:
    unknown_option = "error: unknown option '--restricted'", 1

    def read(self, number, failure):
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": "Read", "input": {"file_path": "a.py"}}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": failure or "1\tPORT = 1"}
        emit(type="assistant", message={"content": [call]})
        emit(type="user", message={"content": [result | ({"is_error": True} if failure else {})]})

    def answer(self, text, value):
        usage = {"input_tokens": TOKENS[0] - 600, "cache_read_input_tokens": 600, "output_tokens": TOKENS[1]}
        checked = {} if value is None else {"structured_output": value}
        emit(type="result", subtype="success", is_error=False, result=text, usage=usage, total_cost_usd=COST, **checked)

    def fail(self, http):
        emit(type="result", subtype="success", is_error=True, api_error_status=http, result=f"API Error: {http}")
        return 1

    def run_out_of_turns(self):
        emit(type="result", subtype="error_max_turns", is_error=True, errors=["Reached maximum number of turns"])
        return 1


class Gemini:
    unknown_option = (
        "Unknown arguments: output-format\nUsage: gemini [options]\n\nOptions:\n  -d\n  -m",
        1,
    )

    def read(self, number, failure):
        outcome = {"status": "error", "error": {"message": failure}} if failure else {"status": "success"}
        emit(type="message", role="assistant", content="Let me look.", delta=True)
        emit(type="tool_use", tool_name="read_file", tool_id=f"read_{number}", parameters={"file_path": "a.py"})
        emit(type="tool_result", tool_id=f"read_{number}", **outcome)

    def answer(self, text, value):
        text = text if value is None else f"```json\n{text}\n```"
        for piece in (text[:9], text[9:]):
            emit(type="message", role="assistant", content=piece, delta=True)
        emit(type="result", status="success", stats={"input_tokens": TOKENS[0], "output_tokens": TOKENS[1]})

    def fail(self, http):
        emit(type="result", status="error", error={"type": "unknown", "message": "[API Error: scripted failure]"})
        return http

    def run_out_of_turns(self):
        emit(type="result", status="error", error={"type": "FatalTurnLimitedError", "message": "Reached max turns"})
        return 53


class Codex:
    unknown_option = "error: unexpected argument '--ignore-rules' found\n\nUsage: codex exec [OPTIONS] [PROMPT]", 2

    def read(self, number, failure):
        outcome = {"aggregated_output": failure or "PORT = 1", "exit_code": int(bool(failure))}
        emit(type="item.completed", item={"id": f"item_{number}", "type": "command_execution", **outcome})

    def answer(self, text, value):
        emit(type="error", message="Reconnecting... 1/5")
        emit(type="item.completed", item={"id": "item_last", "type": "agent_message", "text": text})
        emit(type="turn.completed", usage={"input_tokens": TOKENS[0], "output_tokens": TOKENS[1]})

    def fail(self, http):
        messages = {
            429: "exceeded retry limit, last status: 429 Too Many Requests",
            500: "We’re currently experiencing high demand, which may cause temporary errors.",
        }
        emit(type="turn.failed", error={"message": messages.get(http, f"unexpected status {http}: scripted failure")})
        return 1


def emit(**event):
    print(json.dumps(event), flush=True)


def record(path, prompt, arguments, pids):
    own = Path(os.environ["TMPDIR"]).parent
    paths = (path for path in own.rglob("*") if path.is_file() and not path.is_symlink())
    files = {path.relative_to(own).as_posix(): path.read_text("utf-8") for path in paths}
    run = {"argv": arguments, "env": dict(os.environ), "cwd": os.getcwd(), "stdin": prompt, "pids": pids}
    path.with_suffix(".new").write_text(json.dumps(run | {"own": str(own), "files": files, "time": time.time()}))
    path.with_suffix(".new").replace(path)


def play(script_file, arguments):
    script = json.loads(script_file.read_text())
    if arguments == ["--version"]:
        return print(script["version"])
    agent = {"claude": Claude, "gemini": Gemini, "codex": Codex}[script["name"]]()
    earlier = len(list(script_file.parent.glob("run-*.json")))
    step = script["steps"][min(earlier, len(script["steps"]) - 1)]
    prompt, pids = sys.stdin.buffer.read().decode(), [os.getpid()]
    if step.get("is_stubborn"):
        import signal

        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if "hangs" in step:
        sleeping = [sys.executable, "-I", "-S", "-c", "import time; time.sleep(300)"]
        pids.append(subprocess.Popen(sleeping, start_new_session=True).pid)
    record(script_file.with_name(f"run-{earlier:04}.json"), prompt, arguments, pids)
    for number, failure in enumerate([""] * step.get("reads", 0) + [READ_FAILURE] * step.get("failed_reads", 0)):
        agent.read(number, failure)
    if "hangs" in step:
        time.sleep(300)
    if "crashes" in step:
        sys.exit("TypeError: undefined is not a function\n    at main (cli.js:1:1)")
    if "unknown_option" in step:
        print(agent.unknown_option[0], file=sys.stderr)
        return agent.unknown_option[1]
    if "out_of_turns" in step:
        return agent.run_out_of_turns()
    if "http_status" in step:
        return agent.fail(step["http_status"])
    answer = step.get("answer")
    if "source" in step:
        exec(f"import json, re\n{step['source']}", names := {})
        answer = names["answer"](prompt)
    return agent.answer(answer, None) if isinstance(answer, str) else agent.answer(json.dumps(answer), answer)


if __name__ == "__main__":
    sys.exit(play(Path(sys.argv[1]), sys.argv[2:]))
