"""`git.exe` under Wine, where git for Windows is not to be had: `git_server.py` runs Linux's git in its place."""

import io
import json
import os
import socket
import sys
import threading
from pathlib import Path

ADDRESS = Path(sys.prefix, "git-server.json")


def _run(arguments, folder, variables, output, give_input):
    """Returns the exit status and the error text, which the server leaves in a file."""
    port, token = json.loads(ADDRESS.read_text())
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(json.dumps([token, arguments, str(folder), dict(variables)]).encode() + b"\n")
        with connection.makefile("rb") as reply:
            outcome = Path(json.loads(reply.readline()))
            give_input(connection)
            while data := reply.read1():
                output.write(data)
                output.flush()
    status, said = json.loads(outcome.read_text())
    outcome.unlink()
    return status, said


def output_of(arguments, folder, variables):
    output = io.BytesIO()
    status, said = _run(arguments, folder, variables, output, lambda connection: connection.shutdown(socket.SHUT_WR))
    assert status == 0, said
    return output.getvalue().decode()


def main():
    def pass_on(connection):
        while data := os.read(0, 1 << 16):
            connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)

    def give_input(connection):
        threading.Thread(target=pass_on, args=[connection], daemon=True).start()

    status, said = _run(sys.argv[1:], os.getcwd(), os.environ, sys.stdout.buffer, give_input)
    os.write(2, said.encode())
    os._exit(status)  # The thread may still be waiting for input.
