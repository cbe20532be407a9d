"""Every relative link in the manual leads somewhere, and every picture is used."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from world import read

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", TOP / "CONTRIBUTING.md", TOP / "CHANGELOG.md", *sorted(TOP.glob("docs/*.md"))]


def blocks(page):
    return MarkdownIt().enable("table").parse(read(page))


def links(page):
    """Each as its file and its anchor."""
    for token in (child for block in blocks(page) for child in block.children or ()):
        address = token.attrs.get("href") or token.attrs.get("src")
        if address and ":" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors(page):
    """As GitHub makes them."""
    tokens = blocks(page)
    titles = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(path, anchor):
    return path.exists() and (not anchor or anchor in anchors(path))


def test_every_link_and_anchor_resolves():
    assert not [(page.name, *link) for page in PAGES for link in links(page) if not leads_somewhere(*link)]


def test_every_page_and_picture_is_linked():
    linked = {path for page in PAGES for path, _ in links(page)}
    wanted = [*TOP.glob("docs/*"), *TOP.glob("screenshots/*.png"), *TOP.glob("screenshots/*.gif")]
    assert not {path.resolve() for path in wanted} - linked


def test_every_page_that_the_source_names_exists():
    for path in (TOP / "src").rglob("*.py"):
        for name in re.findall(r"(?<![`/])\bdocs/[\w-]+\.md(?![`/])", read(path)):
            assert (TOP / name).exists(), path
