"""Follow docs/walkthrough.md: press what it says to press, and look for what it has in bold."""

import re
import shlex
from pathlib import Path

import pytest
from driver import driving
from world import read

from memdeck._demo import build

PAGE = read(Path(__file__).parents[2] / "docs/walkthrough.md")
STEP = re.compile(r"(?:Press|and type) (?P<keys>`[^`]+`(?:,(?: then)? `[^`]+`)*)|\*\*(?P<seen>.+?)\*\*")


def shown(screen):
    """Each pane's text, with its wrapped lines joined. A pane is known by the column at which it begins."""
    panes = {}
    for line in screen.split("\n"):
        for cell in re.finditer("[^│┃█]+", line):
            panes.setdefault(cell.start(), []).extend(cell[0].replace("▌", " ").split())
    return "\n".join(map(" ".join, panes.values()))


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_the_app_shows_what_the_walkthrough_says(tmp_path, size):
    steps = list(STEP.finditer(" ".join(PAGE.split())))
    assert sum(step[0].startswith("Press") for step in steps) == PAGE.lower().count("press") > 0
    async with driving(build(tmp_path.resolve()), size) as app:
        for step in steps:
            if step["seen"]:
                assert step["seen"] in shown(app.screen), app.screen
            for key in re.findall("`(.+?)`", step["keys"] or ""):
                await app.press("escape" if key == "esc" else key)


def test_the_commands_print_what_the_walkthrough_says(world):
    examples = re.findall(r"(?m)^\$ memdeck (.+)\n… (.+) …$", PAGE)
    assert len(examples) == PAGE.count("\n$ ") > 0
    for command, printed in examples:
        assert printed in world.run(*shlex.split(command), status=int(command.endswith("check"))).stdout
