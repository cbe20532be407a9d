"""No write keeps text from an agent that it reached."""

import json

import pytest
from world import read, write

from memdeck._core.place import Place
from memdeck._features.budget.when_needed import choices, shelve
from memdeck._features.writing.action import planned
from memdeck._markdown.outline import section_named

API = "# App\n\n- Stays.\n\n## API\n\n- Handlers return JSON.\n"


def startup_text(world, agent):
    return world.run("show", "--agent", agent).stdout


def test_a_new_fact_goes_to_the_file_that_loads(world):
    agents, legacy = write(world.project / "AGENTS.md", "- Old\n"), write(world.memory / "GEMINI.md", "- Legacy\n")
    world.run("add", "New", "--to", "project", "--agent", "claude")
    world.run("add", "Mine", "--to", "private", "--agent", "gemini")
    assert (read(agents), read(legacy)) == ("- Old\n- New\n", "- Legacy\n- Mine\n")


@pytest.mark.parametrize(("agent", "name"), [("claude", "CLAUDE.md"), ("codex", "AGENTS.override.md")])
def test_a_new_file_may_not_hide_another_even_from_an_agent_that_was_not_chosen(world, agent, name):
    write(world.project / "AGENTS.md", "- Old\n")
    (world.home / f".{agent}").mkdir()
    assert "would not get “Old”" in world.refused("add", "New", "--to", name, "--agent", "gemini")


def test_no_line_is_pushed_past_a_cut(world):
    lines = "".join(f"- f{number}\n" for number in range(194))
    write(world.claude_memory / "MEMORY.md", f"## A\n\n{lines}\n## B\n\n- Last\n")
    said = world.refused("add", "x", "--to", "private", "--agent", "claude", "--under", "A")
    assert "would not get “Last”" in said and "201/200 lines" in said
    world.run("edit", "f1", "g1")


def test_a_file_at_the_top_may_not_push_a_subfolders_past_a_shared_limit(world):
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 40\n")
    write(world.project / "AGENTS.md", "- Root rule.\n")
    write(world.project / "pkg/AGENTS.md", "- Package rule.\n")
    world.commit()
    said = world.refused("add", "One rule too many.", "--to", "AGENTS.md")
    assert "Codex CLI in pkg would not get “Package rule.”. It cuts pkg/AGENTS.md" in said
    world.run("add", "Fits.", "--to", "AGENTS.md")


def test_an_import_may_go_along_to_a_file_that_loads_when_needed(world):
    write(world.project / "docs/t.md", "- Imported\n")
    write(world.project / "src/a.ts", "x")
    write(world.project / "CLAUDE.md", "- a\n\n## Testing\n\n- See @docs/t.md\n")
    world.run("section", "move", "CLAUDE.md", "Testing", "--to", "src/CLAUDE.md")
    assert "@../docs/t.md" in read(world.project / "src/CLAUDE.md")


def test_an_import_is_readdressed_and_may_not_stop_resolving(world):
    write(world.project / "RULES.md", "- Keep prod\n")
    write(world.project / "CLAUDE.md", "- w\n- Follow @RULES.md always\n")
    assert "would not get “Keep prod”" in world.refused("move", "Follow @RULES.md always", "--to", "private")
    assert "would not get “Keep prod”" in world.refused("edit", "Follow @RULES.md always", "Follow @RULE.md")
    world.run("move", "Follow @RULES.md always", "--to", ".claude/rules/s.md")
    assert "Keep prod" in startup_text(world, "claude")
    assert "would not get “Keep prod”" in world.run("forget", "Follow @../../RULES.md always", "--yes").stderr


def test_facts_that_go_to_a_document_leave_one_pointer(world):
    write(world.project_file, "# App\n\n## Deploy\n\n- a\n- b\n- c\n")
    world.run("move", "a", "--to", "docs/ops.md")
    world.run("move", "b", "--to", "docs/ops.md")
    assert read(world.project_file) == "# App\n\n## Deploy\n\n- c\n- When working on Deploy, read [ops](docs/ops.md).\n"


def test_nothing_goes_to_a_note_while_memory_is_off(world):
    write(world.home / ".claude/settings.json", '{"autoMemoryEnabled": false}')
    write(world.project / "CLAUDE.md", API)
    said = world.refused("section", "move", "CLAUDE.md", "API", "--to", world.claude_memory / "api.md")
    assert "Auto memory is off" in said


def test_a_move_may_hand_a_fact_to_another_agent_but_not_drop_one_of_its_readers(world):
    (world.home / ".codex").mkdir()
    (world.home / ".claude").mkdir()
    write(world.project / "AGENTS.md", "- a\n- b\n")
    assert "Codex CLI would not get “a”" in world.refused("move", "a", "--to", world.home / ".claude/CLAUDE.md")
    world.run("move", "b", "--to", "GEMINI.md")


def test_a_pointer_in_a_global_file_does_not_depend_on_the_working_folder(world):
    main = write(world.home / ".codex/AGENTS.md", API)
    world.run("section", "move", main, "API", "--to", main.parent / "docs/api.md")
    assert "[api](~/.codex/docs/api.md)" in read(main)
    world.run("section", "move", main.parent / "docs/api.md", "API", "--to", main)
    assert read(main) == API


def shelved(world, name, kind, answer):
    write(world.project / "src/api/a.ts", "x")
    (world.home / ".claude").mkdir(exist_ok=True)
    write(world.project / name, API)
    snapshot = world.workspace().scan()
    file = snapshot.file_at(world.project / name)
    sections = [Place(file, section_named(file.document, "API", name).block)]
    (choice,) = (each for each in choices(snapshot.agent("claude"), sections) if kind in each.title)
    return planned(snapshot, lambda action: shelve(action, sections, choice, answer))


@pytest.mark.parametrize(
    ("kind", "answer", "harm"),
    [
        ("rule", "src/api/**", ""),
        ("rule", "./src/api/**", ""),
        ("rule", "*.{ts,js}", ""),
        ("rule", "src/apy/**", "No file matches src/apy/**"),
        ("subfolder", "src/api", ""),
        ("subfolder", "src/apy", "There is no folder"),
    ],
)
def test_loading_when_needed_takes_a_place_that_will_be_needed(world, kind, answer, harm):
    plan = shelved(world, "CLAUDE.md", kind, answer)
    assert harm in "".join(plan.harms) and bool(harm) == bool(plan.harms)


def test_loading_when_needed_heeds_exclusions(world):
    write(world.home / ".claude/settings.json", json.dumps({"claudeMdExcludes": ["**/src/**/CLAUDE.md"]}))
    assert "claudeMdExcludes" in shelved(world, "CLAUDE.md", "subfolder", "src/api").harms[0]


def test_loading_when_needed_leaves_a_pointer_for_other_readers(world):
    (world.home / ".codex").mkdir()
    plan = shelved(world, "AGENTS.md", "rule", "src/api/**")
    world.workspace().commit(plan)
    assert not plan.harms and ".claude/rules/api.md" in startup_text(world, "codex")


def test_agents_that_lose_the_same_are_named_in_one_warning(world):
    write(world.gemini / "settings.json", '{"context": {"fileName": "AGENTS.md"}}')
    write(world.home / ".codex/config.toml", "")
    write(world.project / "AGENTS.md", "- a\n- b\n")
    said = world.refused("move", "a", "--to", write(world.home / ".claude/CLAUDE.md", "- c\n"))
    assert said.count("would not get") == 1
    assert "Gemini CLI and Codex CLI would not get “a”. They would not load ~/.claude/CLAUDE.md." in said
