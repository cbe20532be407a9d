"""A stdio MCP server with no tools. Told that its tools changed, Gemini CLI reloads its memory."""

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from ...._system.streams import wait_for_input
from ...._text.structured import lookup, string
from ...parts import BridgeLine, StartupScan

_POLL_SECONDS = 0.4
_PROTOCOLS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
# Gemini CLI reports "MCP issues" for a server that lists nothing. A tool would cost the model tokens.
_RESOURCE = {"uri": "memdeck://bridge", "name": "memdeck bridge", "mimeType": "text/plain"}
_ABOUT = "memdeck's bridge has no tools. It makes Gemini CLI reload its memory when that changes."
_FIXED_RESULTS: dict[str, dict[str, Any]] = {
    "ping": {},
    "resources/list": {"resources": [_RESOURCE]},
    "resources/templates/list": {"resourceTemplates": []},
    "resources/read": {"contents": [{"uri": _RESOURCE["uri"], "mimeType": "text/plain", "text": _ABOUT}]},
}
_PARSE_ERROR, _METHOD_NOT_FOUND, _NO_SUCH_RESOURCE = -32700, -32601, -32002


def serve(scan: StartupScan, line: BridgeLine) -> None:
    _Server(scan, line).serve()


class _Server:
    def __init__(self, scan: StartupScan, line: BridgeLine) -> None:
        self._scan = scan
        self._line = line
        self._request: Path | None = None
        self._is_initialized = False
        self._is_answer_due = False
        self._loaded, self._disk = self._scan()

    def serve(self) -> None:
        """Until its input closes."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):  # Without a state folder it cannot be asked, but still follows the disk.
                self._request = stack.enter_context(self._line.registered())
            unread = b""
            while True:
                if wait_for_input(_POLL_SECONDS):
                    chunk = os.read(sys.stdin.fileno(), 1 << 16)
                    *lines, unread = (unread + (chunk or b"\n")).split(b"\n")
                    for line in filter(bytes.strip, lines):
                        self._receive(line)
                    if not chunk:
                        return
                if self._is_initialized:
                    self._poll()

    def _poll(self) -> None:
        is_asked = not self._is_answer_due and self._request is not None and self._request.exists()
        before = self._loaded
        if self._disk.has_changed():
            self._loaded, self._disk = self._scan()
        if is_asked or self._loaded != before:
            self._is_answer_due |= is_asked
            _send(method="notifications/tools/list_changed")

    def _receive(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            _send(id=None, error={"code": _PARSE_ERROR, "message": "Not JSON"})
            return
        method = string(lookup(message, "method"))
        self._is_initialized |= method in ("notifications/initialized", "tools/list")
        if not method or "id" not in message:
            return
        result = self._result(method, message)
        if result is None:
            _send(id=message["id"], error={"code": _METHOD_NOT_FOUND, "message": "Method not found"})
        elif method == "resources/read" and lookup(message, "params", "uri") != _RESOURCE["uri"]:
            _send(id=message["id"], error={"code": _NO_SUCH_RESOURCE, "message": "Resource not found"})
        else:
            _send(id=message["id"], result=result)

    def _result(self, method: str, message: object) -> dict[str, Any] | None:
        if method == "initialize":
            asked = lookup(message, "params", "protocolVersion")
            return {
                "protocolVersion": asked if asked in _PROTOCOLS else _PROTOCOLS[0],
                "capabilities": {"tools": {"listChanged": True}, "resources": {}},
                "serverInfo": {"name": "memdeck", "version": "1"},
            }
        if method == "tools/list":
            # This request is all that the bridge sees of a reload.
            if self._is_answer_due and self._request:
                self._line.acknowledge(self._request)
            self._is_answer_due = False
            return {"tools": []}
        return _FIXED_RESULTS.get(method)


def _send(**fields: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **fields}), flush=True)
