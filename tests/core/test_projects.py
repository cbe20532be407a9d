"""A view that is shared among projects gives the answers that a fresh one would."""

from collections import ChainMap

import pytest
from world import write

from memdeck._core.projects import BatchDisk, Projects, tally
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
    figures = [
        projects.summarise(project, lambda _: 0)[:2] for project in projects.all if project.path != world.project
    ]
    assert figures == [(number, number % 7 == 1) for number in range(60)]


def test_counting_reads_no_skill(world, monkeypatch):
    skill = write(world.gemini / "skills/one/SKILL.md", "---\nname: one\ndescription: One.\n---\n- a\n")
    write(world.index, "- a\n")
    assert skill in [file.path for file in world.workspace().scan().files]
    asked, read = [], Disk.read
    monkeypatch.setattr(Disk, "read", lambda disk, path: asked.append(path) or read(disk, path))
    projects = Projects(world.workspace().scan())
    assert [projects.summarise(project, lambda _: 0).facts for project in projects.all] == [1]
    assert skill not in asked


def test_the_quick_count_of_what_waits_misses_no_kind_of_change(world):
    stores = {
        name: world.other_project(name, "- a\n") for name in ("same", "edited", "noted", "gone", "patched", "bom")
    }
    write(stores["bom"] / "MEMORY.md", b"\xef\xbb\xbf- a\r\n")
    write(world.claude_memory / "MEMORY.md", "- a\n")
    reviewer = write(world.project / ".claude/agent-memory-local/reviewer/MEMORY.md", "- a\n")
    workspace = world.workspace()
    workspace.visit_all()
    write(stores["edited"] / "MEMORY.md", "- a\n- b\n- c\n")
    write(stores["noted"] / "new.md", "- b\n")
    (stores["gone"] / "MEMORY.md").unlink()
    world.propose("- a\n- b\n", stores["patched"] / "MEMORY.md", stores["patched"] / ".inbox/private/x.patch")
    write(reviewer, "- a\n- b\n")
    projects = Projects(workspace.scan())
    tallies = {project.path.name: tally(projects.open(project)) for project in projects.all}
    assert projects.count_waiting(lambda _: 0, lambda: None) == dict(ChainMap(*tallies.values()))
    counts = {name: sum(each.values()) for name, each in tallies.items()}
    assert counts == {"same": 0, "bom": 0, "edited": 2, "noted": 1, "gone": 1, "patched": 1, "app": 1}
