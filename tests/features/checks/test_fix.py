"""`memdeck fix`, and what no fix may do."""

import pytest
from world import TOKEN, read, write

from memdeck._disk.plan import Purpose
from memdeck._features.checks.check import check
from memdeck._features.checks.finding import Remedy
from memdeck._features.checks.fixes.fix import fix
from memdeck._features.writing.action import planned


def rules(world):
    return sorted({finding["rule"] for finding in world.json("check")})


def test_every_fix_without_a_choice_is_one_step(world):
    write(world.project / "src/old.ts", "x")
    world.commit()
    world.git("mv", "src/old.ts", "src/new.ts")
    write(world.global_file, "- Staging is on port 1.\n- Be very brief.\n")
    write(world.project_file, "- Ask @dana\u202e about `src/old.ts`.\r\n".encode("utf-16"))
    index = "- Ask @lee.\n- [Gone](gone.md)\n- Ask @lee.\n- Staging is on port 2.\n- Be very brief.\n"
    write(world.index, index)
    write(world.memory / "lost.md", "x\n")
    before = world.disk()
    assert "+- Ask `@lee`." in world.run("fix", "--dry-run").stdout
    assert "no terminal" in world.run("fix", status=1).stderr
    assert world.disk() == before
    assert "Left for you to decide: 2 findings" in world.run("fix", "--yes").stderr
    assert read(world.project_file) == "- Ask @dana about `src/new.ts`.\r\n"
    assert read(world.index) == (
        f"- Ask `@lee`.\n- Staging is on port 2.\n- Be very brief.\n- See {world.memory / 'lost.md'} for lost notes.\n"
    )
    world.run("undo")
    assert world.disk() == before


def test_only_the_named_rules_are_fixed(world):
    write(world.index, "- Ask @lee.\n- [Gone](gone.md)\n")
    world.run("fix", "--rule", "dead-pointer", "--yes")
    assert read(world.index) == "- Ask @lee.\n"
    assert "nothing to fix" in world.run("fix", "--rule", "dead-pointer").stderr


def test_a_fact_that_says_more_than_its_dead_link_is_not_deleted_unasked(world):
    texts = {world.index: "- a.md\n- [Gone](gone.md)\n  - A child.\n", world.memory / "a.md": "Use bun; see [[why]].\n"}
    for path, text in texts.items():
        write(path, text)
    world.run("fix", "--yes")
    assert {path: read(path) for path in texts} == texts and rules(world) == ["dead-pointer"]


@pytest.mark.parametrize(
    ("line", "is_removed"),
    [
        ("[Deploy steps for staging](deploy_steps_for_staging.md)", True),
        ("[Ops](ops.md) — deploy steps", True),
        ("See ops.md for the steps of a deploy to staging.", True),
        ("Deploy steps: see ops.md", True),
        ("[[ops]]", True),
        ("The staging password is in the vault under ops/staging, see [ops](ops.md)", False),
        ("[Tests](tests.md) — No mocks", False),
        ("[No stubs](feedback_no_stubs.md)", False),
        ("[Login](login.md) — Recovery via `wrangler login --browser`", False),
        ("[测试](tests.md) — 数据库必须用真实的那一个", False),
    ],
)
def test_a_dead_pointer_goes_unasked_only_if_it_gives_no_more_than_a_topic(world, line, is_removed):
    write(world.index, f"- a\n- {line}\n")
    assert rules(world) == ["dead-pointer"]
    world.run("fix", "--yes")
    assert read(world.index) == ("- a\n" if is_removed else f"- a\n- {line}\n")


@pytest.mark.parametrize(
    "text",
    [
        "## Release\n\n- Run the tests.\n- Bump the version.\n- Run the tests.\n- Publish.\n",
        "Do this in order:\n\n- Run the tests.\n- Bump the version.\n- Run the tests.\n",
        "- Use the __init__ method here\n- Use the init method here\n",
        "- Name it myapp in the config\n- Name it MyApp in the config\n",
    ],
)
def test_a_repeat_that_may_be_meant_is_left_to_the_user(world, text):
    write(world.project_file, text)
    world.run("fix", "--yes")
    assert read(world.project_file) == text and rules(world) == ["duplicate"]


def test_a_repeat_in_other_dress_goes_unasked(world):
    write(world.project_file, "- Run the tests.\n- Be kind.\n* run the tests\n")
    world.run("fix", "--yes")
    assert read(world.project_file) == "- Run the tests.\n- Be kind.\n"


@pytest.mark.parametrize("chosen", [0, 1])
@pytest.mark.parametrize("is_one_file", [True, False])
def test_of_a_fact_and_one_that_contains_it_the_fix_takes_the_shorter(world, chosen, is_one_file):
    short = "- Keep functions small and tidy.\n"
    long = "- Keep functions small and tidy. Review all code with a second person.\n"
    write(world.project_file, long + short * is_one_file)
    write(world.index, "" if is_one_file else short)
    finding = check(world.workspace().scan())[chosen]
    world.act(lambda action: fix(action, [finding]))
    assert read(world.project_file) + read(world.index) == long


def places(world):
    named = {"index": world.index, "project": world.project_file, "global": world.global_file}
    return named | {"nested": world.project / "Api/GEMINI.md", "orphan": world.memory / "A.md"}


@pytest.mark.parametrize("chosen", [0, 1])
@pytest.mark.parametrize(
    "other", ["- Be brief in all your answers here.\n", "- Be brief in all of your answers here.\n"]
)
@pytest.mark.parametrize(
    ("lesser", "furthest"), [("index", "project"), ("index", "global"), ("nested", "project"), ("orphan", "index")]
)
def test_a_duplicates_fix_keeps_the_copy_that_reaches_furthest(world, lesser, furthest, other, chosen):
    paths = places(world)
    write(paths[lesser], other)
    write(paths[furthest], "- Be brief in all your answers here.\n")
    world.commit()
    finding = [each for each in check(world.workspace().scan()) if each.rule == "duplicate"][chosen]
    world.act(lambda action: fix(action, [finding]))
    assert [path for path in paths.values() if path.exists() and "brief" in read(path)] == [paths[furthest]]


async def test_the_app_offers_the_furthest_copy_and_shows_whom_it_misses(world):
    paths = places(world)
    for name in ("nested", "index", "global"):
        write(paths[name], "- Be brief.\n")
    world.commit()
    async with world.app() as app:
        await app.press("c", "a")  # The first fix costs no reader.
        await app.press("a")
        assert "does not reach your team" in app.screen and read(paths["nested"])
        await app.press("y")
    assert [path for path in paths.values() if path.exists() and "brief" in read(path)] == [world.global_file]


def test_a_contained_fact_that_reaches_further_is_not_deleted(world):
    write(world.global_file, "- Keep functions small and tidy.\n")
    write(world.index, "- Keep functions small and tidy. Review all code with a second person.\n")
    assert [finding.remedy for finding in check(world.workspace().scan())] == [Remedy.EDIT] * 2


@pytest.mark.parametrize(
    ("text", "is_indexed"),
    [
        ("SUPERSEDED by deploy.md. We deploy by hand.", False),
        ("# Deploys\n\n> **Superseded** (see deploy.md)\n", False),
        ("# Deploys (obsolete)\n", False),
        ("**Status:** deprecated\n", False),
        ("⚠️ This note has been superseded by deploy.md.\n", False),
        ("---\nstatus: superseded\n---\nBy hand.\n", False),
        ("---\nmetadata:\n  superseded_by: deploy\n---\nBy hand.\n", False),
        ('---\ndescription: "[SUPERSEDED 2026-03-01] Deploys"\n---\nBy hand.\n', False),
        ("---\nsupersedes: old\ndeprecated: false\n---\nBy hand.\n", True),
        ("Deprecated APIs must not be used.\n", True),
        ("The v1 client is superseded by v2.\n", True),
    ],
)
def test_a_superseded_note_gets_no_pointer(world, text, is_indexed):
    write(world.index, "- One.\n")
    note = write(world.memory / "lost.md", text)
    world.run("fix", "--yes")
    assert ("lost.md" in read(world.index)) == is_indexed and read(note) == text


@pytest.mark.parametrize("is_a_worktree", [False, True])
def test_memory_for_every_branch_follows_a_rename_only_once_it_is_merged(world, is_a_worktree):
    write(world.project / "src/cam.py", "shutter = 1\n")
    write(world.project / "CLAUDE.md", "- Shutters are in `src/cam.py`.\n")
    world.commit()
    world.git("branch", "-M", "release" if is_a_worktree else "main")
    index = write(world.claude_memory / "MEMORY.md", "- The camera code is in `src/cam.py`.\n")
    folder = world.root / "work/feature" if is_a_worktree else world.project
    world.git(*(("worktree", "add", "-q", folder) if is_a_worktree else ("checkout", "-qb", "feature")))
    world.git("-C", folder, "mv", "src/cam.py", "src/camera.py")
    world.git("-C", folder, "commit", "-qm", "Rename")
    world.run("fix", "--yes", folder=folder)
    assert "cam.py" in read(index) and "camera.py" in read(folder / "CLAUDE.md")
    assert "not merged into" in world.run("check", folder=folder, status=1).stdout
    world.git(*(("merge", "-q", "feature") if is_a_worktree else ("branch", "-f", "main")))
    world.run("fix", "--yes", folder=folder)
    assert "camera.py" in read(index)


@pytest.mark.parametrize("name", ["CLAUDE.local.md", "CLAUDE.md"])
def test_an_ignored_file_is_for_every_branch_too(world, name):
    write(world.project / "src/cam.py", "shutter = 1\n")
    write(world.project / ".gitignore", f"{name}\n")
    world.commit()
    world.git("branch", "-M", "main")
    ignored = write(world.project / name, "- The camera code is in `src/cam.py`.\n")
    world.git("checkout", "-qb", "feature")
    world.git("mv", "src/cam.py", "src/camera.py")
    world.commit()
    world.run("fix", "--yes", status=None)
    assert "cam.py" in read(ignored) and "not merged into" in world.run("check", status=1).stdout


def test_no_path_is_written_that_does_not_exist(world):
    for name in ("src/b.ts", "src/c.ts", "src/lang/en.ts"):
        write(world.project / name, name)
    world.commit()
    (world.project / "pkg/app").mkdir(parents=True)
    world.git("mv", "src", "pkg/app/src")
    world.commit()
    world.git("mv", "pkg/app/src/c.ts", "pkg/app/src/d.ts")
    kept = "- See `src/a.ts`.\n- Words are in `src/lang/[code].ts`.\n- And `src/x/y.ts`.\n"
    memory = write(world.project / "pkg/app/GEMINI.md", kept + "- Then `src/c.ts`.\n")
    write(world.project_file, "- Start at `src/a.ts`.\n")
    world.commit()
    world.run("fix", "--yes")
    assert read(memory) == kept + "- Then `src/d.ts`.\n" and read(world.project_file) == "- Start at `src/a.ts`.\n"
    assert (memory, 2) not in [found[:2] for found in world.findings("dead-path")]


def test_keeping_one_copy_leaves_a_way_to_the_note(world):
    fact = "- Deploys have many steps, and all of them are in deploy.md.\n"
    write(world.global_file, fact)
    write(world.index, fact)
    write(world.memory / "deploy.md", "Tuesdays.\n")
    kept = next(finding for finding in check(world.workspace().scan()) if finding.place.path == world.global_file)
    plan = world.act(lambda action: fix(action, [kept]))
    assert read(world.index) == f"- See {world.memory / 'deploy.md'} for deploy notes.\n"
    assert "only way to deploy.md" in plan.warnings[0] and rules(world) == []


def test_a_pointer_brings_no_new_finding(world):
    write(world.index, "- Deploy on Tuesdays.\n- The port is 3000.\n")
    write(world.memory / "lost.md", "- Deploy on Tuesdays.\n- The port is 4000.\n")
    pairs = ["conflict", "duplicate"]
    assert rules(world) == [*pairs, "orphan-note"]
    world.run("fix", "--yes")
    assert rules(world) == pairs


def test_pointers_are_added_only_as_far_as_the_index_loads(world):
    index = write(world.claude_memory / "MEMORY.md", "".join(f"- Fact {'x' * n}\n" for n in range(199)))
    for name in ("a", "b"):
        write(world.claude_memory / f"{name}.md", f"About {name}.\n")
    assert "before a pointer to b.md" in world.run("fix", "--yes").stderr
    assert read(index).endswith("x\n- [a](a.md)\n") and rules(world) == ["orphan-note"]
    assert "Shorten the index" in world.run("fix", "--yes", status=1).stderr


def test_a_new_pointer_is_a_valid_link_and_repeats_no_secret(world):
    index = write(world.claude_memory / "MEMORY.md", "- One.\n")
    write(world.claude_memory / "my note.md", "About it.\n")
    write(world.claude_memory / "token.md", f"---\ndescription: It is {TOKEN}\n---\nText.\n")
    world.run("fix", "--yes")
    assert read(index) == "- One.\n- [my note](<my note.md>)\n- [token](token.md)\n"
    assert "orphan-note" not in rules(world) and "dead-pointer" not in rules(world)


BLOCK = "<!-- BEGIN tool -->\n{}<!-- END tool -->\n"
GENERATED = "<!-- Generated from rules.md. Do not edit. -->\n\n{}"


@pytest.mark.parametrize("frame", [BLOCK, GENERATED])
@pytest.mark.parametrize("facts", ["- Ask @dana.\n", "- Use tabs here.\n- Use tabs here.\n", "- Be\u202e brief.\n"])
def test_a_finding_in_another_tools_text_does_not_hold_up_the_other_fixes(world, frame, facts):
    write(world.project_file, frame.format(facts))
    write(world.index, "- Ask @lee.\n")
    assert "Left for you to decide: 1 finding" in world.run("fix", "--yes").stderr
    assert (read(world.project_file), read(world.index)) == (frame.format(facts), "- Ask `@lee`.\n")


@pytest.mark.parametrize(("source", "mention"), [("- Ask @dana.\n", "`@dana`"), ("- Something else.\n", "@dana")])
def test_a_generated_file_is_fixed_without_a_choice_only_if_its_source_has_the_line(world, source, mention):
    write(world.project_file, GENERATED.format("- Ask @dana.\n"))
    rules = write(world.project / "rules.md", source)
    world.run("fix", "--yes")
    assert read(world.project_file) == GENERATED.format(f"- Ask {mention}.\n")
    assert read(rules) == source.replace("@dana", mention)


def test_a_generated_index_gets_no_pointer_without_a_choice(world):
    write(world.index, GENERATED.format("- Be brief.\n"))
    write(world.memory / "lost.md", "x\n")
    write(world.project_file, "- Ask @lee.\n")
    assert "Left for you to decide: 1 finding" in world.run("fix", "--yes").stderr
    assert (read(world.index), read(world.project_file)) == (GENERATED.format("- Be brief.\n"), "- Ask `@lee`.\n")


def test_a_heading_goes_with_the_last_fact_that_a_fix_deletes(world):
    fact = "- Validate every answer against the schema.\n"
    kept = f"# App\n\n## Models\n\n{fact}- Be brief.\n"
    write(world.project_file, f"{kept}\n## Output\n\n{fact}")
    snapshot = world.workspace().scan()
    first = min((each for each in check(snapshot) if each.remedy is Remedy.KEEP_ONE), key=lambda each: each.line)
    plan = planned(snapshot, lambda action: fix(action, [first]))
    assert [new for _, _, new in plan.diffs(Purpose.MEMORY)] == [kept]
    assert "“Output” is left without facts" in plan.warnings[0]
