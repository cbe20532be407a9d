"""The commands and the app's launch, in a pseudo-terminal."""

import os
import subprocess

import pytest
from answers import HOLDS, with_code
from stand_in_agent import StandIn
from world import MEMDECK, not_on_windows

pytestmark = not_on_windows("pseudo-terminal of this kind")


@pytest.fixture
def terminal():
    ours, theirs = os.openpty()
    yield ours, theirs
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("command", ["forget One. --no-undo", "verify --all --with claude"])
def test_a_yes_typed_before_the_question_does_nothing_without_undo(world, terminal, command):
    with_code(world, "- One.\n")
    agent, before, (ours, theirs) = StandIn(world, "claude", HOLDS), world.disk(), terminal
    os.write(ours, b"y\n")
    with subprocess.Popen(
        [MEMDECK, *command.split()], cwd=world.project, env=world.variables, stdin=theirs, stderr=subprocess.PIPE
    ) as process:
        said = b""
        while b"[y/N]" not in said:
            said += (more := os.read(process.stderr.fileno(), 4096))
            assert more, said
        os.write(ours, b"n\n")
        assert process.wait() == 1
    assert (world.disk(), agent.runs) == (before, [])


def test_the_app_says_that_the_current_folder_is_gone(world, terminal):
    (gone := world.root / "gone").mkdir()
    streams = {"stdin": terminal[1], "stdout": terminal[1], "stderr": subprocess.PIPE}
    command = ["sh", "-c", 'rmdir "$PWD" && exec "$0"', MEMDECK]
    done = subprocess.run(command, cwd=gone, env=world.variables, timeout=60, **streams)
    assert done.returncode == 2 and b"The current folder no longer exists." in done.stderr
