"""After `share`, what each real agent sends to a mock model."""

import json
import subprocess

import pytest
import record_marks
from mocked_agents import PROMPT, claude, codex, gemini
from record_claude import strings
from scripted_model import scripted_model
from world import write

pytestmark = pytest.mark.agents
PROJECT = {
    "AGENTS.md": "# Shop\n\n## Style\n\n- FACT-everywhere\n- FACT-of-agents\n",
    "CLAUDE.md": "# CLAUDE.md\n\n## Style\n\n- FACT-everywhere\n- FACT-of-claude\n  - FACT-child\n",
    "GEMINI.md": "\ufeff## Style\r\n\r\n- FACT-everywhere\r\n\r\nNever:\r\n\r\n- FACT-banned\r\n",
    ".github/copilot-instructions.md": f"## Long\n\n- {'Padding. ' * 4000}\n- FACT-past-the-cap\n",
}
GLOBAL = [".claude/CLAUDE.md", ".gemini/GEMINI.md", ".codex/AGENTS.md", ".copilot/copilot-instructions.md"]


def sent_by(name, world, installed, model, arguments):
    """All the text of its first request with tools, which is the chat's."""
    program = installed / name / "node_modules/.bin" / name
    if name == "copilot":
        return record_marks.sent_text(name, program, world.project, world.variables)
    model.requests.clear()
    options = {"cwd": world.project, "env": world.variables, "input": b"", "capture_output": True}
    subprocess.run([program, *arguments[name]], check=True, timeout=300, **options)
    bodies = (json.loads(request.rpartition("\n\n")[2]) for request in model.requests)
    return "\n".join(strings(next(body for body in bodies if PROMPT in json.dumps(body))))


def set_up_agents(world, address):
    """Returns the arguments for one turn of each."""
    (world.home / ".copilot").mkdir(exist_ok=True)
    claude(world, address), codex(world, address)
    model, _ = gemini(world, address)
    return {"claude": ["-p", PROMPT], "gemini": [*model, "-p", PROMPT], "codex": ["exec", PROMPT]}


@pytest.mark.parametrize("name", ["claude", "gemini", "codex", "copilot"])
def test_it_sends_every_fact_once(world, installed, name):
    for path, text in PROJECT.items():
        write(world.project / path, text)
    for number, path in enumerate(GLOBAL):
        write(world.home / path, f"- FACT-global-in-all\n- FACT-global-{'abcd'[number]}-alone\n")
    facts = {word for text in PROJECT.values() for word in text.split() if word.startswith("FACT-")}
    facts |= {"FACT-global-in-all", *(f"FACT-global-{letter}-alone" for letter in "abcd")}
    world.commit()
    with scripted_model() as model:
        arguments = set_up_agents(world, model.address)
        before = sent_by(name, world, installed, model, arguments)
        for tier in ("project", "global"):
            world.run("share", "--tier", tier, "--yes")
        after = sent_by(name, world, installed, model, arguments)
    assert {before.count(fact) for fact in facts} > {1}
    assert {fact: after.count(fact) for fact in facts} == dict.fromkeys(facts, 1)
