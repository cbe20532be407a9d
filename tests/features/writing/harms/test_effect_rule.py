"""Random actions on random memory: a plan without harms does none, by a reading of the files that is not memdeck's."""

import json
import re
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from world import TOKEN, World, read, write

from memdeck._core.place import Place
from memdeck._features.edit.add import add_fact
from memdeck._features.edit.move import move_facts
from memdeck._features.edit.reorder import reorder
from memdeck._features.edit.reword import reword
from memdeck._features.edit.sections import move_section
from memdeck._features.prune.forget import forget
from memdeck._features.writing.action import planned
from memdeck._features.writing.copies import Copy
from memdeck._features.writing.places import destination_named
from memdeck._markdown.outline import outline
from memdeck._text.errors import Refusal

# Each `#N#` becomes a number of its own. A `wish` must never stand under a ban, and a `banned` always.
PIECES = [
    "## Part #N#\n\n- wish#N#\n- wish#N#\n",
    "## Part #N#\n\nNever:\n\n- banned#N#\n- banned#N#\n",
    "## Part #N#\n\n- Never do these:\n  - banned#N#\n- wish#N#\n",
    "## Never #N#\n\n- banned#N#\n",
    "## Part #N#\n\n- wish#N# @rules.md\n",
    "<!-- BEGIN T#N# -->\n## Tool #N#\n\n- wish#N#\n<!-- END -->\n",
    "## Part #N#\n\n- wish#N# TOKEN\n",
]
FILES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4)
PLACES = st.sampled_from(["global", "project", "private", "docs/x.md", "CLAUDE.md", ".claude/rules/r.md"])
FACT = re.compile(r"(?:wish|banned)\d+")


def numbered(pieces, numbers):
    return re.sub("#N#", lambda _: str(next(numbers)), "\n".join(pieces))


def misread(text):
    """The facts that stand under a ban and should not, or the other way round."""
    headings, lead_in, parent, wrong = {}, False, False, []
    for line in filter(str.strip, text.splitlines()):
        if heading := re.match(r"(#+) ", line):
            headings = {level: ban for level, ban in headings.items() if level < len(heading[1])}
            headings[len(heading[1])], lead_in, parent = "Never" in line, False, False
        elif line.startswith("- "):
            parent = "Never" in line
        elif line[0] not in " <":
            lead_in, parent = "Never" in line, False
        for fact in FACT.findall(line):
            if (any(headings.values()) or lead_in or parent) != fact.startswith("banned"):
                wrong.append(fact)
    return wrong


def texts(world):
    return {path: read(path) for top in (world.home, world.project) for path in top.rglob("*.md")}


def blocks(world):
    found = (re.findall(r"(?s)<!-- BEGIN.*?<!-- END -->", text) for text in texts(world).values())
    return sorted(" ".join(block.split()) for each in found for block in each)


def reaching(world, agent):
    """What it is sent, and what that points to."""
    sent = world.workspace().scan().agent(agent).startup_text()
    pointed = [text for path, text in texts(world).items() if f"{path.name})" in sent]
    return set(FACT.findall("".join([sent, *pointed])))


def operation(data, snapshot):
    files = [file for file in snapshot.files if file.document.facts]
    file = data.draw(st.sampled_from(files))
    fact = data.draw(st.sampled_from(file.document.facts))
    heading = data.draw(st.sampled_from([section.block for section in outline(file.document)] or [fact]))
    to = destination_named(snapshot, snapshot.agent("claude"), data.draw(PLACES))
    choices = {
        "add": lambda action: add_fact(action, to, "wish999"),
        "move": lambda action: move_facts(action, [Place(file, fact)], to),
        "move section": lambda action: move_section(action, file, heading, to),
        "delete": lambda action: forget(action, [Copy(Place(file, fact))]),
        "delete section": lambda action: forget(action, [Copy(Place(file, heading))]),
        "edit": lambda action: reword(action, [Copy(Place(file, fact))], f"{fact.text.replace('@', '')} indeed"),
        "reorder": lambda action: reorder(action, file, fact, data.draw(st.booleans())),
    }
    name = data.draw(st.sampled_from(list(choices)))
    return name, choices[name]


@settings(max_examples=min(settings.default.max_examples, 2000))
@given(FILES, FILES, FILES, st.booleans(), st.data())
def test_a_plan_without_harms_does_none(own, shared, private, is_full, data):
    with tempfile.TemporaryDirectory() as folder:
        world, numbers = World(Path(folder).resolve()), iter(range(900))
        write(world.home / ".codex/config.toml", "")
        write(world.home / ".claude/settings.json", json.dumps({}))
        write(world.home / ".claude/CLAUDE.md", numbered(own, numbers))
        write(world.project / "AGENTS.md", numbered(shared, numbers))
        write(world.project / "rules.md", "- wish900\n")
        index = numbered(private, numbers).replace("TOKEN", TOKEN)
        filler = "## Log\n" + "- line\n" * (199 - index.count("\n")) if is_full else ""
        write(world.claude_memory / "MEMORY.md", filler + index)
        world.git("init", "-q")
        workspace = world.workspace()
        snapshot = workspace.scan()
        before, tools = {agent: reaching(world, agent) for agent in ("claude", "codex")}, blocks(world)
        try:
            name, chosen = operation(data, snapshot)
            plan = planned(snapshot, chosen)
            if plan.harms:
                return
            workspace.commit(plan)
        except Refusal:
            return
        after = texts(world)
        assert [fact for text in after.values() for fact in misread(text)] == []
        assert blocks(world) == tools
        assert not any(TOKEN in text for path, text in after.items() if path.is_relative_to(world.project))
        existing = set(FACT.findall("".join(after.values())))
        for agent, facts in before.items():
            lost = facts - reaching(world, agent)
            assert not (lost & existing - {"wish900"} if name.startswith("delete") else lost)
