"""The real agents in a terminal, after `memdeck setup`: the user sees the notice, and the model only the skill."""

import contextlib
import shlex
import subprocess
import tempfile
import time

import psutil
import pytest
from mocked_agents import PROMPT, claude, codex, gemini
from scripted_model import scripted_model

pytestmark = pytest.mark.agents
NOTICE = "2 changes to memory wait for you"


class Terminal:
    def __init__(self, world, sockets, command):
        self.world, self.socket = world, f"{sockets}/tmux"
        self.tmux("new-session", "-d", "-x", "140", "-y", "50", shlex.join(map(str, command)))

    def tmux(self, *arguments):
        options = {"cwd": self.world.project, "env": self.world.variables, "text": True}
        return subprocess.check_output(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments], **options)

    def wait_for(self, text):
        """A terminal has no events to wait on, so its screen is polled."""
        deadline = time.monotonic() + 120
        while text not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.1)

    def enter(self, text):
        time.sleep(1)  # A dialog ignores keys at first.
        self.tmux("send-keys", "-l", text)
        time.sleep(1)  # An Enter that follows at once is taken for part of a paste.
        self.tmux("send-keys", "Enter")

    def close(self):
        pane = psutil.Process(int(self.tmux("display", "-p", "#{pane_pid}")))
        for process in (*pane.children(recursive=True), pane):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.mark.parametrize("agent", [claude, gemini, codex])
def test_the_user_sees_the_notice_and_the_model_only_the_skill(world, installed, agent):
    program = installed / agent.__name__ / "node_modules/.bin" / agent.__name__
    world.commit()
    world.propose("- Lint with Biome.\n- Deploy on Fridays.\n")
    # A socket's path has to be short, which pytest's folders are not.
    with scripted_model() as model, tempfile.TemporaryDirectory() as sockets:
        to_start, to_resume = agent(world, model.address)
        world.run("setup", "notice", "skill", "--yes", "--agent", agent.__name__)
        with contextlib.closing(Terminal(world, sockets, [program, *to_start])) as terminal:
            if agent is codex:
                terminal.wait_for("Hooks need review")
                terminal.enter("2")
            else:
                terminal.wait_for(NOTICE)
            terminal.enter(PROMPT)
            terminal.wait_for("Done.")
            terminal.wait_for(NOTICE)
        model.requests.append(resumed := "From here on, a resumed chat.")
        options = {"cwd": world.project, "env": world.variables, "input": b"", "capture_output": True}
        subprocess.run([program, *to_resume], check=True, timeout=120, **options)
    for sent in "".join(model.requests).split(resumed):
        assert PROMPT in sent and "memdeck-verify" in sent
        assert "wait for you" not in sent and "memdeck notice" not in sent
