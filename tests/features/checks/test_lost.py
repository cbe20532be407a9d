"""Findings for what an agent silently does not get."""

import pytest
from world import SECRET, read, write

COMMON = "# Guide\n\n- Build with make.\n- Keep modules small.\n- Pin dependencies.\n- Mock only the network.\n"
RULE = '---\npaths:\n  - "backend/**/*.php"\n{}---\n\n- Keep the domain pure.\n'


@pytest.fixture
def app(world):
    for name in (".claude", ".codex"):
        (world.home / name).mkdir()
    world.commit()
    return world.project


def test_twins_are_one_finding_that_names_what_each_lacks(world, app):
    claude = write(app / "CLAUDE.md", COMMON + "- Type the tests.\n- This file is for Claude Code.\n")
    write(app / "AGENTS.md", COMMON + "- Sign commits.\n- Rebase first.\n- Codex reads this.\n")
    said = (
        "CLAUDE.md and AGENTS.md have 4 facts in common. CLAUDE.md lacks “Sign commits.” and 1 other. "
        "AGENTS.md lacks “Type the tests.”. `memdeck share` can mend that."
    )
    assert world.findings("drifted") == [(claude, None, said)]


@pytest.mark.parametrize(
    "claude",
    [COMMON + "- Sign commits.\n", COMMON + "\n@more.md\n", "- Build with make.\n- Something else.\n"],
    ids=["equal", "imported", "unrelated"],
)
def test_files_that_have_not_drifted(world, app, claude):
    write(app / "CLAUDE.md", claude)
    write(app / "more.md", "- Sign commits.\n")
    write(app / "AGENTS.md", COMMON + "- Sign commits.\n" + ("\n@more.md\n" if "@" in claude else ""))
    write(app / "sub/AGENTS.md", COMMON + "- Only here.\n")
    assert world.findings("drifted") == []


def test_a_rule_is_the_twin_only_of_a_rule_with_its_name(world, app):
    write(app / "AGENTS.md", COMMON + "- Sign commits.\n")
    write(app / "CLAUDE.md", "- Other.\n")
    rule = write(app / ".claude/rules/build.md", COMMON)
    assert world.findings("drifted") == []
    write(app / ".agents/rules/build.md", f"---\ntrigger: always_on\n---\n{COMMON}- Cache builds.\n")
    assert [found[0] for found in world.findings("drifted")] == [rule]


def test_global_twins_drift_too_and_no_secret_is_quoted(world, app):
    write(world.home / ".claude/CLAUDE.md", COMMON + f"- The staging password is {SECRET}\n")
    codex = write(world.home / ".codex/AGENTS.md", COMMON)
    ((path, _, message),) = world.findings("drifted")
    assert path == codex and "staging password" in message and SECRET[:6] not in message


@pytest.mark.parametrize("name", ["CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", "api/CLAUDE.md"])
def test_a_stub_that_only_mentions_agents_md(world, app, name):
    write(app / ("api/AGENTS.md" if "api" in name else "AGENTS.md"), COMMON)
    stub = write(app / name, "# Shop\n\nThe rules are in [AGENTS.md](AGENTS.md).\n")
    ((path, line, message),) = world.findings("stub")
    assert (path, line) == (stub, 3) and "does not load the 4 facts in AGENTS.md" in message
    assert ("memdeck share" in message) == ("api" not in name)
    write(stub, "@../AGENTS.md\n" if ".claude" in name else "@./AGENTS.md\n")
    assert world.findings("stub") == []


def test_a_nearly_empty_file_that_hides_agents_md_is_a_stub_and_a_full_one_is_not(world, app):
    write(app / "AGENTS.md", "".join(f"- Rule {number}.\n" for number in range(12)))
    local = write(app / "CLAUDE.local.md", "- Call me Ann.\n")
    assert [found[:2] for found in world.findings("stub")] == [(local, None)]
    write(local, "- See AGENTS.md too.\n" + "".join(f"- Mine {number}.\n" for number in range(9)))
    assert world.findings("stub") == []


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("description: Types\nglobs: *.ts\nalwaysApply: false", 3),
        ("applyTo: '*.ts'", 2),
        ("trigger: manual", 2),
        ("globs: '*.ts'\nalwaysApply: true", None),
        ("globs: '**/*'", None),
        ("globs: '*.ts'\npaths: '*.ts'", None),
    ],
)
def test_a_key_that_was_to_keep_a_rule_from_always_loading(world, app, header, line):
    write(app / ".claude/rules/ts.md", f"---\n{header}\n---\n- Be strict.\n")
    assert [found[1] for found in world.findings("ignored-key")] == ([line] if line else [])


def test_a_subfolders_file_that_codex_cuts_when_it_starts_there(world, app):
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 30\n")
    write(app / "a/AGENTS.md", "- Twelve b.\n")
    write(app / "c/AGENTS.md", "- Beside it, and fits.\n")
    deep = write(app / "a/b/AGENTS.md", "- Fits.\n- Is cut in the middle.\n- Lost.\n")
    ((path, line, message),) = world.findings("over-limit")
    assert (path, line) == (deep, 2) and "Started in a/b" in message and "2 facts" in message and "52/30" in message


@pytest.mark.parametrize("more", ["", '  - "*.md"\n'])
def test_a_pattern_follows_a_folder_that_has_moved_below_another(world, app, more):
    write(app / "backend/orders/Order.php", "class Order {}\n")
    rule = write(app / ".claude/rules/domain.md", RULE.format(more))
    world.commit()
    assert world.findings("dead-path") == []
    (app / "apps").mkdir()
    world.git("mv", "backend", "apps/backend")
    world.commit("Move into apps")
    ((path, line, message),) = world.findings("dead-path")
    assert (path, line) == (rule, 3) and "Move into apps" in message and ("never loads" in message) != bool(more)
    world.run("fix", "--yes")
    assert read(rule) == RULE.format(more).replace("backend", "apps/backend") and world.json("check") == []


def test_a_pattern_is_dead_only_if_it_once_matched_and_something_is_lost(world, app):
    write(app / "backend/main.go", "package main\n")
    rule = write(app / ".claude/rules/domain.md", RULE.format(""))
    world.commit()
    assert world.findings("dead-path") == []
    order = write(app / "backend/Order.php", "class Order {}\n")
    world.commit()
    order.unlink()
    world.commit()
    assert ["backend/Order.php was removed" in found[2] for found in world.findings("dead-path")] == [True]
    write(rule, RULE.format('  - "*.go"\n'))
    assert world.findings("dead-path") == []


@pytest.mark.parametrize(
    ("name", "header"),
    [
        (".cursor/rules/a.mdc", "globs: *.sql,backend/**/*.php"),
        (".github/instructions/a.instructions.md", "applyTo: '*.sql, backend/**/*.php'"),
        (".agents/rules/a.md", "trigger: glob\nglobs: backend/**/*.php"),
        (".qwen/rules/a.md", "paths: backend/**/*.php"),
    ],
)
def test_every_agents_rules_are_checked(world, app, name, header):
    (world.home / ".qwen").mkdir()
    write(app / "backend/Order.php", "class Order {}\n")
    rule = write(app / name, f"---\n{header}\n---\n- Keep it pure.\n")
    world.commit()
    (app / "apps").mkdir()
    world.git("mv", "backend", "apps/backend")
    world.commit()
    world.run("fix", "--yes")
    assert header.replace("backend", "apps/backend") in read(rule) and world.json("check") == []
    write(rule, f"---\n{'applyTo' if 'globs' in header else 'globs'}: '*.php'\n---\n- Keep it pure.\n")
    assert [found[0] for found in world.findings("ignored-key")] == [rule]
