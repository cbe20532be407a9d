"""`memdeck fix`, and what no fix may do."""

from world import TOKEN, read, write

from memdeck._actions.fix import fix
from memdeck._checks import check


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
        f"- Ask `@lee`.\n- Staging is on port 2.\n- Be very brief.\n- See {world.memory}/lost.md for lost notes.\n"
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


def test_keeping_one_copy_leaves_a_way_to_the_note(world):
    fact = "- Deploys have many steps, and all of them are in deploy.md.\n"
    write(world.global_file, fact)
    write(world.index, fact)
    write(world.memory / "deploy.md", "Tuesdays.\n")
    kept = next(finding for finding in check(world.workspace().scan()) if finding.place.path == world.global_file)
    plan = world.act(lambda action: fix(action, [kept]))
    assert read(world.index) == f"- See {world.memory}/deploy.md for deploy notes.\n"
    assert "only way to deploy.md" in plan.warnings[0] and rules(world) == []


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
