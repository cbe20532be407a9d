import contextlib
import re

from generated import MARKDOWN
from hypothesis import given
from hypothesis import strategies as st

from memdeck._agents.gemini.imports import code_regions
from memdeck._agents.gemini.inbox.applying import apply_hunks
from memdeck._agents.gemini.inbox.grammar import PatchError, parse_patch
from memdeck._agents.gemini.inbox.repair import place_leniently, read_leniently
from memdeck._text.diff import unified
from memdeck._text.encoding import split_lines

PATCH_NOISE = [
    "--- /a\n",
    "+++ /a\n",
    "@@ -1 +1 @@\n",
    "@@ -0,0 +1,2 @@\n",
    "@@ -9,2 +1,0 @@\n",
    "@@\n",
    " - a\n",
    "-- a\n",
    "+- n\n",
    "\n",
    "\\ x\n",
    "```\n",
    "\r",
    "x",
    "diff a\n",
    "+",
]


@given(st.text("`a ", max_size=30))
def test_code_regions_are_a_plain_left_to_right_match(text):
    assert list(code_regions(text)) == [match.span() for match in re.finditer(r"(`+)[\s\S]*?\1", text)]


@given(st.lists(st.sampled_from(PATCH_NOISE), max_size=12).map("".join), MARKDOWN)
def test_a_patch_is_applied_or_refused_and_never_crashes(patch, text):
    patch = "--- /a\n+++ /a\n" + patch
    with contextlib.suppress(PatchError):
        assert isinstance(apply_hunks(text, parse_patch(patch)[0].hunks), str)
    with contextlib.suppress(PatchError):
        hunks = read_leniently(patch).sections[0].hunks
        result = place_leniently(text, hunks, [])
        removable = {line.value.strip() for hunk in hunks for line in hunk if line.is_removed}
        assert all(line.strip() in result or line.strip() in removable for line in split_lines(text))


@given(MARKDOWN, MARKDOWN)
def test_our_patches_give_the_text_they_were_made_from(old, new):
    if old != new:
        assert apply_hunks(old, parse_patch(unified("/a", "/a", old, new))[0].hunks) == new
