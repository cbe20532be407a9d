"""Give `/memory reload` to a Gemini CLI that runs in tmux, if and only if it is safe to."""

import os
import subprocess
import time
from pathlib import Path

import psutil

from ...._system import IS_WINDOWS
from ...._system.environment import Environment, real
from ...._system.processes import runs
from ...._text.errors import Refusal
from ...parts import Reloaded
from ..layout import PROGRAMS
from .screen import COMMAND, reload_outcome, why_unsafe

_POLL_SECONDS = 0.05
_IDLE_SECONDS = 0.15
_BEFORE_ENTER_SECONDS = 0.3
_STILL_SECONDS = 0.6
_ECHO_TIMEOUT_SECONDS = 5.0
_OUTCOME_TIMEOUT_SECONDS = 15.0


def reload_in_tmux(project: Path, env: Environment) -> list[Reloaded]:
    if IS_WINDOWS:
        return []
    try:
        listed = _tmux(env, "list-panes", "-a", "-F", "#{pane_id} #{pane_pid}")
    except Refusal:
        return []
    results = []
    for name, pid in dict(line.split() for line in listed.splitlines()).items():
        pane = _Pane(env, name, int(pid), project)
        if pane.runs_gemini():
            try:
                results.append(pane.reload())
            except Refusal as error:
                results.append(Reloaded(f"Did not reload Gemini CLI in tmux pane {name}: {error}.", is_refusal=True))
    return results


class _Pane:
    def __init__(self, env: Environment, name: str, pid: int, project: Path) -> None:
        self._env = env
        self._name = name
        self._pid = pid
        self._project = project

    def runs_gemini(self) -> bool:
        """A dead Gemini CLI leaves a screen that looks idle, so the process decides."""
        try:
            top = psutil.Process(self._pid)
            foreground = _foreground_group(self._pid)
            found = [process for process in (top, *top.children(recursive=True)) if _is_gemini(process, foreground)]
            deepest = max(found, key=lambda process: len(process.parents()), default=None)
            return deepest is not None and real(deepest.cwd()) == self._project
        except (psutil.Error, OSError, ValueError, subprocess.SubprocessError):
            return False

    def reload(self) -> Reloaded:
        self._require_safe()
        time.sleep(_IDLE_SECONDS)
        self._require_safe()
        # Typed, the command's space would approve a waiting tool call. A bracketed paste does nothing in a dialog.
        buffer = f"memdeck-{os.getpid()}"
        paste = ["paste-buffer", "-p", "-d", "-b", buffer, "-t", self._name]
        _tmux(self._env, "set-buffer", "-b", buffer, COMMAND, ";", *paste)
        deadline = time.monotonic() + _ECHO_TIMEOUT_SECONDS
        while self._why_unsafe(pasted=True) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        time.sleep(_BEFORE_ENTER_SECONDS)
        if reason := self._why_unsafe(pasted=True):
            raise Refusal(f"{reason}. Enter was not pressed, so `{COMMAND}` may be waiting in its prompt")
        _tmux(self._env, "send-keys", "-t", self._name, "Enter")
        outcome = self._outcome()
        if not outcome.startswith("Memory reloaded"):
            raise Refusal(f"it said “{outcome}”" if outcome else "the command was sent, but it showed no result")
        return Reloaded(f"Gemini CLI in tmux pane {self._name} confirmed: {outcome.rstrip('.')}.")

    def _outcome(self) -> str:
        screen, changed = "", time.monotonic()
        deadline = changed + _OUTCOME_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            if (now := self._screen()) != screen:
                screen, changed = now, time.monotonic()
            elif time.monotonic() - changed >= _STILL_SECONDS and reload_outcome(screen):
                break
            time.sleep(_POLL_SECONDS)
        return reload_outcome(screen)

    def _require_safe(self) -> None:
        if reason := self._why_unsafe():
            raise Refusal(reason)

    def _why_unsafe(self, pasted: bool = False) -> str:
        if not self.runs_gemini():
            return "it is no longer in the foreground"
        state = _tmux(
            self._env, "display-message", "-p", "-t", self._name, "#{pane_in_mode} #{pane_synchronized} #{pane_title}"
        )
        in_mode, synchronized, title = state.split(" ", 2)
        if in_mode != "0":
            return "the pane is in copy mode"
        if synchronized != "0":
            return "the pane's input is synchronized with other panes"
        return why_unsafe(self._screen(), title, pasted)

    def _screen(self) -> str:
        return _tmux(self._env, "capture-pane", "-p", "-t", self._name)


def _is_gemini(process: psutil.Process, foreground: int) -> bool:
    try:
        is_in_front = os.getpgid(process.pid) == foreground and process.status() != psutil.STATUS_STOPPED
    except (psutil.Error, OSError):
        return False
    return is_in_front and runs(process, PROGRAMS)


def _foreground_group(pid: int) -> int:
    """The process group that has the terminal, which psutil does not tell."""
    if os.path.exists(f"/proc/{pid}/stat"):
        return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[5])
    return int(subprocess.check_output(["ps", "-o", "tpgid=", "-p", str(pid)], timeout=5))


def _tmux(env: Environment, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["tmux", "-u", *arguments],
            env=env.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=5,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise Refusal(f"tmux failed ({error})") from None
    return done.stdout.decode(errors="replace")
