"""Letter case makes another fact where a program reads it, and nowhere else."""

import pytest
from world import read, write

from memdeck._markdown.matching import same_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Clean up with git branch -d", "Clean up with git branch -D"),
        ("Run ls -lr (or -r)", "Run ls -lR (or -r)"),
        ("Run chmod +x on it", "Run chmod +X on it"),
        ("-v is verbose", "-V is verbose"),
        ("Pass --color", "Pass --Color"),
        ("用-d删除", "用-D删除"),
        ("Edit src/button.tsx", "Edit src/Button.tsx"),
        ("readme.md is generated", "Readme.md is generated"),
        ("Set http_proxy", "Set HTTP_PROXY"),
        ("Print $path", "Print $PATH"),
        ("The key is userId", "The key is userID"),
        ("Call open() first", "Call Open() first"),
        ("Format with %y", "Format with %Y"),
        ("The limit is 500m", "The limit is 500M"),
        ("Press g to jump", "Press G to jump"),
        ('The mode is "debug"', 'The mode is "Debug"'),
        ("Set mode=debug", "Set mode=Debug"),
    ],
)
def test_different_facts(one, other):
    assert same_key(one) != same_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use PNPM.", "use pnpm"),
        ("Host it on GitHub, in TypeScript", "host it on github, in typescript"),
        ("Use `git branch -D`.", "use git branch -D"),
        ("A Well-Known rule. I Don't mind", "a well-known rule. i don't mind"),
        ("E.g. UTF-8 on S3", "e.g. utf-8 on s3"),
        ("Всегда Пиши тесты", "всегда пиши тесты"),
    ],
)
def test_the_same_fact(one, other):
    assert same_key(one) == same_key(other)


def test_a_move_and_a_deletion_keep_the_other_flag(world):
    write(world.project_file, "- Use git branch -D\n")
    write(world.global_file, "- Use git branch -d\n")
    world.run("move", "Use git branch -D", "--to", "global")
    assert read(world.global_file) == "- Use git branch -d\n- Use git branch -D\n"
    world.run("forget", "use git branch -d", "--yes")
    assert read(world.global_file) == "- Use git branch -D\n"
    assert not world.findings("came-back")
    write(world.global_file, "- Use git branch -d\n")
    assert world.findings("came-back")


def test_the_other_flag_is_no_duplicate(world):
    write(world.project_file, "- Clean up old work with git branch -D.\n")
    write(world.global_file, "- Clean up old work with git branch -d.\n")
    assert not world.findings("duplicate")
