"""What the tests have to do otherwise on Windows. It is here so that the conformance runners need no other folder."""

import contextlib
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


def run_memdeck(program, arguments, folder, variables):
    """Under Wine in this process, since starting one takes a second or two there."""
    variables = {"TMPDIR": variables["HOME"], **variables}  # `traces` looks there.
    if not IS_WINE:
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 120}
        return subprocess.run([program, *arguments], cwd=folder, env=variables, **options)
    from click.testing import CliRunner

    from memdeck._cli.main import main

    with contextlib.chdir(folder):
        env = {**dict.fromkeys(os.environ), **variables}
        result = CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout_bytes, result.stderr_bytes)


def git(arguments, folder, variables):
    """Its output. Raises if it fails."""
    arguments = list(map(str, arguments))
    if IS_WINE:
        from git_client import output_of

        return output_of(arguments, folder, variables)
    done = subprocess.run(["git", *arguments], cwd=folder, env=variables, check=True, capture_output=True)
    return done.stdout.decode()
