import pytest

from memdeck._markdown.front_matter import with_field
from memdeck._text.yaml_edit import with_value


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        ("---\r\nkeys:\r\n    a:  [ b ]\r\ntheme:  old  # Mine.\r\n", None),
        ("theme: 'old'", "theme: new"),
        ("{theme: old, a: b}\n", None),
        ("keys:\n  theme: x\ntheme:\n  old\n", None),
        ("theme: # Mine.\na: b\n", "theme: new # Mine.\na: b\n"),
        ("# Mine.\r\na: b", "# Mine.\r\na: b\r\ntheme: new\r\n"),
        ("{a: b}\n", "{theme: new, a: b}\n"),
    ],
)
def test_only_the_value_changes(text, edited):
    assert with_value(text, "theme", "new") == (edited or text.replace("old", "new"))


def test_a_field_goes_whole_though_it_has_a_blank_line():
    note = "---\ndescription: |\n  One.\n\n  Two.\n\nname: a: b\n---\nText\n"
    assert with_field(note, "description", "New") == "---\ndescription: New\n\nname: a: b\n---\nText\n"
