"""`git.exe` under Wine, where git for Windows is not to be had: `git_server.py` runs Linux's git in its place.

Each import from a file costs Wine milliseconds, and this starts for every call, so it uses built-in modules.
"""

import _socket
import _thread
import marshal
import os
import sys


def _load(path):
    with open(path, "rb") as file:
        return marshal.load(file)


def _run(arguments, folder, variables, write, give_input):
    """Returns the exit status and the error text, which the server leaves in a file."""
    port, token, scratch = _load(os.path.join(sys.prefix, "git-server"))
    outcome = os.path.join(scratch, f"git-{os.urandom(8).hex()}")
    request = marshal.dumps([token, arguments, str(folder), dict(variables), outcome])
    connection = _socket.socket()
    connection.connect(("127.0.0.1", port))
    connection.sendall(request.hex().encode() + b"\n")
    connection.recv(1)  # The request has been read, so all that follows goes to git.
    give_input(connection)
    while data := connection.recv(1 << 16):
        write(data)
    connection.close()
    return _load(outcome)


def output_of(arguments, folder, variables):
    output = bytearray()
    status, said = _run(arguments, folder, variables, output.extend, lambda socket: socket.shutdown(_socket.SHUT_WR))
    assert status == 0, said
    return output.decode()


def main():
    def write(data):
        sys.stdout.buffer.write(data)
        sys.stdout.flush()

    def pass_on(connection):
        try:
            while data := os.read(0, 1 << 16):
                connection.sendall(data)
            connection.shutdown(_socket.SHUT_WR)
        except OSError:  # git has ended.
            return

    def give_input(connection):
        _thread.start_new_thread(pass_on, (connection,))

    status, said = _run(sys.argv[1:], os.getcwd(), os.environ, write, give_input)
    os.write(2, said)
    os._exit(status)  # The thread may still be waiting for input.


if __name__ == "__main__":
    main()
