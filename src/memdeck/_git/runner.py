"""Run git through GitPython, without any command that the repository's config names."""

import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired

import git
import psutil

from .._text import limits
from .errors import GitFailed, GitMissing, ObjectMissing, failure

_TIMEOUT_SECONDS = 60
# Given on the command line, these win over every file and over what an agent or a hook puts in the environment.
_SETTINGS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "log.showSignature": "false",
    "log.showRoot": "true",
    "log.follow": "false",
    "submodule.recurse": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
_EMPTY = "GIT_MEMDECK_EMPTY"
# No transport is allowed, so a partial clone cannot fetch through a command of its own either.
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "LC_ALL": "C",
    _EMPTY: "",
}


class Runner(git.Git):
    def __init__(self, root: Path, variables: Mapping[str, str]) -> None:
        if not os.access(root, os.X_OK):  # GitPython would run git in the current folder instead.
            raise GitFailed(f"git could not be started: {root} cannot be entered.")
        super().__init__(root)
        # GitPython adds variables to this process's own, and cannot take one away.
        for name in [name for name in os.environ if name.startswith("GIT_") and name not in variables]:
            with suppress(KeyError):
                del os.environ[name]
        self.update_environment(**{"XDG_CONFIG_HOME": "", **variables, **_VARIABLES})
        # status and blame would run a file's clean filter, so every filter is switched off by name.
        keys = self.run("config", "-z", "--list", "--name-only").split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        self.set_persistent_git_options(
            c=[f"{key}={value}" for key, value in _SETTINGS.items()],
            # Unlike -c, this takes a name that holds `=`.
            config_env=[
                f"{name}.{key}={_EMPTY}" for name in filters for key in ("clean", "smudge", "process", "required")
            ],
        )

    def run(self, command: str, *arguments: str, literal: bool = True, may_find_none: bool = False) -> str:
        try:
            variables = {"GIT_LITERAL_PATHSPECS": str(int(literal))}
            process = getattr(self, command)(*arguments, env=variables, as_process=True)
        except git.GitCommandNotFound:
            raise GitMissing from None
        except OSError as error:
            raise GitFailed(f"git could not be started: {error.strerror}.") from None
        try:
            output, said = process.communicate(timeout=_TIMEOUT_SECONDS)  # GitPython's own limit fails on Windows.
        except TimeoutExpired:
            _kill_with_children(process.pid)
            process.proc = None  # GitPython would close its pipes, which on Windows waits for any child that is left.
            raise _late(command) from None
        if process.returncode and not (may_find_none and process.returncode == 1):
            raise failure(command, said.decode(errors="replace").strip())
        return bytes(output).removesuffix(b"\n").decode(sys.getfilesystemencoding(), "surrogateescape")

    def blob(self, name: str) -> bytes:
        """One that is too large reads as empty. `clear_cache` ends the process that this starts."""
        process = self._get_persistent_cmd("cat_file_all", "cat_file", batch=True)
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            _kill_with_children(process.pid)

        limit = threading.Timer(_TIMEOUT_SECONDS, give_up)
        limit.daemon = True
        limit.start()
        try:
            return self._read(name)
        finally:
            limit.cancel()
            if is_late.is_set():
                raise _late("cat-file") from None

    def _read(self, name: str) -> bytes:
        try:
            _, _, size, stream = self.stream_object_data(name)
        except (ValueError, OSError):
            raise ObjectMissing(f"git cat-file failed: this clone lacks the object {name[:7]}.") from None
        if size <= limits.FILE_BYTES:
            return stream.read()
        while stream.read(limits.FILE_BYTES):  # GitPython would skip it by reading it whole.
            pass
        return b""

    def _parse_object_header(self, header_line: str) -> tuple[str, str, int]:
        """GitPython's own refuses a SHA-256 hash."""
        name, kind, size = header_line.split()
        return name, kind, int(size)


def _late(command: str) -> GitFailed:
    return GitFailed(f"git {command} failed: no answer within {_TIMEOUT_SECONDS} seconds.")


def _kill_with_children(pid: int) -> None:
    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (*top.children(recursive=True), top):
            with suppress(psutil.Error):
                process.kill()
