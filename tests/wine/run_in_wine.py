"""Set up Windows Python in `.windows`, install memdeck there, and run pytest under Wine. Arguments go to pytest."""

import io
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.resources import files
from pathlib import Path

from git_server import windows_path
from in_sandbox import WINE_FAILED
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).resolve().parents[2]
PYTHON = CHECKOUT / ".windows/python"
PACKAGES = PYTHON / "Lib/site-packages"
VERSION = "3.12"
SETUP_SECONDS, TEST_SECONDS = 600, 5400
ATTEMPTS = 2  # Only if Wine itself fails. A test that fails is not run again.
# A heap at a random address now and then lies where Windows has a fixed page, and one start in 5,000 fails.
FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"]
TOOLS = {
    "wine": "Debian's packages wine and wine64",
    "bwrap": "Debian's package bubblewrap",
    "micromamba": "conda-forge's package manager",
    "git": "git",
    "setarch": "Debian's package util-linux",
}


def run(*command, **options):
    subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, check=True, timeout=SETUP_SECONDS, **options)


def requirements():
    """pip reads markers for the system that it runs on, so they are taken off, and pytest's colorama is named."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    for_tests = [text for text in project["optional-dependencies"]["dev"] if text.startswith(("pytest", "hypothesis"))]
    listed = map(Requirement, [*project["dependencies"], *for_tests, "colorama"])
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


def sandbox():
    """Wine gets no network, no devices and no sight of other processes, and all that it starts ends with it."""
    files = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--bind", CHECKOUT, CHECKOUT]
    return ["bwrap", *files, "--unshare-all", "--cap-drop", "ALL", "--new-session", "--die-with-parent"]


def main():
    for tool, what in TOOLS.items():
        if not shutil.which(tool):
            sys.exit(f"The Windows tests need {tool} on the PATH: install {what}.")
    set_up()
    tests = [sys.executable, Path(__file__).resolve().with_name("in_sandbox.py"), PYTHON, *sys.argv[1:]]
    command = [*sandbox(), *FIXED_ADDRESSES, *tests]
    for _ in range(ATTEMPTS):
        status = subprocess.call(command, cwd=CHECKOUT, stdin=subprocess.DEVNULL, timeout=TEST_SECONDS)
        if status != WINE_FAILED:
            break
    return status


if __name__ == "__main__":
    sys.exit(main())
