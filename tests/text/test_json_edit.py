import json

from hypothesis import given
from hypothesis import strategies as st

from memdeck._text.json_edit import with_value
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
