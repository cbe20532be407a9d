"""A guessed encoding is never written."""

import json

import pytest
from world import PATCH, read, write

from memdeck._core.store.history import digest

RUSSIAN = "- Используй pnpm\n- Run tests\n"
FRENCH = "- Le café ferme à midi.\n"  # chardet takes it for Russian.


@pytest.fixture
def at_a_terminal(monkeypatch):
    """Returns a function that sets the answer to the prompt."""
    monkeypatch.setattr("memdeck._cli.writing.is_terminal", lambda _: True)
    return lambda answer: monkeypatch.setattr("click.confirm", lambda *_, **__: answer)


@pytest.mark.parametrize(
    ("command", "stays", "goes"),
    [
        (["add", "Пиши", "--to", "project"], RUSSIAN + "- Пиши\n", None),
        (["edit", "Run tests", "Пиши"], "- Используй pnpm\n- Пиши\n", None),
        (["replace", "Run", "Пиши", "--yes"], "- Используй pnpm\n- Пиши tests\n", None),
        (["forget", "Используй pnpm", "--yes"], "- Run tests\n", None),
        (["move", "Используй pnpm", "--to", "global"], "- Run tests\n", "- Используй pnpm\n"),
    ],
)
def test_text_beyond_ascii_enters_or_leaves_once_the_encoding_is_named(world, command, stays, goes):
    write(world.project_file, RUSSIAN.encode("cp1251"))
    before = world.disk()
    said = world.run(*command, status=1).stderr
    assert "a guess: cp1251" in said and "Используй" in said and "--encoding NAME" in said
    assert world.disk() == before
    world.run(*command, "--encoding", "windows-1251")
    assert world.project_file.read_bytes() == stays.encode("cp1251")
    assert goes is None or read(world.global_file) == goes


@pytest.mark.parametrize(
    "data",
    [
        FRENCH.encode("cp1252"),
        "- 使用中文\n".encode("gb18030"),
        "- Größe\n".encode() + b"- caf\xe9 \x81\x8d\n",
        "- 日本語で答えてください。".encode("cp932") + b"\x87\x90\n",  # Python writes this sign with other bytes.
    ],
)
def test_a_change_in_ascii_just_happens(world, data):
    write(world.index, b"- npm " + data[2:] + b"- Old\n")
    world.run("inbox", "list")
    world.run("add", "New", "--to", "private")
    world.run("replace", "npm", "bun", "--yes")
    world.run("move", "Old", "--to", "project")
    assert world.index.read_bytes() == b"- bun " + data[2:] + b"- New\n"
    assert world.json("inbox", "list") == []


def test_a_name_corrects_a_wrong_guess_in_facts_previews_and_fixes(world):
    write(world.index, FRENCH.encode("cp1252"))
    world.run("inbox", "list")
    assert world.json("inbox", "list", "--encoding", "latin-1") == []
    assert "café" in world.run("facts", "--encoding", "cp1252").stdout
    assert "+- Crème" in world.run("add", "Crème", "--to", "private", "--dry-run", "--encoding", "cp1252").stdout
    world.run("fix", "--yes", status=None)
    assert world.index.read_bytes() == FRENCH.encode("cp1252")
    world.run("fix", "--yes", "--encoding", "cp1252")
    assert read(world.index) == FRENCH and world.json("inbox", "list") == []


def test_a_name_does_not_apply_to_utf8(world):
    write(world.index, FRENCH)
    world.run("add", "Crème", "--to", "private", "--encoding", "cp1251")
    assert read(world.index) == FRENCH + "- Crème\n"


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13", "idna", ""])
def test_a_name_of_no_encoding(world, name):
    assert "no encoding is named" in world.run("facts", "--encoding", name, status=2).stderr


def test_converting_rests_on_the_guess_too(world):
    write(world.index, RUSSIAN.encode("cp1251"))
    assert "guess" in world.run("add", "日本", "--to", "private", "--convert", status=1).stderr
    world.run("add", "日本", "--to", "private", "--convert", "--encoding", "cp1251")
    assert read(world.index) == RUSSIAN + "- 日本\n"


def test_an_accepted_change_does(world):
    write(world.index, RUSSIAN.encode("cp1251"))
    write(world.patch, f"--- {world.index}\n+++ {world.index}\n@@ -2 +2,2 @@\n - Run tests\n+- Пиши\n")
    assert "guess" in world.run("inbox", "apply", PATCH, status=1).stderr


def test_so_does_text_that_is_only_copied(world):
    write(world.claude_memory / "MEMORY.md", "")
    write(world.claude_memory / "a.md", "---\ndescription: Используй pnpm всегда\n---\nx\n".encode("cp1251"))
    assert "guess" in world.run("fix", "--yes", status=1).stderr
    assert read(world.claude_memory / "MEMORY.md") == ""


def test_and_bringing_back_what_an_agent_garbled(world):
    write(world.index, FRENCH.encode("cp1252"))
    world.run("inbox", "list")
    write(world.index, FRENCH.encode("cp1252").decode(errors="replace"))
    assert "guess" in world.run("inbox", "discard", "unreviewed", status=1).stderr
    world.run("inbox", "discard", "unreviewed", "--encoding", "cp1252")
    assert read(world.index) == FRENCH


def test_a_renamed_note_keeps_its_bytes_unasked(world):
    write(world.memory / "a.md", FRENCH.encode("cp1252"))
    world.run("note", "rename", "a.md", "b")
    assert (world.memory / "b.md").read_bytes() == FRENCH.encode("cp1252")


def test_bytes_that_are_no_text_do_not_spread(world):
    write(world.index, "- Größe\n".encode() + b"- caf\xe9\n")
    said = world.run("move", "caf\udce9", "--to", "global", "--encoding", "utf-8", status=1).stderr
    assert "Line 2 of" in said and not world.global_file.exists()


def test_a_baseline_that_was_stored_under_another_guess_shows_no_change(world):
    write(world.index, RUSSIAN.encode("cp1251"))
    world.run("inbox", "list")
    (stored,) = world.state.glob("baselines/*.seen")
    heading = {"version": 1, "path": str(world.index), "encoding": ["Windows-1252", "cp1252", ""]}
    write(stored, json.dumps(heading) + "\n" + RUSSIAN.encode("cp1251").decode("cp1252"))
    assert world.json("inbox", "list") == []


def test_a_dismissal_that_was_stored_under_another_guess_holds(world):
    write(world.index, FRENCH.encode("cp1252"))
    assert world.findings("encoding")
    identity = f"encoding\0{world.index}\0{FRENCH}"
    write(world.state / f"dismissed/{digest(identity)}.json", "{}")
    assert not world.findings("encoding")


def test_a_prompt_confirms_and_yes_does_not(world, at_a_terminal):
    write(world.index, RUSSIAN.encode("cp1251"))
    at_a_terminal(False)
    assert "Используй" in world.run("add", "Пиши", "--to", "private", status=1).stderr
    at_a_terminal(True)
    world.run("forget", "Используй pnpm", "--yes", status=1)
    world.run("add", "Пиши", "--to", "private")
    assert world.index.read_bytes() == (RUSSIAN + "- Пиши\n").encode("cp1251")


async def test_the_app_shows_the_text_first(world):
    write(world.project_file, RUSSIAN.encode("cp1251"))
    async with world.app() as app:
        await app.press("e", "ы", "enter")
        assert "reads right" in app.screen and "cp1251" in app.screen
        assert world.project_file.read_bytes() == RUSSIAN.encode("cp1251")
        await app.press("y")
    assert world.project_file.read_bytes() == RUSSIAN.replace("pnpm", "pnpmы").encode("cp1251")


@pytest.mark.parametrize(
    ("meanwhile", "added"),
    [
        (["add", "Tea", "--to", "private"], "- Tea\n"),
        (["add", "Crème, чай", "--to", "private"], "- Crème, чай\n"),
        (["inbox", "apply", "unreviewed", "--only", "Coffee"], ""),
    ],
)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_baseline_stays_a_guess_after_an_agent_has_converted_its_file(world, meanwhile, added, is_deleted):
    write(world.index, (FRENCH + "- Milk\n").encode("cp1252"))
    world.run("inbox", "list")
    coffee = "" if added else "- Coffee\n"
    write(world.index, FRENCH.encode("cp1252").decode(errors="replace") + "- Milk\n" + coffee)
    world.run(*meanwhile)
    if is_deleted:
        world.index.unlink()
    assert "guess" in world.run("inbox", "discard", "unreviewed", status=1).stderr
    world.run("inbox", "discard", "unreviewed", "--encoding", "cp1252")
    assert read(world.index) == FRENCH + "- Milk\n" + coffee + added
    assert world.json("inbox", "list") == []
