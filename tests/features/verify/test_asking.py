"""`memdeck verify` with a program that stands in for the agent."""

import json
import signal
import subprocess
import tomllib

import psutil
import pytest
from answers import HOLDS, NEW, OLD, PORT, asked, ruling_on_all, rulings, with_code, without_real_agents
from stand_in_agent import NAMES, READ_FAILURE, UNKNOWN_OPTION, StandIn, fails, hangs, says
from world import MEMDECK, not_on_windows, read, write

MANY = "".join(f"- Fact number {number}.\n" for number in range(120))


@pytest.mark.parametrize("name", NAMES)
def test_a_run_says_what_it_sends_stores_the_verdicts_and_changes_no_memory(world, name):
    with_code(world)
    agent, before = StandIn(world, name, ruling_on_all("stale", evidence=[PORT], fix=NEW)), world.disk()
    assert "no terminal" in world.run("verify", "--all", "--with", name, status=1).stderr and agent.runs == []
    said = world.run("verify", "--all", "--with", name, "--model", "small", "--yes").stderr
    assert "about 1 fact, in 1 run?" in said and "go to its provider" in said and "1.0k tokens in and 200 out" in said
    (run,) = agent.runs
    assert OLD in run["stdin"] and "small" in run["argv"] and ("$0.25" in said) == (name == "claude")
    assert world.changes("verdicts") == [("change", NEW)] and world.disk() == before and world.json("history") == []
    assert "Every fact here has a verdict" in world.run("verify", "--all", "--with", name).stderr


def denied_to(world, name):
    agent = StandIn(world, name, HOLDS)
    world.run("verify", "--all", "--with", name, "--yes")
    files = agent.runs[0]["files"]
    if name == "claude":
        return set(json.loads(files["settings.json"])["permissions"]["deny"]) - {"Read(**/.env*)", "Read(**/.git/**)"}
    rules = tomllib.loads(files["home/config.toml"])["permissions"]["memdeck"]["filesystem"][":workspace_roots"]
    return set(rules) - {".", "**/.env*", ".git"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("claude", {"Read(./new/?id?/local.yml)", "Read(./keys/**)", "Read(./packages/**)"}),
        ("codex", {"new/?id?/local.yml", "keys", "packages"}),
    ],
)
def test_what_git_ignores_is_withheld(world, name, expected):
    with_code(world)
    write(world.project / "tracked/local.yml", "x\n")
    world.commit()
    write(world.project / ".gitignore", "local.yml\nkeys/\npackages/\n*.o\n")
    for path in ("new/[id]/local.yml", "new/a.py", "keys/a.pem", "a.o", *(f"packages/{n}" for n in range(31))):
        write(world.project / path, "x\n")
    assert denied_to(world, name) == expected


@pytest.mark.parametrize("is_submodule", [True, False])
def test_what_a_repository_inside_ignores_is_withheld(world, is_submodule):
    with_code(world)
    world.commit()
    write(world.project / "lib/.gitignore", "local.yml\n")
    for command in (["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@b.c", "commit", "-m", "Start"]):
        world.git("-C", "lib", *command)
    if is_submodule:
        world.git("add", "lib")
    write(world.project / "lib/local.yml", "x\n")
    assert denied_to(world, "claude") == {"Read(./lib/local.yml)", "Read(./lib/.git/**)"}


@pytest.mark.parametrize(("name", "named"), [("claude", "deep/"), ("codex", "packages/, deep/"), ("gemini", None)])
def test_the_question_names_what_is_ignored_and_stays_readable(world, name, named):
    with_code(world)
    write(world.project / ".gitignore", "*.yml\npackages/\n")
    world.commit()
    write(world.project / "local.yml", "Tracked, so that no pattern can stand for the others.\n")
    world.git("add", "--force", "local.yml")
    StandIn(world, name, HOLDS)
    for number in range(31):
        write(world.project / f"packages/{number}", "x\n")
    assert "git ignores" not in world.run("verify", "--all", "--with", name, status=1).stderr
    for path in ("packages/a/.env", *(f"deep/{number}/local.yml" for number in range(520))):
        write(world.project / path, "x\n")
    said = world.run("verify", "--all", "--with", name, status=1).stderr
    assert f"unmasked, in: {named}." in said if named else "git ignores" not in said


def test_past_its_limit_claude_is_denied_by_patterns_that_hide_nothing_else(world):
    with_code(world)
    write(world.project / ".gitignore", "*.log\nown.py\nout/\n")
    for number in range(200):
        for name in (f"{number}.log", "own.py", "out/a", "kept.py"):
            write(world.project / f"deep/{number}/{name}", "x\n")
    world.commit()
    assert denied_to(world, "claude") == {"Read(./**/*.log)", "Read(./**/own.py)", "Read(./**/out/**)"}


def test_nothing_is_sent_if_git_cannot_say_what_it_ignores(world):
    with_code(world)
    world.commit()
    agent = StandIn(world, "claude", HOLDS)
    write(world.project / ".git/index", "damaged")
    assert "what git ignores" in world.run("verify", "--all", "--with", "claude", "--yes", status=1).stderr
    assert agent.runs == []


def test_codex_gets_a_schema_without_optional_properties(world):
    with_code(world)
    agent = StandIn(world, "codex", HOLDS)
    world.run("verify", "--all", "--with", "codex", "--yes")
    entry = json.loads(agent.runs[0]["files"]["schema.json"])["properties"]["verdicts"]["items"]
    for each in (entry, *entry["properties"]["evidence"]["items"]["anyOf"]):
        assert each["required"] == list(each["properties"])


def test_the_question_names_another_agents_private_memory(world):
    with_code(world)
    write(world.claude_memory / "MEMORY.md", "- Between us.\n")
    StandIn(world, "gemini", HOLDS)
    assert "Claude Code" not in world.run("verify", "--with", "gemini", status=1).stderr
    assert "Claude Code's private memory" in world.run("verify", "--with", "gemini", "--all", status=1).stderr


@without_real_agents
def test_no_other_agent_is_asked_in_place_of_one_that_is_missing(world):
    with_code(world)
    assert "Gemini CLI is not installed" in world.run("verify", "--yes", status=1).stderr
    other = StandIn(world, "codex", HOLDS)
    assert "--with codex asks another" in world.run("verify", "--yes", status=1).stderr and other.runs == []
    assert "cannot ask Bolt" in world.run("verify", "--all", "--with", "bolt", "--yes", status=1).stderr


def test_the_home_folder_is_not_handed_over(world):
    write(world.global_file, "- One.\n")
    agent = StandIn(world, "gemini", HOLDS)
    assert "could read all of" in world.run("verify", "--yes", folder=world.home, status=1).stderr and not agent.runs


@pytest.mark.parametrize(
    ("step", "words", "runs", "left"),
    [
        (fails(401), "not signed in", 2, 80),
        (fails(429), "rate limit", 2, 80),
        (UNKNOWN_OPTION, "lacks an option", 2, 80),
        (fails(500), "server error", 3, 40),
        (says("They all look right to me."), "It begins: “They all look right", 3, 40),
        (says({"verdicts": [{"id": "x", "verdict": "holds"}]}), "unknown ID", 3, 40),
        (ruling_on_all("unsure", reads=0), "could read nothing", 3, 40),
        (ruling_on_all("not-checkable", reads=0) | {"failed_reads": 2}, READ_FAILURE, 3, 40),
    ],
)
def test_a_batch_that_fails_is_named_and_the_others_are_kept(world, step, words, runs, left):
    with_code(world, MANY)
    agent = StandIn(world, "gemini", HOLDS, step, HOLDS)
    said = world.run("verify", "--yes", status=1).stderr
    assert words in said and f"Still without one: {left} facts" in said
    assert (len(agent.runs), len(asked(world))) == (runs, left)


def test_it_gives_up_after_two_useless_answers_in_a_row(world):
    with_code(world, MANY)
    agent = StandIn(world, "gemini", says("No."))
    world.run("verify", "--yes", status=1)
    assert len(agent.runs) == 2


def test_a_fact_that_is_edited_in_the_meantime_gets_no_verdict(world):
    with_code(world, "- One.\n- Two.\n")
    StandIn(
        world, "gemini", ruling_on_all("holds", "open('GEMINI.md', 'w').write('- One.\\n- Too.\\n')", evidence=[PORT])
    )
    assert "edited in the meantime): “Two.”" in world.run("verify", "--yes").stderr
    assert rulings(world) == {"One.": "holds", "Too.": None} and "Too." in read(world.project_file)


@not_on_windows("Unix signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_cancelling_ends_the_agent_and_loses_only_its_batch(world, name):
    with_code(world, MANY)
    agent = StandIn(world, "gemini", HOLDS, hangs())
    with subprocess.Popen(
        [MEMDECK, "verify", "-y"], cwd=world.project, env=world.variables, stderr=subprocess.PIPE
    ) as run:
        children = list(map(psutil.Process, agent.wait_for_run(2)["pids"]))
        run.send_signal(signal.Signals[name])
        assert b"Cancelled" in run.communicate()[1] and run.returncode == 1
    assert len(asked(world)) == 80
    assert not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children)
