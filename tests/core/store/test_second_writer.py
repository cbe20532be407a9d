"""An agent takes no lock of ours, and may write at any moment of a commit."""

import os
import subprocess
import sys

import pytest
from world import not_on_windows, read, write

FORGET = ("forget", "a", "--yes")


def before_call(monkeypatch, name, applies, act):
    """Have the other writer act once, just before memdeck makes such a call."""
    real, pending = getattr(os, name), [act]

    def call(*arguments):
        if pending and applies(*arguments):
            pending.pop()()
        return real(*arguments)

    monkeypatch.setattr(os, name, call)


def append(path, text):
    with open(path, "a", newline="") as file:
        file.write(text)


@pytest.mark.parametrize(
    "act",
    [
        lambda path: append(path, "- late\n"),
        pytest.param(
            lambda path: write(path.with_suffix(".new"), "- a\n- late\n").replace(path),
            marks=not_on_windows("way to rename over a file that memdeck has open"),
        ),
    ],
)
def test_a_write_while_our_copy_is_being_synced_stops_the_step(world, monkeypatch, act):
    path = write(world.project_file, "- a\n")
    is_ours = lambda _: (world.project / ".memdeck-write.tmp").exists()  # noqa: E731
    before_call(monkeypatch, "fsync", is_ours, lambda: act(path))
    assert "has changed since" in world.run(*FORGET, status=1).stderr
    assert read(path) == "- a\n- late\n"


def test_a_line_appended_in_the_instant_before_the_rename_is_carried_over(world, monkeypatch):
    path = write(world.index, "- a\n- b\n")
    world.run("inbox", "list")
    before_call(monkeypatch, "replace", lambda _, target: target == path, lambda: append(path, "- late\n"))
    world.run(*FORGET)
    assert (read(path), world.changes("unreviewed")) == ("- b\n- late\n", [("add", "late")])


def test_a_file_rewritten_in_that_instant_is_kept_and_named(world, monkeypatch):
    path = write(world.project_file, "- a\n- b\n")
    before_call(monkeypatch, "replace", lambda _, target: target == path, lambda: write(path, "- all new\n"))
    said = world.run(*FORGET).stderr
    (kept,) = (world.state / "rescued").iterdir()
    assert (read(path), read(kept), str(kept) in said) == ("- b\n", "- all new\n", True)


@pytest.mark.parametrize("new", ["x", "one", "a longer one"])
def test_a_line_from_a_writer_that_has_a_linked_file_open_is_kept(world, monkeypatch, new):
    os.link(write(world.project_file, "- two\n"), twin := world.root / "twin.md")
    with open(twin, "ab", buffering=0) as writer:
        before_call(monkeypatch, "write", lambda *_: True, lambda: writer.write(b"- late\n"))
        world.run("edit", "two", new)
    assert read(twin) == read(world.project_file) == f"- {new}\n- late\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has leases")
def test_a_writer_that_comes_as_a_linked_file_is_cut_waits(world, monkeypatch):
    os.link(write(world.project_file, "- a\n- b\n"), twin := world.root / "twin.md")
    # An open that may not wait is refused while the file is held. The line is then written as a waiting one would be.
    script = f"""
import os
try:
    file = os.open({str(twin)!r}, os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK)
except BlockingIOError:
    print(flush=True)
    file = os.open({str(twin)!r}, os.O_WRONLY | os.O_APPEND)
os.write(file, b"- late\\n")
"""
    writers = []

    def start():
        writers.append(subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE))
        writers[0].stdout.readline()

    before_call(monkeypatch, "ftruncate", lambda *_: True, start)
    world.run("forget", "a", "--yes")
    writers[0].communicate()
    assert read(twin) == "- b\n- late\n"
