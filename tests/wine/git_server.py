"""Run Linux's git for `git_client.py`, on loopback."""

import contextlib
import json
import os
import re
import secrets
import socketserver
import subprocess
import threading

_FOR_GIT = re.compile("GIT_|LC_|XDG_|HOME$")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def _linux_path(text):
    return text[2:].replace("\\", "/") if re.match(r"[Zz]:[\\/]", text) else text


@contextlib.contextmanager
def serving_git(address_file, scratch):
    token = secrets.token_hex()

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            given, arguments, folder, variables = json.loads(self.rfile.readline())
            if given != token:
                return
            outcome = scratch / f"git-{secrets.token_hex(8)}.json"
            self.wfile.write(json.dumps(windows_path(outcome)).encode() + b"\n")
            kept = {name: _linux_path(text) for name, text in variables.items() if _FOR_GIT.match(name)}
            done = subprocess.run(
                ["git", *map(_linux_path, arguments)],
                cwd=_linux_path(folder),
                env={"PATH": os.environ["PATH"], "HOME": str(scratch), **kept},
                stdin=self.connection,
                stdout=self.connection,
                stderr=subprocess.PIPE,
                timeout=300,
            )
            outcome.write_text(json.dumps([done.returncode, done.stderr.decode(errors="replace")]))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        address_file.touch(0o600)
        address_file.write_text(json.dumps([server.server_address[1], token]))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
