"""A view that is shared among projects gives the answers that a fresh one would."""

import pytest
from world import write

from memdeck._core.projects import BatchDisk, Projects
from memdeck._disk.view import Disk
from memdeck._system.environment import real


@pytest.mark.parametrize(
    "name",
    ["a/b/note.md", "folder/note.md", "folder/new/new.md", "folder/../b", "file", "dead/x", "gone/../file", "loop/x"],
)
def test_links_are_resolved_as_the_system_does(tmp_path, name):
    write(tmp_path / "a/b/note.md", "- a\n")
    for link, target in {"folder": "a/b", "file": "folder/note.md", "dead": "nowhere", "loop": "loop"}.items():
        (tmp_path / link).symlink_to(target)
    assert BatchDisk(Disk()).real(tmp_path / name) == real(tmp_path / name)


def test_each_project_keeps_its_own_figures_across_batches(world):
    write(world.global_file, "- shared\n")
    for number in range(60):
        index = world.other_project(f"p{number:02}", "- a\n" * number) / "MEMORY.md"
        if number % 7 == 1:
            world.propose("- a\n" * number + "- b\n", index, index.parent / ".inbox/private/one.patch")
    projects = Projects(world.workspace().scan())
    figures = [projects.summarise(project)[:2] for project in projects.all if project.path != world.project]
    assert figures == [(number, number % 7 == 1) for number in range(60)]


def test_counting_reads_no_skill(world, monkeypatch):
    skill = write(world.gemini / "skills/one/SKILL.md", "---\nname: one\ndescription: One.\n---\n- a\n")
    write(world.index, "- a\n")
    assert skill in [file.path for file in world.workspace().scan().files]
    asked, read = [], Disk.read
    monkeypatch.setattr(Disk, "read", lambda disk, path: asked.append(path) or read(disk, path))
    projects = Projects(world.workspace().scan())
    assert [projects.summarise(project).facts for project in projects.all] == [1]
    assert skill not in asked
