"""git answers alike under the settings and variables that agents, hooks and users give it."""

import pytest
from world import write


def with_a_past(world):
    write(world.project_file, "- Routes are in `src/routes.ts`.\n- Call `loadCart()` first.\n")
    write(world.project / "src/routes.ts", "function loadCart() {}\n")
    world.commit("Début")
    world.git("rm", "-q", "src/routes.ts")
    world.commit("Drop")


def assert_git_answers(world):
    assert [finding["rule"] for finding in world.json("check")] == ["dead-path", "dead-symbol"]
    assert "by Tester" in (said := world.run("why", "Call `loadCart()` first.").stdout) and "“Début”" in said
    world.run("audit", "list")


@pytest.mark.parametrize(
    "variables",
    [
        {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": "hooks"},
        {"GIT_CONFIG_PARAMETERS": "'core.hooksPath'='.githooks' 'i18n.logOutputEncoding'='UTF-16'"},
        {"GIT_DIR": "../other/.git", "GIT_WORK_TREE": "..", "GIT_INDEX_FILE": "GEMINI.md"},
        {"GIT_GLOB_PATHSPECS": "1", "GIT_ICASE_PATHSPECS": "1", "GIT_CONFIG": "missing"},
    ],
)
def test_variables(world, variables):
    with_a_past(world)
    world.variables |= variables
    assert_git_answers(world)


def test_settings(world):
    with_a_past(world)
    settings = {"i18n.logOutputEncoding": "UTF-16", "color.ui": "always", "log.showRoot": "false"}
    for key, value in {**settings, "filter.a=b.clean": "false", "filter.a=b.required": "true"}.items():
        world.git("config", key, value)
    write(world.project / ".gitattributes", "* filter=a=b\n")
    assert_git_answers(world)


def test_sha256(world):
    world.git("init", "-q", "--object-format=sha256")
    world.git("config", "user.name", "Tester")
    world.git("config", "user.email", "tester@example.com")
    with_a_past(world)
    assert_git_answers(world)


def test_a_shallow_clone_dates_only_what_it_saw_being_written(world):
    for text in ("- Old.\n", "- Old.\n- Before the clone.\n", "- Old.\n- Before the clone.\n- New.\n"):
        write(world.project_file, text)
        world.commit()
    clone = world.root / "work/clone"
    world.git("clone", "-q", "--no-local", "--depth=2", ".", clone)
    assert "Origin unknown" in world.run("why", "Old.", folder=clone).stdout
    assert "by Tester" in world.run("why", "New.", folder=clone).stdout
