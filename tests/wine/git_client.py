"""`git.exe` under Wine, where git for Windows is not to be had: `git_server.py` runs Linux's git in its place.

Each import from a file costs Wine milliseconds, and this starts for every call, so it uses built-in modules.
It has one thread, since Wine 8's server hangs or crashes when two use one socket.
"""

import _socket
import _winapi
import marshal
import msvcrt
import os
import sys


def _load(path):
    with open(path, "rb") as file:
        return marshal.load(file)


def _run(arguments, folder, variables, write, read):
    """`read` gives the input that has come so far, and None at its end. Returns the exit status and the error text."""
    port, token, scratch = _load(os.path.join(sys.prefix, "git-server"))
    outcome = os.path.join(scratch, f"git-{os.urandom(8).hex()}")
    request = marshal.dumps([token, arguments, str(folder), dict(variables), outcome])
    connection = _socket.socket()
    connection.connect(("127.0.0.1", port))
    connection.sendall(request.hex().encode() + b"\n")
    connection.recv(1)  # The request has been read, so all that follows goes to git.
    _converse(connection, write, read)
    while data := connection.recv(1 << 16):
        write(data)
    connection.close()
    return _load(outcome)


def _converse(connection, write, read):
    """Until the input or the output ends."""
    connection.settimeout(0.005)
    while (given := read()) is not None:
        if given:
            connection.sendall(given)
        try:
            if not (data := connection.recv(1 << 16)):
                return
        except TimeoutError:
            continue
        write(data)
    connection.settimeout(None)
    connection.shutdown(_socket.SHUT_WR)


def output_of(arguments, folder, variables):
    output = bytearray()
    status, said = _run(arguments, folder, variables, output.extend, lambda: None)
    assert status == 0, said
    return output.decode()


def _write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.flush()


def _read():
    try:
        waiting = _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0))[0]
    except OSError:  # It has ended, or is not a pipe.
        return None
    return os.read(0, waiting) if waiting else b""


if __name__ == "__main__":
    status, said = _run(sys.argv[1:], os.getcwd(), os.environ, _write, _read)
    os.write(2, said)
    sys.exit(status)
