"""Copilot CLI, beyond its recorded cases."""

import pytest
from world import read, write

from memdeck._features.budget.parts import file_parts


@pytest.fixture
def installed(world):
    (world.home / ".copilot").mkdir()


def copilot(world):
    return world.workspace(agent="copilot").scan().agents[0]


def test_it_is_shown_only_by_its_own_folder_or_files(world):
    def is_shown():
        return "copilot" in {agent.name for agent in world.workspace().scan().agents}

    for name in ("AGENTS.md", "GEMINI.md", ".github/workflows/ci.yml"):
        write(world.project / name, "- One.\n")
    assert not is_shown()
    write(world.project / ".github/copilot-instructions.md", "- Two.\n")
    assert is_shown()


def test_an_imported_agents_md_loads_twice_and_costs_twice(world, installed):
    shared = write(world.project / "AGENTS.md", "- Use pnpm.\n")
    write(world.project / "CLAUDE.md", "@AGENTS.md\n")
    write(world.project / "GEMINI.md", "- Use pnpm.\n")
    agent = copilot(world)
    assert [(file.path.name, agent.times_sent(file)) for file in agent.files] == [
        ("AGENTS.md", 2),
        ("CLAUDE.md", 1),
        ("GEMINI.md", 0),
    ]
    (characters,) = (part.characters for part in file_parts(agent) if part.file.path == shared)
    assert characters == 2 * len(read(shared))


def test_a_rule_waits_for_its_pattern_and_an_unknown_key_is_told(world, installed):
    rules = world.project / ".github/instructions"
    write(rules / "a.instructions.md", "---\napplyTo: '**/*.ts,**/*.tsx'\ndescription: Types\n---\n- No any.\n")
    write(rules / "b.instructions.md", "---\nglobs: '*.py'\n---\n- Use ruff.\n")
    write(rules / "c.md", "- Lost.\n")
    agent = copilot(world)
    assert [(file.status, file.ignored_key) for file in agent.files] == [
        ("on-demand", ""),
        ("loaded", "globs"),
        ("not-loaded", ""),
    ]
    assert "a.instructions.md | Types |" in agent.startup_text() and "No any" not in agent.startup_text()
    assert [path.name for path, _, _ in world.findings("shadowed")] == ["c.md"]
    assert agent.why_never_needed(agent.files[0]) == "No file matches **/*.ts, **/*.tsx."
    write(world.project / "src/app.tsx", "")
    assert copilot(world).why_never_needed(agent.files[0]) == ""


def test_an_import_that_is_there_for_another_agent_is_no_finding(world, installed):
    write(world.home / "mine.md", "- Mine.\n")
    write(world.project / "AGENTS.md", "@~/mine.md\n\n@docs/gone.md\n")
    assert [line for _, line, _ in world.findings("broken-import")] == [3]


def test_a_move_to_a_file_that_it_does_not_read_is_a_harm(world, installed):
    write(world.project_file, "- Use pnpm.\n")
    assert "Copilot CLI would not get" in world.refused("move", "Use pnpm", "--to", "private")


def test_a_first_fact_goes_to_its_own_file_and_reload_says_what_it_needs(world, installed):
    world.run("add", "One.", "--to", "project", "--agent", "copilot")
    assert "- One.\n" in read(world.project / ".github/copilot-instructions.md")
    assert "copilot --continue" in world.run("reload", "--agent", "copilot").output


@pytest.mark.parametrize(
    ("agent", "name", "header"),
    [
        ("copilot", ".github/instructions/a.instructions.md", ""),
        ("antigravity", ".agents/rules/a.md", "---\ntrigger: always_on\n---\n"),
    ],
)
def test_a_rule_is_searched_replaced_verified_and_counted(world, agent, name, header):
    rule = write(world.project / name, f"{header}- Serve on port 8080.\n")
    assert [fact["path"] for fact in world.json("facts", "8080")] == [str(rule)]
    world.run("replace", "8080", "9090", "--yes")
    assert "Serve on port 9090." in world.run("verify", "--dry-run", "--json", "--agent", agent).stdout
    assert rule.name in world.run("budget", "--agent", agent).stdout
