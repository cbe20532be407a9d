"""A fact that several projects share is made global."""

import pytest
from world import PATCH, read, write

from memdeck._agents.memory import Tier
from memdeck._features.edit.make_global import private_copies, promote
from memdeck._features.search.words import search
from memdeck._text.errors import Refusal

FACT = "- Use pnpm.\n"


def copies_in(snapshot):
    private = [file for file in snapshot.files if file.tier is Tier.PRIVATE and file.agent == "gemini"]
    return private_copies(snapshot, next(each for each in search(private, "pnpm") if each.fact.key == "use pnpm"))


def promote_these(world, copies):
    return world.act(lambda action: promote(action, copies, action.snapshot.agent("gemini")))


def make_global(world, takes=lambda copy: copy.is_selected):
    return promote_these(world, [copy for copy in copies_in(world.workspace().scan()) if takes(copy)])


def test_it_is_written_once_every_patch_still_applies_and_one_undo_restores_all(world):
    write(world.project_file, FACT)
    write(world.index, f"{FACT}- Be brief.\n")
    world.propose(read(world.index) + "- Lint first.\n")
    shop = world.other_project("shop", "- Be kind.\n* use **pnpm**\n")
    world.propose(read(shop / "MEMORY.md") + "- Ship daily.\n", shop / "MEMORY.md", shop / PATCH)
    blog = world.other_project("blog", "- Never use pnpm.\n")
    before = world.disk()
    plan = make_global(world)
    assert (plan.label, plan.warnings) == ("Move “Use pnpm.” from 2 projects to global GEMINI.md", ())
    assert (read(world.global_file), read(world.project_file)) == (FACT, FACT)
    assert (read(world.index), read(shop / "MEMORY.md")) == ("- Be brief.\n", "- Be kind.\n")
    assert read(blog / "MEMORY.md") == "- Never use pnpm.\n"
    for folder, waiting in ((world.project, "Lint first."), (world.root / "work/shop", "Ship daily.")):
        (item,) = world.json("inbox", "list", folder=folder)
        assert (item["status"], [change["text"] for change in item["changes"]]) == ("ready", [waiting])
    world.run("undo")
    assert world.disk() == before


@pytest.mark.parametrize("already", ["", FACT, f"{FACT}  - Version 9.\n"])
def test_the_children_of_every_copy_gather_under_one_fact(world, already):
    write(world.global_file, f"- Be brief.\n{already}")
    write(world.index, "Use pnpm.\n")
    world.other_project("blog", f"{FACT}  - Version 9.\n")
    shop = world.other_project("shop", f"{FACT}  - Version 9.\n  - Never npm.\n")
    make_global(world, lambda copy: True)
    assert read(world.global_file) == f"- Be brief.\n{FACT}  - Version 9.\n  - Never npm.\n"
    assert read(world.index) == read(shop / "MEMORY.md") == ""


def test_a_copy_that_may_mean_something_else_starts_unselected_and_stays(world):
    write(world.index, FACT)
    write(world.claude_memory / "MEMORY.md", FACT)
    blog = world.other_project("blog", f"- For the docs:\n  {FACT}")
    world.other_project("shop", f"{FACT}  - Version 9.\n")
    doubts = [copy.doubt for copy in copies_in(world.workspace().scan())]
    assert doubts == ["", "another agent's", "part of another fact", "has 1 other child"]
    make_global(world)
    assert read(world.global_file) == read(world.claude_memory / "MEMORY.md") == FACT
    assert read(blog / "MEMORY.md") == f"- For the docs:\n  {FACT}"


def test_it_is_a_harm_that_an_agent_would_lose_the_fact(world):
    write(world.global_file, "- Be brief.\n")
    write(world.index, FACT)
    write(world.claude_memory / "MEMORY.md", FACT)
    (harm,) = make_global(world, lambda copy: True).harms
    assert harm == "Claude Code would not get “Use pnpm.”. It would not load ~/.gemini/GEMINI.md."


def test_another_projects_emptied_note_goes_with_its_pointer(world):
    write(world.index, FACT)
    shop = world.other_project("shop", "- Be kind.\n- [Tools](tools.md) — Use pnpm.\n")
    note = write(shop / "tools.md", f"# Tools\n{FACT}")
    assert make_global(world).cautions == ()
    assert read(shop / "MEMORY.md") == "- Be kind.\n" and not note.exists()


def test_a_global_paragraph_is_not_repeated_to_hold_children(world):
    write(world.global_file, "Use pnpm.\n")
    write(world.index, f"{FACT}  - Version 9.\n")
    with pytest.raises(Refusal, match="cannot hold children"):
        make_global(world)


def test_a_child_written_after_the_copies_were_chosen_moves_too(world):
    write(world.index, FACT)
    shop = world.other_project("shop", FACT) / "MEMORY.md"
    copies = copies_in(world.workspace().scan())
    write(shop, f"- Be kind.\n{FACT}  - Version 9.\n")
    promote_these(world, copies)
    assert (read(world.global_file), read(shop)) == (f"{FACT}  - Version 9.\n", "- Be kind.\n")


def test_copies_under_different_headings_are_not_said_to_be_global_already(world):
    write(world.global_file, "# Global\n\n- Be brief.\n")
    write(world.index, f"# Tools\n\n{FACT}")
    world.other_project("shop", f"# Docs\n\n{FACT}")
    assert make_global(world).warnings == (
        "GEMINI.md gets “Use pnpm.” under “Global”, so it is not written again for “Docs”.",
    )


def test_a_copy_under_a_ban_stays_in_its_project(world):
    write(world.index, FACT)
    shop = world.other_project("shop", f"# Never\n\n{FACT}")
    make_global(world)
    assert (read(world.global_file), read(shop / "MEMORY.md")) == (FACT, f"# Never\n\n{FACT}")


def test_choosing_nothing_is_refused(world):
    write(world.index, FACT)
    with pytest.raises(Refusal, match="nothing to make global"):
        make_global(world, lambda copy: False)
