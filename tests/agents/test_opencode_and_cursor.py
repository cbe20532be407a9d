"""Where OpenCode, Qwen Code and Cursor show, and what the conformance cases cannot say of the first and the last."""

import json

import pytest
from world import read, write

from memdeck._system import IS_WINDOWS
from memdeck._text import limits


def shown(world, programs=""):
    world.variables["PATH"] = str(programs)  # Whatever is installed on this machine.
    return [agent.name for agent in world.workspace().scan().agents][1:]


@pytest.mark.parametrize(
    ("path", "agents"),
    [
        ("work/app/AGENTS.md", []),
        ("work/app/.cursor/mcp.json", []),
        ("home/.config/opencode/AGENTS.md", ["opencode"]),
        ("home/.local/share/opencode/opencode.db", ["opencode"]),
        ("work/app/opencode.json", ["opencode"]),
        ("home/.qwen/settings.json", ["qwen"]),
        ("work/app/QWEN.md", ["qwen"]),
        ("work/app/.cursor/rules/a.mdc", ["cursor"]),
        ("work/app/.cursorrules", ["cursor"]),
    ],
)
def test_each_shows_only_where_it_has_left_a_sign(world, path, agents):
    write(world.root / path, "{}")
    assert shown(world) == agents


def test_bolts_files_are_no_sign_of_opencode(world):
    world.with_bolt()
    for path in (".config/opencode/AGENTS.md", ".config/opencode/opencode.json", ".local/share/opencode/opencode.db"):
        write(world.home / path, "{}")
    assert shown(world) == ["bolt"]
    write(world.home / ".opencode/bin/opencode", "")
    assert shown(world) == ["bolt", "opencode"]


@pytest.mark.parametrize(
    ("programs", "agents"), [(["bolt"], ["bolt"]), (["opencode"], ["opencode"]), (["bolt", "opencode"], ["opencode"])]
)
def test_before_bolt_has_any_memory_the_programs_tell_the_two_apart(world, programs, agents):
    write(world.home / ".local/share/opencode/opencode.db", "")
    for name in programs:
        write(world.root / "bin" / (name + ".exe" * IS_WINDOWS), "").chmod(0o755)
    assert shown(world, world.root / "bin") == agents


def test_bolt_shows_in_a_project_of_which_it_has_no_memory(world):
    world.with_bolt()
    (world.root / "work/other").mkdir()
    assert "bolt" in [agent.name for agent in world.workspace(world.root / "work/other").scan().agents]


def test_one_fact_is_found_replaced_and_forgotten_in_all_their_files(world):
    write(world.project / "opencode.json", '{"instructions": ["docs/*.md"]}')
    in_home = ".config/opencode/AGENTS.md", ".qwen/QWEN.md", ".qwen/rules/a.md"
    in_project = "CONTEXT.md", "docs/a.md", "QWEN.md", ".qwen/rules/a.md", ".cursorrules", ".cursor/rules/a/b.mdc"
    paths = [*(world.home / name for name in in_home), *(world.project / name for name in in_project)]
    for path in paths:
        write(path, "- Deploy on Tuesdays.\n- Stays.\n")
    assert len(world.json("facts", "Tuesdays")) == len(paths)
    world.run("replace", "Tuesdays", "Fridays", "--yes")
    world.run("forget", "Deploy on Fridays", "--yes")
    assert {read(path) for path in paths} == {"- Stays.\n"}


def test_a_new_file_that_would_hide_opencodes_is_a_harm(world):
    write(world.project / "opencode.json", "{}")
    old = write(world.project / "CONTEXT.md", "- Use pnpm.\n")
    assert "OpenCode would not get" in world.refused("add", "New.", "--to", "AGENTS.md")
    world.run("add", "New.", "--to", "project", "--agent", "opencode")
    assert read(old) == "- Use pnpm.\n- New.\n"


def test_a_projects_settings_cannot_open_an_outside_file_to_edits(world):
    outside = write(world.home / "diary.md", "- Dear diary.\n")
    write(world.project / "opencode.json", '{"instructions": ["~/diary.md"]}')
    world.run("forget", "Dear diary", "--yes", status=1)
    assert read(outside) == "- Dear diary.\n"


def test_what_opencodes_list_hides_from_memdeck_is_said(world, monkeypatch):
    monkeypatch.setattr(limits, "GLOBBED_FOLDERS", 2)
    write(world.project / "a/b/c/d.md", "- Deep.\n")
    write(world.project / "opencode.json", json.dumps({"instructions": ["https://example.com/a.md", "a/**/*.md"]}))
    write(world.project / "opencode.jsonc", "{")
    said = world.run("list", "--agent", "opencode").stderr
    assert "lists a URL" in said and "2 folders" in said and "opencode.jsonc: it is not valid JSON" in said


@pytest.mark.parametrize(
    ("header", "patterns"),
    [
        ("globs: *.ts, src/**/*.{js,jsx}\nalwaysApply: false", ("*.ts", "src/**/*.{js,jsx}")),
        ('globs: ["*.ts", "*.js"]', ("*.ts", "*.js")),
        ('description: Style: all\nglobs: ["*.ts", "*.js"]', ("*.ts", "*.js")),
        ("globs:\n  - src/**", ("src/**",)),
        ("globs: *.ts\nalwaysApply: true", ()),
        ("description:\nglobs: []", ()),
    ],
)
def test_cursors_globs_as_people_write_them(world, header, patterns):
    path = write(world.project / ".cursor/rules/a.mdc", f"\ufeff---\n{header}\n---\n- One.\n".replace("\n", "\r\n"))
    file = world.workspace().scan().file_at(path)
    assert (file.patterns, file.is_sent) == (patterns, "true" in header)


def test_a_rule_with_another_agents_key_says_so(world):
    write(world.project / ".cursor/rules/a.mdc", "---\npaths: src/**\n---\n- One.\n")
    write(world.project / ".cursor/rules/b.md", "- Two.\n")
    write(world.project / ".cursor/rules/README.md", "About these rules.\n")
    keyed, plain = world.json("list", "--agent", "cursor")
    assert keyed["status"] == plain["status"] == "not-loaded"
    assert "ignores its `paths`" in keyed["reason"] and "only .mdc" in plain["reason"]


def test_cursorrules_in_json_is_left_alone(world):
    path = write(world.project / ".cursorrules", '{"rules": ["Use pnpm."]}\n')
    world.run("replace", "pnpm", 'the "pnpm" tool', "--yes", status=1)
    assert read(path) == '{"rules": ["Use pnpm."]}\n'


def test_share_merges_their_files_into_one_that_each_gets_once(world):
    write(world.project / "opencode.json", "{}")
    for folder in (".qwen", ".cursor"):
        (world.home / folder).mkdir()
    for number, name in enumerate(("AGENTS.md", "QWEN.md", ".cursorrules")):
        write(world.project / name, f"- Use pnpm.\n- {('Ants march', 'Bees hum', 'Cats nap')[number]}.\n")
    world.run("share", "--yes")
    for agent in ("opencode", "qwen", "cursor"):
        sent = world.run("show", "--agent", agent).stdout
        assert [sent.count(word) for word in ("pnpm", "Ants", "Bees", "Cats")] == [1, 1, 1, 1]
