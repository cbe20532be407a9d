"""`check` as a gate: its filters, .memdeck.yaml and the pre-commit hook."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from systems import IS_WINE
from world import MEMDECK, TOKEN, not_on_windows, read, write

from memdeck._features.checks.check import check
from memdeck._features.checks.fixes.fix import dismiss_for_everyone
from memdeck._text.errors import Refusal

SAME = "- Always run the linter.\n"


def found(world, *arguments, **options):
    return [(f["rule"], Path(f["path"]).name) for f in world.json("check", *arguments, **options)]


def dismiss_all(world):
    findings = check(world.workspace().scan())
    world.act(lambda action: dismiss_for_everyone(action, findings))


def test_files_rules_and_tiers_select_findings(world):
    write(world.project_file, SAME + "- Ask @dana.\n")
    write(world.index, SAME)
    assert found(world, "GEMINI.md") == [("broken-import", "GEMINI.md"), ("duplicate", "GEMINI.md")]
    assert found(world, "--rule", "duplicate", "--tier", "private") == [("duplicate", "MEMORY.md")]
    assert found(world, "--tier", "project", "--isolated") == [("broken-import", "GEMINI.md")]
    assert found(world, world.memory) == [("duplicate", "MEMORY.md")]
    world.run("check", "--tier", "global")
    first, *pair = [finding["group"] for finding in world.json("check")]
    assert pair[0] == pair[1] != first


def test_a_wrong_file_or_rule_is_a_usage_error(world):
    write(world.project / "main.py", "")
    assert "does not exist" in world.run("check", "GONE.md", status=2).stderr
    assert "not a file of any agent's memory" in world.run("check", "main.py", status=2).stderr
    assert "dead-path" in world.run("check", "--rule", "dead", status=2).stderr


def test_a_linked_document_is_checked_only_when_named(world):
    write(world.project_file, "- Read [the guide](docs/guide.md).\n")
    write(world.project / "package.json", "{}")
    write(world.project / "docs/guide.md", f"- {TOKEN}\n- Run `npm run gone`.\n")
    assert found(world) == found(world, "docs") == []
    assert found(world, "docs/guide.md") == [("secret", "guide.md"), ("dead-command", "guide.md")]


def test_the_teams_settings(world):
    write(world.project_file, SAME * 2 + "- Many words. " * 100 + "\n")
    write(world.project / "vendor/lib/GEMINI.md", "- Ask @dana.\n")
    world.commit()
    assert found(world) == [("broken-import", "GEMINI.md"), ("duplicate", "GEMINI.md"), ("duplicate", "GEMINI.md")]
    settings = "version: 1\r\nignore: [duplicate]\r\nexclude:\r\n  - vendor/\r\nbudget: {}\r\n"
    write(world.project / ".memdeck.yaml", settings.format(100))
    assert found(world) == found(world, folder=world.project / "vendor") == [("over-budget", "GEMINI.md")]
    write(world.project / ".memdeck.yaml", settings.format(1000))
    assert found(world) == []


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("version: 2\n", 1, "its version is 2"),
        ("version: 1\nignored: []\n", 2, "no setting named ignored"),
        ("ignore:\n  - secret\n  - dupe\n", 3, "no rule named dupe"),
        ("\nbudget: 8k\n", 2, "whole number"),
        ("budget: 1\nbudget: 2\n", 2, "set twice"),
        ("exclude:\n  a: b\n", 2, "must be a list"),
        ("exclude:\n  - a\n  - [b]\n", 3, "not a path"),
        ('exclude: ["[z-a]"]\n', 1, "not a path"),
        ("dismissed:\n  - {rule: secret}\n", 2, "needs a rule, a path and an id"),
        ("version: 1\nignore: a: b\n", 2, "not valid YAML"),
        ("- a\n", 1, "mapping"),
    ],
)
def test_a_mistake_in_the_settings_is_named_with_its_line(world, text, line, cause):
    path = write(world.project / ".memdeck.yaml", text)
    for command in ("check", "fix"):
        said = world.run(command, status=2).stderr
        assert said.startswith(f"{path}:{line}: ") and cause in said


@pytest.mark.parametrize(
    "text",
    [
        None,
        "# Ours\r\nversion: 1",
        "dismissed: []  # Ours\nbudget: 9000\n",
        "dismissed:  # Ours\nbudget: 9000\n",
        "dismissed:\n# Ours\n- rule: secret\n  path: a-b.md\n  id: x\nbudget: 9000\n",
        "dismissed: [{rule: secret, path: a, id: x}]  # Ours\n",
        "{version: 1}  # Ours\n",
    ],
)
def test_a_dismissal_for_everyone_holds_in_another_clone(world, text):
    settings = world.project / ".memdeck.yaml"
    if text:
        write(settings, text)
    write(world.project_file, f'- Ask @dana: "é" #1.\n- Use {TOKEN}\n')
    dismiss_all(world)
    assert TOKEN not in read(settings) and ("# Ours" in read(settings)) == bool(text)
    kept = yaml.safe_load(text or "{}")
    assert yaml.safe_load(read(settings)).get("budget") == kept.get("budget")
    clone = shutil.copytree(world.project, world.root / "work/clone", copy_function=shutil.copy)  # Wine lacks copy2.
    write(clone / "GEMINI.md", ("- New.\n" + read(world.project_file)).replace("\n", "\r\n"))
    assert found(world, folder=clone) == [] and len(found(world, "--all", folder=clone)) == 2
    write(clone / "GEMINI.md", "- Ask @dana today.\n")
    assert found(world, folder=clone) == [("broken-import", "GEMINI.md")]


def test_private_text_never_gets_into_the_teams_file(world):
    write(world.index, "- Ask @dana.\n")
    with pytest.raises(Refusal, match="repository's own files"):
        dismiss_all(world)
    write(world.project_file, "- Ask @dana about the shop.\n")
    dismiss_all(world)
    assert found(world) == [] and read(world.project / ".memdeck.yaml").count("rule:") == 1


@pytest.mark.parametrize("name", ["CLAUDE.local.md", "ignored/GEMINI.md", ".claude/rules/ignored.md"])
def test_nor_does_text_that_git_does_not_share(world, name):
    write(world.project / ".gitignore", "ignored.md\n/ignored/GEMINI.md\n")
    write(world.project / "CLAUDE.md", "- Ours.\n")
    world.commit()
    write(world.project / name, "- My own words.\n" * 2)
    assert found(world)
    with pytest.raises(Refusal, match="repository's own files"):
        dismiss_all(world)


@not_on_windows("symbolic links")
def test_nor_does_text_behind_a_link(world):
    world.project_file.symlink_to(write(world.home / "notes.md", "- My own words.\n" * 2))
    world.commit()
    assert found(world)
    with pytest.raises(Refusal, match="repository's own files"):
        dismiss_all(world)


@pytest.mark.parametrize(
    ("patterns", "is_excluded"),
    [
        (["*a" * 12 + "*b", "**/*/" * 30 + "b"], False),
        (["*a" * 12 + "*/"], True),
        (["/web"], False),
        (["a*/**/GEMINI.md"], True),
        (["GEMINI.md/"], False),
        (["*.md", "!web/"], False),
        (["w[^x]b/"], True),
        (["we\\*"], False),
    ],
)
def test_exclusions_read_as_in_gitignore_and_none_hangs(world, patterns, is_excluded):
    write(world.project / ("a" * 50) / "web/GEMINI.md", "- Ask @dana.\n")
    write(world.project / ".memdeck.yaml", yaml.safe_dump({"exclude": patterns}))
    assert bool(found(world)) != is_excluded


@pytest.mark.skipif(IS_WINE, reason="Wine has no git of its own to run a Windows hook")
def test_the_hook_under_the_real_pre_commit(world):
    """With the memdeck that is installed here, so that the test needs no package index."""
    manifest = Path(__file__).parents[3] / ".pre-commit-hooks.yaml"
    (hook,) = yaml.safe_load(read(manifest))
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    write(world.project / ".pre-commit-config.yaml", yaml.safe_dump(config))
    write(world.project_file, SAME + "- Routes are in `src/routes.ts`.\n")
    write(world.project / "src/routes.ts", "x")
    write(world.index, f"{SAME}- {TOKEN}\n")
    world.commit()
    world.variables["PATH"] = f"{Path(MEMDECK).parent}{os.pathsep}{world.variables['PATH']}"
    pre_commit = (sys.executable, "-m", "pre_commit")
    assert world.spawn("validate-manifest", manifest, program=pre_commit).returncode == 0
    assert world.spawn("install", program=pre_commit).returncode == 0
    world.commit("Private findings stop nothing")
    world.git("rm", "-q", "src/routes.ts")
    with pytest.raises(subprocess.CalledProcessError) as refused:
        world.git("commit", "-m", "Only code changes")
    assert b"GEMINI.md:2: dead-path src/routes.ts is deleted" in refused.value.stderr
