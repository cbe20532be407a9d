"""A write changes only what was asked, or says what else it would."""

import contextlib
import tempfile
from pathlib import Path

import pytest
from generated import SHAPES, awkward_markdown
from hypothesis import assume, given
from hypothesis import strategies as st
from world import PATCH, World, read, write

from memdeck._core.place import Place
from memdeck._disk.plan import Purpose
from memdeck._features.edit.add import add_fact
from memdeck._features.edit.move import move_facts
from memdeck._features.edit.reword import reword, rewrite_file
from memdeck._features.prune.forget import forget
from memdeck._features.writing.action import planned
from memdeck._features.writing.copies import Copy, copies_named
from memdeck._features.writing.places import destination_named
from memdeck._markdown.document import parse
from memdeck._markdown.outline import section_at

TYPED = st.sampled_from(["new", "New.", "```sh\nnew", "new\nmore", "> new", "1. new", "new\n\nmore", "| new |"])


@contextlib.contextmanager
def project_with(text):
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder).resolve())
        write(world.project_file, text)
        snapshot = world.workspace().scan()
        yield snapshot, destination_named(snapshot, snapshot.agents[0], "project")


def readings(text, leaving_out=range(0)):
    """Each block with its parent and its headings, worked out apart from the check itself."""
    document = parse(text)
    found = []
    for block in document.blocks:
        section = section_at(document, block.start)
        parent = document.by_start.get(block.parent)
        if block.start not in leaving_out:
            parent_text = parent.text if parent and parent.start not in leaving_out else bool(parent)
            found.append((block.kind, block.text, parent_text, section and section.trail))
    return found


def after(plan, path):
    return next(new for changed, _, new in plan.diffs(Purpose.MEMORY) if changed == path)


def has_in_order(blocks, wanted):
    rest = iter(blocks)
    return all(
        any(mine[:2] == theirs[:2] and mine[3] == theirs[3] and bool(mine[2]) == bool(theirs[2]) for theirs in rest)
        for mine in wanted
    )


@given(awkward_markdown(), st.data())
def test_a_delete_keeps_every_other_block_or_says_that_it_does_not(text, data):
    assume(parse(text).facts)
    with project_with(text) as (snapshot, place):
        fact = data.draw(st.sampled_from(place.file.document.facts))
        plan = planned(snapshot, lambda action: forget(action, [Copy(Place(place.file, fact))]))
        is_kept = readings(after(plan, place.file.path)) == readings(text, range(fact.start, fact.stop))
        assert is_kept or plan.harms


@given(awkward_markdown([shape for shape in SHAPES if not shape.startswith(("    ", "---", "<<<"))]), st.data())
def test_without_indented_code_or_rules_a_delete_can_always_be_kept_to_itself(text, data):
    assume(parse(text).facts)
    with project_with(text) as (snapshot, place):
        fact = data.draw(st.sampled_from(place.file.document.facts))
        assert not planned(snapshot, lambda action: forget(action, [Copy(Place(place.file, fact))])).harms


@given(awkward_markdown(), TYPED, st.sampled_from(["add", "reword"]), st.data())
def test_typed_text_keeps_every_other_block_or_says_that_it_does_not(text, typed, verb, data):
    assume(parse(text).facts)
    with project_with(text) as (snapshot, place):
        fact = data.draw(st.sampled_from(place.file.document.facts))
        if verb == "add":
            plan, asked = planned(snapshot, lambda action: add_fact(action, place, typed, fact)), range(0)
        else:
            plan = planned(snapshot, lambda action: reword(action, [Copy(Place(place.file, fact))], typed))
            asked = range(fact.start, fact.end)
        result = after(plan, place.file.path)
        assert "ew" in result
        assert has_in_order(readings(result), readings(text, asked)) or plan.harms


@pytest.mark.parametrize(
    ("before", "command", "result"),
    [
        ("A.\n- x\nB:\n- y\n", ["forget", "x", "--yes"], "A.\n\nB:\n- y\n"),
        ("Title\n- x\n---\n", ["forget", "x", "--yes"], "Title\n\n---\n"),
        ("- Steps\n  1. x\n  2. y\n", ["forget", "x", "--yes"], "- Steps\n\n  2. y\n"),
        ("> a\n> - x\n> ```\n> c\n> ```\n> b\n", ["forget", "x", "--yes"], "> a\n> ```\n> c\n> ```\n> b\n"),
        ("A.\r\nB.\r\nC.\r\n", ["edit", "B", "no end"], "A.\r\n\r\nno end\r\n\r\nC.\r\n"),
        ("Intro\n\n- a\n", ["edit", "Intro", "```\ncode"], "```\ncode\n```\n\n- a\n"),
        ("```\nopen", ["add", "x", "--to", "project"], "```\nopen\n```\n\n- x\n"),
        ("# A\nB.\n# C\n", ["add", "x", "--to", "project", "--under", "a"], "# A\nB.\n\n- x\n\n# C\n"),
    ],
)
def test_a_blank_line_or_a_fence_is_added_where_that_keeps_the_rest(world, before, command, result):
    write(world.project_file, before)
    world.run(*command)
    assert read(world.project_file) == result


@pytest.mark.parametrize(
    ("before", "command", "named"),
    [
        ("- a\n\nx\n\n  - b\n", ["forget", "x", "--yes"], "“b”"),
        ("x ` y\n\n@a.md\n\nUse `z`.\n", ["forget", "x ` y", "--yes"], "“@a.md”"),
        ("# A\n\nx\n\n- b\n", ["edit", "x", "## New"], "“b”"),
        ("<!-- open\n", ["add", "x", "--to", "project"], "“<!-- open”"),
    ],
)
def test_what_cannot_be_kept_is_refused_by_a_command_that_does_not_ask(world, before, command, named):
    write(world.project_file, before)
    assert named in world.run(*command, status=1).stderr
    assert named in world.run(*command, "--dry-run").stderr
    assert read(world.project_file) == before


def test_a_patch_and_an_editor_get_their_bytes_and_pass_the_same_check(world):
    write(world.index, "Steps:\n1. a\n2. b\n")
    world.propose("Steps:\n2. b\n")
    assert "same parent. The same goes for “b”" in world.run("inbox", "apply", PATCH).stderr
    assert read(world.index) == "Steps:\n2. b\n"
    write(world.index, "- a\n- b\n")
    snapshot = world.workspace().scan()

    def effects(text):
        return planned(snapshot, lambda action: rewrite_file(action, snapshot.file_at(world.index), text)).harms

    assert "“b”" in effects("- a\n```\n- b\n")[0]
    assert effects("- a\n  and more\n\n## New\n- b\n") == ()


def test_operations_compose_on_one_draft(world):
    write(world.project_file, "- a\n- a\n- b\n- c\n- d\n")

    def everything(action):
        snapshot = action.snapshot
        place = destination_named(snapshot, snapshot.agents[0], "project")
        first, second, b, c, d = place.file.document.facts
        forget(action, [Copy(Place(place.file, first))])
        reword(action, [Copy(Place(place.file, second))], "A\nwrapped")
        reword(action, copies_named(snapshot, "b"), "B")
        add_fact(action, place, "after b", b)
        move_facts(action, [Place(place.file, c)], destination_named(snapshot, snapshot.agents[0], "global"))
        return reword(action, [Copy(Place(place.file, d))], "D")

    world.act(everything)
    assert (read(world.project_file), read(world.global_file)) == ("- A\n  wrapped\n- B\n- after b\n- D\n", "- c\n")
    assert len(world.json("history")) == 1
