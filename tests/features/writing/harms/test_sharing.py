"""A write lets nobody read a secret who could not before."""

import pytest
from world import PATCH, TOKEN, not_on_windows, read, write


def test_a_secret_enters_git_only_by_force_and_private_text_with_a_word(world):
    write(world.project_file, "- Team\n")
    write(world.project / ".gitignore", "CLAUDE.local.md\n")
    world.commit()
    write(world.index, f"- Token {TOKEN}\n- Plain\n")
    world.propose(f"{read(world.index)}- Also {TOKEN}\n")
    for command in (("move", f"Token {TOKEN}"), ("add", f"Key {TOKEN}"), ("inbox", "apply", PATCH)):
        assert "A secret would enter GEMINI.md" in world.refused(*command, "--to", "project")
    assert "A secret would enter docs/new.md" in world.refused("add", f"Key {TOKEN}", "--to", "docs/new.md")
    assert "Private text enters git" in world.run("move", "Plain", "--to", "project").stderr
    world.run("add", f"Key {TOKEN}", "--to", "CLAUDE.local.md")


@not_on_windows("modes")
def test_a_move_does_not_widen_rights(world):
    write(world.global_file, f"- a\n- Token {TOKEN}\n\n## Keys\n\n- b\n").chmod(0o600)
    write(world.index, "- c\n").chmod(0o644)
    world.run("section", "move", world.global_file, "Keys", "--to", world.memory / "keys.md")
    assert (world.memory / "keys.md").stat().st_mode & 0o777 == 0o600
    assert "only you can read" in world.refused("move", f"Token {TOKEN}", "--to", "private")


@pytest.mark.parametrize("private", ["- DB password: Zx81kkPq2!\n", "## Passwords\n\n- staging: Zx81kkPq2!\n"])
def test_a_known_password_is_a_secret_without_its_label(world, private):
    write(world.project_file, "- Team\n")
    world.commit()
    write(world.index, private)
    add = "add", "Log in to the db using Zx81kkPq2!", "--to", "project"
    assert "A secret would enter GEMINI.md" in world.refused(*add)
    assert "A secret would enter GEMINI.md" in world.refused("move", private.split("- ")[1].strip(), "--to", "project")
    assert "Zx81" not in world.run(*add, "--force").output + world.run("history", "--reveal").output
    found = world.run("check", "--rule", "secret", status=1).stdout
    assert "GEMINI.md:2" in found and "Zx81" not in found


def test_a_password_that_is_a_word_does_not_keep_that_word_out_of_git(world):
    write(world.project_file, "- Team\n")
    world.commit()
    write(world.index, "| User | Password |\n|---|---|\n| admin | cortex |\n")
    world.run("add", "Deploy cortex on Fridays", "--to", "project")
    assert "GEMINI.md" not in world.run("check", "--rule", "secret", status=1).stdout


def test_text_that_git_has_is_not_called_private_because_an_agent_proposes_it_too(world):
    write(world.project_file, "- Team\n- Prices are in cents.\n")
    world.commit()
    world.propose("- Prices are in cents.\n")
    assert "enters git" not in world.run("move", "Prices are in cents.", "--to", "docs/new.md", "--dry-run").stderr
