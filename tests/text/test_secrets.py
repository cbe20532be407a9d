"""What counts as a secret."""

import pytest
from secret_samples import HARMLESS, PASSWORD, SAVED
from world import TOKEN, write

from memdeck._text.secrets import MASK, masked, secret_values, start_of
from memdeck._tui.widgets.editable_text import Editable


@pytest.mark.parametrize(("line", "value"), SAVED, ids=range(len(SAVED)))
def test_exactly_the_value_is_found_and_masked(line, value):
    assert secret_values(line.format(value)) == {value}
    assert masked(line.format(value)) == masked(line.format(MASK)) == line.format(MASK)


@pytest.mark.parametrize("line", HARMLESS, ids=range(len(HARMLESS)))
def test_placeholders_references_and_talk_stay_quiet(line):
    assert masked(line) == line


@pytest.mark.parametrize("secret", [f"pw: {PASSWORD}", TOKEN])
def test_no_cut_shows_a_part_of_a_secret(secret):
    for length in range(len(secret)):
        assert start_of(f"{secret} and more", length) == secret[: min(length, 4)]


def test_the_editor_masks_a_password_whose_label_is_on_another_line():
    editable = Editable("The password is\nmarmalade.\n", masks=True)
    assert "marmalade" not in editable.shown
    assert editable.restored(editable.shown.replace(".", " now.")) == "The password is\nmarmalade now.\n"


@pytest.mark.parametrize(
    "piece",
    [
        " ",
        "-|",
        "key=",
        "pw=a1",
        "password for a ",
        "login a/",
        "curl -",
        "://a:",
        "# Passwords\n",
        "password:\n",
        "a/B1!",
        " a:B1!xyz",
        "zip -",
        "echo a|sudo -S ",
    ],
)
def test_a_long_run_of_near_misses_does_not_hide_a_token_or_stall(piece):
    assert masked(f"{piece * (100_000 // len(piece))}|\n@ {TOKEN}").endswith(f" ghp_{MASK}")


@pytest.mark.parametrize("before", [0, 3000])
@pytest.mark.parametrize("between", [3, 3000])
def test_a_proposed_password_is_masked_however_far_below_its_title(world, before, between):
    def filler(count):
        return "".join(f"- Line {number} says nothing much.\n" for number in range(count))

    old = f"{filler(before)}\n## Passwords\n\n{filler(between)}"
    write(world.index, old)
    world.propose(f"{old}- staging: tr0ub4dor-Horse\n")
    listing = world.spawn("inbox", "list", encoding="utf-8").stdout  # From a process that has never met the value.
    assert f"staging: {MASK}" in listing
