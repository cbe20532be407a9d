"""Set up Windows Python in `.windows`, install memdeck there, and run pytest under Wine. Arguments go to pytest."""

import contextlib
import io
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from importlib.resources import files
from pathlib import Path

from git_server import serving_git, windows_path
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).resolve().parents[2]
PYTHON = CHECKOUT / ".windows/python"
PACKAGES = PYTHON / "Lib/site-packages"
VERSION = "3.12"
SETUP_SECONDS, TEST_SECONDS, ALL_TESTS_SECONDS = 600, 600, 1800
ATTEMPTS = 2  # Only if Wine itself fails. A test that fails is not run again.
TOOLS = {"wine": "Debian's packages wine and wine64", "micromamba": "conda-forge's package manager", "git": "git"}


def run(*command, **options):
    subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, check=True, timeout=SETUP_SECONDS, **options)


def requirements():
    """pip reads markers for the system that it runs on, so they are taken off, and pytest's colorama is named."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    for_tests = [text for text in project["optional-dependencies"]["dev"] if text.startswith(("pytest", "hypothesis"))]
    listed = map(Requirement, [*project["dependencies"], *for_tests, "pytest-timeout>=2.4,<3", "colorama"])
    return [f"{each.name}{each.specifier}" for each in listed]


def install(*arguments):
    platform = ["--platform", "win_amd64", "--python-version", VERSION, "--only-binary=:all:"]
    options = ["--quiet", "--upgrade", "--no-compile", "--no-warn-conflicts", "--target", PACKAGES, *platform]
    run(sys.executable, "-m", "pip", "install", *options, *arguments)


def write_program(name, source, options=""):
    """An `.exe` as pip makes them: a launcher, the interpreter's path, and a script in an archive."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("__main__.py", source)
    launcher = files("pip._vendor.distlib").joinpath("t64.exe").read_bytes()
    interpreter = f'#!"{windows_path(PYTHON / "python.exe")}" {options}\n'.encode()
    (PYTHON / "Scripts" / f"{name}.exe").write_bytes(launcher + interpreter + archive.getvalue())


def set_up():
    done, wanted = PYTHON / "installed", "\n".join([VERSION, *requirements()])
    if not done.exists() or done.read_text() != wanted:
        shutil.rmtree(PYTHON, ignore_errors=True)
        source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        run("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *source, f"python={VERSION}")
        shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # Beside `Lib`, which to Windows is the same name.
        (PYTHON / "DLLs/_wmi.pyd").unlink()  # It calls what Wine 8 lacks, and `platform` does without.
        install(*requirements())
        done.write_text(wanted)
    install("--no-deps", CHECKOUT)
    client = Path(shutil.copy(Path(__file__).with_name("git_client.py"), PACKAGES))
    write_program("memdeck", "from memdeck.__main__ import _main\n_main()")
    write_program("git", client.read_text(), "-I -S")


def run_tests(scratch, arguments):
    """The exit status of pytest; None if Wine itself failed."""
    (scratch / "temp").mkdir()
    variables = {
        "PATH": os.environ["PATH"],
        "HOME": str(scratch),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(scratch / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # No downloads, and no debugger.
        "WINEPATH": windows_path(PYTHON / "Scripts"),
        "TMPDIR": str(scratch / "temp"),
    }
    pytest = ["-m", "pytest", "-q", "-rfEs", "--color=no", "-p", "no:cacheprovider", f"--timeout={TEST_SECONDS}"]
    (scratch / "prefix").mkdir()
    server = subprocess.Popen(["wineserver", "--foreground", "--persistent"], env=variables, stdin=subprocess.DEVNULL)
    try:
        wait_until(lambda: any(scratch.rglob("socket")) or server.poll() is not None, 10)
        run("wine", "winecfg", "-v", "win10", env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with serving_git(PYTHON / "git-server", scratch):
            # Through a pipe, since Python under Wine cannot use every kind of file as its output.
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            command = ["wine", PYTHON / "python.exe", *pytest, *arguments]
            tests = subprocess.Popen(command, cwd=CHECKOUT, env=variables, start_new_session=True, **streams)
            with subprocess.Popen(["cat"], stdin=tests.stdout):
                try:
                    if not wait_until(lambda: (tests.poll(), server.poll()) != (None, None), ALL_TESTS_SECONDS):
                        sys.exit(f"The Windows tests took more than {ALL_TESTS_SECONDS} seconds.")
                    return tests.poll() if server.poll() is None else None
                finally:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(tests.pid, signal.SIGKILL)  # Its workers outlive a server that has crashed.
    finally:
        server.send_signal(signal.SIGINT)  # On this signal it ends the programs of its prefix.
        if not wait_until(lambda: server.poll() is not None, 10):
            server.kill()


def wait_until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


def main():
    for tool, what in TOOLS.items():
        if not shutil.which(tool):
            sys.exit(f"The Windows tests need {tool} on the PATH: install {what}.")
    set_up()
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory(prefix="wine", ignore_cleanup_errors=True) as scratch:
            status = run_tests(Path(scratch), sys.argv[1:] or ["-n", "auto"])
        if status is not None:
            return status
        print("\nWine's own server ended before the tests did.", flush=True)
    return 1


if __name__ == "__main__":
    sys.exit(main())
