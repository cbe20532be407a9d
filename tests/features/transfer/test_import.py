"""`import` offers in the inbox what a folder or another agent has."""

import json
import os

import pytest
from world import SECRET, read, write

from memdeck._agents.qwen.agent import QwenCode
from memdeck._markdown.front_matter import split_front_matter
from memdeck._text import limits
from memdeck._text.structured import yaml_mapping

NOTE = "---\nname: deploy\ndescription: How releases go out\ntype: feedback\n---\n\n- Tag first.\n- Then push.\n"
POINTER = "- [Releases](deploy.md) — the order matters\n"


@pytest.fixture
def folder(world):
    return world.root / "copied"


def offered(world):
    return [text for _, text in world.changes("import")]


def accept(world, *options):
    return world.run("inbox", "apply", "import", *options)


def stored(world):
    return b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file())


def test_it_changes_no_memory_and_counts_as_waiting(world, folder):
    write(folder / "MEMORY.md", "- Use pnpm.\n- Tabs.\n")
    before = world.disk()
    assert "Tabs." in world.run("import", folder, "--dry-run").stdout and not offered(world)
    world.run("import", folder)
    assert world.disk() == before and offered(world) == ["Use pnpm.", "Tabs."]
    assert f"from {folder}." in world.run("why", "Tabs.").stdout
    assert "2 changes" in world.run("notice").stdout
    assert "+- Tabs." in world.run("inbox", "show", "import").stdout
    accept(world, "--only", "tabs")
    assert read(world.index) == "# Project Memory\n\n- Tabs.\n" and offered(world) == ["Use pnpm."]
    assert not world.changes("unreviewed")
    world.run("undo")
    assert world.disk() == before and offered(world) == ["Use pnpm.", "Tabs."]


def test_it_waits_for_an_agent_that_has_never_run_here(world, folder):
    write(folder / "MEMORY.md", "- Tabs.\n")
    world.run("import", folder, "--agent", "claude")
    assert [(each["path"], each["waiting"]) for each in world.json("projects")] == [(str(world.project), 1)]
    accept(world)
    assert read(world.claude_memory / "MEMORY.md") == "- Tabs.\n"


def test_nothing_is_offered_that_the_agent_gets_waits_for_or_was_refused(world, folder):
    write(world.project_file, "- Use pnpm.\n")
    write(folder / "MEMORY.md", f"- use pnpm\n- Tabs.\n- Spaces.\n{POINTER}")
    write(folder / "deploy.md", NOTE)
    world.run("import", folder)
    assert "nothing new" in world.run("import", folder).stderr
    assert offered(world) == ["Tabs.", "Spaces.", "deploy.md (new file)"]
    world.run("inbox", "discard", "import", "--only", "Spaces", "--only", "deploy")
    accept(world)
    said = world.run("import", folder).stderr
    assert "2 facts that Gemini CLI has" in said and "3 facts that you have deleted or discarded" in said
    assert not offered(world)


@pytest.mark.parametrize(
    ("has", "comes", "gets"),
    [
        (
            "# M\n\n## Db\n\n- A.\n\n## Web\n\n- B.\n",
            "# Other\n## Db\n- C.\n",
            "# M\n\n## Db\n\n- A.\n- C.\n\n## Web\n\n- B.\n",
        ),
        ("# M\n\n- A.\n\n## Web\n\n- B.\n", "- C.\n", "# M\n\n- A.\n- C.\n\n## Web\n\n- B.\n"),
        ("# M\n\n## Never\n\n- A.\n", "# X\n# Db\n- C.\n", "# M\n\n## Never\n\n- A.\n\n## Db\n\n- C.\n"),
        ("- A.\n", "- B.\n  - C.\n", "- A.\n- B.\n  - C.\n"),
        ("- B.\n  - D.\n- A.\n", "- B.\n  - C.\n", "- B.\n  - D.\n  - C.\n- A.\n"),
        ("- B.\n- A.\n", "- B.\n  - C.\n", "- B.\n  - C.\n- A.\n"),
        ("- Push.\n", "Never:\n\n- Push.\n- Force.\n", "- Push.\n- Never:\n  - Push.\n  - Force.\n"),
        ("Never:\n\n- Push.\n", "- Never:\n  - Push.\n  - Force.\n", "Never:\n\n- Push.\n- Force.\n"),
        ("- A.\n\nNever:\n\n- Push.\n", "- Test.\n", "- A.\n- Test.\n\nNever:\n\n- Push.\n"),
        ("- A.\n", "# Never\n\n- Push.\n", "- A.\n\n# Never\n\n- Push.\n"),
        ("- A.\n", "In staging:\n\n- B.\n\nText.\n\n- C.\n", "- A.\n\nIn staging:\n\n- B.\n\nText.\n\n- C.\n"),
        ("- A.\n\nIn staging:\n\n- B.\n", "- C.\n", "- A.\n- C.\n\nIn staging:\n\n- B.\n"),
        ("| K | V |\n|-|-|\n| a | 1 |\n", "| K | V |\n|-|-|\n| b | 2 |\n", "| K | V |\n|-|-|\n| a | 1 |\n| b | 2 |\n"),
        ("- A.\r\n", "\ufeffRun:\r\n\r\n```\r\nmake\r\n```\r\n", "- A.\r\n\r\nRun:\r\n\r\n```\r\nmake\r\n```\r\n"),
    ],
)
def test_a_fact_keeps_its_heading_its_lead_in_and_its_children(world, folder, has, comes, gets):
    write(world.index, has)
    write(folder / "MEMORY.md", comes)
    world.run("import", folder)
    accept(world)
    assert read(world.index) == gets
    assert "nothing new" in world.run("import", folder).stderr


def test_a_fact_that_is_sent_elsewhere_takes_its_ban_along(world, folder):
    write(
        folder / "MEMORY.md", "## Never\n\n- Push.\n\n## Db\n\nAvoid:\n\n- Joins.\n\n## Web\n\n- Use:\n  - A\n  - B\n"
    )
    world.run("import", folder)
    assert offered(world) == ["Never: Push.", "Avoid: Joins.", "Use: A; B"]
    accept(world, "--to", "project", "--only", "Push", "--only", "Joins")
    assert read(world.project_file) == "- Never:\n  - Push.\n- Avoid:\n  - Joins.\n"


def test_notes_go_between_agents_in_each_ones_form(world):
    write(world.claude_memory / "MEMORY.md", f"## Work\n\n{POINTER}")
    write(world.claude_memory / "deploy.md", NOTE)
    write(world.index, f"# Project Memory\n\n- See {world.memory / 'db.md'} for db notes.\n")
    write(world.memory / "db.md", "- Postgres 16.\n")
    world.run("import", "claude")
    accept(world)
    assert read(world.memory / "deploy.md") == "- Tag first.\n- Then push.\n"
    link = (world.memory / "deploy.md").as_posix()
    assert read(world.index).endswith(f"\n## Work\n\n- [Releases]({link}) — the order matters\n")
    world.run("import", "gemini")
    assert offered(world) == ["db.md (new file)"]
    accept(world)
    assert read(world.claude_memory / "db.md").startswith("---\nname: db\n")
    assert "- [db](db.md) — Postgres 16.\n" in read(world.claude_memory / "MEMORY.md")
    assert all("nothing new" in world.run("import", name).stderr for name in ("claude", "gemini"))


def test_bolt_gets_lines_that_stand_alone_and_gives_plain_facts(world):
    facts = world.with_bolt("# Project Memory\n\n## Facts\n- port :: The port is 80.\n")
    write(world.claude_memory / "MEMORY.md", "- Never:\n  - Push.\n- [deploy](deploy.md)\n\n```\na\nb\n```\n")
    write(world.claude_memory / "deploy.md", NOTE)
    assert "longer code is left out" in world.run("import", "claude", "--agent", "bolt").stderr
    accept(world)
    assert read(facts) == (
        "# Project Memory\n\n## Facts\n- never_push. :: Never: Push.\n- port :: The port is 80.\n\n"
        "## Deploy\n- tag_first. :: Tag first.\n- then_push. :: Then push.\n"
    )
    world.run("import", "bolt", "--agent", "claude")
    assert offered(world) == ["The port is 80."]
    world.run("inbox", "discard", "import")
    world.run("undo")
    accept(world)
    assert "nothing new" in world.run("import", world.bolt, "--agent", "claude").stderr


@pytest.mark.parametrize(
    "fact", ["Never: Push to main", "`make` is #1", 'Say: "C:\\it\'s"', "[x] y", "1.10", "Plain; so"]
)
def test_qwens_front_matter_is_yaml_with_no_needless_quotes(world, fact):
    memory = QwenCode(world.workspace().scan().view).index.parent
    write(world.claude_memory / "MEMORY.md", f"- {fact}\n")
    world.run("import", "claude", "--agent", "qwen")
    accept(world)
    head = split_front_matter(read(memory / "imported.md"))[0]
    assert yaml_mapping(head, typed=True)["description"] == fact
    assert (f"description: {fact}\n" in head) == (fact == "Plain; so")


def test_what_only_the_giver_has_is_not_already_known(world):
    write(world.claude_memory / "MEMORY.md", f"- Use pnpm.\n{POINTER}")
    write(world.claude_memory / "deploy.md", NOTE)
    world.run("import", "claude", "--agent", "gemini")
    assert offered(world) and "lready known" not in json.dumps(world.json("inbox", "list"))
    for folder in ("a", "b"):
        write(world.memory / folder / "same.md", "- Use pnpm.\n")
    assert "Already known: private same.md:1." in json.dumps(world.json("inbox", "list"))


@pytest.mark.parametrize("way", ["export", "part of an export", "copy", "agent"])
def test_text_that_looks_like_a_stand_in_arrives_as_it_is(world, folder, way):
    fact = f"- Set $MEMDECK_HOME/x, $MEMDECK__PROJECT and $MEMDECK_HOMES in {world.project}.\n"
    write(world.claude_memory / "MEMORY.md", fact)
    world.run("export", folder)
    origins = {"export": folder, "part of an export": folder / "claude", "copy": world.claude_memory, "agent": "claude"}
    world.run("import", origins[way], "--agent", "gemini")
    accept(world)
    assert fact in read(world.index)


def test_qwen_gets_everything_in_notes_that_outlast_its_index(world):
    memory = QwenCode(world.workspace().scan().view).index.parent
    hook = "first " + "a long line of words " * 9
    write(
        world.claude_memory / "MEMORY.md", f"## Work\n\n- [Go](deploy.md) — {hook}\n\n## Never\n\n- Push.\n- Force.\n"
    )
    write(world.claude_memory / "deploy.md", NOTE.replace("type:", "metadata:\n  type:"))
    world.run("import", "claude", "--agent", "qwen")
    accept(world, "--only", "Force.")
    accept(world)
    assert "\ntype: feedback\n" in read(memory / "deploy.md")
    assert read(memory / "imported-never.md").endswith("type: project\n---\n\n## Never\n\n- Force.\n- Push.\n")
    lines = [line for line in read(memory / "MEMORY.md").splitlines() if line]
    assert [line.partition("](")[2].partition(")")[0] for line in lines] == ["imported-never.md", "deploy.md"]
    assert "Never" in lines[0]
    assert "nothing new" in world.run("import", "claude", "--agent", "qwen").stderr
    assert "nothing new" in world.run("import", "qwen", "--agent", "claude").stderr


def test_it_says_who_cannot_take_it_and_asks_where_several_could(world, folder):
    write(folder / "MEMORY.md", "- Tabs.\n")
    write(world.claude_memory / "MEMORY.md", "- A.\n")
    assert "gemini or claude? Name one with --agent" in world.run("import", folder, status=1).stderr
    assert "Codex CLI has no private memory" in world.run("import", folder, "--agent", "codex", status=1).stderr
    assert "/memory on" in world.run("import", folder, "--agent", "bolt", status=1).stderr
    assert "Codex CLI has no private memory" in world.run("import", "codex", status=1).stderr
    assert "nor the name of an agent" in world.run("import", "claud", status=1).stderr


def test_a_note_whose_name_is_taken_gets_another(world, folder):
    mine = write(world.claude_memory / "Deploy.md", "- Mine.\n")
    write(folder / "MEMORY.md", POINTER)
    write(folder / "deploy.md", NOTE)
    world.run("import", folder, "--agent", "claude")
    late = write(world.claude_memory / "deploy-2.md", "- Written since.\n")
    accept(world, "--agent", "claude")
    assert (read(mine), read(late)) == ("- Mine.\n", "- Written since.\n")
    assert "Tag first" in read(world.claude_memory / "deploy-2-2.md")
    assert POINTER.replace("deploy", "deploy-2-2") in read(world.claude_memory / "MEMORY.md")
    assert "nothing new" in world.run("import", folder, "--agent", "claude").stderr


def test_a_later_version_of_a_note_brings_only_its_new_facts(world, folder):
    write(world.claude_memory / "MEMORY.md", POINTER)
    note = write(world.claude_memory / "deploy.md", f"{NOTE}- Mine.\n")
    write(folder / "MEMORY.md", POINTER)
    write(folder / "deploy.md", f"{NOTE}- Announce it.\n")
    world.run("import", folder, "--agent", "claude")
    assert offered(world) == ["Announce it."]
    accept(world)
    assert read(note) == f"{NOTE}- Mine.\n- Announce it.\n"


@pytest.mark.parametrize("old", ["/home/ann/.gemini/tmp/x/memory/", "C:\\Users\\Ann Lee\\.gemini\\tmp\\x\\memory\\"])
def test_a_copied_folders_pointers_are_readdressed(world, folder, old):
    write(folder / "MEMORY.md", f"- See {old}db.md for backups, and /srv/docs/db.md for more.\n")
    write(folder / "db.md", "# Db\n\n- Postgres.\n")
    world.run("import", folder)
    accept(world)
    assert f"- See {world.memory / 'db.md'} for backups, and /srv/docs/db.md for more.\n" in read(world.index)


def test_forget_reaches_it_and_for_good_clears_it(world, folder):
    write(folder / "MEMORY.md", f"- Tabs.\n- The password is {SECRET}.\n- [deploy](deploy.md) — Zebras go first\n")
    write(folder / "deploy.md", NOTE.replace("How releases go out", "Zebras go first") + "- Zebras go first.\n")
    world.run("import", folder)
    world.run("forget", "Tabs.", "--yes")
    assert SECRET.encode() in stored(world) and len(offered(world)) == 2
    world.run("forget", f"The password is {SECRET}.", "--no-undo", "--yes")
    world.run("forget", "Zebras go first.", "--no-undo", "--yes")
    assert SECRET.encode() not in stored(world) and b"Zebras" not in stored(world)
    assert f"{world.state}" not in world.run("traces", "Zebras", status=None).stdout
    accept(world)
    assert read(world.memory / "deploy.md") == "- Tag first.\n- Then push.\n"


def test_it_is_checked_like_any_proposal(world, folder):
    write(folder / "MEMORY.md", f"- The password is {SECRET}.\n- Read @../private.md first.\n")
    result = world.run("import", folder)
    assert SECRET not in result.output and "@../private.md as an import" in result.stderr
    assert world.findings("secret")
    assert "as an import" in world.run("inbox", "show", "import").stdout
    assert "as an import" in accept(world).stderr


def test_what_would_be_cut_off_is_a_harm(world, folder):
    write(world.claude_memory / "MEMORY.md", "".join(f"- Fact {number}.\n" for number in range(200)))
    write(folder / "MEMORY.md", "- Tabs.\n")
    world.run("import", folder, "--agent", "claude")
    assert "would not get “Tabs.”" in world.refused("inbox", "apply", "import")


def test_only_notes_are_taken_from_a_folder(world, folder):
    for name in ("settings.json", "skills/x/SKILL.md", ".inbox/a.md", "sub/GEMINI.md", "ok.md"):
        write(folder / name, f"- From {name}.\n")
    write(folder / "binary.md", b"\0\1\2" * 50)
    said = world.run("import", folder).stderr
    assert "SKILL.md" in said and "binary.md is left out" in said
    accept(world)
    written = {path.relative_to(world.memory).as_posix() for path in world.memory.rglob("*") if path.is_file()}
    assert written == {"MEMORY.md", "ok.md", "sub/GEMINI-2.md"}


def test_links_and_odd_names_are_left_out(world, folder):
    outside = write(world.root / "outside/private.md", "- Private.\n")
    write(folder / "sub/ok.md", "- Fine.\n")
    os.symlink(outside, folder / "link.md")
    os.symlink(outside.parent, folder / "linked")
    for name in ("nul.md", "a\nb.md", "..\\up.md"):
        write(folder / name, "- Odd.\n")
    world.memory.mkdir()
    os.symlink(outside.parent, world.memory / "sub")
    assert world.run("import", folder).stderr.count("is left out") == 4
    accept(world)
    assert read(world.memory / "ok.md").endswith("- Fine.\n") and os.listdir(outside.parent) == ["private.md"]
    assert b"Private." not in stored(world)


def listing(name):
    return json.dumps({"version": 1, "files": {name: {"is_note": True, "sha256": "", "origin": ""}}})


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"version": 2}', "Upgrade memdeck"),
        ('{"version": 1, "files": []}', "lacks"),
        ('{"version": 1, "files": {"gemini/a.md": 3}}', "damaged"),
        (listing("gemini/../../a.md"), "out of the folder"),
        (listing("/tmp/a.md"), "out of the folder"),
        (listing("C:/a.md"), "does not allow ':'"),
        (listing("gemini/con.md"), "device"),
        (listing("gemini/settings.json"), "not Markdown"),
        (listing("gemini/a.md"), "missing"),
    ],
)
def test_a_bad_manifest_is_refused(world, folder, manifest, cause):
    write(folder / "memdeck-export.json", manifest)
    assert cause in world.run("import", folder, status=1).stderr


@pytest.mark.parametrize("limit", ["IMPORTED_FILES", "IMPORTED_BYTES", "IMPORTED_CHANGES"])
def test_sizes_are_limited(world, folder, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    write(folder / "a.md", "- A.\n")
    write(folder / "b.md", "- B.\n")
    assert "limit" in world.run("import", folder, status=1).stderr


def test_a_damaged_store_can_be_discarded_and_a_newer_one_is_left_alone(world, folder):
    write(folder / "a.md", "- A.\n")
    world.run("import", folder)
    (path,) = (world.state / "imports").iterdir()
    good = read(path)
    write(path, good.replace('"version": 1', '"version": 2'))
    assert "newer memdeck" in world.run("inbox", "discard", "import", status=1).stderr
    write(path, good.replace('"a.md"', '"../a.md"'))
    assert "damaged" in world.run("inbox", "apply", "import", status=1).stderr
    world.run("inbox", "discard", "import")
    assert not path.exists()
