"""The list of every project."""

import os
import threading

from world import write

from memdeck._core.projects import Projects


async def test_the_project_list_counts_the_rows_in_view_first(world, monkeypatch):
    write(world.index, "- here\n")
    for number in range(60):
        world.other_project(f"site-{number:02}", "- a\n- b\n")
    counted, has_filtered, summarise = [], threading.Event(), Projects.summarise

    def once_filtered(projects, project):
        has_filtered.wait()
        counted.append(project.path.name)
        return summarise(projects, project)

    monkeypatch.setattr(Projects, "summarise", once_filtered)
    async with world.app((80, 24)) as app:
        app.send("p", "site-59")
        await app.until(lambda: f"{os.sep}site-59" in app.screen and "site-58" not in app.screen)
        has_filtered.set()
        await app.settle()
        assert "2 facts" in app.screen
    assert counted.index("site-59") < counted.index("site-40") and len(counted) == len(set(counted))


async def test_the_key_that_opens_the_project_list_does_not_hold_up_its_counts(world):
    write(world.index, "- here\n")
    world.other_project("site", "- a\n- b\n")
    async with world.app() as app:
        background = app.app.background
        background.quiet_seconds = 3600
        app.send("p")
        await app.until(lambda: "Projects" in app.screen and app.app.ready.is_set())
        assert background.busy_until == 0
        await app.until(lambda: "2 facts" in app.screen)
