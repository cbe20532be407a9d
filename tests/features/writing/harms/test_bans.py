"""A fact neither leaves a ban nor comes under one, unless that was asked for."""

import pytest
from world import PATCH, read, write

from memdeck._markdown.bans import ban_over
from memdeck._markdown.document import parse


@pytest.mark.parametrize(
    ("source", "arrives", "stays"),
    [
        ("Never:\n\n- Push\n- Skip\n", "- Never:\n  - Push\n", "Never:\n\n- Skip\n"),
        ("- a\n\n**Never:**\n- Push\n", "- **Never:**\n  - Push\n", "- a\n\n"),
        ("- Never do these:\n  - Push\n  - Skip\n", "- Never do these:\n  - Push\n", "- Never do these:\n  - Skip\n"),
        ("## Don'ts\n\n### Git\n\n- Push\n", "- Don'ts:\n  - Push\n", "## Don'ts\n\n### Git\n\n"),
        ("## 禁止事项\n- Push\n", "- 禁止事项:\n  - Push\n", "## 禁止事项\n"),
        ("Niemals:\n- Push\n- Skip\n", "- Niemals:\n  - Push\n", "Niemals:\n- Skip\n"),
        ("## Never\n\nInstead:\n- Push\n", "- Push\n", "## Never\n\nInstead:\n"),
        ("## Do's and Don'ts\n- Push\n", "- Push\n", "## Do's and Don'ts\n"),
        ("## Tokens (never hardcode)\n- Push\n", "- Push\n", "## Tokens (never hardcode)\n"),
        ("## Git (never do these)\n- Push\n", "- Git (never do these):\n  - Push\n", "## Git (never do these)\n"),
        ("- Never do these:\n- Push\n- Skip\n", "- Never do these:\n  - Push\n", "- Never do these:\n- Skip\n"),
        ("- Never use npm here\n  - Push\n", "- Push\n", "- Never use npm here\n"),
    ],
)
def test_a_moved_fact_takes_its_ban_along(world, source, arrives, stays):
    write(world.project_file, source)
    write(world.global_file, "- Be brief\n")
    world.run("move", "Push", "--to", "global")
    assert (read(world.global_file), read(world.project_file)) == (f"- Be brief\n{arrives}", stays)


@pytest.mark.parametrize(
    ("label", "is_ban"),
    [
        ("以下の操作は行わないでください。", True),
        ("<details><summary>Never do</summary>", True),
        ("## Red lines", True),
        ("**You must never**", True),
        ("The agent should never ever", True),
        ("You can't:", True),
        ("Never do the following (we got burned).\nSee the wiki for why.", True),
        ("Never do the following. See the wiki:", True),
        ("Never use npm here. Use these instead:", False),
        ("Some people like it, and some do not.", False),
        ("## Things to avoid in Git", True),
        ("## Errores para evitar", True),
        ("# Project rules - DO NOT DELETE", False),
        ("## Rules (never break these)", False),
        ("## 403 Forbidden errors", False),
        ("## Why we don't use Redux", False),
        ("Never skip these steps:", False),
        ("To avoid conflicts:", False),
        ("Filter the logs to avoid noise:", False),
        ("If you don't have it, run:", False),
        ("Para evitar errores:", False),
        ("## 避免冲突的方法", False),
    ],
)
def test_what_counts_as_a_ban(label, is_ban):
    document = parse(f"{label}\n\n- Push\n")
    assert bool(ban_over(document, document.facts[-1])) == is_ban


def test_a_subsection_of_a_ban_is_no_choice_of_that_ban(world):
    write(world.project_file, "- Test\n- Never do these:\n  - Skip\n- Lint\n\n## Never\n\n### Database\n\n- Drop\n")
    assert "would come under the ban" in world.refused("move", "Test", "--to", "project", "--under", "Database")
    world.run("forget", "Skip", "--yes")


def test_code_takes_its_ban_along_and_an_item_joins_the_same_ban(world):
    write(world.project_file, "Never run this:\n\n```\nrm -rf /data\n```\n\n## Never\n\n- Push\n")
    write(world.global_file, "Never:\n* Skip\n\nFine.\n")
    world.run("move", "Push", "--to", "global")
    world.run("move", "```\nrm -rf /data\n```", "--to", "global")
    assert read(world.global_file) == "Never:\n* Skip\n* Push\n\nFine.\n\nNever run this:\n\n```\nrm -rf /data\n```\n"


def test_a_subsection_and_a_waiting_change_take_their_ban_along(world):
    write(world.project_file, "## Never\n\n### Git\n\n- Push\n")
    write(world.index, "Never:\n- Skip\n")
    world.propose("Never:\n- Skip\n- Rebase\n")
    world.run("inbox", "apply", PATCH, "--to", "global")
    world.run("section", "move", "GEMINI.md", "Git", "--to", "global")
    assert read(world.global_file) == "- Never:\n  - Rebase\n\n### Never\n\n#### Git\n\n- Push\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# App\n\nNever:\n\n- Push\n", "# App\n- Test\n\nNever:\n\n- Push\n"),
        (
            "- a\n\n## Avoid\n\n- Push\n\n## 禁止\n\n- Skip\n",
            "- a\n- Test\n\n## Avoid\n\n- Push\n\n## 禁止\n\n- Skip\n",
        ),
        ("## Never\n- Push\n", "- Test\n\n## Never\n- Push\n"),
        ("- Never:\n  - Push\n", "- Never:\n  - Push\n- Test\n"),
    ],
)
def test_a_new_fact_keeps_clear_of_a_ban(world, before, after):
    write(world.project_file, before)
    world.run("add", "Test", "--to", "project")
    assert read(world.project_file) == after


def test_what_the_user_asks_of_a_ban_just_happens(world):
    write(world.project_file, "## Never\n\n- Push\n")
    world.run("add", "Skip", "--to", "project", "--under", "Never")
    world.run("add", "Never rebase", "--to", "project")
    world.run("edit", "Push", "Push to main")
    world.run("section", "rename", "GEMINI.md", "Never", "Allowed")
    assert read(world.project_file) == "## Allowed\n\n- Push to main\n- Skip\n- Never rebase\n"


def test_an_inversion_needs_force_which_yes_does_not_imply(world):
    write(world.project_file, "- a\n\nNever:\n\n- Push\n\n## Always\n\n- Test\n")
    assert "“Push” would leave the ban “Never:”" in world.refused("forget", "Never:", "--yes")
    assert "would leave the ban" in world.refused("move", "Push", "--to", "project", "--under", "Always")
    assert "would leave the ban" in world.run("forget", "Never:", "--dry-run").stderr
    world.run("forget", "Never:", "--yes", "--force")
    assert "Never" not in read(world.project_file)
