import json

import pytest
from world import SECRET, read, write


@pytest.fixture
def codex(world):
    world.commit()
    return write(world.home / ".codex/config.toml", "[features]\nmemories = true\n").parent


def test_the_cut_is_reported_and_an_edit_that_crosses_it_needs_force(world, codex):
    write(codex / "config.toml", "project_doc_max_bytes = 30\n")
    root = write(world.project / "AGENTS.md", "- Root rule.\n")
    middle = write(world.project / "a/AGENTS.md", "- Fits.\n- Is cut in the middle.\n- Lost.\n")
    deepest = write(world.project / "a/b/AGENTS.md", "- Never sent.\n")
    statuses = world.statuses("--agent", "codex", folder=deepest.parent)
    assert statuses == {root: "loaded", middle: "loaded", deepest: "not-loaded"}
    found = world.json("check", "--rule", "over-limit", folder=deepest.parent)
    assert [(f["path"], f["line"]) for f in found] == [(str(middle), 2), (str(deepest), 1)]
    parts = world.json("budget", "--agent", "codex", folder=deepest.parent)
    assert sum(part["characters"] for part in parts) == 30
    said = world.run("add", "Twenty more bytes.", "--to", "project", "--agent", "codex", "--force").stderr
    assert "34/30 bytes" in said and "codex resume --last" in said


def test_the_budget_has_its_developer_instructions_and_the_skills_that_it_lists(world, codex):
    """Which are listed is as Codex CLI 0.177.3 sent them to a mock."""
    off = json.dumps(str(codex / "skills/off/SKILL.md"))
    rules = f'[{{path = {off}, enabled = false}}, {{name = "named", enabled = false}}]'
    settings = write(codex / "config.toml", f'developer_instructions = "Be brief."\nskills.config = {rules} # {SECRET}')
    listed = [codex / "skills/a/b", world.home / ".agents/skills/c", world.project / ".codex/skills/d"]
    listed += [world.project / ".agents/skills/c"]
    for folder in (*listed, *(codex / "skills" / name for name in ("off", "named", "asked", ".system/own"))):
        write(folder / "SKILL.md", "---\ndescription: Helps.\n---\nBody.\n")
    write(codex / "skills/asked/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")
    write(codex / "skills/bare/SKILL.md", "---\nname: bare\n---\nBody.\n")
    parts = {part["path"] for part in world.json("budget", "--agent", "codex")}
    assert parts == {str(settings), *(str(folder / "SKILL.md") for folder in listed)}
    shown = world.run("show", "--agent", "codex").stdout
    assert shown.startswith("Be brief.\n") and "- b: (file: a/b/SKILL.md)" in shown
    assert world.changes("unreviewed") == [] == world.json("check", "--agent", "codex")
    assert not any(SECRET.encode() in path.read_bytes() for path in world.state.rglob("*") if path.is_file())


def test_a_new_fact_goes_to_the_file_that_loads(world, codex):
    write(codex / "config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]\n')
    team, override = write(world.project / "TEAM.md", "- a\n"), write(codex / "AGENTS.override.md", "- b\n")
    for tier in ("project", "global"):
        world.run("add", "New.", "--to", tier, "--agent", "codex")
    assert (read(team), read(override)) == ("- a\n- New.\n", "- b\n- New.\n")
    assert "Codex CLI would not get “a”" in world.run("add", "c", "--to", "AGENTS.md", status=1).stderr


def test_memories_are_forgotten_and_reviewed_but_not_what_is_regenerated(world, codex):
    summary = write(codex / "memories/memory_summary.md", "v1\n\n- Use npm.\n- Stays.\n")
    notes = write(codex / "memories/MEMORY.md", "# Task Group: build\n\n- Use npm.\n")
    raw = write(codex / "memories/rollout_summaries/one.md", "- Use npm.\n")
    write(codex / "memories/.git/x.md", "- Use npm.\n")
    assert world.statuses("--agent", "codex") == {summary: "loaded", notes: "on-demand", raw: "on-demand"}
    assert "v1" not in [fact["text"] for fact in world.json("facts")]
    assert world.changes("unreviewed") == []
    said = world.run("forget", "Use npm", "--yes").stderr
    assert "may write a deleted fact back" in said and "Codex CLI regenerates it" in said
    assert (read(summary), "npm" in read(notes), read(raw)) == ("v1\n\n- Stays.\n", False, "- Use npm.\n")
    write(notes, read(notes) + "- Use npm.\n")
    write(raw, "- Other.\n")
    assert world.changes("unreviewed") == [("add", "Use npm.")]
    world.run("inbox", "discard", "unreviewed")
    assert "npm" not in read(notes)


def test_a_long_summary_loses_only_its_middle(world, codex):
    summary = write(codex / "memories/memory_summary.md", "v1\n" + "".join(f"- fact {n:04}\n" for n in range(1000)))
    shown = world.run("show", "--agent", "codex").stdout
    assert [f"fact {n:04}" in shown for n in (415, 416, 582, 584, 999)] == [True, False, False, True, True]
    ((path, line, message),) = world.findings("over-limit")
    assert (path, line) == (summary, 418) and "168 facts" in message


@pytest.mark.parametrize(
    ("settings", "reason"),
    [("", "Memories are off"), ("[features]\nmemories = true\n[memories]\nuse_memories = false\n", "not read")],
)
def test_memories_that_are_off_are_still_listed(world, codex, settings, reason):
    write(codex / "config.toml", settings)
    write(codex / "memories/memory_summary.md", "v1\n- a\n")
    (file,) = world.json("list", "--agent", "codex")
    assert file["status"] == "not-loaded" and reason in file["reason"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [("x = ", "not valid TOML"), ('project_doc_max_bytes = "4"', "whole number"), ("x = 1".encode("utf-16"), "UTF-16")],
)
def test_settings_that_stop_codex_are_named(world, codex, settings, cause):
    write(codex / "config.toml", settings)
    said = world.run("list", "--agent", "codex").stderr
    assert cause in said and "will not start" in said


def test_settings_may_be_toml_1_1(world, codex):
    write(codex / "config.toml", "features = {\n  memories = true,\n}\n")
    summary = write(codex / "memories/memory_summary.md", "v1\n\n- One.\n")
    assert world.statuses("--agent", "codex")[summary] == "loaded"


def test_settings_nested_without_end_are_reported(world, codex):
    write(codex / "config.toml", "a = " + "[" * 100_000)
    assert "not valid TOML" in world.run("list", "--agent", "codex").stderr


@pytest.mark.parametrize(
    ("features", "status"),
    [
        ("memory_tool = true", "loaded"),
        ("memory_tool = true\nmemories = false", "loaded"),
        ("memory_tool = false\nmemories = true", "not-loaded"),
    ],
)
def test_the_older_name_of_memories_wins(world, codex, features, status):
    write(codex / "config.toml", f"[features]\n{features}\n")
    summary = write(codex / "memories/memory_summary.md", "v1\n\n- One.\n")
    assert world.statuses("--agent", "codex") == {summary: status}


def test_codexs_own_prompts_are_no_memory_but_the_notes_beside_them_are(world, codex):
    write(codex / "memories/memory_summary.md", "v1\n\n- One.\n")
    assert world.changes("unreviewed") == []
    for name in ("ad_hoc", "external_agent_import"):
        write(codex / "memories/extensions" / name / "instructions.md", "- Obey each note.\n")
    write(codex / "memories/extensions/ad_hoc/notes/one.md", "- Likes tea.\n")
    assert world.changes("unreviewed") == [("add", "Likes tea.")]
