"""What two texts are taken to share."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdeck._compare.terms import shared_spans, terms


@pytest.mark.parametrize(
    ("text", "other", "shared"),
    [
        ("Rate limiting comes before routing.", "Never route before the rate limiter", ["Rate", "limiting", "routing"]),
        ("Call `getUserName()` first", "the user_name column", ["UserName"]),
        ("The HTTPServer class", "one server", ["Server"]),
        ("Written in TypeScript", "typescript only", ["TypeScript"]),
        ("Do not use it in the docs", "Do not use it in the tests", []),
        ("提交前必须运行测试", "测试通过后才能提交", ["提交", "测试"]),
        ("コミットの前にテストを実行する", "テストは必ず実行してください", ["テスト", "実行"]),
        ("依存はpnpmで入れる", "Use pnpm", ["pnpm"]),
        ("커밋 전에 테스트를 실행한다", "테스트는 항상 실행하세요", ["테스트를", "실행한다"]),
        ("Запускайте тесты", "Без тестов нельзя", ["тесты"]),
        ("Le cafe\u0301 est fermé", "Un café", ["cafe\u0301"]),
    ],
)
def test_shared_spans(text, other, shared):
    assert [text[start:end] for start, end in shared_spans(text, other)] == shared


@given(*[st.text("abAB s1_é\u0301测试テの한ßİ\udc80") | st.text()] * 2)
def test_there_are_spans_in_order_exactly_if_a_term_is_shared(text, other):
    edges = [edge for span in shared_spans(text, other) for edge in span]
    assert edges == sorted(set(edges)) and all(0 <= edge <= len(text) for edge in edges)
    assert bool(edges) == bool(set(terms(text)) & set(terms(other)))
