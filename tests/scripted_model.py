"""A model on loopback that takes its turns from a list, in each provider's wire format."""

import contextlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from record_claude import REPLY

SILENCE = object()


def anthropic(turn, identifier):
    start, opening, piece, closing, end, stop = REPLY
    start = start | {"message": start["message"] | {"id": identifier}}
    if isinstance(turn, str):
        return [start, opening, piece | {"delta": {"type": "text_delta", "text": turn}}, closing, end, stop]
    opening = opening | {"content_block": {"type": "tool_use", "id": identifier, "name": turn[0], "input": {}}}
    piece = piece | {"delta": {"type": "input_json_delta", "partial_json": json.dumps(turn[1])}}
    return [start, opening, piece, closing, end | {"delta": {"stop_reason": "tool_use"}}, stop]


def google(turn, identifier):
    part = {"text": turn} if isinstance(turn, str) else {"functionCall": {"name": turn[0], "args": turn[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 7, "candidatesTokenCount": 3}}]


def openai(turn, identifier):
    if isinstance(turn, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
    elif isinstance(turn[1], str):
        item = {"type": "custom_tool_call", "call_id": identifier, "name": turn[0], "input": turn[1]}
    else:
        item = {"type": "function_call", "call_id": identifier, "name": turn[0], "arguments": json.dumps(turn[1])}
    response = {"id": identifier, "usage": {"input_tokens": 7, "output_tokens": 3, "total_tokens": 10}}
    return [{"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": response}]


FORMATS = {r"/messages(\?|$)": anthropic, "enerateContent": google, "/responses$": openai}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.other_paths.append(self.path)
        self.protocol_version = "HTTP/1.1"
        self.respond(426 if self.headers["Upgrade"] else 404, "{}")  # Codex CLI then does without a WebSocket.

    do_HEAD = do_GET

    def do_POST(self):
        model, body = self.server, self.rfile.read(int(self.headers["Content-Length"] or 0)).decode(errors="replace")
        events = next((events for pattern, events in FORMATS.items() if re.search(pattern, self.path)), None)
        if not events:
            return self.do_GET()
        model.requests.append(f"{self.path}\n{self.headers}\n{body}")
        turn = model.turns[0] if model.turns else "Done."
        if turn is SILENCE:
            return self.rfile.read()  # Until the agent hangs up.
        if isinstance(turn, int):
            return self.respond(turn, json.dumps({"error": {"code": turn, "message": "Scripted."}}))
        del model.turns[:1]
        stream = ""
        for event in events(turn, f"id_{len(model.requests)}"):
            stream += f"event: {event['type']}\n" if "type" in event else ""
            stream += f"data: {json.dumps(event)}\n\n"
        return self.respond(200, stream, "text/event-stream")

    def respond(self, status, text, kind="application/json"):
        self.send_response(status)
        for header in (("Content-Type", kind), ("Content-Length", len(text)), ("Connection", "close")):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def scripted_model():
    """Set its `turns`: a text, a tool with its arguments, SILENCE, or an HTTP status, which it then gives for ever."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as model:
        model.turns, model.requests, model.other_paths = [], [], []
        model.address = f"http://127.0.0.1:{model.server_port}"
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield model
        model.shutdown()
