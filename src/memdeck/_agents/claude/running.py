"""When a running Claude Code last read its memory."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from ..._system.paths import path_key
from ..._text.structured import json_object, string
from ..parts import Process, Running

_TAIL_BYTES = 256 * 1024
_REREADING = ("/clear", "/compact")


class RunningClaude(Running):
    def __init__(self, prompts: Path, project: Path) -> None:
        super().__init__("Claude Code has no reload command: `/clear` or `/compact` reads memory again.")
        self._prompts = prompts
        self._project = project

    def started_afresh(self, process: Process) -> float:
        times = self._times_cleared() if process.is_alone else ()
        return max([process.started, *times])

    def _times_cleared(self) -> Iterator[float]:
        for line in self._last_prompts():
            with contextlib.suppress(ValueError, KeyError, TypeError):
                entry = json_object(line)
                is_here = path_key(entry["project"]) == path_key(self._project)
                if is_here and string(entry["display"]).split(" ")[0] in _REREADING:
                    yield entry["timestamp"] / 1000

    def _last_prompts(self) -> list[str]:
        if not self._prompts.is_file():
            return []
        try:
            with open(self._prompts, "rb") as file:
                file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
                return file.read().decode(errors="replace").split("\n")
        except OSError:
            return []
