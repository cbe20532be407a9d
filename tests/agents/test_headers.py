from hypothesis import given
from hypothesis import strategies as st

from memdeck._agents.headers import fields_in
from memdeck._markdown.front_matter import front_matter


@given(st.lists(st.text("ab :#\"'\\[]é-", max_size=8), min_size=1, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_the_quick_way_reads_what_yaml_reads(values, newline):
    text = "---\n" + "".join(f"key{number}: {value}\n" for number, value in enumerate(values)) + "---\nBody.\n"
    assert fields_in(text.replace("\n", newline), front_matter) == front_matter(text)
