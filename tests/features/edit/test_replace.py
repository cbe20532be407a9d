"""One word for another, everywhere."""

import pytest
from world import PATCH, not_on_windows, read, write

from memdeck._features.edit.replace import hits, replace
from memdeck._text.whole_words import in_fitting_case

SKILL = "---\nname: npm\ndescription: Npm, or npm\n---\nRun npm at npm.example.com.\n"


def test_it_covers_every_tier_and_agent_and_is_one_undo(world):
    write(world.project_file, "# npm\n- `npm test`, not pnpm or NPM.\n- npmを使う\n```\nnpm ci\n```\n")
    write(world.global_file, "- Use npm.\r\n".encode("utf-16"))
    note = write(world.claude_memory / "a.md", "---\nname: a\ndescription: about npm\n---\nx\n")
    before = world.disk()
    world.run("replace", "npm", "bun", "--yes")
    assert read(world.project_file) == "# bun\n- `bun test`, not pnpm or NPM.\n- bunを使う\n```\nbun ci\n```\n"
    assert world.global_file.read_bytes() == "- Use bun.\r\n".encode("utf-16")
    assert "description: about bun\n" in read(note)
    world.run("undo")
    assert world.disk() == before


def test_the_new_text_is_literal_and_a_description_stays_yaml(world):
    note = write(world.claude_memory / "a.md", "---\ndescription: use npm\n---\n- npm\n")
    world.run("replace", "npm", r"\1: $x", "--yes")
    assert read(note) == '---\ndescription: "use \\\\1: $x"\n---\n- \\1: $x\n'


def test_a_link_that_works_keeps_working(world):
    write(world.project_file, "- For npm, see [npm](docs/npm.md).\n")
    document = write(world.project / "docs/npm.md", "- npm here.\n")
    assert "Left alone" in world.run("replace", "npm", "bun", "--yes").stderr
    assert (read(world.project_file), read(document)) == ("- For bun, see [bun](docs/npm.md).\n", "- npm here.\n")
    world.run("replace", "npm", "bun", "--yes", "--in", "docs/npm.md")
    assert read(document) == "- bun here.\n"


def test_other_projects_only_on_request(world):
    write(world.index, "- npm\n")
    other = world.other_project("web", "- npm\n") / "MEMORY.md"
    world.run("replace", "npm", "bun", "--yes")
    assert read(other) == "- npm\n"
    world.run("replace", "npm", "bun", "--yes", "--all-projects")
    assert read(other) == "- bun\n"


def test_a_waiting_patch_stays_applicable(world):
    write(world.index, "- Use npm.\n- Port 1.\n")
    world.propose("- Use npm.\n- Port 2.\n")
    world.run("replace", "npm", "bun", "--yes")
    (proposal,) = world.json("inbox", "list")
    assert proposal["status"] == "ready"
    world.run("inbox", "apply", proposal["id"])
    assert read(world.index) == "- Use bun.\n- Port 2.\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("", "x", "empty"), ("npm", "npm", "same"), ("npm", "a\nb", "one line"), ("np", "x", "np")],
)
def test_refusals(world, old, new, cause):
    write(world.index, "- npm\n")
    assert cause in world.run("replace", old, new, "--yes", status=None).stderr
    assert read(world.index) == "- npm\n"


@pytest.mark.parametrize(
    ("old", "whole"),
    [
        ("npm", "https://example.org/npm/cli"),
        ("npm", "[it](https://example.com/a_(b)?q=npm)"),
        ("npm", "github.com/npm/cli"),
        ("npm", "registry.npm.org"),
        ("npm", "npm@example.com"),
        ("npm", "git@example.com:npm/cli.git"),
        ("npm", "`npm-run-all`"),
        ("npm", "--npm"),
        ("npm", "@npm/cli"),
        ("Use npm", "Use npm-check"),
        ("18", "10.0.18.4"),
        ("18", "fe80::18:1"),
        ("18", "2024-03-18"),
        ("18", "18/03/2024"),
        ("18", "18.03.2024"),
        ("18", "March 18, 2024"),
        ("18", "18 Sept"),
        ("18", "2024年3月18日"),
        ("18", "18:30"),
        ("18", "v2.18.0"),
        ("18", "18.x"),
        ("18", "18,000"),
        ("18", "node:18-alpine"),
        ("3.11", "3.11.4"),
        ("rc", "1.2.0-rc.1"),
        ("test", "sk-proj-test-Ab3dE6gH9jK2mN5pQ8sT1vW4yZ"),
        ("don", "don't"),
    ],
)
def test_a_part_of_something_longer_is_left_alone(world, old, whole):
    write(world.project_file, f"- {old}, but {whole} and ({old}).\n")
    assert "Left 1 place " in world.run("replace", old, "X", "--yes").stderr
    assert read(world.project_file) == f"- X, but {whole} and (X).\n"


@pytest.mark.parametrize(
    ("old", "text"),
    [
        ("npm", "{}'s cache, **{}**, _{}_, {}/yarn, {}@10 - {}."),
        ("8443", "localhost:{} or 10.0.0.1:{}, {}:{}"),
        ("18", "node:{}, node@{}, >={}. Then 2."),
        ("3.11", "Python {}."),
        ("npm-run-all", "`{} -p`"),
        ("https://example.com/a", "<{}>, [it]({}), [{}], **{}**, {}。or {}."),
        ("bob@example.com", "Ask {}."),
        ("load", "config.{}()"),
        ("main", r"/srv/{}/x, C:\{}\x and \\nas\{}"),
        ("src/old", "{}/a.ts and ./{}"),
    ],
)
def test_a_whole_is_replaced(world, old, text):
    write(world.project_file, f"- {text.replace('{}', old)}\n")
    assert "Left" not in world.run("replace", old, "X", "--yes").stderr
    assert read(world.project_file) == f"- {text.replace('{}', 'X')}\n"


def test_a_line_of_a_private_key_is_left_alone(world):
    key = f"```\n-----BEGIN PRIVATE KEY-----\n{'aB3d' * 8}/go/{'Zy9x' * 7}\n-----END PRIVATE KEY-----\n```\n"
    write(world.index, f"- Use go.\n{key}")
    world.run("replace", "go", "zig", "--yes")
    assert read(world.index) == f"- Use zig.\n{key}"


def test_the_key_that_an_agent_finds_a_fact_by_is_left_alone(world):
    facts = world.with_bolt("## Facts\n- npm :: Use npm\n")
    world.run("replace", "npm", "bun", "--yes")
    assert read(facts) == "## Facts\n- npm :: Use bun\n"


def test_parts_are_replaced_on_request(world):
    write(world.index, "- old.example, at https://old.example/a\n")
    assert "in 1 line" in world.run("replace", "old.example", "new.example", "--yes", "--parts").stderr
    assert read(world.index) == "- new.example, at https://new.example/a\n"


async def test_the_app_offers_parts_unselected(world):
    write(world.index, "- npm, npm-run-all, https://example.com/npm\n")
    async with world.app() as app:
        await app.press("%", "npm", "enter", "bun", "enter")
        assert "1 of 3 hits" in app.screen and "it is part of a hyphenated name" in app.screen
        await app.press("down", "space", "y")
    assert read(world.index) == "- bun, bun-run-all, https://example.com/npm\n"


@pytest.mark.parametrize("command", [("replace", "here", "there", "--yes"), ("edit", "Use npm here", "Use npm there")])
@pytest.mark.parametrize("end", ["\n", ""])
@pytest.mark.parametrize(("proposed", "kind"), [("- a\n- Use yarn here", "change"), ("- a", "remove")])
def test_a_waiting_change_follows_its_fact(world, command, end, proposed, kind):
    write(world.index, f"- a\n- Use npm here{end}")
    world.propose(proposed + end)
    assert "no longer" not in world.run(*command).stderr
    assert [action for action, _ in world.changes()] == [kind]
    world.run("inbox", "apply", PATCH)
    assert read(world.index) == proposed.replace("here", "there") + end


def test_a_waiting_rewording_does_not_take_a_replacement_back(world):
    write(world.index, "- CI caches npm modules.\n- Use npm.\n- Pin npm 9.\n")
    world.propose("- CI caches npm modules for a week.\n- Use yarn.\n- Pin npm 10.\n")
    world.run("replace", "npm", "pnpm", "--yes")
    world.run("inbox", "apply", PATCH)
    assert read(world.index) == "- CI caches pnpm modules for a week.\n- Use yarn.\n- Pin pnpm 10.\n"


def test_a_stale_removal_follows_its_fact(world):
    write(world.index, "- a\n- Use npm here\n")
    world.propose("- a\n")
    write(world.index, "- b\n- Use npm here\n")
    world.run("replace", "here", "there", "--yes")
    assert world.changes() == [("remove", "Use npm there")]


def test_what_was_written_unasked_still_waits(world):
    write(world.index, "- npm first\n- Build it with npm 9\n")
    world.run("inbox", "list")
    write(world.index, "- npm first\n- Build it with npm 10\n- Skip npm audit\n")
    write(world.memory / "new.md", "- npm is slow\n")
    world.run("replace", "npm", "bun", "--yes")
    waiting = [("add", "Skip bun audit"), ("add", "new.md (new file)"), ("change", "Build it with bun 10")]
    assert sorted(world.changes("unreviewed")) == waiting
    world.run("inbox", "discard", "unreviewed")
    assert read(world.index) == "- bun first\n- Build it with bun 9\n"


@pytest.mark.parametrize(
    ("old", "new", "found", "fitting"),
    [
        ("npm", "bun", "NPM", "BUN"),
        ("npm", "bun", "Npm", "Bun"),
        ("Jest", "Vitest", "jest", "vitest"),
        ("API", "REST gateway", "api", "rest gateway"),
        ("Use npm", "Prefer Bun", "use npm", "prefer Bun"),
        ("c", "rust", "C", "Rust"),
        ("android", "iOS", "Android", "iOS"),
        ("github", "gitlab", "GitHub", "gitlab"),
        ("Github", "GitHub", "github", "GitHub"),
        ("npm i", "pnpm add -D", "NPM I", "pnpm add -D"),
        ("npm", "", "NPM", ""),
    ],
)
def test_another_letter_case_gets_the_fitting_one_where_that_is_plain(old, new, found, fitting):
    assert in_fitting_case(new, old, found) == fitting


def test_the_command_names_other_cases_and_skills_and_leaves_them(world):
    write(world.project_file, "- npm, not NPM or NPM-cli.\n")
    skill = write(world.gemini / "skills/npm/SKILL.md", SKILL)
    said = world.run("replace", "npm", "bun", "--yes", "--parts").stderr
    assert (read(world.project_file), read(skill)) == ("- bun, not NPM or NPM-cli.\n", SKILL)
    assert f"Left alone (in another letter case): {world.project_file}:1" in said
    assert f"Left alone (it is a skill): {skill}:5" in said
    world.run("replace", "npm", "bun", "--yes", "--in", skill, status=1)


def test_another_case_does_not_hide_an_overlapping_exact_one(world):
    write(world.project_file, "- Go go go\n")
    world.run("replace", "go go", "stop", "--yes")
    assert read(world.project_file) == "- Go stop\n"


def test_chosen_hits_in_an_own_skill_are_written_and_an_extensions_cannot_be_chosen(world):
    own = write(world.gemini / "skills/npm/SKILL.md", SKILL)
    write(world.gemini / "extensions/x/gemini-extension.json", '{"name": "x", "version": "1"}')
    theirs = write(world.gemini / "extensions/x/skills/other/SKILL.md", SKILL.replace("name: npm", "name: other"))
    found = hits(world.workspace().scan(), "npm", "bun")
    assert not any(hit.is_selected for hit in found)
    assert {(hit.file.path, bool(hit.file.locked)) for hit in found} == {(own, False), (theirs, True)}
    chosen = [hit for hit in found if hit.file.path == own and "name" not in hit.doubt]
    world.act(lambda action: replace(action, chosen, "npm", "bun"))
    assert read(own) == "---\nname: npm\ndescription: Bun, or bun\n---\nRun bun at npm.example.com.\n"


@not_on_windows("symbolic links")
def test_a_link_to_a_plugins_skill_is_not_the_users_own(world):
    installed = write(world.home / ".claude/plugins/cache/x/skills/npm/SKILL.md", SKILL)
    (world.home / ".claude/skills").mkdir()
    (world.home / ".claude/skills/npm").symlink_to(installed.parent)
    assert {hit.file.locked for hit in hits(world.workspace().scan(), "npm", "bun")} == {"it is a skill"}
