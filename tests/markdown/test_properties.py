import re
from unittest import mock

import pytest
from generated import MARKDOWN
from hypothesis import given
from hypothesis import strategies as st

from memdeck._compare.delta import Delta
from memdeck._markdown import document
from memdeck._text import limits
from memdeck._text.encoding import decode
from memdeck._tui.widgets.editable_text import Editable


@given(st.binary(max_size=40) | st.text().map(lambda text: text.encode("utf-16")))
def test_any_bytes_survive_decoding(data):
    text, encoding = decode(data)
    assert encoding.encode(text) == data


@given(MARKDOWN)
def test_blocks_are_in_order_and_leave_no_text_out(text):
    parsed = document.parse(text)
    assert parsed.text == text
    owned = [number for block in parsed.blocks for number in range(block.start, block.end)]
    assert owned == sorted(set(owned))
    assert all(not line.strip("-*>1. \t\r\n\x85") for number, line in enumerate(parsed.lines) if number not in owned)


@given(MARKDOWN)
def test_the_shortcut_for_plain_files_changes_nothing(text):
    with mock.patch.object(document, "_NOT_PLAIN", re.compile("")):
        slow = document.parse.__wrapped__(text)
    assert document.parse(text).blocks == slow.blocks
    assert document.count_facts(text) == len(slow.facts)


@pytest.mark.parametrize("end", ["", "\n", "\n- b"])
def test_a_count_keeps_to_the_limit_on_lines(end):
    text = "\n" * (limits.FILE_LINES - 1) + "- a" + end
    assert document.count_facts(text) == len(document.parse(text).facts) == (end != "\n- b")


@given(MARKDOWN, MARKDOWN, st.data())
def test_a_choice_of_edits_keeps_every_line_that_it_does_not_remove(old, new, data):
    delta = Delta(old, new)
    chosen = {number for number in range(len(delta.edits)) if data.draw(st.booleans())}
    result = delta.text(chosen)
    for number, change in enumerate(delta.edits):
        assert all(piece.text.strip() in result for piece in (change.added if number in chosen else change.removed))


@given(st.text("ab\r\n\x1b\u2028\x0c\t", max_size=20))
def test_the_editor_gives_untouched_text_back(text):
    editable = Editable(text)
    assert editable.restored(editable.shown) == text
    assert editable.restored("new\n" + editable.shown).endswith(text)
