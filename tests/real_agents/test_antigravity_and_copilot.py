"""The recorded cases against the real Copilot CLI and the engine in Antigravity's SDK."""

import json
from pathlib import Path

import pytest
import record_marks
from sandbox import sandbox

pytestmark = pytest.mark.agents
PROGRAMS = {"antigravity": "antigravity/bin/python", "copilot": "copilot/node_modules/.bin/copilot"}
CASES = [
    pytest.param(case, id=f"{agent}: {case['name']}")
    for agent in PROGRAMS
    for case in json.loads((Path(__file__).parents[1] / f"conformance/cases/{agent}-load.json").read_bytes())
]


@pytest.mark.parametrize("case", CASES)
def test_it_still_loads_what_was_recorded(installed, case):
    with sandbox(case) as box:
        assert record_marks.record(installed / PROGRAMS[case["agent"]], box) == case["expect"]
