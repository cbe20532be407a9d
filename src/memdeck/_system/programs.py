"""Other programs: their command lines, their signals and the clipboard."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence

from . import IS_WINDOWS
from .paths import slashed

ENDING_SIGNALS = ("SIGTERM", "SIGBREAK" if IS_WINDOWS else "SIGHUP")
OWN_COMMAND = (sys.executable, "-P", "-m", "memdeck")  # Whatever the PATH, and whatever the current folder holds.
PATHS_PER_COMMAND = 100 if IS_WINDOWS else 500  # Windows' command line holds 32,767 characters.
# pyperclip does not look at its tool's exit status, so only pasting tells whether the text arrived.
_COPY = "import sys, pyperclip; text = sys.argv[1]; pyperclip.copy(text); sys.exit(pyperclip.paste() != text)"
_COPY_SECONDS = 5


def program_name(path: str) -> str:
    name = os.path.basename(path)
    return name.lower().removesuffix(".exe") if IS_WINDOWS else name


def starter_pid() -> int:
    """Of the program that started memdeck. On Windows, launchers that pass our arguments on stand in between."""
    if not IS_WINDOWS:
        return os.getppid()
    import psutil  # Late: it spares the first paint 9 ms of 335.

    with contextlib.suppress(psutil.Error):
        for parent in psutil.Process().parents():
            if not " ".join(parent.cmdline()).endswith(" ".join(sys.argv[1:])):
                return parent.pid
    return os.getppid()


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


def command_line(words: Sequence[str]) -> Sequence[str]:
    """For `subprocess`. Windows gives a batch file to its shell, which would run what follows `&` in a file's name."""
    is_batch_file = IS_WINDOWS and words[0].lower().endswith((".bat", ".cmd"))
    return " ".join(map(shell_word, words)) if is_batch_file else words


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
