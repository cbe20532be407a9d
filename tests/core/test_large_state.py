"""What memdeck has stored opens again, even if it is larger than a memory file may be."""

import pytest
from answers import NEW, OLD, PORT, answer, rulings, verdict, with_code
from world import read, write

from memdeck._features.edit import unsaved
from memdeck._text import limits


def stored(world, pattern):
    return list(world.state.glob(pattern))


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 300)
    return 300


def test_verdicts_are_shown_and_go_with_their_fact(world, low_limit):
    with_code(world)
    answer(world, verdict(OLD, "stale", PORT, fix=NEW, reason=f"“{OLD}” is not what the code says."))
    (path,) = stored(world, "verdicts/*/*")
    assert path.stat().st_size > low_limit and rulings(world) == {OLD: "stale"}
    world.run("forget", OLD, "--no-undo", "--yes")
    assert not any(OLD in read(path) for path in stored(world, "verdicts/*/*"))


def test_a_save_to_a_file_near_the_limit_waits_for_review(world, low_limit):
    write(world.index, f"- {'x' * (low_limit - 20)}\n")
    assert world.changes("unreviewed") == []
    assert max(path.stat().st_size for path in stored(world, "baselines/*.seen")) > low_limit
    write(world.index, read(world.index) + "- New.\n")
    assert world.changes("unreviewed") == [("add", "New.")]


def test_unsaved_text_comes_back(world):
    text = "- A fact.\n" * (limits.FILE_BYTES // 15)
    typed = unsaved.Typed(world.project, unsaved.Subject.FILE, world.project_file, text, f"{text}- Typed.\n")
    path = unsaved.keep(world.state, typed)
    assert path.stat().st_size > limits.FILE_BYTES
    assert list(unsaved.kept(world.state)) == [(path, typed)]


@pytest.mark.parametrize("command", ["check --rule lapsed", "facts --json", "audit list", "verify --dry-run"])
def test_a_command_that_reads_verdicts_says_once_which_it_cannot_read(world, command):
    with_code(world)
    answer(world, verdict(OLD, "holds", PORT))
    write(stored(world, "verdicts/*/*")[0], "{")
    assert world.run(*command.split()).stderr.count("its verdicts are not shown") == 1
