"""`share` on generated twins."""

import tempfile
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
    lines = iter(result.splitlines())
    assert all(line in lines for line in source.splitlines())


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
