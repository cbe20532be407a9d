"""`memdeck notice`: one line or none, and status 0."""

import json
import subprocess

from world import MEMDECK, write

from memdeck._core.snapshot import Snapshot


def test_it_counts_what_waits_without_quoting_it_or_reading_its_input(world):
    assert world.run("notice").output == ""
    world.propose("- Lint with Biome.\n- Deploy on Fridays.\n")
    before = world.disk()
    options = {"cwd": world.project, "env": world.variables, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([MEMDECK, "notice"], **options) as notice:
        assert notice.wait(60) == 0
        (line,) = notice.stdout.read().splitlines()
    assert json.loads(line) == {"systemMessage": "2 changes to memory wait for you. Run memdeck."}
    assert world.disk() == before


def test_what_is_broken_never_stops_the_agent(world, monkeypatch):
    world.propose("- Lint with Biome.\n")
    write(world.gemini / "settings.json", "{")
    write(world.state, "Not a folder.")
    assert "1 change" in world.run("notice").stdout
    assert world.run("notice", folder=world.root / "gone").stdout == ""

    def fail(*_):
        raise ValueError("Lint with Biome.")

    monkeypatch.setattr(Snapshot, "inbox", fail)
    said = world.run("notice")
    assert said.stdout == "" and "could not look" in said.stderr and "Biome" not in said.stderr
