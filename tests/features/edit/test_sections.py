"""Sections moved whole, renamed, reordered and loaded later."""

import contextlib
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from generated import SHAPES, awkward_markdown
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from world import World, read, write

from memdeck._core.place import Place
from memdeck._features.budget.when_needed import choices, shelve
from memdeck._features.edit.reorder import reorder
from memdeck._features.edit.sections import move_section
from memdeck._features.history.undo import replay
from memdeck._features.writing.action import planned
from memdeck._features.writing.places import destination_named
from memdeck._markdown.document import parse
from memdeck._markdown.outline import outline, section_at
from memdeck._text.errors import Refusal

GUIDE = """# Shop

See [routing](#routing).

## Server

- Tight.
- List, with [the map](docs/map.md) and [a rule][r].

### Routing

| a | b |
|---|---|
| 1 | 2 |

```sh
# not a heading
```

## Style

- Tabs.

[r]: docs/rules.md
"""
FEWER = settings(max_examples=min(settings.default.max_examples, 2000))


@pytest.fixture
def guide(world):
    write(world.project_file, GUIDE)
    write(world.project / "docs/map.md", "# Map\n")
    return world


def section(snapshot, path, title):
    file = snapshot.file_at(path)
    return Place(file, next(each for each in outline(file.document) if each.title == title).block)


def under_headings(text, moved=None):
    """Each fact with the headings above it. Those above the `moved` one are the user's choice, and do not count."""
    document, found = parse(text), Counter()
    for fact in document.facts:
        trail = around.trail if (around := section_at(document, fact.start)) else ()
        found[fact.text, trail[trail.index(moved) :] if moved in trail else trail] += 1
    return found


@contextlib.contextmanager
def scratch_world():
    with tempfile.TemporaryDirectory() as folder:
        yield World(Path(folder).resolve())


def test_a_move_keeps_it_whole_and_leaves_one_pointer(guide):
    guide.run("section", "move", "GEMINI.md", "server", "--to", "docs/server.md")
    assert read(guide.project / "docs/server.md") == (
        "# Server\n\n- Tight.\n- List, with [the map](map.md) and [a rule][r].\n\n## Routing\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n```sh\n# not a heading\n```\n\n[r]: rules.md\n"
    )
    assert read(guide.project_file) == (
        "# Shop\n\nSee [routing](docs/server.md#routing).\n\n## Server\n\n"
        "When working on Server, read [server](docs/server.md).\n\n## Style\n\n- Tabs.\n\n[r]: docs/rules.md\n"
    )
    assert guide.statuses()[guide.project / "docs/server.md"] == "on-demand"


def test_definitions_stay_where_they_are_needed_and_are_never_doubled(world):
    text = "See [it][g][^1].\n\n## Old\n\n- [Too][g].\n\n[g]: https://example.com\n\n[^1]: A note.\n"
    write(world.project_file, text)
    world.run("section", "move", "GEMINI.md", "Old", "--to", "old.md")
    assert all(read(path).count("[g]: ") == 1 for path in (world.project_file, world.project / "old.md"))
    world.run("section", "move", "old.md", "Old", "--to", "project")
    assert [read(world.project_file).count(part) for part in ("[g]: ", "[^1]: ", "Old", "Too")] == [1, 1, 1, 1]
    world.run("section", "delete", "GEMINI.md", "Old", "--yes")
    assert read(world.project_file).split() == [
        "See",
        "[it][g][^1].",
        "[g]:",
        "https://example.com",
        "[^1]:",
        "A",
        "note.",
    ]


def test_no_pointer_stays_for_a_place_that_loads_at_startup(guide):
    write(guide.global_file, "# Mine\n\n## Habits\n\n- Brief.\n\n## Other\n\n- x\n")
    guide.run("section", "move", "GEMINI.md", "Style", "--to", "global", "--under", "habits")
    assert "## Habits\n\n- Brief.\n\n### Style\n\n- Tabs.\n" in read(guide.global_file)
    assert "Style" not in read(guide.project_file)


def test_it_warns_when_text_leaves_git_or_enters_it(guide):
    write(guide.project / ".gitignore", "local/\n")
    write(guide.index, "## Mine\n\n- My key is in the drawer.\n")
    guide.commit()

    def output(file, heading, place):
        return guide.run("section", "move", file, heading, "--to", place, "--dry-run").output

    assert "Your team loses" in output("GEMINI.md", "Style", "private")
    assert "Your team loses" in output("GEMINI.md", "Style", "local/style.md")
    assert "team" not in output("GEMINI.md", "Style", "docs/style.md")
    assert "Private text enters git" in output(guide.index, "Mine", "project")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["move", "GEMINI.md", "Nope", "--to", "global"], "Server"),
        (["move", "GEMINI.md", "Server", "--to", "../outside.md"], "outside the project"),
        (["move", "GEMINI.md", "Server", "--to", "notes.txt"], "nor a Markdown file"),
        (["move", "GEMINI.md", "Server", "--to", "project", "--under", "Routing"], "under itself"),
        (["rename", "GEMINI.md", "Server", "style"], "is taken"),
        (["rename", "GEMINI.md", "Server", " "], "cannot be empty"),
        (["delete", "missing.md", "Server", "--yes"], "There is no file"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(guide, arguments, cause):
    before = guide.disk()
    assert cause in guide.run("section", *arguments, status=1).stderr
    assert guide.disk() == before


def test_an_ambiguous_heading_names_the_candidates(world):
    write(world.project_file, "# Web\n## Tests\n- a\n# Api\n## Tests\n- b\n")
    refusal = world.run("section", "delete", "GEMINI.md", "tests", "--yes", status=1).stderr
    assert "Web > Tests" in refusal and "Api > Tests" in refusal
    world.run("section", "delete", "GEMINI.md", "api > tests", "--yes")
    assert read(world.project_file) == "# Web\n## Tests\n- a\n# Api\n"


def test_links_follow_a_renamed_heading(guide):
    guide.run("section", "rename", "GEMINI.md", "Routing", "All routes")
    assert read(guide.project_file) == GUIDE.replace("#routing", "#all-routes").replace("# Routing", "# All routes")


@pytest.mark.parametrize(
    ("agent", "title", "answer", "path", "has_pointer"),
    [
        ("gemini", "document", "docs/s.md", "docs/s.md", True),
        ("gemini", "subfolder", "docs", "docs/GEMINI.md", False),
        ("claude", "subfolder", "docs", "docs/CLAUDE.md", False),
        ("claude", "paths:", "server/**", ".claude/rules/server.md", False),
    ],
)
def test_a_shelved_section_loads_on_demand(guide, agent, title, answer, path, has_pointer):
    file = guide.project_file.rename(guide.project / f"{agent.upper()}.md")
    workspace = guide.workspace(agent=agent)
    snapshot = workspace.scan()
    sections = [section(snapshot, file, "Server")]
    (choice,) = (each for each in choices(snapshot.agent(agent), sections) if title in each.title)
    workspace.commit(planned(snapshot, lambda action: shelve(action, sections, choice, answer)))
    assert guide.statuses("--agent", agent)[guide.project / path] == "on-demand"
    assert "Tight" in read(guide.project / path) and "Tight" not in guide.run("show", "--agent", agent).stdout
    assert ("When working on" in read(file)) == has_pointer


def test_a_section_shelved_as_a_note_is_in_the_index(guide):
    workspace = guide.workspace()
    snapshot = workspace.scan()
    sections = [section(snapshot, guide.project_file, "Style")]
    (choice,) = (each for each in choices(snapshot.agent("gemini"), sections) if "note" in each.title)
    workspace.commit(planned(snapshot, lambda action: shelve(action, sections, choice, "style")))
    assert read(guide.index).count("style.md") == 1 and read(guide.memory / "style.md").count("Tabs.") == 1
    assert guide.findings("orphan-note") == []


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("1. a\n   - child\n2. b", "a", "1. b\n2. a\n   - child"),
        ("## A\n- a\n### S\n- s\n\n## B\n- b\n", "A", "## B\n- b\n\n## A\n- a\n### S\n- s\n"),
        ("|h|\n|-|\n|1|\n|2|\n", "|1|", "|h|\n|-|\n|2|\n|1|\n"),
        ("- a\r\n\r\nText\r\n", "a", "Text\r\n\r\n- a\r\n"),
    ],
)
def test_moving_down_passes_one_neighbour(world, before, text, after):
    write(world.project_file, before)

    def down(action):
        file = action.snapshot.file_at(world.project_file)
        return reorder(action, file, next(block for block in file.document.blocks if block.text == text), True)

    assert world.act(down).harms == ()
    assert read(world.project_file) == after
    with pytest.raises(Refusal, match="is the last"):
        world.act(down)


@FEWER
@given(
    awkward_markdown([*SHAPES, "## {}\n", "### {}\n", "\n{}\n---\n"]),
    st.integers(0, 8),
    st.sampled_from(["global", "docs/away.md", "private"]),
    st.sampled_from(["", "- Theirs.\n", "# Title\n\n## Theirs\n\nText", "```\nopen\n"]),
)
def test_a_section_moved_away_and_back_keeps_its_facts_and_undo_restores_every_byte(text, number, place, there):
    sections = outline(parse(text))
    assume(sections)
    chosen = sections[number % len(sections)]
    with scratch_world() as world:
        write(world.project_file, text)
        away = {"global": world.global_file, "private": world.index}.get(place, world.project / place)
        if there:
            write(away, there)
        before, workspace = world.disk(), world.workspace()

        def move(source, to, under):
            snapshot = workspace.scan()
            destination = destination_named(snapshot, snapshot.agent("gemini"), to, under)
            located = section(snapshot, source, chosen.title)
            plan = planned(snapshot, lambda action: move_section(action, *located, destination))
            assert plan.harms == ()
            workspace.commit(plan)

        move(world.project_file, place, None)
        move(away, "project", " > ".join(chosen.trail[:-1]) or None)
        assert under_headings(read(world.project_file), chosen.title) == under_headings(text, chosen.title)
        for _ in range(2):
            workspace.commit(replay(workspace, "undo"))
        assert world.disk() == before


@FEWER
@given(awkward_markdown(), st.integers(0, 20), st.booleans())
def test_reordering_keeps_every_fact_under_its_heading_or_says_so(text, number, is_down):
    document = parse(text)
    blocks = [*document.facts, *(each.block for each in outline(document))]
    assume(blocks)
    with scratch_world() as world:
        write(world.project_file, text)
        snapshot = world.workspace().scan()
        file, block = snapshot.file_at(world.project_file), blocks[number % len(blocks)]
        with contextlib.suppress(Refusal):
            plan = world.act(lambda action: reorder(action, file, block, is_down))
            assert plan.harms or under_headings(read(world.project_file)) == under_headings(text)


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("Things NOT to regress", "any code"),
        ("Anti-patterns", "any code"),
        ("Hard rules", "any code"),
        ("Tax rules", "Tax rules"),
    ],
)
def test_a_pointer_does_not_wait_for_a_heading_that_is_no_topic(world, title, subject):
    text = f"# Shop\n\n## {title}\n\n- Never round twice.\n"
    write(world.project_file, text)
    world.run("section", "move", "GEMINI.md", title, "--to", "docs/x.md")
    assert read(world.project_file).endswith(f"## {title}\n\nWhen working on {subject}, read [x](docs/x.md).\n")
    world.run("section", "move", "docs/x.md", title, "--to", "GEMINI.md")
    assert "When working" not in read(world.project_file)
