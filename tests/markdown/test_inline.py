"""Code spans, emphasis and links."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdeck._markdown.inline import Look, as_read, link_targets, runs, spans
from memdeck._markdown.links import carried
from memdeck._markdown.matching import same_key
from memdeck._markdown.pointers import pointers


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (r"Do \*not\* push", "Do *not* push"),
        (r"Set max\_failures", "Set max_failures"),
        ("***Never*** push, *ever*", "Never push, ever"),
        ("**Keep `a**b` whole**", "Keep `a**b` whole"),
        ("**docs/** has the guides", "docs/ has the guides"),
        ("**「注意」**です", "「注意」です"),
        ('See [the **guide**](docs/a(1).md "Guide")', "See the guide"),
        ("See [Deploy](deploy steps.md) and ![the plan](file:///plan.png)", "See Deploy and the plan"),
    ],
)
def test_marks_give_way(text, read):
    assert as_read(text) == read


@pytest.mark.parametrize(
    "text",
    [
        "Lint src/*/lib/*/a.py and **/*.ts and **/gen/**",
        "Drop merge_*, refresh_* and *_old_* too",
        "Edit __init__.py",
        "It is 2*3*4 or 2**3**4",
        r"Clean C:\app\_build and \\host\.cache and src\*.py",
        "Run ``a `*b*` [c](d)``",
        "See [[deploy]](but ask first) and [](empty.md)",
        "Use <b> &amp; <https://example.com>",
    ],
)
def test_names_and_patterns_are_read_as_written(text):
    assert as_read(text) == text


def test_each_run_has_its_look():
    assert runs("a **b `c`** [d](e)") == [
        ("a ", Look.PLAIN),
        ("b ", Look.STRONG),
        ("`c`", Look.CODE),
        (" ", Look.PLAIN),
        ("d", Look.LINK),
    ]


def test_emphasis_and_backticks_make_no_other_fact():
    assert len(set(map(same_key, ["Never run x.", "**Never** run `x`", "_Never_ run ``x``", "***never run x***"]))) == 1
    assert same_key("Ignore **/gen/**") != same_key("Ignore /gen/")
    assert same_key("Edit __init__.py") != same_key("Edit init.py")


def test_an_address_is_given_as_written():
    text = "[a]( <x y.md> 'title') [b](%C3%A9.md#top) `[c](code.md)` [d](my (old) note.md)"
    assert link_targets(text) == ["x y.md", "%C3%A9.md#top", "my (old) note.md"]


def test_a_stray_backtick_hides_no_link_of_the_next_item():
    found = pointers("- Type ` first\n- [Deploy](deploy steps.md), then `go`\n", Path("notes"), Path("home"))
    assert [(pointer.written, pointer.is_explicit) for pointer in found] == [("deploy steps.md", True)]


def test_every_address_outside_code_moves_with_its_text(tmp_path):
    text = '- [![CI]({0}ci.svg)]({0}ci.md) `[a](b.md) src="c"` <img src="{0}d.png">\n\n[e]: {0}e.md "E"\n'
    assert carried(text.format(""), tmp_path / "docs/a.md", tmp_path / "b.md", tmp_path) == text.format("docs/")


@given(st.lists(st.sampled_from([*'*_`\\[]()<>!/ \n\0"aé', "**", "](", "!["])).map("".join))
def test_spans_lie_side_by_side_or_within_each_other(text):
    found = spans(text, *Look)
    for at, span in enumerate(found):
        assert 0 <= span.outer.start < span.inner.start <= span.inner.stop <= span.outer.stop <= len(text)
        assert all(o.outer.start >= span.outer.stop or o.outer.stop <= span.inner.stop for o in found[at + 1 :])
    remaining = iter(text)
    assert all(character in remaining for character in as_read(text))
