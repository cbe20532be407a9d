"""memdeck's edits against Qwen Code's own rebuild of an index."""

import pytest
import record_openai
from world import read, write

pytestmark = pytest.mark.agents
QWEN = "qwen/node_modules/.bin/qwen"


def test_edits_hold_when_qwen_code_rebuilds_an_index(installed, world):
    """The team's is the one that it rebuilds at each start."""
    write(world.home / ".qwen/settings.json", '{"memory": {"enableTeamMemory": true}}')
    index = write(world.project / ".qwen/team-memory/MEMORY.md", "- [Days](days.md) — Ship on Tuesdays\n- By hand.\n")
    write(index.with_name("days.md"), "---\nname: Days\ndescription: Ship on Tuesdays\ntype: project\n---\n\nTag.\n")
    world.commit()
    world.run("edit", "[Days](days.md) — Ship on Tuesdays", "[Days](days.md) — Ship on: Fridays")
    world.run("add", "Run `make test` first.", "--to", index)
    _, _, added = ours = read(index).splitlines()
    prompt = record_openai.system_prompt("qwen", installed / QWEN, world.project, world.variables)
    assert read(index).splitlines() == [ours[0], added]
    assert "Ship on: Fridays" in prompt and "Run 'make test' first." in prompt
