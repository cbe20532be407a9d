"""Transcripts in the agents' formats, with only the fields that memdeck reads. A chat also makes its writes."""

import itertools
import json
import time
from datetime import UTC, datetime

from world import read, write

_numbers = itertools.count()


class Chat:
    def __init__(self, world, path, identifier, days_ago):
        self.world, self.path, self.id = world, path, identifier
        self._time = time.time() - days_ago * 86400

    def stamp(self):
        self._time += 0.001
        return datetime.fromtimestamp(self._time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def append(self, row):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with open(self.path, "ab") as file:
            file.write(row if isinstance(row, bytes) else json.dumps(row, separators=(",", ":")).encode() + b"\n")
        return self

    def adds(self, path, line):
        old = read(path) if path.exists() else ""
        return self.writes(path, f"{old}{line}\n")

    def writes(self, path, new):
        old = read(path) if path.exists() else ""
        return self._wrote(write(path, new), old, new)


class GeminiChat(Chat):
    def __init__(self, world, identifier="aaaaaaaa-1", days_ago=1, name=""):
        path = world.memory.parent / "chats" / (name or f"session-2026-01-01T00-00-{identifier[:8]}.jsonl")
        super().__init__(world, path, identifier, days_ago)
        self.append({"sessionId": identifier, "startTime": self.stamp()})

    def message(self, kind, **fields):
        return self.append({"id": f"m{next(_numbers)}", "timestamp": self.stamp(), "type": kind, **fields})

    def says(self, text):
        return self.message("user", content=[{"text": text}])

    def calls(self, name, arguments, output="", **fields):
        call = {"id": f"c{next(_numbers)}", "name": name, "args": arguments, "status": "success"}
        result = [{"functionResponse": {"response": {"output": output}}}]
        return self.message(
            "gemini", content="", toolCalls=[{**call, "timestamp": self.stamp(), "result": result, **fields}]
        )

    def reads(self, path):
        return self.calls("read_file", {"file_path": str(path)})

    def _wrote(self, path, old, new):
        return self.calls(
            "write_file", {}, resultDisplay={"filePath": str(path), "originalContent": old, "newContent": new}
        )


class ClaudeChat(Chat):
    def __init__(self, world, identifier="bbbbbbbb-1", days_ago=1):
        super().__init__(world, world.claude_memory.parent / f"{identifier}.jsonl", identifier, days_ago)
        self.last = None

    def row(self, kind, **fields):
        parent, self.last = self.last, f"u{next(_numbers)}-"
        shared = {"parentUuid": parent, "uuid": self.last, "timestamp": self.stamp(), "cwd": str(self.world.project)}
        return self.append({**shared, "sessionId": self.id, "type": kind, **fields})

    def says(self, text):
        return self.row("user", message={"content": text})

    def runs(self, command):
        self.call = f"toolu_{next(_numbers)}"
        part = {"type": "tool_use", "id": self.call, "name": "Bash", "input": {"command": command}}
        return self.row("assistant", message={"content": [part]})

    def returns(self, is_error=False):
        return self.row(
            "user", message={"content": [{"type": "tool_result", "tool_use_id": self.call, "is_error": is_error}]}
        )

    def _wrote(self, path, old, new):
        lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
        return self.row("user", toolUseResult={"filePath": str(path), "structuredPatch": [{"lines": lines}]})
