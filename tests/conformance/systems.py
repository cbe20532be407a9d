"""What the tests have to do otherwise on Windows. It is here so that the conformance runners need no other folder."""

import os
import subprocess
import sys

IS_WINE = "WINEPREFIX" in os.environ and sys.platform == "win32"


def base_variables(home):
    """The least that a program needs, with a scratch home."""
    if sys.platform != "win32":
        return {"HOME": str(home), "PATH": os.environ["PATH"]}
    needed = {name: os.environ[name] for name in ("PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP")}
    return {"HOME": str(home), "USERPROFILE": str(home), **needed}


def git(arguments, folder, variables):
    """Its output. Raises if it fails."""
    arguments = list(map(str, arguments))
    if IS_WINE:
        from git_client import output_of

        return output_of(arguments, folder, variables)
    done = subprocess.run(["git", *arguments], cwd=folder, env=variables, check=True, capture_output=True)
    return done.stdout.decode()
