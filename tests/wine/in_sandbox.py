"""Run pytest under Wine, in the sandbox of `run_in_wine.py`. Arguments: Windows Python's folder, then pytest's."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from git_server import serving_git, windows_path

WINE_FAILED = 99
PYTEST = ["-m", "pytest", "-q", "-rfEs", "--color=no", "-p", "no:cacheprovider", "-n", "auto"]
PYTEST += ["--timeout=600", "-o", "faulthandler_timeout=590"]  # The second shows where a test hangs.


def start_server(variables):
    """Should it crash, its programs would wait for ever."""

    def end_with(server):
        print(f"\nWine's own server ended with status {server.wait()}.", flush=True)
        os._exit(WINE_FAILED)

    server = subprocess.Popen(["wineserver", "--foreground", "--persistent"], env=variables)
    threading.Thread(target=end_with, args=[server], daemon=True).start()
    while not any(Path("/tmp").glob("*/server-*/socket")):
        time.sleep(0.05)


def main(python, arguments):
    scratch = Path(tempfile.mkdtemp(prefix="wine", dir="/tmp"))
    variables = {
        "PATH": os.environ["PATH"],
        "HOME": str(scratch),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(scratch / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # No downloads, and no debugger.
        "WINEPATH": windows_path(python / "Scripts"),
        "TMPDIR": "/tmp",  # On drive Z:, where Linux's git can follow.
    }
    (scratch / "prefix").mkdir()
    start_server(variables)
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=variables, stderr=subprocess.DEVNULL, check=True)
    with serving_git(python / "git-server", scratch):
        # Through a pipe, since Python under Wine cannot use every kind of file as its output.
        command = ["wine", python / "python.exe", *PYTEST, *arguments]
        tests = subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        while output := tests.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
        return tests.wait()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
