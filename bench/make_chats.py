"""Write transcripts of a given size into a home from `make_home.py`, half Gemini CLI's and half Claude Code's.

Each chat saves one fact. Half of the rest is a chat recorded from the real agent, with its Markdown files renamed to
source files. The other half is reads and edits of longer source code, of which one in ten names a Markdown file.
"""

import json
import re
from pathlib import Path

from make_home import facts

FILES = 250
FACT = "Quokka is the staging host."
RECORDINGS = Path(__file__).parents[1] / "tests/conformance/recordings/transcripts.json"
STAMP = "2026-01-01T00:00:00.000Z"


def gemini_rows(session, project):
    def message(number, kind, **fields):
        return {"id": f"m{number}", "timestamp": STAMP, "type": kind, **fields}

    def step(number, path, old, new):
        result = [{"functionResponse": {"response": {"output": old}}}]
        call = {"id": f"c{number}", "name": "replace", "args": {"file_path": path}, "timestamp": STAMP}
        done = {**call, "status": "success", "result": result}
        done["resultDisplay"] = {"filePath": path, "originalContent": old, "newContent": new}
        return [
            message(number, "user", content=[{"text": f"Change {path}."}]),
            message(number, "gemini", content="", toolCalls=[{**call, "status": "scheduled"}]),
            message(number, "gemini", content="", toolCalls=[done]),
            message(number, "user", content=result),
            {"$set": {"lastUpdated": STAMP}},
        ]

    return [{"sessionId": session, "startTime": STAMP}], step


def claude_rows(session, project):
    def step(number, path, old, new):
        patch = [{"lines": [f"+{line}" for line in new.removeprefix(old).splitlines()]}]
        edit = {"type": "tool_use", "id": f"toolu_{number}", "name": "Edit", "input": {"file_path": path}}
        rows = [
            {"type": "user", "message": {"content": f"Change {path}."}},
            {"type": "user", "toolUseResult": {"file": {"filePath": path, "content": old}}},
            {"type": "assistant", "message": {"content": [edit]}},
            {"type": "user", "toolUseResult": {"filePath": path, "originalFile": old, "structuredPatch": patch}},
        ]
        shared = {"timestamp": STAMP, "sessionId": session, "cwd": str(project)}
        return [
            {"parentUuid": f"{session}-{at - 1}", "uuid": f"{session}-{at}", **shared, **row}
            for at, row in enumerate(rows, number * len(rows))
        ]

    return [], step


def recorded_chats():
    """The longest of each agent."""
    cases = json.loads(RECORDINGS.read_text("utf-8"))
    return [max(case["files"].values(), key=len).replace(".md", ".ts") for case in cases]


def write_chats(home: Path, project: Path, megabytes: int) -> None:
    sources = ["".join(f'    log("{line.strip()}");\n' for line in facts(size)) for size in range(5, 55, 5)]
    sources[3] += "// See README.md\n"
    folders = home / ".gemini/tmp/app/chats", home / ".claude/projects" / re.sub(r"\W|_", "-", str(project))
    memory = home / ".gemini/GEMINI.md"
    recorded = recorded_chats()
    for number in range(FILES):
        session, folder = f"session-{number:08}", folders[number % 2]
        rows, step = (gemini_rows, claude_rows)[number % 2](session, project)
        fact = f"- {FACT}\n" if number == 0 else facts(1)[0]
        rows += step(0, str(memory), "", fact)
        folder.mkdir(parents=True, exist_ok=True)
        with open(folder / f"{session}.jsonl", "w", encoding="utf-8") as file, open(memory, "a") as saved:
            saved.write(fact)
            turn = 0
            while file.tell() < megabytes * 1e6 / FILES / 2:
                file.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
                turn += 1
                source = sources[turn % len(sources)]
                rows = step(turn, f"{project}/src/{turn}.ts", source, f"{source}done();\n")
            while file.tell() < megabytes * 1e6 / FILES:
                file.write(recorded[number % 2])
