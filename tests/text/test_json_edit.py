import json

from hypothesis import given
from hypothesis import strategies as st

from memdeck._text.json_edit import with_value, without_value
from memdeck._text.structured import json_object

TEXTS = st.text('ab{}[],:"\\/* \né', max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(st.sampled_from(["k", "other"]) | TEXTS, VALUES, max_size=3)


@given(OBJECTS, OBJECTS, st.booleans(), VALUES, st.sampled_from([None, 2, "\t"]))
def test_only_the_one_value_differs_and_comments_stay(outer, inner, has_parent, value, indent):
    before = {**outer, "env": inner} if has_parent else outer
    text = '// A {comment}, with: "quotes\n' + json.dumps(before, indent=indent).replace(",\n", ", /* } */\n")
    edited = with_value(text, ["env", "k"], value, comments=True)
    assert json_object(edited, comments=True) == {**before, "env": {**before.get("env", {}), "k": value}}
    assert edited.startswith('// A {comment}, with: "quotes\n')


@given(
    OBJECTS,
    st.sampled_from([{}, {"k": []}]) | st.fixed_dictionaries({"k": st.lists(VALUES, max_size=3)}),
    VALUES,
    st.sampled_from([None, 2, "\t"]),
    st.sampled_from(["\n", "\r\n", " // a, ]\n", " /* } */\n", "\n\n"]),
)
def test_adding_to_a_list_and_removing_again_gives_the_same_text(outer, inner, value, indent, line_end):
    text = json.dumps({**outer, "env": inner}, indent=indent).replace("\n", line_end)
    old = inner.get("k", [])
    edited = with_value(text, ["env", "k", len(old)], value, comments=True)
    assert json_object(edited, comments=True) == {**outer, "env": {"k": [*old, value]}}
    assert without_value(edited, ["env", "k", len(old)] if inner else ["env", "k"]) == text
    assert without_value(with_value(text, ["new"], value, comments=True), ["new"]) == text


@given(st.lists(VALUES, min_size=1, max_size=3), st.data(), st.sampled_from(["", " ", "\n  ", " // c\n", "/* c */"]))
def test_any_item_can_be_removed_from_any_layout(items, data, gap):
    gaps = st.sampled_from(["", gap])
    text = '{"k": [' + ",".join(data.draw(gaps) + json.dumps(item) + data.draw(gaps) for item in items) + "]}"
    at = data.draw(st.integers(0, len(items) - 1))
    edited = without_value(text, ["k", at])
    assert json_object(edited, comments=True) == {"k": items[:at] + items[at + 1 :]}
    assert edited.count(" c") == text.count(" c")
