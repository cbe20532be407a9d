"""The small phrases that both front ends share."""

from memdeck._text.display import percent, said_once


def test_warnings_that_differ_in_one_quotation_are_said_once():
    alike = [f"“{name}” stays under “H”." for name in "aabcdef"]
    assert said_once([*alike[:3], "Other.", "“a” stays under “K”.", *alike[3:]]) == (
        "“a” stays under “H”. The same goes for “b”, “c”, “d” and 2 more.",
        "Other.",
        "“a” stays under “K”.",
    )


def test_a_share_is_never_rounded_to_nothing_or_to_all():
    assert list(map(percent, [0, 0.004, 0.25, 0.996, 1])) == ["0%", "<1%", "25%", ">99%", "100%"]
