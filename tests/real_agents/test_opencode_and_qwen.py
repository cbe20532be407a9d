"""The recorded cases against the real OpenCode and Qwen Code, and memdeck's edits against Qwen Code's own rebuild."""

import json
from pathlib import Path

import pytest
import record_openai
from sandbox import sandbox
from world import read, write

pytestmark = pytest.mark.agents
PROGRAMS = {"opencode": "opencode/node_modules/opencode-*/bin/opencode", "qwen": "qwen/node_modules/.bin/qwen"}
CASES = [
    pytest.param(case, id=f"{agent}: {case['name']}")
    for agent in PROGRAMS
    for case in json.loads((Path(__file__).parents[1] / f"conformance/cases/{agent}-load.json").read_bytes())
]


@pytest.mark.parametrize("case", CASES)
def test_it_still_loads_what_was_recorded(installed, case):
    with sandbox(case) as box:
        assert record_openai.record(next(installed.glob(PROGRAMS[case["agent"]])), box) == case["expect"]


def test_edits_hold_when_qwen_code_rebuilds_an_index(installed, world):
    """The team's is the one that it rebuilds at each start."""
    write(world.home / ".qwen/settings.json", '{"memory": {"enableTeamMemory": true}}')
    index = write(world.project / ".qwen/team-memory/MEMORY.md", "- [Days](days.md) — Ship on Tuesdays\n- By hand.\n")
    write(index.with_name("days.md"), "---\nname: Days\ndescription: Ship on Tuesdays\ntype: project\n---\n\nTag.\n")
    world.commit()
    world.run("edit", "[Days](days.md) — Ship on Tuesdays", "[Days](days.md) — Ship on: Fridays")
    world.run("add", "Run `make test` first.", "--to", index)
    _, _, added = ours = read(index).splitlines()
    prompt = record_openai.system_prompt("qwen", installed / PROGRAMS["qwen"], world.project, world.variables)
    assert read(index).splitlines() == [ours[0], added]
    assert "Ship on: Fridays" in prompt and "Run 'make test' first." in prompt
