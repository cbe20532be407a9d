"""Run Linux's git for `git_client.py`, on loopback."""

import contextlib
import marshal
import os
import re
import secrets
import socketserver
import subprocess
import threading
from pathlib import Path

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
            request = bytes.fromhex(self.rfile.readline().decode())
            if token.encode() not in request:
                return
            _, arguments, folder, variables, outcome = marshal.loads(request)
            self.wfile.write(b"\n")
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
            Path(_linux_path(outcome)).write_bytes(marshal.dumps([done.returncode, done.stderr]))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        address_file.touch(0o600)
        address_file.write_bytes(marshal.dumps([server.server_address[1], token, windows_path(scratch)]))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
