import json

import pytest
from world import read, write

from memdeck._agents.claude import settings as claude_settings
from memdeck._agents.claude.stores import folder_name
from memdeck._core.projects import Projects
from memdeck._features.settings import flip_switch
from memdeck._text.errors import Refusal


def subagent(world, scope):
    write(
        world.project / ".claude/agents/checker.md", f"---\nname: checker\ndescription: Checks.\nmemory: {scope}\n---\n"
    )
    tops = {"user": world.home / ".claude", "project": world.project / ".claude"}
    return (tops[scope] / "agent-memory" if scope in tops else world.project / ".claude/agent-memory-local") / "checker"


def flip(world):
    world.act(lambda action: flip_switch(action, action.snapshot.agents[0]), "claude")


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_what_a_subagent_wrote_is_listed_and_can_be_reverted(world, scope):
    (world.home / ".claude").mkdir()
    folder = subagent(world, scope)
    assert world.changes("unreviewed") == []
    index = write(folder / "MEMORY.md", "- Seen.\n")
    assert world.statuses("--agent", "claude")[index] == "on-demand"
    world.run("inbox", "apply", "unreviewed")
    write(index, "- Seen.\n- Unasked.\n")
    assert world.changes("unreviewed") == [("add", "Unasked.")]
    world.run("inbox", "discard", "unreviewed")
    assert read(index) == "- Seen.\n"


def test_a_subagents_pointers_are_checked_and_fixed_in_its_own_index(world):
    main, folder = write(world.claude_memory / "MEMORY.md", "- a\n"), subagent(world, "project")
    index, note = write(folder / "MEMORY.md", "- [Gone](gone.md)\n"), write(folder / "tools.md", "- Use pnpm.\n")
    assert {(f["rule"], f["path"]) for f in world.json("check")} == {
        ("dead-pointer", str(index)),
        ("orphan-note", str(note)),
    }
    world.run("fix", "--yes")
    assert (read(index), read(main), world.json("check")) == ("- [tools](tools.md)\n", "- a\n", [])


def test_two_subagents_neither_repeat_nor_contradict_each_other(world):
    write(world.project / ".claude/agents/writer.md", "---\nname: writer\ndescription: Helps.\nmemory: local\n---\n")
    folder = subagent(world, "local")
    for each, port in ((folder, 3000), (folder.with_name("writer"), 8000)):
        write(each / "MEMORY.md", "- [Tools](tools.md)\n")
        write(each / "tools.md", f"- Always install with pnpm here.\n- The dev server runs on port {port}.\n")
    assert world.json("check") == []
    write(world.project / "CLAUDE.md", "- Always install with pnpm here.\n")
    assert len(world.findings("duplicate")) == 3


def test_a_subagents_index_is_cut_with_its_front_matter_counted(world):
    index = write(subagent(world, "user") / "MEMORY.md", "---\na: b\n---\n" + "".join(f"- {n}\n" for n in range(200)))
    assert [place[:2] for place in world.findings("over-limit")] == [(index, 201)]


def test_memory_whose_subagent_is_gone_is_still_forgotten(world):
    index = write(world.home / ".claude/agent-memory/gone/MEMORY.md", "- Use npm.\n- b\n")
    assert world.statuses("--agent", "claude") == {index: "not-loaded"}
    world.run("forget", "Use npm", "--yes")
    assert read(index) == "- b\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CLAUDE.md", "Read ~/.claude/memory/ first.\n"),
        ("CLAUDE.md", "@memory/MEMORY.md\n"),
        ("settings.json", '{"autoMemoryDirectory": "~/.claude/memory"}'),
        ("settings.json", '{"hooks": {"SessionStart": [{"hooks": [{"command": "cat ~/.claude/memory/*"}]}]}}'),
    ],
)
def test_a_global_memory_folder_that_something_reads_is_no_finding(world, name, text):
    write(world.home / ".claude/memory/MEMORY.md", "- Be brief.\n")
    assert len(world.findings("shadowed")) == 1
    write(world.home / ".claude" / name, text)
    assert world.findings("shadowed") == []


def test_two_folders_that_share_a_store_are_named(world):
    ours, other, inner = (world.root / "work" / name for name in ("app-v2", "app_v2", "app/v2"))
    for folder in (ours, inner):
        folder.mkdir()
    world.commit()  # So that app/v2 has the memory of app.
    write(world.claude_memory.parent.with_name(f"{world.claude_memory.parent.name}-v2") / "memory/MEMORY.md", "- a\n")
    assert world.run("list", folder=ours).stderr == ""
    other.mkdir()
    assert f"also the memory of {other}," in world.run("list", folder=ours).stderr
    assert f"also the memory of {other}," in world.run("edit", "a", "b", folder=ours).stderr


def test_the_switch_changes_an_env_entry_only_in_the_users_own_settings(world):
    text = '{"env": {"A": "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}'
    index, settings = (
        write(world.claude_memory / "MEMORY.md", "- a\n"),
        write(world.home / ".claude/settings.json", text),
    )
    flip(world)
    assert read(settings) == text.replace('"1"}', '"0"}') and world.statuses()[index] == "loaded"
    write(world.project / ".claude/settings.json", text)
    with pytest.raises(Refusal, match="is 1 in"):
        flip(world)


def test_the_switch_does_not_write_to_a_file_that_is_ignored(world):
    write(world.home / ".claude/settings.json", json.dumps({"autoMemoryEnabled": False, "cleanupPeriodDays": "90"}))
    with pytest.raises(Refusal, match="cleanupPeriodDays is not a whole number"):
        flip(world)


def test_descriptions_count_in_the_budget_and_bodies_do_not(world):
    text = "---\nname: ship\ndescription: Ships the app.\n---\n# Steps\n" + "- A step.\n" * 500
    paths = {
        "claude": write(world.home / ".claude/commands/ship.md", text),
        "gemini": write(world.home / ".agents/skills/ship/SKILL.md", text),
    }
    parts = world.json("budget")
    assert {part["agent"]: (part["path"], part["kind"]) for part in parts} == {
        agent: (str(path), "description") for agent, path in paths.items()
    }
    assert len(parts) == 2 and all(0 < part["tokens"] < 100 for part in parts)
    assert all(0 < agent.startup_tokens < 100 for agent in world.workspace().scan().agents)
    assert "Ships the app." in world.run("show", "--agent", "claude").stdout
    assert world.run("show", "--agent", "gemini").stdout.strip() == ""


@pytest.fixture
def managed(world, monkeypatch):
    monkeypatch.setattr(claude_settings, "MANAGED_FOLDER", world.root / "managed")
    write(world.home / ".claude/CLAUDE.md", "- Mine.\n")
    return world.root / "managed"


def test_managed_memory_loads_first_and_is_left_alone(world, managed):
    write(managed / "CLAUDE.md", "- Main. @more.md\n")
    write(managed / "more.md", "- Not approved.\n")
    write(managed / ".claude/rules/all.md", "- Rule.\n")
    write(managed / ".claude/rules/ts.md", "---\npaths: '*.ts'\n---\n- Waits.\n")
    write(managed / "managed-settings.json", '{"claudeMd": "- Overridden.", "claudeMdExcludes": ["**/all.md"]}')
    write(managed / "managed-settings.d/10.json", '{"claudeMdExcludes": ["**/app/CLAUDE.md"]}')
    last = write(managed / "managed-settings.d/9.json", '{"claudeMd": "<!-- Kept. -->\\n- Inline.", "verbose": 1}')
    write(managed / "managed-settings.d/.hidden.json", '{"claudeMdExcludes": ["**"]}')
    write(world.project / "CLAUDE.md", "- Excluded.\n")
    shown = world.run("show", "--agent", "claude")
    lines = [line for line in shown.stdout.splitlines() if line.startswith(("-", "<"))]
    assert lines == ["- Main. @more.md", "<!-- Kept. -->", "- Inline.", "- Rule.", "- Mine."]
    assert "verbose is not true or false. Claude Code ignores that setting." in shown.stderr
    before = read(last)
    assert "managed policy" in world.run("forget", "Inline", "--yes", status=None).stderr and read(last) == before


def test_managed_settings_choose_the_files_and_managed_skills_win(world, managed):
    mode = {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "managed-only"}}}}
    write(managed / "managed-settings.json", json.dumps(mode))
    ours, theirs = (
        write(top / ".claude/skills/ship/SKILL.md", "---\ndescription: Ships.\n---\n") for top in (world.home, managed)
    )
    assert world.statuses("--agent", "claude") == {
        world.home / ".claude/CLAUDE.md": "not-loaded",
        theirs: "on-demand",
        ours: "not-loaded",
    }


@pytest.mark.parametrize("known_by", ["the state file", "the history", "the disk"])
def test_each_project_that_uses_a_store_is_listed(world, known_by):
    folders = [world.root / "work" / name for name in ("商店", "博客", "旧的")]
    for folder in folders[:2]:
        folder.mkdir()
    index = write(world.home / ".claude/projects" / folder_name(folders[0]) / "memory/MEMORY.md", "- a\n")
    if known_by == "the state file":
        write(world.home / ".claude.json", json.dumps({"projects": {each.as_posix(): {} for each in folders}}))
    if known_by == "the history":
        rows = (json.dumps({"project": str(each)}) for each in folders)
        write(world.home / ".claude/history.jsonl", "\n".join(rows))
    listed = {each["path"]: each["facts"] for each in world.json("projects", "--agent", "claude")}
    assert listed == {str(folder): 1 for folder in folders[:2]}
    world.workspace().visit_all()
    write(index, "- a\n- b\n")
    counts = Projects(world.workspace().scan(), "claude").count_waiting(lambda _: 0, lambda: None)
    assert sum(counts.values()) == 1
