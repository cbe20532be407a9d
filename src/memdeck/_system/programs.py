"""Other programs: their command lines, their signals and the clipboard."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import IS_WINDOWS
from .environment import is_below, real
from .paths import slashed

ENDING_SIGNALS = ("SIGTERM", "SIGBREAK" if IS_WINDOWS else "SIGHUP")
OWN_COMMAND = (sys.executable, "-P", "-m", "memdeck")  # Whatever the PATH, and whatever the current folder holds.
PATHS_PER_COMMAND = 100 if IS_WINDOWS else 500  # Windows' command line holds 32,767 characters.
# pyperclip does not look at its tool's exit status, so only pasting tells whether the text arrived.
_COPY = "import sys, pyperclip; text = sys.argv[1]; pyperclip.copy(text); sys.exit(pyperclip.paste() != text)"
_COPY_SECONDS = 5
_MOST_LAUNCHERS = 8  # Windows reuses ids, so a chain of parents may run in a circle.


def program_name(path: str) -> str:
    name = os.path.basename(path)
    return name.lower().removesuffix(".exe") if IS_WINDOWS else name


def without_programs_from(folders: Sequence[Path], variables: Mapping[str, str]) -> dict[str, str]:
    """The variables, with a PATH that leads neither into these folders nor to the current one."""
    entries = [
        entry
        for entry in variables.get("PATH", "").split(os.pathsep)
        if Path(entry).is_absolute()
        and not any(is_below(path, folder) for folder in folders for path in (Path(entry), real(entry)))
    ]
    not_here = {"NODEFAULTCURRENTDIRECTORYINEXEPATH": "1"} if IS_WINDOWS else {}
    return {**variables, **not_here, "PATH": os.pathsep.join(entries)}


def find_program(name: str, variables: Mapping[str, str]) -> Path | None:
    """On the PATH alone: on Windows, `shutil.which` looks in the current folder first."""
    endings = variables.get("PATHEXT", ".EXE;.CMD").lower().split(";") if IS_WINDOWS else [""]
    folders = filter(None, variables.get("PATH", "").split(os.pathsep))
    paths = (Path(folder, name + ending) for folder in folders for ending in endings)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def starter_pid() -> int:
    """Of the program that started memdeck. On Windows, launchers that pass our arguments on stand in between."""
    if not IS_WINDOWS:
        return os.getppid()
    import psutil  # Late: it spares the first paint 9 ms of 335.

    pid: int = psutil.Process().ppid()
    with contextlib.suppress(psutil.Error):  # One that cannot be looked into is no launcher of ours.
        for _ in range(_MOST_LAUNCHERS):
            parent = psutil.Process(pid)
            if not " ".join(parent.cmdline()).endswith(" ".join(sys.argv[1:])):
                break
            pid = parent.ppid()
    return pid


def shell_word(text: str) -> str:
    if sys.platform == "win32":
        import mslex

        return mslex.quote(text)
    return shlex.quote(text)


def own_command_line(for_powershell: bool) -> str:
    """For another program's shell. On Windows that is PowerShell or Git's bash."""
    python, *arguments = map(slashed, OWN_COMMAND)
    if IS_WINDOWS and for_powershell:
        return " ".join(["& '{}'".format(python.replace("'", "''")), *arguments])
    return shlex.join([python, *arguments])


def command_words(command: str) -> list[str]:
    """Of a setting such as `$EDITOR`. Raises ValueError."""
    if sys.platform == "win32":
        import mslex

        # The program's path may have spaces, in single quotes as git wants it or in none. `code` is `code.cmd`.
        words = mslex.split(re.sub(r"^'([^']*)'", r'"\1"', command), like_cmd=False)
        for length in range(len(words), 0, -1):
            if program := shutil.which(" ".join(words[:length])):
                return [program, *words[length:]]
        return words
    return shlex.split(command)


def is_batch_file(program: str) -> bool:
    return IS_WINDOWS and program.lower().endswith((".bat", ".cmd"))


def command_line(words: Sequence[str]) -> Sequence[str]:
    """For `subprocess`. Windows gives a batch file to its shell, which would run what follows `&` in a file's name."""
    return " ".join(map(shell_word, words)) if is_batch_file(words[0]) else words


def copy_to_clipboard(text: str, variables: Mapping[str, str]) -> bool:
    """False if there is no way to. In a process of its own, since a clipboard tool may hang, or print over the app."""
    command, quiet = [sys.executable, "-P", "-c", _COPY, text], subprocess.DEVNULL
    try:
        subprocess.run(
            command, env=variables, stdin=quiet, stdout=quiet, stderr=quiet, timeout=_COPY_SECONDS, check=True
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return False
    return True
