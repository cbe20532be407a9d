"""Antigravity, beyond its recorded cases, and the move to it from Gemini CLI."""

import shutil

import pytest
from world import read, write

from memdeck._features.checks.check import check
from memdeck._features.checks.fixes.fix import dismiss, fix

LINE = "- Twenty bytes long\n"


@pytest.fixture
def moved(world):
    (world.gemini / "antigravity-cli").mkdir()


def antigravity(world):
    return world.workspace(agent="antigravity").scan().agents[0]


def shown(world, agent="antigravity"):
    return world.run("show", "--agent", agent).stdout


def fix_all(world):
    return world.act(lambda action: fix(action, [f for f in check(action.snapshot) if f.rule == "left-behind"]))


def test_a_user_of_gemini_cli_alone_sees_nothing_of_it(world):
    for path in (world.global_file, world.project / "AGENTS.md", world.project / ".agents/skills/a/SKILL.md"):
        write(path, "- One.\n")
    write(world.index, "- Two.\n")
    assert [agent.name for agent in world.workspace().scan().agents] == ["gemini"]
    write(world.project / ".agents/rules/team.md", "---\ntrigger: always_on\n---\n- Three.\n")
    assert [agent.name for agent in world.workspace().scan().agents] == ["gemini", "antigravity"]
    assert world.findings("left-behind") == []


@pytest.mark.parametrize(
    ("header", "status", "ignored_key"),
    [
        ("---\ntrigger: always_on\n---\n", "loaded", ""),
        ("---\ntrigger: glob\nglobs: *.py\n---\n", "on-demand", ""),
        ("---\ntrigger: model_decision\n---\n", "on-demand", ""),
        ("---\ntrigger: glob\npaths: '*.py'\n---\n", "not-loaded", "paths"),
        ("---\ntrigger: alwaysOn\n---\n", "not-loaded", "trigger"),
        ("\ufeff---\ntrigger: always_on\n---\n", "not-loaded", "trigger"),
        ("", "not-loaded", "trigger"),
    ],
)
def test_a_rule_loads_by_its_trigger(world, header, status, ignored_key):
    write(world.project / ".agents/rules/rule.md", f"{header}- One.\n")
    assert [(file.status, file.ignored_key) for file in antigravity(world).files] == [(status, ignored_key)]


def test_the_cut_counts_imports_and_a_write_past_it_is_a_harm(world, moved):
    main = write(world.project / "AGENTS.md", f"@[More](more.md)\n\n{LINE * 10}")
    more = write(world.project / "more.md", LINE * 1300)
    assert {(path, line) for path, line, _ in world.findings("over-limit")} == {(main, 1), (more, 1201)}
    write(main, LINE * 1200)
    assert "Antigravity would not get" in world.refused("add", "Last.", "--to", "project", "--agent", "antigravity")


def test_the_largest_file_gives_way_when_all_are_too_long(world, moved):
    sizes = {world.global_file: 1000, world.project_file: 1100, world.project / "AGENTS.md": 1000}
    for path, lines in sizes.items():
        write(path, LINE * lines)
    assert [path for path, _, _ in world.findings("over-limit")] == [world.project_file]
    assert shown(world).count(LINE.strip()) == 2000


def test_lost_imports_are_mended_for_both_agents(world, moved):
    write(world.project_file, "- Ask `@dana`.\r\n\r\n@./docs/a.md\r\n\r\nSee @docs/c.md too.\r\n")
    write(world.project / "docs/a.md", "- Alpha.\n\n@./b.md\n")
    write(world.project / "docs/b.md", "- Beta.\n\n@./a.md\n")
    write(world.project / "docs/c.md", "- Gamma.\n")
    assert [line for _, line, _ in world.findings("left-behind")] == [3, 5]
    assert fix_all(world).harms == ()
    assert read(world.project_file) == (
        "- Ask `@dana`.\r\n\r\n@./docs/a.md @[a](docs/a.md) @[b](docs/b.md)\r\n\r\n"
        "See @docs/c.md @[c](docs/c.md) too.\r\n"
    )
    for agent in ("antigravity", "gemini"):
        assert [shown(world, agent).count(word) for word in ("Alpha", "Beta", "Gamma")] == [1, 1, 1]
    assert world.json("check") == []


def test_no_fix_imports_what_loads_anyway_or_lies_outside(world, moved):
    write(world.project / "AGENTS.md", "- One.\n")
    write(world.project.parent / "diary.md", "- Private.\n")
    write(world.project_file, "@./AGENTS.md\n\n@../diary.md\n")
    assert world.findings("left-behind") == []


def test_private_memory_is_imported_by_a_rule_that_holds_none_of_it(world, moved):
    write(world.index, "- Quokkas deploy.\n")
    world.commit()
    before = world.disk()
    assert [path for path, _, _ in world.findings("left-behind")] == [world.index]
    assert fix_all(world).harms == ()
    assert "Quokkas" in shown(world) and "Quokkas" not in read(world.project / ".agents/rules/gemini-memory.local.md")
    assert world.json("check") == []
    world.run("forget", "Quokkas deploy", "--yes", "--agent", "antigravity")
    assert read(world.index) == ""
    world.run("undo")
    world.run("undo")
    assert world.disk() == before


def test_a_dismissal_holds_while_the_memory_grows(world, moved):
    write(world.index, "- One.\n")
    write(world.project / "more.md", "- Two.\n")
    write(world.project_file, "@./more.md\n")
    assert len(world.findings("left-behind")) == 2
    world.act(lambda action: dismiss(action, check(action.snapshot)))
    write(world.index, "- One.\n- Three.\n")
    write(world.project_file, "- Four.\n\n@./more.md\n")
    assert world.findings("left-behind") == []


def test_its_files_are_no_sign_of_gemini_cli(world):
    shutil.rmtree(world.gemini)
    for path in (world.gemini / "antigravity-cli/settings.json", world.global_file, world.project_file):
        write(path, "{}")
    assert [agent.name for agent in world.workspace().scan().agents] == ["antigravity"]
    write(world.gemini / "settings.json", "{}")
    assert [agent.name for agent in world.workspace().scan().agents] == ["gemini", "antigravity"]
