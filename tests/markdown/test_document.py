"""Facts are what a reader sees."""

import pytest

from memdeck._markdown.document import parse
from memdeck._text.encoding import decode


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("**Do:**\n- Use pnpm\n**Never:**\n- Push\n", ["**Do:**", "Use pnpm", "**Never:**", "Push"]),
        ("- a\n  - b\nNever:\n- c\n", ["a", "b", "Never:", "c"]),
        ("- a\n**Why:** it is quick\n", ["a", "**Why:** it is quick"]),
        ("- a\n  **Why:** it is quick\n", ["a\n**Why:** it is quick"]),
        ("- a\n@x.md\n@y.md\n", ["a", "@x.md", "@y.md"]),
        ("- Use it for the\nfollowing packages:\n", ["Use it for the\nfollowing packages:"]),
        ("<<<<<<< HEAD\n- a\n=======\nb\n>>>>>>> topic\n- c\n", ["a", "b", "c"]),
        ("Use pnpm.\nNever push!\n日本語で答える。\n", ["Use pnpm.", "Never push!", "日本語で答える。"]),
        ("**Host**: a\n**Port**: 1\n", ["**Host**: a", "**Port**: 1"]),
        ("It is slow.\nIt needs a cache and\nmore workers.\n", ["It is slow.\nIt needs a cache and\nmore workers."]),
        ("Use a store, e.g.\nRedis.\n", ["Use a store, e.g.\nRedis."]),
        ("**Why:** it is banned in\nEurope.\n", ["**Why:** it is banned in\nEurope."]),
    ],
)
def test_where_a_fact_ends(text, facts):
    assert [fact.text for fact in parse(text).facts] == facts


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("- Größe prüfen.\n- Run tests.\n", "cp1252"),
        ("- Use “pnpm” – never npm.\n", "cp1252"),
        ("- 日本語で答えてください。\n- Use pnpm\n", "cp932"),
        ("- 请始终使用中文回答问题。\n", "gbk"),
        ("- 항상 한국어로 답하세요.\n", "cp949"),
        ("- Всегда отвечай по-русски и пиши тесты до кода.\n", "cp1251"),
        ("- Use pnpm.\n- Be brief.\n", "utf-16-le"),
        ("- Use pnpm.\n- Be brief.\n", "utf-16-be"),
    ],
)
def test_an_unmarked_encoding_is_read_as_it_was_written(text, codec):
    assert decode(text.encode(codec))[0] == text


def test_a_stray_byte_does_not_spoil_a_file_that_is_named_utf8():
    assert decode("- café, thé\n".encode() + b"- caf\xe9\n", "utf-8")[0].startswith("- café, thé\n")
