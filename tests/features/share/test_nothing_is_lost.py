"""`share` on generated twins."""

import re
import tempfile
from itertools import pairwise
from pathlib import Path

from generated import SHAPES
from hypothesis import given, settings
from hypothesis import strategies as st
from world import World, read, write

from memdeck._features.share.merge import merged
from memdeck._features.writing.delivery import deliveries
from memdeck._markdown.bans import ban_over
from memdeck._markdown.document import parse

MORE = ["Never:\n- {}\n", "- Never:\n  - {}\n", "## Never\n", "<rules>\n- {}\n</rules>\n", "Run:\n```\n{}\n```\n"]
BLOCK = "\n<!-- tool:start -->\n## Tool\n- {}\n<!-- tool:end -->\n\n"
WORDS = st.sampled_from(["lint", "build", "café", "deploy", "tag", "review"])
PIECES = st.builds(str.replace, st.sampled_from([*SHAPES[:-1], *MORE, BLOCK]), st.just("{}"), WORDS)


@st.composite
def twins(draw, number):
    """Each has lost some pieces of a common ancestor, and gained others."""
    ancestor, texts = draw(st.lists(PIECES, max_size=8)), []
    for _ in range(number):
        pieces = [piece for piece in ancestor if draw(st.integers(0, 3))]
        for piece in ["- own\n", *draw(st.lists(PIECES, max_size=4))]:
            pieces.insert(draw(st.integers(0, len(pieces))), piece)
        texts.append("".join(pieces).replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n"]))))
    return texts


def senses(text):
    document = parse(text)
    return {(fact.key, bool(ban_over(document, fact))) for fact in document.facts}


@given(twins(2).filter(lambda texts: "tool:start" not in texts[1]))
def test_a_merge_keeps_every_fact_with_its_ban_and_every_line_of_the_source(texts):
    source, twin = texts
    result = merged(parse(source), parse(twin), "CLAUDE.md").text
    assert senses(source) | senses(twin) <= senses(result)
    lines = iter(unnumbered(result))
    assert all(line in lines for line in unnumbered(source))


def unnumbered(text):
    return [re.sub(r"\A\d+\.", "", line.lstrip()) for line in text.splitlines()]


LEAD_INS = st.sampled_from(["", "", "Staging:", "Production (ask first):", "**Rules**"])
GROUPS = st.tuples(
    LEAD_INS, st.sampled_from(["bullets", "steps", "code"]), st.lists(WORDS, min_size=1, max_size=4, unique=True)
)
SECTIONS = st.dictionaries(
    st.sampled_from(["Backend", "Frontend", "Mobile"]), st.lists(GROUPS, min_size=1, max_size=3), min_size=1
)


def written(sections):
    forms = {"bullets": "- {1}\n", "steps": "{0}. {1}\n", "code": "```\nmake {1}\n```\n"}
    parts = []
    for heading, groups in sections.items():
        parts.append(f"## {heading}\n")
        for at, (lead_in, form, facts) in enumerate(groups):
            parts += ["***\n"] * bool(at) + [f"{lead_in}\n"] * bool(lead_in)
            parts.append("".join(forms[form].format(*each) for each in enumerate(facts, 1)))
    return "\n".join(parts)


def runs_of(text):
    """Each run of items or code, with its heading and lead-in. It is read without memdeck's parser."""
    heading, lead_in, runs = "", "", [("", "", [])]
    for line in filter(None, text.replace("```", "").splitlines()):
        if fact := re.fullmatch(r"(?:-|make|(\d+)\.) (\w+)", line):
            runs[-1][2].append((fact[2], fact[1] and int(fact[1])))
        else:
            heading, lead_in = (line[3:], "") if line[0] == "#" else (heading, line * (line not in ("---", "***")))
            runs.append((heading, lead_in, []))
    return runs


@given(SECTIONS, SECTIONS)
def test_every_fact_keeps_its_heading_its_lead_in_and_its_order(source, twin):
    runs = runs_of(merged(parse(written(source)), parse(written(twin)), "CLAUDE.md").text)
    for heading, groups in (*source.items(), *twin.items()):
        for lead_in, form, facts in groups:
            allowed = [lead_in] if lead_in else ["", "**Rules**"]  # That one is no condition.
            found = [[word for word, _ in run] for above, lead, run in runs if above == heading and lead in allowed]
            assert set(facts) <= {word for run in found for word in run}
            assert form != "steps" or any(all(fact in rest for fact in facts) for rest in map(iter, found))
    for *_, run in runs:
        assert all(number == (above or 0) + 1 for (_, above), (_, number) in pairwise([("", 0), *run]) if number)


@settings(max_examples=min(settings.default.max_examples // 4, 1000))
@given(twins(3), st.sets(st.sampled_from([".codex", ".copilot"])))
def test_no_fact_is_lost_and_undo_restores_the_bytes(texts, installed):
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder).resolve())
        for name in (".claude", *installed):
            (world.home / name).mkdir()
        paths = [
            write(world.project / f"{name}.md", text)
            for name, text in zip(["AGENTS", "CLAUDE", "GEMINI"], texts, strict=True)
        ]
        before = world.disk()
        world.run("share", "--yes", "--force")
        after = set().union(*(senses(read(path)) for path in paths if path.exists()))
        assert set().union(*map(senses, texts)) <= after
        assert (
            all(how.times for how in deliveries(world.workspace().scan(), "own").values())
            or ("own", False) not in after
        )
        if world.disk() != before:
            assert "There is nothing" in world.run("share", "--yes", "--force").stderr
            world.run("undo")
        assert world.disk() == before
