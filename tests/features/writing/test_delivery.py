"""How each agent gets a fact."""

import json

from world import write

from memdeck._features.writing.delivery import deliveries
from memdeck._markdown.matching import same_key


def said(snapshot, fact):
    return {agent.name: str(how) for agent, how in deliveries(snapshot, same_key(fact)).items()}


def with_three_agents(world):
    write(world.home / ".claude/settings.json", "{}")
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 15\n")


def test_every_copy_counts_in_the_way_that_it_arrives(world):
    with_three_agents(world)
    write(world.project / "AGENTS.md", "- Use pnpm.\n- Tabs, never spaces.\n")
    write(world.project / "CLAUDE.md", "@AGENTS.md\n\n- use **pnpm**\n")
    write(world.project / "api/GEMINI.md", "- Use pnpm.\n")
    snapshot = world.workspace().scan()
    assert said(snapshot, "Use pnpm.") == {"gemini": "on demand", "claude": "twice", "codex": "once"}
    assert said(snapshot, "Tabs, never spaces.") == {"gemini": "not at all", "claude": "once", "codex": "cut off"}


def test_a_file_that_loads_and_is_imported_too_counts_twice(world):
    write(world.gemini / "settings.json", json.dumps({"context": {"fileName": "AGENTS.md"}}))
    write(world.project / "AGENTS.md", "- Use pnpm.\n")
    snapshot = world.workspace().scan()
    assert said(snapshot, "Use pnpm.") == {"gemini": "once"}
    assert said(snapshot.imagining({world.project_file: b"@./AGENTS.md\n"}), "Use pnpm.") == {"gemini": "twice"}
