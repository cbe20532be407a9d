"""One test body for every agent."""

import json

import click
import pytest
from made_up_agent import Wombat
from world import read, write

from memdeck._agents import AGENTS
from memdeck._agents.agent import Agent
from memdeck._agents.known import KNOWN, Known
from memdeck._agents.memory import Tier
from memdeck._disk.project_view import ProjectView
from memdeck._disk.tree import Tree
from memdeck._disk.view import Disk
from memdeck._system.environment import Environment


@pytest.fixture
def wombat(world, monkeypatch):
    """As if it were in `AGENTS` from the start."""
    monkeypatch.setitem(KNOWN, Wombat.name, Known("made_up_agent", "Wombat", (), (".wombat",)))
    convert = click.Choice.convert
    monkeypatch.setattr(click.Choice, "convert", lambda *call: call[1] if call[1] in AGENTS else convert(*call))
    return write(world.home / ".wombat/settings.json", json.dumps({"projects": [str(world.project)]})).parent


def add(world, agent, tier, text):
    world.run("add", text, "--to", tier, "--agent", agent)
    return world.workspace(agent=agent).scan().agents[0].main_path(tier)


def own_tier(world, agent):
    """Where the agent writes by itself."""
    return next(tier for tier in (Tier.PRIVATE, Tier.GLOBAL, Tier.PROJECT) if has(world, agent, tier))


def has(world, agent, tier):
    return world.workspace(agent=agent).scan().agents[0].main_path(tier) is not None


class DiskWithOnePath(Disk):
    def __init__(self, path=None):
        super().__init__()
        self.path, self.asked = path, []

    def exists(self, path):
        self.asked.append(path)
        return bool(self.path and self.path.is_relative_to(path))


class Variables(dict):
    def get(self, name, default=None):
        return self.setdefault(name, "")


@pytest.mark.parametrize("agent", AGENTS)
def test_whatever_makes_an_agent_present_is_a_sign_of_it(tmp_path, agent):
    top = tmp_path / "repository"
    (top / ".git").mkdir(parents=True)

    def view(disk, variables):
        env = Environment.inside(tmp_path / "home")._replace(variables=variables)
        return ProjectView(env, top / "app", disk, Tree())

    AGENTS[agent](view(Disk(), read_variables := Variables())).is_present()
    for variables in ({}, *({name: str(tmp_path / "else/where")} for name in read_variables if "SYSTEM" not in name)):
        AGENTS[agent](view(empty := DiskWithOnePath(), variables)).is_present()
        asked = (path for path in empty.asked if path.is_relative_to(tmp_path))
        views = (view(DiskWithOnePath(path), variables) for path in asked)
        present = [each for each in views if AGENTS[agent](each).is_present()]
        assert present and [each.disk.path for each in present if not KNOWN[agent].has_left_a_sign(each, top)] == []


@pytest.mark.parametrize("agent", [*AGENTS, Wombat.name])
class TestContract:
    @pytest.fixture(autouse=True)
    def store(self, world, wombat):
        world.with_bolt()
        write(
            world.home / ".codex/config.toml", f'[projects.{json.dumps(str(world.project))}]\ntrust_level = "trusted"\n'
        )

    @pytest.mark.parametrize("tier", [Tier.GLOBAL, Tier.PROJECT, Tier.PRIVATE])
    def test_a_fact_added_to_an_empty_tier_loads_and_can_be_forgotten(self, world, agent, tier):
        before = world.disk()
        if not has(world, agent, tier):
            assert f"has no {tier} file" in world.run("add", "One.", "--to", tier, "--agent", agent, status=1).stderr
            return
        path = add(world, agent, tier, "Quokkas are welcome.")
        assert world.statuses("--agent", agent)[path] == "loaded"
        assert "Quokkas are welcome." in world.run("show", "--agent", agent).stdout
        facts = [(f["text"], f["tier"]) for f in world.json("facts", "--agent", agent) if ".md)" not in f["text"]]
        assert facts == [("Quokkas are welcome.", tier)]
        world.run("forget", "quokkas are welcome", "--yes")
        assert "Quokka" not in world.run("show", "--agent", agent).stdout
        world.run("undo")
        world.run("undo")
        assert world.disk() == before

    def test_looking_writes_nothing_and_gives_reasons(self, world, agent):
        add(world, agent, own_tier(world, agent), "One.")
        before = world.disk()
        for command in (["show"], ["facts"], ["check"], ["inbox", "list"], ["projects"], ["reload"], ["history"]):
            world.run(*command, "--agent", agent)
        assert all(file["reason"] for file in world.json("list", "--agent", agent))
        lists_projects = AGENTS[agent].known_projects is not Agent.known_projects
        assert [p["path"] for p in world.json("projects", "--agent", agent)] == [str(world.project)] * lists_projects
        assert world.disk() == before

    def test_what_it_wrote_unasked_can_be_kept_or_reverted(self, world, agent):
        if own_tier(world, agent) is Tier.PROJECT:
            pytest.skip("It keeps no memory in files of its own")
        path = add(world, agent, own_tier(world, agent), "Seen before.")
        assert world.json("inbox", "list") == []
        seen = read(path)
        key = "k{} :: " * (agent == "bolt")
        write(path, seen + f"- {key.format(1)}Good one.\n- {key.format(2)}Bad one.\n")
        add(world, agent, own_tier(world, agent), "My own.")
        assert world.changes("unreviewed") == [("add", "Good one."), ("add", "Bad one.")]
        world.run("inbox", "apply", "unreviewed", "--only", "Good")
        world.run("inbox", "discard", "unreviewed")
        assert (world.changes("unreviewed"), "Good" in read(path), "Bad" in read(path)) == ([], True, False)
        world.run("undo")
        assert world.changes("unreviewed") == [("add", "Bad one.")]


def test_an_agent_made_of_the_shared_parts_finds_each_kind_of_file(world, wombat):
    launch = world.project / "web"
    write(wombat / "settings.json", '{"rootMarkers": ["overridden"]}')
    write(launch / ".wombat/settings.json", '{"rootMarkers": ["top"]}')
    write(world.project / "top", "")
    write(world.project.parent / "AGENTS.md", "- Above the root.\n")
    always = wombat / "AGENTS.md", world.project / "AGENTS.md", world.project / ".wombat/rules/a/b.md"
    expected = {write(path, "- One.\n"): "loaded" for path in always}
    expected[write(launch / ".wombat/rules/sql.md", "---\npaths: ['*.sql']\n---\n- Two.\n")] = "on-demand"
    expected[write(launch / "api/AGENTS.md", "- Three.\n")] = "on-demand"
    assert list(world.statuses("--agent", "wombat", folder=launch).items()) == list(expected.items())


def test_a_file_that_two_agents_read_is_one_file(world):
    write(world.project / "CLAUDE.md", "- Use pnpm.\n- a\n")
    world.project_file.symlink_to("CLAUDE.md")
    assert len(world.json("facts", "pnpm")) == 1
    assert world.json("check") == []
    world.run("forget", "Use pnpm", "--yes")
    assert (read(world.project_file), world.project_file.is_symlink()) == ("- a\n", True)


def test_projects_are_flagged_and_a_gone_one_can_be_opened(world):
    world.commit()
    world.other_project("app/web", "- split\n")
    gone = world.other_project("gone", "- a\n- b\n")
    (world.root / "work/gone").rmdir()
    unknown = write(world.home / ".claude/projects/-no-such-place/memory/MEMORY.md", "- c\n").parents[1]
    found = {p["path"]: (p["facts"], p["missing"], p["split_from"]) for p in world.json("projects")}
    assert found == {
        str(world.project): (0, False, None),
        str(world.project / "web"): (1, False, str(world.project)),
        str(world.root / "work/gone"): (2, True, None),
        str(unknown): (1, True, None),
    }
    world.run("forget", "a", "--yes", folder=world.root / "work/gone")
    assert read(gone / "MEMORY.md") == "- b\n"
    world.run("list", folder=world.root / "work/never", status=2)
