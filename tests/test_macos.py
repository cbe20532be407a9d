"""The branches for macOS, as far as another system can show them. Wine's file system ignores letter case too."""

import os
import unicodedata

import pytest
from world import PATCH, read, write

from memdeck import _system
from memdeck._agents.claude.stores import folder_name
from memdeck._markdown.pointers import names
from memdeck._system import paths
from memdeck._system.environment import real

COMPOSED = "café"
DECOMPOSED = unicodedata.normalize("NFD", COMPOSED)


@pytest.fixture(autouse=True)
def as_macos(monkeypatch):
    if _system.IS_WINDOWS:
        pytest.skip("Windows has its own spelling of paths")
    for module in (_system, paths):
        monkeypatch.setattr(module, "IS_MACOS", True)


@pytest.fixture
def forgiving(monkeypatch):
    """What that macOS answers otherwise: a name exists in any letter case, and with either accent."""

    def exists(path):
        folder, name = os.path.split(path)
        if not name or real_exists(path):
            return True
        folder = paths.as_on_disk(folder)
        return os.path.isdir(folder) and paths.folded(name) in map(paths.folded, os.listdir(folder))

    real_exists = os.path.lexists
    monkeypatch.setattr(os.path, "lexists", exists)
    monkeypatch.setattr(os.path, "exists", exists)


def test_a_name_is_respelled_only_where_the_file_system_takes_it_for_the_same(world, request):
    note = write(world.project / DECOMPOSED / "Notes.md", "")
    other = world.project / COMPOSED.upper() / "notes.md"
    assert real(other) == (note if other.exists() else other)
    request.getfixturevalue("forgiving")
    assert (real(other), real(other.with_name("new.md"))) == (note, note.with_name("new.md"))


def test_a_project_given_in_another_spelling_is_the_one_that_the_agent_knows(world, forgiving):
    memory = world.other_project(DECOMPOSED, "- a\n")
    workspace = world.workspace(world.root / "WORK" / COMPOSED, "gemini")
    assert [file.path for file in workspace.scan().files] == [memory / "MEMORY.md"]


def test_trust_and_patches_ignore_case(world, forgiving):
    write(world.gemini / "trustedFolders.json", f'{{"{str(world.project).lower()}": "TRUST_FOLDER"}}')
    write(world.project_file, "- a\n")
    name = write(world.index, "- a\n").as_posix().replace("/app/", "/App/")
    write(world.patch, f"--- {name}\n+++ {name}\n@@ -1 +1,2 @@\n - a\n+- b\n")
    assert world.statuses()[world.project_file] == "loaded"
    assert world.changes(PATCH) == [("add", "b")] and read(world.index) == "- a\n"


@pytest.mark.parametrize("line", ["See {}.md", "[a](./{}.md)", "[[{}]]"])
def test_a_pointer_leads_to_a_note_in_another_case_or_form(world, line):
    first = write(world.memory / f"{DECOMPOSED}.md", line.format(f"{COMPOSED}-2"))
    second = write(world.memory / f"{DECOMPOSED}-2.md", "- a\n")
    write(world.index, line.format(COMPOSED.upper()))
    assert world.statuses()[first] == world.statuses()[second] == "on-demand"
    assert not names(line.format("cafe"), first, world.memory)


@pytest.mark.parametrize("form", [COMPOSED, DECOMPOSED])
def test_claude_memory_is_found_under_either_form_of_the_folder(world, form):
    project = write(world.root / "work" / DECOMPOSED / "x", "").parent
    index = write(world.home / ".claude/projects" / folder_name(project.with_name(form)) / "memory/MEMORY.md", "- a\n")
    assert world.statuses("--agent", "claude", folder=project) == {index: "loaded"}


def test_a_new_note_cannot_take_the_other_form_of_a_name(world):
    write(world.memory / f"{DECOMPOSED}.md", "- a\n")
    note = write(world.memory / "other.md", "- b\n")
    assert "is taken" in world.run("note", "rename", note, COMPOSED, status=1).stderr
