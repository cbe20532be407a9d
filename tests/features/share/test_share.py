"""One source for every agent."""

import json
import os

import pytest
from world import TOKEN, not_on_windows, read, write

from memdeck._agents import AGENTS
from memdeck._agents.memory import Tier
from memdeck._cli import share as share_command
from memdeck._cli import writing
from memdeck._features.share import wiring
from memdeck._features.writing.delivery import deliveries
from memdeck._markdown.matching import same_key

BLOCK = "<!-- beads:start -->\n- Track work in beads.\n<!-- beads:end -->\n"


def install(world, *names):
    for name in names:
        (world.home / f".{name}").mkdir(exist_ok=True)


def files(world, **texts):
    for name, text in texts.items():
        write(world.project / f"{name}.md", text)


def drifted(world):
    files(world, AGENTS="## Style\n\n- Both.\n- Codex's.\n", CLAUDE="## Style\n\n- Both.\n- Claude's.\n")
    files(world, GEMINI="## Style\n\n- Both.\n\n## Git\n\nNever:\n\n- push to main\n")


def times(world, fact):
    return {agent.name: how.times for agent, how in deliveries(world.workspace().scan(), same_key(fact)).items()}


def has_nothing_to_do(world, *options):
    before = world.disk()
    return "There is nothing" in world.run("share", "--yes", *options).stderr and world.disk() == before


def test_drifted_twins_become_one_source_in_one_undo(world):
    install(world, "claude", "codex")
    drifted(world)
    before = world.disk()
    shown = world.run("share", "--dry-run")
    assert world.disk() == before and "+- Claude's." in shown.stdout
    assert "Claude Code       2 once, 2 not at all  4 once" in shown.stderr
    assert "no terminal" in world.run("share", status=1).stderr
    world.run("share", "--yes")
    merged = "## Style\n\n- Both.\n- Claude's.\n- Codex's.\n\n## Git\n\nNever:\n\n- push to main\n"
    assert read(world.project / "AGENTS.md") == merged
    assert (read(world.project / "CLAUDE.md"), read(world.project_file)) == ("@AGENTS.md\n", "@./AGENTS.md\n")
    assert has_nothing_to_do(world) and not world.json("inbox", "list")
    world.run("undo")
    assert world.disk() == before


@pytest.mark.parametrize("sign", [".copilot", "a teammate's file"])
def test_the_import_goes_where_copilot_does_not_load_it_again(world, sign):
    install(world, "claude", "codex")
    files(world, AGENTS="- One.\n", CLAUDE="@AGENTS.md\n")
    if sign == ".copilot":
        install(world, "copilot")
    else:
        write(world.project / ".github/copilot-instructions.md", "- See [the guide](../docs/guide.md) first.\n")
    world.run("share", "--yes")
    install(world, "copilot")
    assert times(world, "One.") == {"gemini": 1, "claude": 1, "codex": 1, "copilot": 1}
    assert read(world.project / ".claude/CLAUDE.md") == "@../AGENTS.md\n" and has_nothing_to_do(world)
    assert sign == ".copilot" or "(docs/guide.md)" in read(world.project / "AGENTS.md")


def test_a_teammate_is_served_whatever_the_users_own_settings(world):
    write(world.gemini / "settings.json", json.dumps({"context": {"fileName": "AGENTS.md"}}))
    files(world, AGENTS="- One.\n", GEMINI="- Two.\n")
    world.run("share", "--yes")
    assert times(world, "Two.")["gemini"] == 1
    (world.gemini / "settings.json").unlink()
    assert times(world, "Two.")["gemini"] == 1


def test_a_lone_file_stays_the_source_if_that_serves_everyone(world):
    files(world, CLAUDE="# CLAUDE.md\n\n- One.\n")
    world.run("share", "--yes")
    assert read(world.project_file) == "@./CLAUDE.md\n" and not (world.project / "AGENTS.md").exists()
    install(world, "codex")
    world.run("share", "--yes")
    assert read(world.project / "AGENTS.md") == "# AGENTS.md\n\n- One.\n"
    assert set(times(world, "One.").values()) == {1}


def test_a_stub_that_hides_the_source_keeps_its_words_and_gets_the_import(world):
    files(world, AGENTS="- One.\n", CLAUDE="\ufeff# Shop\r\n\r\nRead AGENTS.md first.\r\n", GEMINI="AGENTS.md")
    world.run("share", "--yes")
    assert read(world.project / "CLAUDE.md") == "# Shop\r\n\r\n@AGENTS.md\r\n\r\nRead AGENTS.md first.\r\n"
    assert read(world.project / "AGENTS.md") == "- One.\n" and times(world, "One.") == {"gemini": 1, "claude": 1}


def test_the_source_does_not_come_to_import_itself(world):
    files(world, AGENTS="- One.\n", CLAUDE="- Two.\n- Keep @AGENTS.md short.\n")
    world.run("share", "--yes")
    assert read(world.project / "AGENTS.md") == "- One.\n- Two.\n- Keep `AGENTS.md` short.\n"


def test_a_word_that_an_agent_would_take_for_an_import_gets_backticks(world):
    files(world, AGENTS="- Ask @dana, or @kim's team.\n", CLAUDE="- Pin @types/node.\n")
    assert "import error" not in world.run("share", "--yes").stderr
    assert read(world.project / "AGENTS.md") == "- Ask `@dana`, or `@kim`'s team.\n- Pin `@types/node`.\n"


@pytest.mark.parametrize("tier", [Tier.PROJECT, pytest.param(Tier.GLOBAL, marks=not_on_windows("symbolic links"))])
def test_every_agent_at_once(world, tier):
    view = world.workspace().scan().view
    agents = [kind(view) for name, kind in AGENTS.items() if name != "bolt"]  # It has OpenCode's files.
    paths = dict.fromkeys(path for agent in agents for path in agent.twin_paths(tier, world.project))
    for folder in (agent.own_folders()[0] for agent in agents):
        folder.mkdir(parents=True, exist_ok=True)
    facts = [f"Mind the {'q' * number}uokka." for number in range(len(paths))]
    for path, fact in zip(paths, facts, strict=True):
        write(path, f"- In all.\n- {fact}\n")
    before = world.disk()
    world.run("share", "--tier", tier, "--yes")
    for fact in ("In all.", *facts):
        once = {agent.name: 1 for agent in agents if agent.twin_paths(tier, world.project)}
        assert once.items() <= times(world, fact).items()
    assert has_nothing_to_do(world, "--tier", tier) and not world.json("check")
    world.run("undo")
    assert world.disk() == before


def test_in_the_home_folder_a_global_file_is_not_the_projects(world):
    own = write(world.home / ".claude/CLAUDE.md", "- Everywhere.\n")
    write(world.home / "AGENTS.md", "- Here.\n")
    world.run("share", "--yes", folder=world.home)
    assert read(own) == "- Everywhere.\n" and read(world.home / "AGENTS.md") == "- Here.\n"


def test_codexs_cap_is_raised_for_the_team_and_for_the_user(world):
    write(world.home / ".codex/config.toml", '[tui]\ntheme = "dark"\n')
    files(world, AGENTS="- First.\n", CLAUDE=f"- {'Long ' * 7000}\n- Last.\n")
    world.run("share", "--yes")
    assert read(world.project / ".codex/config.toml") == "project_doc_max_bytes = 65536\n"
    assert read(world.home / ".codex/config.toml") == 'project_doc_max_bytes = 65536\n[tui]\ntheme = "dark"\n'
    assert times(world, "Last.")["codex"] == 1 and has_nothing_to_do(world)


def test_antigravity_reads_the_source_itself_and_losing_text_to_its_limit_is_a_harm(world):
    (world.gemini / "antigravity-cli").mkdir()
    files(world, AGENTS="- One.\n", GEMINI="- Two.\n")
    world.run("share", "--yes")
    assert times(world, "Two.") == {"gemini": 1, "antigravity": 1} and not world.json("check")
    files(world, AGENTS=f"- {'Ours ' * 4000}\n", GEMINI=f"- {'Theirs ' * 3000}\n")
    assert "Antigravity would no longer get “Theirs" in world.refused("share", "--yes")


def test_it_says_what_no_wiring_can_do(world):
    install(world, "codex")
    files(world, AGENTS="- One.\n", CLAUDE="@docs/more.md\n", **{"docs/more": "- Imported.\n"})
    said = world.run("share", "--yes").stderr
    assert "Codex CLI would not get “Imported.”" in said
    assert times(world, "Imported.") == {"gemini": 1, "claude": 1, "codex": 0}
    assert "Codex CLI would not get “Imported.”" in world.run("share").stderr


def test_blocks_secrets_and_personal_imports_stay_where_they_are(world):
    write(world.home / "mine.md", "- Mine.\n")
    claude = f"## Keys\n\n- Open.\n- The token is {TOKEN}\n\n@~/mine.md\n\n{BLOCK}\n- After.\n"
    files(world, AGENTS="- One.\n", CLAUDE=claude)
    said = world.run("share", "--yes").stderr
    assert read(world.project / "AGENTS.md") == "- One.\n\n## Keys\n\n- Open.\n\n- After.\n"
    rest = read(world.project / "CLAUDE.md")
    assert all(text in rest for text in ("@AGENTS.md", TOKEN, "@~/mine.md", BLOCK)) and "Open" not in rest
    assert "CLAUDE.md keeps what holds a secret" in said and TOKEN not in said and has_nothing_to_do(world)


def test_the_preview_says_that_a_fact_stays_in_two_sections(world):
    install(world, "claude", "codex")
    write(world.project / "packages/ledger/a.py", "")
    files(world, AGENTS="## Ledger\n\n- Lint first.\n", CLAUDE="## Frontend\n\n- Lint first.\n- Use React.\n")
    assert "a copy stays under “Ledger” and under “Frontend”" in world.run("share", "--yes").stderr
    assert read(world.project / "AGENTS.md").endswith("## Frontend\n\n- Lint first.\n- Use React.\n")
    assert has_nothing_to_do(world)


@pytest.mark.parametrize("others", [{}, {"AGENTS": "- One.\n", "GEMINI": "- Three.\n\n<!-- sent -->\n"}])
def test_a_comment_that_no_model_got_stays_unsent(world, others):
    install(world, "claude", *["codex"] * bool(others))
    files(world, CLAUDE="## Git\n\nNever:\n\n<!-- humans only -->\n\n- Push.\n", **others)
    assert "CLAUDE.md keeps the comments" in world.run("share", "--yes").stderr
    assert read(world.project / "CLAUDE.md").rstrip() == "@AGENTS.md\n\n## Git\n\n<!-- humans only -->"
    for agent in world.workspace().scan().agents:
        assert "humans only" not in agent.startup_text() and "Never:\n\n- Push." in agent.startup_text()
    assert ("<!-- sent -->" in read(world.project / "AGENTS.md")) == bool(others) and has_nothing_to_do(world)


def test_other_files_are_left_alone(world):
    others = {
        "CLAUDE.md": "- Ignored, so private.\n",
        "GEMINI.md": "<!-- Generated by ruler. Do not edit. -->\n\n- Generated.\n",
        "CLAUDE.local.md": "- Personal.\n",
        ".claude/rules/sql.md": "---\npaths: ['*.sql']\n---\n- Scoped.\n",
        "api/CLAUDE.md": "- Nested.\n",
        "AGENTS.md": "- One.\n",
        ".gitignore": "/CLAUDE.md\n",
    }
    for name, text in others.items():
        write(world.project / name, text)
    world.commit()
    said = world.run("share", "--yes").stderr
    assert {name: read(world.project / name) for name in others} == others
    assert "CLAUDE.md is left alone: git ignores it" in said and "GEMINI.md is left alone: another tool" in said
    assert times(world, "One.") == {"gemini": 1, "claude": 1}


@not_on_windows("symbolic links")
def test_links_to_the_source_stay_and_a_link_to_an_emptied_twin_becomes_a_file(world):
    install(world, "codex", "copilot")
    files(world, CLAUDE="- One.\n")
    for name in ("AGENTS.md", "GEMINI.md"):
        (world.project / name).symlink_to("CLAUDE.md")
    assert has_nothing_to_do(world)
    (world.project / "AGENTS.md").unlink()
    files(world, AGENTS="- Two.\n")
    before = world.disk()
    world.run("share", "--yes")
    assert not world.project_file.is_symlink() and set(times(world, "One.").values()) == {1}
    world.run("undo")
    assert world.disk() == before


def global_twins(world):
    write(world.global_file, "- Gemini's.\n")
    write(world.home / ".claude/CLAUDE.md", "- Claude's.\n\n@tools.md\n")
    write(world.home / ".claude/tools.md", "- Tools.\n")
    return write(world.home / ".codex/AGENTS.md", "- Codex's.\n")


@not_on_windows("symbolic links")
def test_global_files_are_joined_by_an_import_or_else_a_link(world):
    codex = global_twins(world)
    install(world, "copilot")
    world.workspace().visit_all()
    world.propose("- Gemini's.\n- Waiting.\n", world.global_file, world.memory / ".inbox/global/extraction.patch")
    before = world.disk()
    world.run("share", "--tier", "global", "--yes")
    assert read(world.home / ".claude/CLAUDE.md") == "@~/.gemini/GEMINI.md\n\n@tools.md\n"
    assert os.readlink(codex) == "../.gemini/GEMINI.md"
    for fact in ("Gemini's.", "Claude's.", "Codex's."):
        assert times(world, fact) == {"gemini": 1, "claude": 1, "codex": 1, "copilot": 1}
    assert [change["text"] for item in world.json("inbox", "list") for change in item["changes"]] == ["Waiting."]
    assert has_nothing_to_do(world, "--tier", "global")
    shared = world.disk()
    world.run("undo")
    assert world.disk() == before
    world.run("redo")
    assert world.disk() == shared


def test_without_links_no_agent_loses_its_global_file(world, monkeypatch):
    monkeypatch.setattr(wiring, "IS_WINDOWS", True)
    global_twins(world)
    said = world.run("share", "--tier", "global", "--yes").stderr
    assert times(world, "Codex's.")["codex"] == 1 and times(world, "Gemini's.")["gemini"] == 1
    assert times(world, "Gemini's.")["claude"] == 1 and "Codex CLI would not get" in said


DISAGREEMENTS = [
    ("- The API listens on port 8080.\n", "- The API listens on port 9090.\n"),
    ("- Always squash commits.\n", "- Never squash commits.\n"),
    ("- Use pnpm.\n", "- Use npm.\n"),
    ("- Push to main.\n", "Never:\n\n- Push to main.\n"),
]


@pytest.mark.parametrize(("ours", "theirs"), DISAGREEMENTS)
def test_nothing_is_chosen_for_the_user(world, ours, theirs):
    files(world, AGENTS=ours, CLAUDE=theirs)
    said = world.refused("share", "--yes")
    assert "AGENTS.md:1" in said and "CLAUDE.md:" in said and "disagrees" in said
    world.run("share", "--yes", "--force")
    assert ours in read(world.project / "AGENTS.md") and theirs in read(world.project / "AGENTS.md")


def test_facts_that_agree_or_are_about_different_things_need_no_choice(world):
    files(world, AGENTS="- Use tabs.\n- Never push to main.\n- The API is on port 1.\n")
    files(world, CLAUDE="- Never use spaces.\n- The site is on port 2.\n- Use pnpm.\n\nNever:\n\n- Push to main.\n")
    files(world, GEMINI="In CI:\n\n- Wait 30 seconds.\n", QWEN="Locally:\n\n- Wait 5 seconds.\n")
    world.run("share", "--yes")
    assert all(text in read(world.project / "AGENTS.md") for text in ("port 1", "port 2", "30 seconds", "5 seconds"))


@pytest.mark.parametrize(("answer", "ports"), [("1", ["9090"]), ("2", ["8080"]), ("both", ["8080", "9090"])])
def test_a_terminal_asks(world, monkeypatch, answer, ports):
    files(world, AGENTS="- Port 8080.\n  - Ours.\n", CLAUDE="- Port 9090.\n  - Theirs.\n")
    for module in (share_command, writing):
        monkeypatch.setattr(module, "is_terminal", lambda _: True)
    monkeypatch.setattr("click.prompt", lambda *_, **__: answer)
    monkeypatch.setattr("click.confirm", lambda *_, **__: True)
    assert "CLAUDE.md:1: Port 9090." in world.run("share").stderr
    source = read(world.project / "AGENTS.md")
    assert [port for port in ("8080", "9090") if port in source] == ports and "Ours" in source and "Theirs" in source


def test_text_that_would_be_swallowed_is_refused(world):
    files(world, AGENTS="- One.\n\n<!-- never closed\n", CLAUDE="## Two\n\n- Two.\n")
    before = world.disk()
    assert "never closed" in world.run("share", "--yes", "--force", status=1).stderr and world.disk() == before


def test_without_files_it_says_so(world):
    assert "no project instruction file" in world.run("share", status=1).stderr
